"""Checks an action against the contract, so that a kind meets only its own, well formed."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from google.protobuf.descriptor import FieldDescriptor

from whetstone import limits
from whetstone.v1 import options_pb2
from whetstone.v1.actions_pb2 import Action, InvalidAction

_EXCERPT_CHARS = 500
_REASON_CHARS = 1500


class _Rules(NamedTuple):
    needed: Sequence[str]
    choices: dict[str, dict[int, str]]


def _option(field: FieldDescriptor, extension: Any) -> Any:
    return field.GetOptions().Extensions[extension]


@functools.cache
def action_names(kind: str) -> Sequence[str]:
    """The actions that a kind accepts."""
    fields: Sequence[Any] = Action.DESCRIPTOR.fields
    return tuple(field.name for field in fields if kind in _option(field, options_pb2.kinds))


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


def checked(action: Action, kind: str) -> Action:
    """The action itself, or an `invalid` one that tells the agent what to do differently."""
    name = action.WhichOneof("action")
    if name == "invalid":
        return _invalid(action.invalid.excerpt, action.invalid.reason or _offer(kind))
    if name is None:
        return _invalid("", f"The action is empty, or not one that this server has. {_offer(kind)}")
    if name not in action_names(kind):
        return _invalid(name, f"{name} is not an action in a {kind} task. {_offer(kind)}")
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


def _offer(kind: str) -> str:
    return f"Use one of: {', '.join(action_names(kind))}."


def _invalid(excerpt: str, reason: str) -> Action:
    invalid = InvalidAction(excerpt=excerpt[:_EXCERPT_CHARS], reason=reason[:_REASON_CHARS])
    return Action(invalid=invalid)
