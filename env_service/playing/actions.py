"""Checks an action against the contract, so that a kind meets only its own, well formed."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from google.protobuf.descriptor import FieldDescriptor

from whetstone import limits
from whetstone.v1 import options_pb2
from whetstone.v1.actions_pb2 import Action, InvalidAction

_EXCERPT_CHARS = 500
_REASON_CHARS = 1500
# The SDK answers an unknown name with every action that there is, not those of this episode.
_UNKNOWN_NAME = re.compile(r"(There is no action_type .*) There are: [\w, ]+\.")


class _Rules(NamedTuple):
    needed: Sequence[str]
    choices: dict[str, dict[int, str]]


def _option(field: FieldDescriptor, extension: Any) -> Any:
    return field.GetOptions().Extensions[extension]


@functools.cache
def _rules(name: str) -> _Rules:
    fields = getattr(Action(), name).DESCRIPTOR.fields
    return _Rules(
        needed=[field.name for field in fields if _option(field, options_pb2.needed)],
        choices={field.name: _choices(field.enum_type) for field in fields if field.enum_type},
    )


def _choices(enum: Any) -> dict[int, str]:
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return {v.number: v.name.removeprefix(prefix).lower() for v in enum.values if v.number}


def checked(action: Action, offered: Sequence[str]) -> Action:
    """The action itself, or an `invalid` one that tells the agent what to do differently."""
    name = action.WhichOneof("action")
    if name == "invalid":
        reason = action.invalid.reason or _offer(offered)
        if unknown := _UNKNOWN_NAME.fullmatch(reason[:_REASON_CHARS]):
            reason = f"{unknown[1]} {_offer(offered)}"
        return _invalid(action.invalid.excerpt, reason)
    if name is None:
        empty = "The action is empty, or not one that this server has."
        return _invalid("", f"{empty} {_offer(offered)}")
    if name not in offered:
        return _invalid(name, f"{name} is not an action in this episode. {_offer(offered)}")
    if action.ByteSize() > limits.ACTION_BYTES:
        limit = limits.ACTION_BYTES // limits.MIB
        return _invalid(name, f"The action is over {limit} MiB. Do the work in smaller steps.")
    if problems := _parameter_problems(action, name):
        return _invalid(name, " ".join(problems))
    return action


def _parameter_problems(action: Action, name: str) -> list[str]:
    rules = _rules(name)
    given = {field.name: value for field, value in getattr(action, name).ListFields()}
    problems = [f"{name} needs `{needed}`." for needed in rules.needed if needed not in given]
    for parameter, choices in rules.choices.items():
        if (parameter in given or parameter in rules.needed) and given.get(
            parameter
        ) not in choices:
            problems.append(f"`{parameter}` must be one of: {', '.join(choices.values())}.")
    return problems


def _offer(offered: Sequence[str]) -> str:
    return f"Use one of: {', '.join(offered)}."


def _invalid(excerpt: str, reason: str) -> Action:
    invalid = InvalidAction(excerpt=excerpt[:_EXCERPT_CHARS], reason=reason[:_REASON_CHARS])
    return Action(invalid=invalid)
