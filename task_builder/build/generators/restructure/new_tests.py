"""Writes the tests that use a task's new names."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.restructure.code import Code
from task_builder.build.generators.restructure.expressions import expression
from task_builder.build.generators.restructure.reworks import Rework
from task_builder.recording.recorder import Recorder

_LOAD = re.compile(r"load\('([\w.]+):((\w+)[\w.]*)'\)")
_STANDARD = {
    "datetime.": "import datetime",
    "re.compile(": "import re",
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
}
_LONGEST_EXAMPLE = 400
_EXAMPLES_TRIED = 40
_MOST_SHOWN, _FEWEST_EXAMPLES = 4, 4


@dataclass
class NewTests:
    """Each imports within its own body, so that it fails alone until its change is made."""

    path: str
    visible: dict[str, str] = field(default_factory=dict)
    """Bodies by name."""
    hidden: dict[str, str] = field(default_factory=dict)

    @property
    def hidden_path(self) -> str:
        return f"{self.path.removesuffix('.py')}_more.py"

    def files(self, *, hidden: bool) -> dict[str, bytes]:
        path, tests = (self.hidden_path, self.hidden) if hidden else (self.path, self.visible)
        return {path: _file(tests)} if tests else {}

    def ids(self, *, hidden: bool) -> list[str]:
        path, tests = (self.hidden_path, self.hidden) if hidden else (self.path, self.visible)
        return [f"{path}::{name}" for name in tests]


def with_tests(
    rework: Rework, recorder: Recorder, reaching: Sequence[str]
) -> tuple[NewTests, list[dict[str, Any]]]:
    """The tests, and the changes with the ids of their own."""
    folder = posixpath.dirname(reaching[0].partition("::")[0])
    tests, changes = NewTests(posixpath.join(folder, "test_new_structure.py")), []
    for change in rework.changes:
        known = {*tests.ids(hidden=False), *tests.ids(hidden=True)}
        if change["sort"] == "move":
            tests.visible |= _of_a_move(rework.reference, change["to"])
        elif change["sort"] == "signature":
            _add_examples(tests, rework, change["function"], recorder, reaching)
        own = [t for t in (*tests.ids(hidden=False), *tests.ids(hidden=True)) if t not in known]
        own += rework.retested if change["sort"] == "move" else ()
        changes.append({**change, **({"tests": own} if own else {})})
    return tests, changes


def _of_a_move(code: Code, homes: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {
        f"test_{anchor.strip('_').lower()}_has_moved": f"from {module} import {anchor}\n\n"
        f'assert getattr({anchor}, "__module__", "{module}") == "{module}"'
        for home, (anchor, *_) in homes.items()
        for module in [code.file(home).name]
    }


def _add_examples(
    tests: NewTests, rework: Rework, scope: str, recorder: Recorder, reaching: Sequence[str]
) -> None:
    """Calls that the project's tests lead to in the reference. Half of them are hidden."""
    code, project = rework.reference, recorder.project
    changed = map(code.file, rework.start.differing(code))
    [file] = (file for file in changed if any(f.scope == scope for f in file.functions))
    request = {
        "mode": "examples",
        "target": [file.path, scope, 0, 0],
        "sources": [*project.survey.sources, file.path],
        "tests": reaching,
    }
    found = recorder.jobs(reaching).search(code.files, request)
    results = {_body(file.name, scope, **each): each["returned"] for each in found or ()}
    bodies = sorted((body for body in results if len(body) <= _LONGEST_EXAMPLE), key=len)
    # Those with a result that no shorter one has come first.
    bodies.sort(key=lambda body: body != next(b for b in results if results[b] == results[body]))
    tried = {f"test_{number}": body for number, body in enumerate(bodies[:_EXAMPLES_TRIED])}

    def passing(version: Code) -> list[str]:
        files = version.files.changed({tests.path: _file(tried)})
        run = project.suite.run(files, [tests.path], 100 * len(tried))
        return [tried[test.rpartition("::")[2]] for test in run.passed]

    true = passing(code) if tried else []
    if len(true) < _FEWEST_EXAMPLES or len({results[body] for body in true}) < 2:
        raise RejectedError("too few of the function's calls can be written as tests")
    shown, hidden = true[::2][:_MOST_SHOWN], true[1::2]
    if any(set(hidden) <= set(passing(fake)) for fake in rework.fakes):
        raise RejectedError("new names alone would pass its tests")
    name = scope.rpartition(".")[2].strip("_")
    tests.visible |= {f"test_{name}_{number}": body for number, body in enumerate(shown, 1)}
    tests.hidden |= {f"test_more_{name}_{number}": body for number, body in enumerate(hidden, 1)}


def _body(module: str, scope: str, given: Mapping[str, str], returned: str) -> str:
    owner, _, name = scope.rpartition(".")
    arguments = [f"{key}={value}" for key, value in given.items()]
    callee = f"load('{module}:{name}')"
    if owner:
        callee = f"{arguments.pop(0).partition('=')[2]}.{name}"
    operator = "is" if returned in ("True", "False", "None") else "=="
    check = f"{callee}({', '.join(arguments)}) {operator} {returned}"
    imports = {f"from {found[1]} import {found[3]}" for found in _LOAD.finditer(check)}
    imports |= {line for mark, line in _STANDARD.items() if mark in check}
    check = ast.unparse(expression(_LOAD.sub(r"\2", check)))
    return "\n".join([*sorted(imports), "", f"assert {check}"])


def _file(tests: Mapping[str, str]) -> bytes:
    def function(name: str) -> str:
        lines = (f"    {line}".rstrip() for line in tests[name].split("\n"))
        return "\n".join([f"def {name}():", *lines, ""])

    return "\n\n".join(map(function, tests)).encode()
