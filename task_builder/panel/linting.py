"""Mends lint findings with tools alone."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Sequence

from task_builder.build.generators.harmless.modules import Module
from task_builder.build.generators.harmless.names import renamed
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.planted import findings

_LONGEST_LINE = 320
_BADLY_NAMED = {"N806": r".*[A-Z].*", "E741": r"[lOI]", "A001": "|".join(dir(builtins))}


def with_junk_names(s: Snippet, codes: Sequence[str] = tuple(_BADLY_NAMED)) -> Snippet:
    stored = {n.id for n in s.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    pattern = "|".join(_BADLY_NAMED[code] for code in codes)
    bad = sorted(name for name in stored - s.otherwise_bound if re.fullmatch(pattern, name))
    for number, name in enumerate(bad if s.is_editable else (), 1):
        s = s.edited(renamed(s, name, f"v{number}") or ())
    return s


def by_tools(module: Module, text: str, codes: Sequence[str], *, at_any_length: bool) -> str:
    """`ruff --fix`, with its unsafe fixes, and `ruff format`.

    ruff holds back a fix that would make a line too long, unless it is given a longer limit.
    """
    if at_any_length:
        text = findings.fixed(module, text, codes, line_length=_LONGEST_LINE)
    return findings.fixed(module, findings.formatted(module, text), codes)
