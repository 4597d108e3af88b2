"""Actions as a model's tools: their schemas, and reading calls to them."""

from whetstone.tools.parsing import action_from_call, find_action, parse_action
from whetstone.tools.prompts import describe_actions, opening_messages
from whetstone.tools.schemas import tool_schemas

__all__ = [
    "action_from_call",
    "describe_actions",
    "find_action",
    "opening_messages",
    "parse_action",
    "tool_schemas",
]
