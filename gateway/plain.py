"""Protobuf messages as the JSON that a person would write, and the schemas of that JSON.

Unlike protobuf's own JSON form, every field is present, numbers are numbers, enums have their
short names, and it is several times faster.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, MutableSequence
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.timestamp_pb2 import Timestamp

from whetstone.enums import short_names

Json = dict[str, Any]
_Convert = Callable[[Any], Any]

# Any other message that is unset is given with its defaults, as existing clients expect.
_NULL_MESSAGES = {"whetstone.v1.ReviewObservation.current_pr"}
_JSON_TYPES = {
    FieldDescriptor.CPPTYPE_STRING: "string",
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
    FieldDescriptor.CPPTYPE_DOUBLE: "number",
    FieldDescriptor.CPPTYPE_FLOAT: "number",
}


def plain(message: Message) -> Json:
    converted: Json = _converter(message.DESCRIPTOR)(message)
    return converted


@functools.cache
def _converter(descriptor: Descriptor) -> _Convert:
    if descriptor is Timestamp.DESCRIPTOR:
        return Timestamp.ToJsonString
    names = [field.name for field in descriptor.fields]
    nested = [(f.name, convert) for f in descriptor.fields if (convert := _field_converter(f))]
    nullable = [field.name for field in descriptor.fields if _is_nullable(field)]

    def convert_message(message: Message) -> Json:
        fields = {name: getattr(message, name) for name in names}
        for name, convert_field in nested:
            fields[name] = convert_field(fields[name])
        for name in nullable:
            if not message.HasField(name):
                fields[name] = None
        return fields

    return convert_message


def _field_converter(field: FieldDescriptor) -> _Convert | None:
    if _is_map(field):
        return dict
    one: _Convert | None = None
    if field.message_type:
        one = _converter(field.message_type)
    elif field.enum_type:
        one = short_names(field.enum_type).get
    if not _is_list(field):
        return one
    return (lambda items: [*map(one, items)]) if one else list


def _is_map(field: FieldDescriptor) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _is_list(field: Any) -> bool:
    # The descriptor's own word for this differs between protobuf 5 and 7.
    return isinstance(
        getattr(GetMessageClass(field.containing_type)(), field.name), MutableSequence
    )


def _is_nullable(field: FieldDescriptor) -> bool:
    return field.full_name in _NULL_MESSAGES if field.message_type else field.has_presence


def schema(descriptor: Any, *, proto_json: bool = False) -> Json:
    """The schema of what `plain` gives, or of a request in protobuf's JSON form."""
    if descriptor is Timestamp.DESCRIPTOR:
        return {"type": "string", "format": "date-time"}
    properties = {field.name: _field_schema(field, proto_json) for field in descriptor.fields}
    return {"title": descriptor.name, "type": "object", "properties": properties}


def _field_schema(field: Any, proto_json: bool) -> Json:
    if _is_map(field):
        value = _field_schema(field.message_type.fields_by_name["value"], proto_json)
        return {"type": "object", "additionalProperties": value}
    one: Json
    if field.message_type:
        one = schema(field.message_type, proto_json=proto_json)
    elif field.enum_type and proto_json:
        one = {"enum": list(field.enum_type.values_by_name)}
    elif field.enum_type:
        one = {"enum": [*short_names(field.enum_type).values(), None]}
    else:
        one = {"type": _JSON_TYPES.get(field.cpp_type, "integer")}
    if _is_list(field):
        return {"type": "array", "items": one}
    return {"anyOf": [one, {"type": "null"}]} if _is_nullable(field) else one
