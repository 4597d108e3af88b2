"""The one file of a refactoring, with the functions that its description names."""

from __future__ import annotations

import re

from task_builder.audit.shortcut import DoesNotApply
from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.panel.solver import Bench
from whetstone.trees import Tree


def module_of(bench: Bench) -> Module:
    path = bench.task.scenario.source_paths[0]
    return Module(path, bench.task.repo.read(path) or b"")


def named_functions(bench: Bench, module: Module) -> list[Definition]:
    named = re.findall(r"^(?:- )?`([\w.]+)`", bench.task.scenario.description, re.MULTILINE)
    found = [each for each in module.functions if each.scope in named and each.parses_alone]
    if not found:
        raise DoesNotApply("the description names no function")
    return found


def handed_in(bench: Bench, module: Module, text: str) -> Tree:
    """A step's grade is far cheaper than the final one, and on these rows it is never lower."""
    files = bench.task.repo.changed({module.path: module.encoded(text)})
    if text == module.text or not bench.step(files).score.value:
        raise DoesNotApply("it earns nothing even in a step")
    return files
