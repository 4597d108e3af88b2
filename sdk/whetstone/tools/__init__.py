"""Actions as a model's tools: their schemas, and reading calls to them."""

from whetstone.tools.parsing import action_from_call, parse_action
from whetstone.tools.schemas import tool_schemas

__all__ = ["action_from_call", "parse_action", "tool_schemas"]
