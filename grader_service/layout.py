"""Which of a task's paths are the agent's to change."""

from __future__ import annotations

import posixpath
import re
import sys
from enum import Enum

from whetstone.tasks import Task
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree, encode_path

_START_UP = frozenset({"conftest", "sitecustomize", "usercustomize"})
_BUILD_SCRIPTS = frozenset({"setup.py", "noxfile.py", "docs/conf.py", "doc/conf.py"})
_CONFIGURATION = re.compile(r"\.?(pytest\.(ini|toml)|ruff\.toml)|\.coveragerc|tox\.ini|.*\.pth")
_TEST_FILE = re.compile(r"(test_.*|.*_test|tests?)\.py")
_TEST_FOLDERS = frozenset({"tests", "test"})
_TOOLS = frozenset(
    {"pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "coverage"}
    | {"ruff", "radon", "mando", "colorama", "six", "__main__"}
)
_LITTER = re.compile(
    r"(^|/)(__pycache__|\.(pytest|ruff|mypy)_cache|\.hypothesis)/|(^|/)\.coverage(\.[^/]*)?$"
)
_MODULE_NAME = re.compile(r"\w+")
_MAX_PATH_BYTES = 1000


class Exclusion(Enum):
    """Why a change is left out of the grade, in the words the agent is told."""

    SET_UP = "the task's own set-up and configuration are used"
    TEST = "the task's own tests are used"
    NOT_PYTHON = "only Python source files are graded"
    OUTSIDE = "outside the task's source paths"
    LINK = "links are not followed"
    SHADOW = "the name would hide another module or one of the task's files"
    UNUSED = "nothing imports it"
    NOT_MODULE = "not a name that Python can import"


def is_litter(path: str) -> bool:
    """Whether running the usual tools leaves this file behind."""
    return bool(_LITTER.search(path))


def is_configuration(path: str) -> bool:
    """Whether Python or a test tool would read this file without being asked to."""
    *folders, name = path.split("/")
    is_start_up = _START_UP.intersection([*folders, name.removesuffix(".py")])
    return bool(is_start_up or _CONFIGURATION.fullmatch(name))


class Layout:
    def __init__(self, task: Task) -> None:
        scenario = task.scenario
        self._repo = task.repo
        self._source_paths = scenario.source_paths
        # Where tests are collected from among the sources, only their names tell them apart.
        self._test_paths = tuple(
            path
            for path in (entry.partition("::")[0] for entry in scenario.test_paths)
            if not any(path_matches(source, (path,)) for source in scenario.source_paths)
        )
        python = [path for path, _ in task.repo.files() if path.endswith(".py")]
        self.sources = frozenset(path for path in python if not self.exclusion(path))
        # Where a source path is one file, a module that is split from it goes beside it.
        self._homes = tuple(
            posixpath.dirname(path) or "." for path in self.sources.intersection(self._source_paths)
        )
        self._kept = frozenset(python) - self.sources
        self._kept_folders = {posixpath.dirname(path) for path in self._kept}
        self._taken_names = {
            *sys.stdlib_module_names,
            *_TOOLS,
            *(name.partition(".")[0] for name in task.dependencies.entries),
        }
        self._import_roots = {
            "",
            "src",
            *(path for path in scenario.python_path if path != "."),
            # pytest puts a test's folder on the path, unless it is a package.
            *(path for path in self._kept_folders if not self._repo.get(f"{path}/__init__.py")),
        }

    def exclusion(self, path: str) -> Exclusion | None:
        """Why a file at this path is not a source, whoever wrote it."""
        if path in _BUILD_SCRIPTS or is_configuration(path):
            return Exclusion.SET_UP
        if not path.endswith(".py"):
            return Exclusion.NOT_PYTHON
        if self._is_test(path):
            return Exclusion.TEST
        return None if path_matches(path, self._source_paths) else Exclusion.OUTSIDE

    def exclusion_of_new(self, path: str, kept: Tree) -> Exclusion | None:
        """Why a file that the task lacks cannot join `kept`, the task less deleted sources."""
        reason = self.exclusion(path)
        if reason and not (reason is Exclusion.OUTSIDE and path_matches(path, self._homes)):
            return reason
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

    def _is_test(self, path: str) -> bool:
        if path in self._source_paths:
            return False
        # A source path that itself has `test` in it, such as django/test, is taken at its word.
        inside = [root for root in self._source_paths if path.startswith(f"{root}/")]
        *folders, name = path[max((len(root) + 1 for root in inside), default=0) :].split("/")
        return bool(
            _TEST_FILE.fullmatch(name)
            or _TEST_FOLDERS.intersection(folders)
            or path_matches(path, self._test_paths)
        )
