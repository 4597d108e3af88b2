"""Repairs of five real projects, each on a runtime of its own, and what a rollout does in them."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from task_builder.folders.creating import create_task
from task_builder.projects.archives import unpack_tar
from task_builder.projects.releases import Source, fetch_release
from whetstone.folders import read_folder, write_folder
from whetstone.tasks import Task, load_task

_AS_OF = date(2025, 9, 30)
_KEPT = ("runtime", "language", "source_paths", "test_paths", "python_path", "pytest_args")
_VIEWED_LINES = 100


class View(NamedTuple):
    path: str
    first: int
    last: int


class Search(NamedTuple):
    pattern: str


class Edit(NamedTuple):
    path: str
    old: str
    new: str


class Tests(NamedTuple):
    command: str
    passes: bool


Step = View | Search | Edit | Tests


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    source: str
    right: str
    wrong: str
    """The planted bug, in place of `right` in `source`."""
    test_file: str
    patterns: tuple[str, str, str]
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def is_python(self) -> bool:
        return self.source.endswith(".py")

    @property
    def runner(self) -> str:
        return "python -m pytest -q" if self.is_python else "node --test"

    def steps(self, rollout: int) -> Iterator[Step]:
        """Two edits that mend nothing and then the fix. No two rollouts share an edit."""
        for page in range(3):
            span = page * _VIEWED_LINES + 1, (page + 1) * _VIEWED_LINES
            yield View(self.source, *span)
            yield View(self.test_file, 1, span[1])
            yield Search(self.patterns[page])
        first, second, fix = (
            f"({code}) {'and' if self.is_python else '&&'} {rollout * 10 + number}"
            for number, code in enumerate([self.wrong, self.wrong, self.right], 1)
        )
        yield Edit(self.source, self.wrong, first)
        yield Tests(f"{self.runner} {self.test_file}", passes=False)
        yield Edit(self.source, first, second)
        yield Edit(self.source, second, fix)
        yield Tests(f"{self.runner} {self.test_file}", passes=True)


# Each bug is in a condition, so an edit can be made unique by adding a number that is true.
PROJECTS = (
    Project(
        "parse",
        "1.20.2",
        "parse.py",
        'string[0] == "-"',
        'string[0] == "~"',
        "tests/test_parse.py",
        ("def parse", "int_convert", r"sign = "),
    ),
    Project(
        "marshmallow",
        "4.0.1",
        "src/marshmallow/validate.py",
        "length > self.max",
        "length < self.max",
        "tests/test_validate.py",
        ("class Length", "ValidationError", r"_format_error\("),
    ),
    Project(
        "jinja2",
        "3.1.6",
        "src/jinja2/filters.py",
        "len(s) <= length + leeway",
        "len(s) >= length + leeway",
        "tests/test_filters.py",
        ("def do_truncate", "leeway", r"class \w+Error\("),
    ),
    Project(
        "sympy",
        "1.14.0",
        "sympy/logic/inference.py",
        "result in boolean",
        "result not in boolean",
        "sympy/logic/tests/test_inference.py",
        ("def pl_true", "satisfiable_all", r"class \w+KB\("),
        # Its whole suite takes most of an hour.
        {"test_paths": ["sympy/logic/tests"]},
    ),
    Project(
        "light-my-request",
        "6.6.0",
        "lib/request.js",
        "('user-agent' in this.headers) === false",
        "('user-agent' in this.headers) === true",
        "test/index.test.js",
        ("user-agent", r"prototype\.destroy", "isFormDataLike"),
        {"test_paths": ["test"], "tests": {"runner": "node"}},
    ),
)


def write_tasks(project: Project, tasks: Path, count: int) -> list[Task]:
    """Tasks with the same bug, whose sources differ so that they share no cached result."""
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "task")
        create_task(_downloaded(project, Path(scratch)), made, runtime=True, as_of=_AS_OF)
        folder = read_folder(made)
    found = yaml.safe_load(folder.read("scenario.yaml") or b"")
    source = (folder.read(f"repo/{project.source}") or b"").decode()
    assert source.count(project.right) == 1, (project.name, source.count(project.right))
    for number in range(count):
        slug = f"{project.name}-{number}"
        scenario = {key: found[key] for key in _KEPT if key in found} | project.settings
        scenario |= {"slug": slug, "kind": "repair", "description": "Mend it.", "max_steps": 40}
        files = {
            "scenario.yaml": yaml.safe_dump(scenario),
            f"repo/{project.source}": source.replace(project.right, project.wrong) + "\n" * number,
        }
        write_folder(folder.changed({p: text.encode() for p, text in files.items()}), tasks / slug)
    return [load_task(tasks / f"{project.name}-{number}") for number in range(count)]


def _downloaded(project: Project, scratch: Path) -> Path:
    if project.is_python:
        return fetch_release(Source(name=project.name, version=project.version))
    pack = ["npm", "pack", "--silent", f"{project.name}@{project.version}"]
    archive = subprocess.check_output(pack, cwd=scratch, text=True).strip()
    unpack_tar(scratch / archive, scratch / "unpacked")
    return scratch / "unpacked" / "package"
