"""Works out which packages a project's code and tests need, from those that it declares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from email.parser import BytesHeaderParser

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from language_support.python import tools
from task_builder.projects.config import read_section
from task_builder.projects.layout import ProjectLayout
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree

_IMPORT = re.compile(
    rb"""^[ \t]*(?:from|import)[ \t]+(\w+)|importorskip\(\s*['"](\w+)""", re.MULTILINE
)
_LISTS = re.compile(r"(tests?/)?[\w.-]*requirements[\w.-]*\.(txt|in)|requirements/[^/]+\.(txt|in)")
_EXTRA = re.compile(r"""extra == ['"]([^'"]+)""")
# These plug-ins give tests fixtures or marks. The rest report, lint or reorder.
_PLUGINS = re.compile(r"pytest-(asyncio|mock|freez\w+|lazy-fixtures?|datadir|httpserver|cases)")
_MODULES = {"attrs": "attr", "beautifulsoup4": "bs4", "pillow": "pil", "scikit_learn": "sklearn"}
# The jail has its own, and pip and setuptools hold clean copies of other libraries.
_NEVER = frozenset({*tools.COMMANDS, "pip", "setuptools"})


def needed_requirements(files: Tree, name: str, layout: ProjectLayout) -> list[str]:
    """Its own dependencies, and any other declared package that it imports.

    A name that the project does not declare is never guessed from an import.
    """
    required, optional = list(_parsed(_required(files))), list(_parsed(_optional(files)))
    imported = imported_modules(files, layout)
    always = [need for need in required if not need.marker or need.marker.evaluate({"extra": ""})]
    used = [need for need in required + optional if _is_used(need, imported) and _applies(need)]
    chosen: dict[str, Requirement] = {}
    for need in always + used:
        need.marker = None
        chosen.setdefault(canonicalize_name(need.name), need)
    return [str(chosen[key]) for key in sorted(chosen.keys() - _NEVER - {canonicalize_name(name)})]


def _required(files: Tree) -> Iterator[object]:
    yield from read_section(files, "pyproject.toml", "project").get("dependencies", ())
    yield from read_section(files, "setup.cfg", "options").get("install_requires", "").splitlines()
    for path, entry in files.files():
        if re.fullmatch(r"((\w+/)?[^/]+\.egg-info/)?PKG-INFO", path):
            yield from BytesHeaderParser().parsebytes(entry.node.data).get_all("Requires-Dist", ())
        elif re.fullmatch(r"(\w+/)?[^/]+\.egg-info/requires\.txt", path):
            yield from re.split(r"(?m)^\[", entry.node.data.decode(errors="replace"))[0].split("\n")


def _optional(files: Tree) -> Iterator[object]:
    for table in ("project.optional-dependencies", "dependency-groups"):
        for group in read_section(files, "pyproject.toml", table).values():
            yield from group if isinstance(group, list) else ()
    groups = read_section(files, "pyproject.toml", "tool.poetry.group")
    for table in ("dependencies", "dev-dependencies", *(f"group.{g}.dependencies" for g in groups)):
        yield from read_section(files, "pyproject.toml", f"tool.poetry.{table}")
    for group in read_section(files, "setup.cfg", "options.extras_require").values():
        yield from group.splitlines()
    yield from read_section(files, "tox.ini", "testenv").get("deps", "").splitlines()
    for path, entry in files.files():
        if _LISTS.fullmatch(path) or path.endswith(".egg-info/requires.txt"):
            yield from entry.node.data.decode("utf-8-sig", errors="replace").splitlines()


def _parsed(lines: Iterable[object]) -> Iterator[Requirement]:
    for line in lines:
        try:
            yield Requirement(re.sub(r"\s+(#|--|\\).*", "", str(line)).strip())
        except InvalidRequirement:
            continue  # A comment, an option, or a heading.


def _applies(need: Requirement) -> bool:
    extras = ["", *_EXTRA.findall(str(need.marker))]
    return not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in extras)


def imported_modules(files: Tree, layout: ProjectLayout) -> set[str]:
    """All that the tests import, and what the sources cannot load without."""
    tests, sources = (*layout.test_paths, "conftest.py"), tuple(layout.source_paths)
    return {
        (found[1] or found[2]).decode().lower()
        for path, entry in files.files()
        if path.endswith(".py") and path_matches(path, tests + sources)
        for found in _IMPORT.finditer(entry.node.data)
        if not found[0][:1].isspace() or path_matches(path, tests)
    }


def _is_used(need: Requirement, imported: set[str]) -> bool:
    name = canonicalize_name(need.name)
    return is_imported(name, imported) or bool(_PLUGINS.fullmatch(name))


def is_imported(name: str, imported: set[str]) -> bool:
    module = name.replace("-", "_")
    forms = {
        module,
        _MODULES.get(module),
        module.removeprefix("python_"),
        module.removeprefix("py"),
    }
    return bool(forms & imported)
