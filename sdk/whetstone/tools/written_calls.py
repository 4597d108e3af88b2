"""Finds the calls that are written out in a text: as JSON, as XML, or as a bare patch.

It reads from left to right, so that whatever a call quotes stays a part of that call.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from whetstone.actions import BEGIN_PATCH, END_PATCH, is_action_name

FORM = 'Reply with one JSON object: {"action_type": "...", "params": {...}}.'

_START = re.compile(
    r'(?P<tag><tool_call>)|<function=(?P<xml>[\w.-]{1,80})>|(?P<json>\{\s{0,100}")'
    rf"|^(?P<patch>{re.escape(BEGIN_PATCH)})[ \t]*\r?$",
    re.MULTILINE,
)
_PATCH_END = re.compile(rf"^{re.escape(END_PATCH)}[ \t]*\r?$", re.MULTILINE)
_XML_BODY = re.compile(r"\s*(<parameter=|</function>|</tool_call>|\{|\Z)")
_NEXT_PARAMETER = re.compile(r"</parameter>\s*<parameter=(\w{1,80})>")
_ARGUMENT_KEYS = ("arguments", "parameters", "input")
_ACTION_KEYS = re.compile(r'"(action_type|fixed_code|arguments|parameters|input)"')
_UNCLEAR_XML = (
    "The call is not whole, or it is not clear where a value ends. Close each <parameter=...> with"
    " </parameter>, and the call with </function>. Send a value that holds such tags as JSON."
)
# Each failed attempt may read the rest of the text, so their number is bounded.
_MAX_FAILURES = 100
_MAX_STARTS = 10_000


class WrittenCall(NamedTuple):
    syntax: Literal["json", "xml", "patch"]
    start: int
    end: int
    """A call whose end cannot be told takes in the rest of the text."""
    form: dict[str, object] | None = None
    """The action's JSON form."""
    fault: str = ""
    tagged: bool = False


def written_calls(text: str) -> Iterator[WrittenCall]:
    position, tag, failures = 0, None, 0
    for _ in range(_MAX_STARTS):
        if not (start := _START.search(text, position)):
            break
        if start["tag"]:
            position, tag = start.end(), start
            continue
        if start["json"]:
            call = _json_call(text, start, tagged=tag is not None)
        else:
            call = _xml_call(text, start) if start["xml"] else _patch_call(text, start)
        position = call.end
        if call.form is not None or call.fault:
            yield call._replace(tagged=True, start=tag.start()) if tag else call
            tag = None
        if (failures := failures + (call.form is None)) > _MAX_FAILURES:
            break
    if tag:
        yield WrittenCall("json", tag.start(), len(text), fault=FORM, tagged=True)


def _json_call(text: str, start: re.Match[str], *, tagged: bool) -> WrittenCall:
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
    except (ValueError, RecursionError) as error:
        end = max(start.end(), getattr(error, "pos", 0))
        if not (tagged or _ACTION_KEYS.search(text, start.start(), end)):
            return WrittenCall("json", start.start(), end)
        cause = getattr(error, "msg", "it is nested too deeply")
        within_text = cause.startswith(("Unterminated", "Invalid \\")) or text[end - 1] == '"'
        fault = f"The JSON is not valid: {cause.removesuffix(' starting at')}. {FORM}"
        return WrittenCall("json", start.start(), len(text) if within_text else end, fault=fault)
    return WrittenCall("json", start.start(), end, _as_form(value, tagged=tagged))


def _as_form(value: dict[str, object], *, tagged: bool) -> dict[str, object] | None:
    for wrapper in ("function", "action"):
        if isinstance(inner := value.get(wrapper), dict):
            value = inner
    if "action_type" in value or "fixed_code" in value:
        return value
    key = next((key for key in _ARGUMENT_KEYS if key in value), "")
    # Data has names too: {"name": "Ada"} is no call.
    is_bare_call = len(value) == 1 and (tagged or is_action_name(value.get("name")))
    if "name" in value and (key or is_bare_call):
        return {"action_type": value["name"], "params": value.get(key)}
    return None


def _xml_call(text: str, start: re.Match[str]) -> WrittenCall:
    """XML escapes nothing, so a call runs to the last closing tag before the next call."""
    if not _XML_BODY.match(text, start.end()):
        return WrittenCall("xml", start.start(), start.end())  # Prose that mentions the tag.
    following = text.find("<function=", start.end())
    span = text[start.end() : following if following >= 0 else len(text)]
    closing = "</function>" if "</function>" in span else "</tool_call>"
    body, closed, rest = span.rpartition(closing)
    arguments = _xml_arguments(body.strip())
    if not closed or arguments is None or "</parameter>" in rest:
        return WrittenCall("xml", start.start(), len(text), fault=_UNCLEAR_XML)
    end = start.end() + len(body) + len(closed) * (closing == "</function>")
    return WrittenCall(
        "xml", start.start(), end, {"action_type": start["xml"], "params": arguments}
    )


def _xml_arguments(body: str) -> dict[str, str] | str | None:
    if not body or body.startswith("{"):  # Llama's calls hold JSON.
        return body
    before, *parts = _NEXT_PARAMETER.split("</parameter>" + body.removesuffix("</parameter>"))
    arguments = dict(zip(parts[::2], map(_xml_value, parts[1::2]), strict=True))
    is_whole = not before and body.endswith("</parameter>") and 2 * len(arguments) == len(parts)
    # An opening tag within a value is either quoted, or follows a closing tag that was left out.
    return arguments if is_whole and not any("<parameter=" in part for part in parts) else None


def _xml_value(text: str) -> str:
    """The tags may have lines of their own."""
    line_end = "\r\n" if text.startswith("\r\n") else "\n"
    return text.removeprefix(line_end).removesuffix(line_end)


def _patch_call(text: str, start: re.Match[str]) -> WrittenCall:
    if not (end := _PATCH_END.search(text, start.end())):
        fault = f"The patch is not whole. End it with a line `{END_PATCH}`."
        return WrittenCall("patch", start.start(), len(text), fault=fault)
    patch = text[start.start() : end.end()]
    return WrittenCall(
        "patch", start.start(), end.end(), {"action_type": "edit_file", "patch": patch}
    )
