"""Finds the action in a tool call or in raw model text. What it cannot read becomes `invalid`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from whetstone import limits
from whetstone.actions import to_action
from whetstone.trees import printable
from whetstone.v1.actions_pb2 import Action, InvalidAction

_FORM = 'Reply with one JSON object: {"action_type": "...", "params": {...}}.'
_OBJECT_START = re.compile(r'\{\s{0,100}"')
_XML_FUNCTION = re.compile(r"<function=(\w{1,80})>")
_XML_PARAMETER = re.compile(r"<parameter=(\w{1,80})>\n?")
_ARGUMENT_KEYS = ("arguments", "parameters", "input")
_ACTION_KEYS = re.compile(r'"(action_type|fixed_code|arguments)"')
# Each failed attempt may read the rest of the text, so their number is bounded.
_MAX_OBJECTS = 100


def action_from_call(name: str, arguments: Mapping[str, object] | str | None) -> Action:
    """The action for a tool call. `arguments` may be JSON text, as OpenAI's API gives it."""
    return to_action({"action_type": name, "params": arguments})


def parse_action(text: str, kind: str = "") -> Action:
    """The action in a model's reply, ignoring its `<think>` section.

    It reads the first tagged tool call, in JSON or XML, or else the last JSON object that is an
    action or a tool call. For the debug `kind`, a fenced program alone is an attempt.
    """
    action = find_action(text, kind)
    return action or _invalid(_without_thoughts(text), f"The reply holds no action. {_FORM}")


def find_action(text: str, kind: str = "") -> Action | None:
    """Like `parse_action`, but None for a reply that does not even attempt an action."""
    if len(text) > limits.ACTION_BYTES:
        return _invalid(text, f"The reply is over {limits.ACTION_BYTES // limits.MIB} MiB.")
    reply = _without_thoughts(text)
    _, tagged, rest = reply.partition("<tool_call>")
    if tagged and not reply.lstrip().startswith("{"):
        return _xml_call(rest) or _json_call(rest, first=True) or _invalid(rest, _FORM)
    if action := _xml_call(reply) or _json_call(reply, first=False):
        return action
    if kind == "debug" and "```" in reply:
        return to_action({"fixed_code": reply, "explanation": "".join(reply.split("```")[::2])})
    return None


def _without_thoughts(text: str) -> str:
    thoughts, closed, reply = text.partition("</think>")
    if text.lstrip().startswith("<think>"):
        return reply
    # A chat template may have opened the section, unless the tag is quoted within an action.
    return reply if closed and not thoughts.lstrip().startswith(("{", "<tool_call>")) else text


def _xml_call(text: str) -> Action | None:
    if not (opening := _XML_FUNCTION.match(text.lstrip())):
        return None
    body = text.lstrip()[opening.end() :].partition("</function>")[0]
    _, *parts = _XML_PARAMETER.split(body)
    values = (part.partition("</parameter>")[0].removesuffix("\n") for part in parts[1::2])
    return action_from_call(opening[1], dict(zip(parts[::2], values, strict=True)))


def _json_call(text: str, *, first: bool) -> Action | None:
    decoder, found, position = json.JSONDecoder(strict=False), None, 0
    for _ in range(_MAX_OBJECTS):
        if not (start := _OBJECT_START.search(text, position)) or (found and first):
            break
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            position = max(start.end(), getattr(error, "pos", 0))
            if not found and _ACTION_KEYS.search(text, start.start(), position):
                cause = getattr(error, "msg", "it is nested too deeply")
                found = _invalid(text[start.start() :], f"The JSON is not valid: {cause}. {_FORM}")
        else:
            found = _as_action(value) or found
    return found


def _as_action(value: dict[str, object]) -> Action | None:
    for wrapper in ("function", "action"):
        if isinstance(inner := value.get(wrapper), dict):
            value = inner
    if "action_type" in value or "fixed_code" in value:
        return to_action(value)
    key = next((key for key in _ARGUMENT_KEYS if key in value), None)
    if "name" in value and (key or len(value) == 1):
        return to_action({"action_type": value["name"], "params": value.get(key or "")})
    return None


def _invalid(text: str, reason: str) -> Action:
    return Action(invalid=InvalidAction(excerpt=printable(text.strip()[:200]), reason=reason))
