"""Writes a task's YAML files, in the newest format."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import yaml

from whetstone.tasks.scalars import TEXT_TAG, needs_quotes
from whetstone.tasks.scenario import FORMAT
from whetstone.tasks.task import SCENARIO, TRUTH

# YAML takes these for line ends, and keeps them only as escapes.
_ODD_LINE_ENDS = frozenset("\x85\u2028\u2029")


def task_documents(
    scenario: Mapping[str, Any], truth: Mapping[str, Any] | None = None
) -> dict[str, bytes]:
    """`scenario.yaml` with its `format`, and `hidden/truth.yaml` if there is a truth, by path."""
    files = {SCENARIO: dump_document({"format": FORMAT} | dict(scenario) | {"format": FORMAT})}
    return files | ({TRUTH: dump_document(truth)} if truth else {})


def dump_document(content: Mapping[str, Any]) -> bytes:
    """YAML that `parse_document` reads back as this content."""
    return yaml.dump(
        dict(content),
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    ).encode()


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def serialize(self, node: yaml.Node) -> None:
        if isinstance(node, yaml.MappingNode):
            node.flow_style = False  # One key a line, so that a person can add another.
        super().serialize(node)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = '"' if not _ODD_LINE_ENDS.isdisjoint(data) else "'" if needs_quotes(data) else None
        return self.represent_scalar(TEXT_TAG, data, style)


_Dumper.add_representer(str, _Dumper.represent_str)
