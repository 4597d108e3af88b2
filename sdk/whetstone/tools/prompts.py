"""How a conversation about an episode begins."""

from __future__ import annotations

from typing import Any

from whetstone.async_episode import EpisodeFacts
from whetstone.tools.schemas import tool_schemas


def opening_messages(episode: EpisodeFacts, *, text_actions: bool = False) -> list[dict[str, Any]]:
    """The system and user messages for an episode that has just been reset.

    `text_actions` is for a model that is given no tools, and writes its actions in its replies.
    """
    system = episode.system_prompt
    if text_actions:
        system = f"{system.rstrip()}\n\n{describe_actions(episode.kind, episode.tool_set)}"
    return [{"role": "system", "content": system}, {"role": "user", "content": episode.last.text}]


def describe_actions(kind: str, tool_set: str | None = None) -> str:
    """A kind's actions in prose, asking for the form that `parse_action` reads."""
    lines = [
        'End each reply with one action, as JSON: {"action_type": "...", "params": {...}}.',
        "The actions, with their params:",
    ]
    for tool in tool_schemas(kind, "anthropic", tool_set=tool_set):
        lines.append(f"- {tool['name']}: {tool['description']}")
        lines += _parameters(tool["input_schema"], "  ")
    return "\n".join(lines)


def _parameters(schema: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for name, field in schema["properties"].items():
        item = field.get("items", field)
        shape = " | ".join(item.get("enum", [item["type"]]))
        if item is not field:
            shape = f"list of {shape}"
        needed = ", required" if name in schema["required"] else ""
        lines.append(f"{indent}- {name} ({shape}{needed}): {field['description']}")
        if item["type"] == "object":
            lines += _parameters(item, indent + "  ")
    return lines
