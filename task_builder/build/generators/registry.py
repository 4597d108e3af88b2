"""The rows that a build makes, and each one's share of the tasks."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple

from task_builder.build.generators.base import Generator


class Row(NamedTuple):
    module: str
    generator: str
    share: float


ROWS = {
    "repair": Row("repair", "RepairGenerator", 0.25),
    "debug": Row("debug", "DebugGenerator", 0.24),
    "lint": Row("planted", "LintGenerator", 0.04),
    "style": Row("planted", "StyleGenerator", 0.04),
    "complexity": Row("complexity", "ComplexityGenerator", 0.04),
    "inlined": Row("inlining", "InliningGenerator", 0.04),
    "restructure": Row("restructure", "RestructureGenerator", 0.12),
    "rewrite": Row("rewrite", "RewriteGenerator", 0.08),
    "review": Row("review", "ReviewGenerator", 0.15),
}


def generator_for(row: str) -> type[Generator]:
    module = import_module(f"{__package__}.{ROWS[row].module}")
    generator: type[Generator] = getattr(module, ROWS[row].generator)
    return generator
