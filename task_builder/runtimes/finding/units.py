"""The packages and modules that a Python project offers for import."""

from __future__ import annotations

from posixpath import basename

from task_builder.projects.config import read_pytest_config
from task_builder.projects.layout import ProjectLayout, find_layout
from whetstone.errors import InvalidRequestError
from whetstone.trees import Tree


def python_layout(project: Tree) -> ProjectLayout:
    """Empty if there is no Python. A project without tests has a layout too."""
    for tests in ([], ["tests"]):
        try:
            return find_layout(project, read_pytest_config(project), ProjectLayout([], tests, []))
        except InvalidRequestError:
            continue
    return ProjectLayout([], [], ["."])


def python_units(project: Tree) -> dict[str, str]:
    """Paths by name, as in {"flask": "src/flask"}."""
    return {basename(path): path for path in python_layout(project).source_paths}


def python_roots(project: Tree) -> list[str]:
    roots = python_layout(project).python_path
    return roots[:-1] or roots
