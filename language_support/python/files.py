"""Which of a Python project's files are what, by their paths."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Collection, Sequence

from language_support.language import Exclusion
from language_support.python import tools
from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree, encode_path

_START_UP = frozenset({"conftest", "sitecustomize", "usercustomize"})
_BUILD_SCRIPTS = frozenset({"setup.py", "noxfile.py", "docs/conf.py", "doc/conf.py"})
_CONFIGURATION = re.compile(r"\.?(pytest\.(ini|toml)|ruff\.toml)|\.coveragerc|tox\.ini|.*\.pth")
_MANIFEST = re.compile(
    r"^(pyproject\.toml|setup\.cfg|MANIFEST\.in|Pipfile|[\w.]+\.lock|environment\.ya?ml)\Z"
    r"|^[\w-]*(requirements|constraints)[\w/-]*\.(txt|in)\Z"
    r"|\.(egg|dist)-info(/|\Z)|\.egg-link\Z|(^|/)(site-packages/|pyvenv\.cfg\Z)"
)
_TEST = re.compile(r"(^|/)(tests?/|(test_[^/]*|[^/]*_test|tests?)\.py\Z)")
_LITTER = re.compile(
    r"(^|/)(__pycache__|\.(pytest|ruff|mypy)_cache|\.hypothesis)/|(^|/)\.coverage(\.[^/]*)?$"
)
_MODULE_NAME = re.compile(r"\w+")
_MAX_PATH_BYTES = 1000


def is_code(path: str) -> bool:
    return path.endswith(".py")


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_configuration(path: str) -> bool:
    *folders, name = path.split("/")
    is_start_up = _START_UP.intersection([*folders, name.removesuffix(".py")])
    return bool(is_start_up or _CONFIGURATION.fullmatch(name))


def is_build_script(path: str) -> bool:
    return path in _BUILD_SCRIPTS


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST.search(path))


def is_litter(path: str) -> bool:
    return bool(_LITTER.search(path))


def sources_in(files: Tree, source_paths: Sequence[str]) -> list[str]:
    return [
        path
        for path, _ in files.files()
        if is_code(path) and path_matches(path, tuple(source_paths))
        if not (is_test(path) or is_configuration(path) or is_build_script(path))
    ]


class ModuleNames:
    def __init__(self, task: Task, not_sources: Collection[str]) -> None:
        self._repo = task.repo
        self._kept = not_sources
        self._kept_folders = {posixpath.dirname(path) for path in not_sources}
        self._taken_names = {
            *sys.stdlib_module_names,
            *tools.MODULES,
            "__main__",
            *(name.partition(".")[0] for name in task.dependencies.entries),
        }
        self._import_roots = {
            "",
            "src",
            *(path for path in task.scenario.python_path if path != "."),
            # pytest puts a test's folder on the path, unless it is a package.
            *(path for path in self._kept_folders if not self._repo.get(f"{path}/__init__.py")),
        }

    def objection(self, path: str, kept: Tree) -> Exclusion | None:
        if len(encode_path(path)) > _MAX_PATH_BYTES:
            return Exclusion.NOT_MODULE
        names = path.removesuffix(".py").split("/")
        for depth, name in enumerate(names, 1):
            stem = "/".join(names[:depth])
            is_folder = depth < len(names)
            entry = kept.get(stem if is_folder else path)
            if is_folder and entry and isinstance(entry.node, Tree):
                continue
            if not _MODULE_NAME.fullmatch(name):
                return Exclusion.NOT_MODULE
            if entry or f"{stem}.py" in self._kept or stem in self._kept_folders:
                return Exclusion.SHADOW
            if self._shadows(stem):
                return Exclusion.SHADOW
        if names[-1] == "__init__" and self._shadows(posixpath.dirname(path)):
            return Exclusion.SHADOW
        return None

    def _shadows(self, module: str) -> bool:
        root, name = posixpath.split(module)
        return (
            root in self._import_roots
            and name in self._taken_names
            and not (self._repo.get(f"{module}.py") or self._repo.get(f"{module}/__init__.py"))
        )
