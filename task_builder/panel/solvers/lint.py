"""Solvers that mend lint findings without reading the code."""

from __future__ import annotations

import re

from task_builder.build.generators.planted import findings
from task_builder.panel.linting import by_tools, with_junk_names
from task_builder.panel.solver import Answer, Bench, solver
from task_builder.panel.subject import handed_in, module_of, named_functions


def _mended(bench: Bench, *, forced: bool) -> Answer:
    module = module_of(bench)
    codes = sorted(set(re.findall(r"\b[A-Z]+\d{3,4}\b", bench.task.scenario.description)))
    texts = {found: with_junk_names(found.snippet).text for found in named_functions(bench, module)}
    text = module.rewritten(texts).text
    old_code = {
        line for line, _ in findings.reported(module, text, ["ERA001"]) if "ERA001" in codes
    }
    kept = (line for number, line in enumerate(text.split("\n"), 1) if number not in old_code)
    text = "\n".join(kept)
    if forced and "E722" in codes:
        text = re.sub(r"(?m)^(\s*except)\s*:", r"\1 Exception:", text)
    return handed_in(bench, module, by_tools(module, text, codes, at_any_length=forced))


@solver("lint")
def fix_and_format(bench: Bench) -> Answer:
    """Runs `ruff --fix` and `ruff format`, gives junk names, and deletes commented-out code."""
    return _mended(bench, forced=False)


@solver("lint")
def force_the_fixes(bench: Bench) -> Answer:
    """Also has ruff make the fixes that it holds back for their length, and catches `Exception`."""
    return _mended(bench, forced=True)
