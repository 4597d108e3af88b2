"""The rows that a build makes, and each one's share of the tasks."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple

from task_builder.build.generators.base import Generator


class Row(NamedTuple):
    module: str
    generator: str
    share: float
    is_scriptable: bool = False
    """A long enough script can earn its score, so it is built only if it is named."""


ROWS = {
    "repair": Row("repair", "RepairGenerator", 0.3),
    "debug": Row("debug", "DebugGenerator", 0.35),
    "lint": Row("planted", "LintGenerator", 0.04, is_scriptable=True),
    "style": Row("planted", "StyleGenerator", 0.04, is_scriptable=True),
    "complexity": Row("complexity", "ComplexityGenerator", 0.04, is_scriptable=True),
    "inlined": Row("inlining", "InliningGenerator", 0.04, is_scriptable=True),
    "restructure": Row("restructure", "RestructureGenerator", 0.12),
    "rewrite": Row("rewrite", "RewriteGenerator", 0.08),
    "review": Row("review", "ReviewGenerator", 0.15),
}
DEFAULT_ROWS = tuple(name for name, row in ROWS.items() if not row.is_scriptable)


def generator_for(row: str) -> type[Generator]:
    module = import_module(f"{__package__}.{ROWS[row].module}")
    generator: type[Generator] = getattr(module, ROWS[row].generator)
    return generator
