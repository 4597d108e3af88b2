"""Which actions an episode offers. Only the kinds that have a shell have a choice."""

from __future__ import annotations

import functools
from typing import Any

from whetstone.actions import field_option
from whetstone.errors import InvalidRequestError
from whetstone.v1 import options_pb2
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.analytics_pb2 import KindInfo

STANDARD, SHELL, SHELL_EDITOR = TOOL_SETS = ("standard", "shell", "shell_editor")


def tool_set_of(kind: str, asked: str | None) -> str:
    """The set that an episode of this kind gets when a reset asks for that one."""
    name = (asked or "").strip().lower() or STANDARD
    if name not in TOOL_SETS:
        choices = ", ".join(TOOL_SETS)
        raise InvalidRequestError(f"tool_set must be one of {choices}, not {asked!r:.60}")
    return name if "run_shell" in action_names(kind, name) else STANDARD


def system_prompt_of(kind: KindInfo, tool_set: str) -> str:
    """A server from before tool sets gives only the standard one's."""
    return kind.system_prompts.get(tool_set) or kind.system_prompt


@functools.lru_cache(64)
def action_names(kind: str, tool_set: str = STANDARD) -> tuple[str, ...]:
    fields: list[Any] = list(Action.DESCRIPTOR.fields)
    return tuple(
        field.name
        for field in fields
        if kind in field_option(field, options_pb2.kinds)
        and tool_set in (field_option(field, options_pb2.tool_sets) or [STANDARD])
    )
