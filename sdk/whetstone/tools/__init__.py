"""Actions as a model's tools: their schemas, and reading calls to them."""

from whetstone.tools.parsing import (
    action_from_call,
    find_action,
    find_actions,
    opens_thinking,
    parse_action,
)
from whetstone.tools.prompts import describe_actions, opening_messages
from whetstone.tools.schemas import tool_schemas

__all__ = [
    "action_from_call",
    "describe_actions",
    "find_action",
    "find_actions",
    "opening_messages",
    "opens_thinking",
    "parse_action",
    "tool_schemas",
]
