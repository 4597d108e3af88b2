"""Builds requests from a caller's arguments, refusing those that cannot be sent."""

from __future__ import annotations

from typing import Any, TypeVar

from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.message import Message

from whetstone.enums import enum_number, short_names
from whetstone.errors import InvalidRequestError

Request = TypeVar("Request", bound=Message)


def build(request_type: type[Request], **fields: object) -> Request:
    """None leaves a field unset, and an enum is given by its short name."""
    request = request_type()
    for name, value in fields.items():
        if value is None:
            continue
        field: Any = request_type.DESCRIPTOR.fields_by_name[name]
        if field.enum_type:
            value = _enum_value(field.enum_type, name, value)
        try:
            request.MergeFrom(request_type(**{name: value}))
        except (TypeError, ValueError, OverflowError) as error:
            raise InvalidRequestError(f"{name} cannot be {value!a:.60}: {error}") from None
    return request


def _enum_value(enum: EnumDescriptor, name: str, value: object) -> int:
    number = enum_number(enum, value)
    if number is None:
        choices = ", ".join(short_names(enum).values())
        raise InvalidRequestError(f"{name} must be one of {choices}, not {value!a:.60}")
    return number
