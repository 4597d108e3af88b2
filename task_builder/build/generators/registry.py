"""The rows that a build makes, and each one's share of the tasks."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple

from task_builder.build.generators.base import Generator


class Row(NamedTuple):
    module: str
    generator: str
    share: float
    is_reversible: bool = False
    """A script can undo the rewrite that makes it, so it is built only if it is named."""


ROWS = {
    "repair": Row("repair", "RepairGenerator", 0.3),
    "debug": Row("debug", "DebugGenerator", 0.27),
    "lint": Row("planted", "LintGenerator", 0.04, is_reversible=True),
    "style": Row("planted", "StyleGenerator", 0.04),
    "complexity": Row("complexity", "ComplexityGenerator", 0.04),
    "inlined": Row("inlining", "InliningGenerator", 0.04, is_reversible=True),
    "restructure": Row("restructure", "RestructureGenerator", 0.12),
    "rewrite": Row("rewrite", "RewriteGenerator", 0.08),
    "review": Row("review", "ReviewGenerator", 0.15),
}
DEFAULT_ROWS = tuple(name for name, row in ROWS.items() if not row.is_reversible)


def generator_for(row: str) -> type[Generator]:
    module = import_module(f"{__package__}.{ROWS[row].module}")
    generator: type[Generator] = getattr(module, ROWS[row].generator)
    return generator
