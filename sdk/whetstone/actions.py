"""Turns whatever a model produced into an Action, and an Action into its JSON form."""

from __future__ import annotations

import functools
import json
import re
import reprlib
from collections.abc import Mapping, MutableSequence, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from whetstone import limits
from whetstone.enums import enum_number, short_names, snake_case
from whetstone.v1 import options_pb2
from whetstone.v1.actions_pb2 import Action, InvalidAction, Patch

ActionLike: TypeAlias = Message | Mapping[str, object] | str | bytes

BEGIN_PATCH, END_PATCH = "*** Begin Patch", "*** End Patch"

_ACTIONS: dict[str, FieldDescriptor] = {field.name: field for field in Action.DESCRIPTOR.fields}
_TOO_LARGE = f"The action is over {limits.ACTION_BYTES // limits.MIB} MiB. Send it in parts."
_SHAPE = 'An action is a JSON object such as {"action_type": "...", "params": {...}}.'
# These kinds share one flat form among their actions, so a sibling's parameter is no mistake.
_FLAT_KINDS = frozenset({"bughunt", "review"})


class _MalformedError(Exception):
    """The message tells the agent what to send instead."""


def to_action(value: ActionLike) -> Action:
    """The action that a message or a JSON form stands for. Anything else becomes `invalid`."""
    try:
        action = _from_message(value) if isinstance(value, Message) else _from_json(value)
        if action.ByteSize() > limits.ACTION_BYTES:
            raise _MalformedError(_TOO_LARGE)
    except _MalformedError as error:
        return Action(invalid=InvalidAction(excerpt=_brief(value, 200), reason=str(error)))
    return action


def is_action_name(name: object) -> bool:
    return isinstance(name, str) and snake_case(name) in _ACTIONS


def action_to_json(action: ActionLike) -> dict[str, Any]:
    """The form `{"action_type": ..., "params": {...}}`, which `step` takes back."""
    typed = to_action(action)
    name = str(typed.WhichOneof("action"))
    return {"action_type": name, "params": _plain_fields(getattr(typed, name))}


def _plain_fields(message: Message) -> dict[str, Any]:
    """The fields that are set, and the needed ones even if they are empty."""
    present = {field.name for field, _ in message.ListFields()}
    fields: dict[str, Any] = dict(message.DESCRIPTOR.fields_by_name)
    return {
        name: _plain(field, getattr(message, name))
        for name, field in fields.items()
        if name in present or field_option(field, options_pb2.needed)
    }


def _plain(field: FieldDescriptor, value: Any) -> Any:
    if isinstance(value, MutableSequence):
        return [_plain(field, item) for item in value]
    if field.enum_type:
        return short_names(field.enum_type).get(value, value)
    return _plain_fields(value) if field.message_type else value


def _from_message(message: Message) -> Action:
    if isinstance(message, Action) and message.WhichOneof("action"):
        return message
    for name, field in _ACTIONS.items():
        if field.message_type is message.DESCRIPTOR:
            return Action(**{name: message})  # type: ignore[arg-type]
    raise _MalformedError(f"This {message.DESCRIPTOR.name} message holds no action.")


def _from_json(value: object) -> Action:
    params = _as_object(value, "The action")
    params.pop("metadata", None)  # OpenEnv adds it to every action.
    if params.get("action_type") == "apply_patch":
        params = _as_edit(params)
    params |= _as_object(params.pop("params", None) or {}, "params")
    given = params.pop("action_type", "submit_fix" if "fixed_code" in params else None)
    if given is None:
        raise _MalformedError(f"action_type is missing. {_SHAPE}")
    name = snake_case(given) if isinstance(given, str) else ""
    if name not in _ACTIONS:
        known = ", ".join(list(_ACTIONS)[1:])
        raise _MalformedError(f"There is no action_type {_brief(given)}. There are: {known}.")
    if name == "edit_file":
        params = _with_nested_patch(params)
    action = Action()
    spare = _sibling_parameters(name)
    _fill(getattr(action, name), {k: v for k, v in params.items() if k not in spare}, name)
    return action


def _as_edit(call: dict[Any, object]) -> dict[Any, object]:
    """Models that write `*** Begin Patch` know it as a tool, whose one argument may be bare."""
    given = call.pop("params", {})
    if isinstance(given, str) and given.lstrip().startswith(BEGIN_PATCH):
        given = {"patch": given}
    params = call | _as_object(given, "params") | {"action_type": "edit_file"}
    return {"patch" if key == "input" else key: value for key, value in params.items()}


def _as_object(value: object, what: str) -> dict[Any, object]:
    """A mapping, or the JSON text of one, without its nulls."""
    if isinstance(value, str | bytes):
        if len(value) > limits.MESSAGE_BYTES:
            raise _MalformedError(_TOO_LARGE)
        try:
            text = value.decode() if isinstance(value, bytes) else value
            unfenced = text.lstrip("\ufeff").strip().strip("`").removeprefix("json")
            value = json.loads(unfenced, strict=False)
        except (ValueError, RecursionError) as error:
            raise _MalformedError(f"{what} is not valid JSON: {error}. {_SHAPE}") from None
    if not isinstance(value, Mapping):
        raise _MalformedError(f"{what} must be an object, not {_brief(value)}. {_SHAPE}")
    return {key: item for key, item in value.items() if item is not None}


def _with_nested_patch(params: dict[Any, object]) -> dict[Any, object]:
    """Moves a patch's fields that stand beside `patch`, or in its place, inside it."""
    inner = {key: params.pop(key) for key in Patch.DESCRIPTOR.fields_by_name if key in params}
    if inner:
        params["patch"] = inner | _patch_object(params.get("patch", {}))
    return params


def _patch_object(value: object) -> dict[Any, object]:
    if isinstance(value, Patch):
        return _plain_fields(value)
    if isinstance(value, str) and not value.lstrip().startswith("{"):
        return {"unified_diff": value}
    return _as_object(value, "A patch")


@functools.cache
def _sibling_parameters(name: str) -> frozenset[str]:
    kinds = _FLAT_KINDS.intersection(field_option(_ACTIONS[name], options_pb2.kinds))
    shared = {
        parameter
        for field in _ACTIONS.values()
        if kinds.intersection(field_option(field, options_pb2.kinds))
        for parameter in getattr(Action(), field.name).DESCRIPTOR.fields_by_name
    }
    return frozenset(shared.difference(getattr(Action(), name).DESCRIPTOR.fields_by_name))


def field_option(field: FieldDescriptor, option: Any) -> Any:
    return field.GetOptions().Extensions[option]


def _fill(message: Message, params: dict[Any, object], owner: str) -> None:
    message.SetInParent()
    fields: dict[str, Any] = dict(message.DESCRIPTOR.fields_by_name)
    for key in params:
        if key not in fields:
            takes = ", ".join(fields)
            raise _MalformedError(f"{owner} has no parameter {_brief(key)}. It takes: {takes}.")
    for name, field in fields.items():
        value = params.get(name)
        blank = isinstance(value, str) and not value and field.type != field.TYPE_STRING
        if value is not None and not blank:
            _set(message, field, value)
        elif field_option(field, options_pb2.needed):
            raise _MalformedError(f"{owner} needs {name}. {field_option(field, options_pb2.help)}")


def _set(message: Message, field: FieldDescriptor, value: object) -> None:
    slot = getattr(message, field.name)
    if isinstance(slot, MutableSequence):
        for item in _as_list(value):
            if item is not None:
                slot.append(_converted(field, item))
    elif field.message_type:
        slot.CopyFrom(_converted(field, value))
    else:
        setattr(message, field.name, _converted(field, value))


def _as_list(value: object) -> Sequence[object]:
    """A list, the JSON text of one, or a lone item."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, strict=False)
    return value if isinstance(value, list | tuple) else [value]


def _converted(field: FieldDescriptor, value: object) -> object:
    if field.message_type is Patch.DESCRIPTOR:
        patch = Patch()
        _fill(patch, _patch_object(value), "A patch")
        return patch
    result: object
    if field.enum_type:
        result = enum_number(field.enum_type, value)
        wanted = "one of " + ", ".join(short_names(field.enum_type).values())
    elif field.type == field.TYPE_BOOL:
        result, wanted = _boolean(value), "true or false"
    elif field.type == field.TYPE_INT32:
        result, wanted = _integer(value), "a whole number of up to nine digits"
    else:
        result, wanted = _text(value), "text without lone surrogates such as \\ud800"
    if result is None:
        raise _MalformedError(f"{field.name} must be {wanted}, not {_brief(value)}.")
    return result


def _boolean(value: object) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower())
    return bool(value) if isinstance(value, int) and value in (0, 1) else None


def _integer(value: object) -> int | None:
    if isinstance(value, str) and re.fullmatch(r"[+-]?\d{1,9}(\.0*)?", value.strip()):
        value = float(value.strip())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if abs(value) < 10**9 and value == int(value) else None


def _text(value: object) -> str | None:
    if not isinstance(value, str):
        return str(value) if isinstance(value, int) and _integer(value) is not None else None
    try:
        value.encode()
    except UnicodeEncodeError:
        return None
    return value


def _brief(value: object, length: int = 60) -> str:
    """A short form of any value, which UTF-8 can carry."""
    if isinstance(value, Message):
        return value.DESCRIPTOR.name
    writer = reprlib.Repr()
    writer.maxstring = writer.maxother = length
    writer.maxlevel = 3
    try:
        return writer.repr(value)[:length].encode(errors="backslashreplace").decode()
    except ValueError:  # Python refuses to write out integers of thousands of digits.
        return type(value).__name__
