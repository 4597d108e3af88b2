"""Finds the action in a tool call or in raw model text. What it cannot read becomes `invalid`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from whetstone import limits
from whetstone.actions import to_action
from whetstone.tools.written_calls import FORM, WrittenCall, written_calls
from whetstone.trees import printable
from whetstone.v1.actions_pb2 import Action, InvalidAction

_THINK, _END_THINK = "<think>", "</think>"
_CALL_OPENINGS = ("{", "<tool_call>", "<function=")
_TAG_CLOSED = re.compile(r"\s*</tool_call>")
_CUT = "The reply was cut off at its length limit, so no action was taken. Write less."
_EDITING_KINDS = ("", "refactor", "repair")


def action_from_call(
    name: str, arguments: Mapping[str, object] | str | None, *, cut: bool = False
) -> Action:
    """The action for a tool call. `arguments` may be JSON text, as OpenAI's API gives it.

    Give `cut` for the last call of a reply that met its length limit: servers close such a call.
    """
    return _invalid(name, _CUT) if cut else to_action({"action_type": name, "params": arguments})


def parse_action(text: str, kind: str = "", *, thinking: bool = False, cut: bool = False) -> Action:
    """The action in a model's reply, ignoring its `<think>` section.

    It reads the first tagged tool call, in JSON or XML, or else the last call that has no tag. For
    the debug `kind`, a fenced program alone is an attempt. The text cannot show two things, so
    give `thinking` if the prompt ended in an open `<think>`, and `cut` if tokens ran out.
    """
    action = find_action(text, kind, thinking=thinking, cut=cut)
    reply = without_thoughts(text, thinking=thinking) if action is None else ""
    return action or _invalid(reply, f"The reply holds no action. {FORM}")


def find_action(
    text: str, kind: str = "", *, thinking: bool = False, cut: bool = False
) -> Action | None:
    """Like `parse_action`, but None for a reply that does not even attempt an action."""
    return next(iter(find_actions(text, kind, thinking=thinking, cut=cut)), None)


def find_actions(
    text: str, kind: str = "", *, thinking: bool = False, cut: bool = False
) -> list[Action]:
    """Like `find_action`, but with every call of a reply that makes several."""
    if len(text) > limits.ACTION_BYTES:
        return [_invalid(text, f"The reply is over {limits.ACTION_BYTES // limits.MIB} MiB.")]
    reply = without_thoughts(text, thinking=thinking)
    calls = [c for c in written_calls(reply) if c.syntax != "patch" or kind in _EDITING_KINDS]
    meant = [call for call in calls if call.tagged]
    if cut:  # A call without a tag may be one that the rest of the reply would have turned down.
        meant = [call for call in meant if call.form and _TAG_CLOSED.match(reply, call.end)]
        return [_action(reply, call) for call in meant] or [_invalid(reply, _CUT)]
    if meant := meant or _last_of(reply, calls):
        return [_action(reply, call) for call in meant]
    return [_fenced_program(reply)] if kind == "debug" and "```" in reply else []


def opens_thinking(prompt: str) -> bool:
    """Whether a prompt, as its chat template wrote it, leaves the model within `<think>`."""
    return prompt.rstrip().endswith(_THINK)


def without_thoughts(text: str, *, thinking: bool = False) -> str:
    """What follows the `<think>` section, which is nothing if that never closed."""
    thoughts, closed, reply = text.partition(_END_THINK)
    if thinking or text.lstrip().startswith(_THINK):
        return reply
    # A chat template may have opened the section, unless the tag is quoted within an action.
    if not closed or thoughts.lstrip().startswith(_CALL_OPENINGS):
        return text
    is_quoted = any(c.form and c.start < len(thoughts) < c.end for c in written_calls(text))
    return text if is_quoted else reply


def _last_of(reply: str, calls: list[WrittenCall]) -> list[WrittenCall]:
    """The last call, with any that belong to it: XML calls in a row, or a reply's other patches."""
    if not calls or calls[-1].form is None or calls[-1].syntax == "json":
        return calls[-1:]
    if calls[-1].syntax == "patch":
        patches = [call.form["patch"] for call in calls if call.syntax == "patch" and call.form]
        together = calls[-1]._replace(form={"action_type": "edit_files", "patches": patches})
        return [together] if len(patches) > 1 else calls[-1:]
    first = len(calls) - 1
    while first and calls[first - 1].syntax == "xml":
        if reply[calls[first - 1].end : calls[first].start].strip():
            break
        first -= 1
    return calls[first:]


def _action(reply: str, call: WrittenCall) -> Action:
    return to_action(call.form) if call.form else _invalid(reply[call.start : call.end], call.fault)


def _fenced_program(reply: str) -> Action:
    pieces = reply.split("```")
    if len(pieces) % 2 == 0 and pieces[-1].strip("` \t\r\n"):
        return _invalid(pieces[-1], "The program's fence is not closed. End it with ```.")
    return to_action({"fixed_code": reply, "explanation": "".join(pieces[::2])})


def _invalid(text: str, reason: str) -> Action:
    return Action(invalid=InvalidAction(excerpt=printable(text.strip()[:200]), reason=reason))
