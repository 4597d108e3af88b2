"""Enum values by their short names: "off_by_one" for BUG_CATEGORY_OFF_BY_ONE."""

from __future__ import annotations

import functools
import re

from google.protobuf.descriptor import EnumDescriptor


def snake_case(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def _prefix(enum: EnumDescriptor) -> str:
    return str(enum.values_by_number[0].name).removesuffix("UNSPECIFIED").lower()


@functools.cache
def short_names(enum: EnumDescriptor) -> dict[int, str]:
    """The name of each value but the unspecified one."""
    return {v.number: v.name.lower().removeprefix(_prefix(enum)) for v in enum.values if v.number}


def enum_number(enum: EnumDescriptor, value: object) -> int | None:
    """The value that a number, or a short or full name in any letter case, stands for."""
    if isinstance(value, str):
        value = snake_case(value).removeprefix(_prefix(enum))
    elif type(value) is not int:
        return None
    return next(
        (number for number, name in short_names(enum).items() if value in (number, name)), None
    )
