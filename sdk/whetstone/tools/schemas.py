"""JSON schemas for each kind's actions, derived from actions.proto."""

from __future__ import annotations

from collections.abc import MutableSequence
from typing import Any, Literal

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from whetstone.actions import field_option
from whetstone.enums import short_names
from whetstone.errors import InvalidRequestError
from whetstone.tool_sets import action_names, tool_set_of
from whetstone.v1 import options_pb2
from whetstone.v1.actions_pb2 import Action

_JSON_TYPES = {
    FieldDescriptor.TYPE_STRING: "string",
    FieldDescriptor.TYPE_BOOL: "boolean",
    FieldDescriptor.TYPE_INT32: "integer",
}


def tool_schemas(
    kind: str, style: Literal["openai", "anthropic"] = "openai", *, tool_set: str | None = None
) -> list[dict[str, Any]]:
    """One tool for each action of a kind, ready to pass as a chat request's `tools`."""
    fields: list[Any] = list(Action.DESCRIPTOR.fields)
    offered = action_names(kind, tool_set_of(kind, tool_set))
    accepted = [field for field in fields if field.name in offered]
    if not accepted:
        kinds = {name for field in fields for name in field_option(field, options_pb2.kinds)}
        raise InvalidRequestError(f"kind must be one of {', '.join(sorted(kinds))}, not {kind!r}")
    if style not in ("openai", "anthropic"):
        raise InvalidRequestError(f"style must be openai or anthropic, not {style!r}")
    tools = [
        {
            "name": field.name,
            "description": field_option(field, options_pb2.help),
            "parameters" if style == "openai" else "input_schema": _object(
                getattr(Action(), field.name)
            ),
        }
        for field in sorted(accepted, key=lambda field: field.name == "submit")
    ]
    return [{"type": "function", "function": t} for t in tools] if style == "openai" else tools


def _object(message: Message) -> dict[str, Any]:
    fields: list[Any] = list(message.DESCRIPTOR.fields)
    properties = {}
    for field in fields:
        schema = _value(field)
        if isinstance(getattr(message, field.name), MutableSequence):
            schema = {"type": "array", "items": schema}
        properties[field.name] = {**schema, "description": field_option(field, options_pb2.help)}
    return {
        "type": "object",
        "properties": properties,
        "required": [field.name for field in fields if field_option(field, options_pb2.needed)],
        "additionalProperties": False,
    }


def _value(field: FieldDescriptor) -> dict[str, Any]:
    if field.message_type:
        return _object(GetMessageClass(field.message_type)())
    if field.enum_type:
        return {"type": "string", "enum": list(short_names(field.enum_type).values())}
    return {"type": _JSON_TYPES[field.type]}
