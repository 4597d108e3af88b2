"""Works out where a project keeps its sources and its tests."""

from __future__ import annotations

from dataclasses import dataclass
from fnmatch import fnmatchcase
from posixpath import basename, normpath

from task_builder.projects.config import PytestConfig
from whetstone.errors import InvalidRequestError
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree

_TEST_FOLDERS = frozenset({"tests", "test"})
_LONE_TEST_FILES = frozenset({"tests.py", "test.py"})
_SOURCE_ROOTS = ("src", "lib")
_ASIDES = frozenset(
    {"doc", "docs", "example", "examples", "bench", "benchmark", "benchmarks", "scripts", "tools"}
)
_SET_UP = frozenset({"setup.py", "conftest.py", "noxfile.py", "versioneer.py", "__init__.py"})


@dataclass(frozen=True)
class ProjectLayout:
    source_paths: list[str]
    test_paths: list[str]
    python_path: list[str]


def find_layout(
    files: Tree, config: PytestConfig, given: ProjectLayout | None = None
) -> ProjectLayout:
    """Whatever `given` lists is taken at its word."""
    given = given or ProjectLayout([], [], [])
    python = [
        path
        for path, _ in files.files()
        if path.endswith(".py") and not path.startswith(".") and "/." not in path
    ]
    if not python:
        raise InvalidRequestError("it has no Python files")
    tests = given.test_paths or _test_paths(python, config)
    if not tests:
        raise InvalidRequestError(
            f"it has no tests (files named {' or '.join(config.python_files)}), and without tests"
            " nothing shows that a refactoring kept the behaviour"
        )
    code = [
        path
        for path in python
        if not path_matches(path, tuple(tests)) and _TEST_FOLDERS.isdisjoint(path.split("/"))
    ]
    roots = [
        root
        for root in dict.fromkeys(
            given.python_path or [*_SOURCE_ROOTS, *map(normpath, config.pythonpath)]
        )
        if any(path.startswith(f"{root}/") for path in code) and f"{root}/__init__.py" not in code
    ]
    sources = [source for root in roots for source in _importable(code, f"{root}/")]
    sources = given.source_paths or sources or _importable(code, "")
    if not sources:
        raise InvalidRequestError("it has tests, but no package or module at its root or in src/")
    return ProjectLayout(sources, tests, given.python_path or [*roots, "."])


def _test_paths(python: list[str], config: PytestConfig) -> list[str]:
    """Each test folder, and each test file that lies outside one."""

    def is_collected(path: str) -> bool:
        return any(fnmatchcase(basename(path), basename(form)) for form in config.python_files)

    found = [path for path in python if is_collected(path)]
    found = found or [path for path in python if basename(path) in _LONE_TEST_FILES]
    configured = tuple(normpath(path) for path in config.testpaths if normpath(path) != ".")
    usual = [path for path in found if path.partition("/")[0] not in _ASIDES]
    chosen = [path for path in usual if path_matches(path, configured)] or usual
    return sorted({_test_folder(path) if is_collected(path) else path for path in chosen})


def _test_folder(path: str) -> str:
    names = path.split("/")
    depth = next((i for i, name in enumerate(names, 1) if name in _TEST_FOLDERS), len(names))
    return "/".join(names[:depth])


def _importable(code: list[str], prefix: str) -> list[str]:
    """The packages and modules directly in a folder."""
    names = {
        path.removeprefix(prefix).partition("/")[0] for path in code if path.startswith(prefix)
    }
    wanted = [
        prefix + name
        for name in sorted(names - _SET_UP - _TEST_FOLDERS)
        if name.removesuffix(".py").isidentifier()
    ]
    usual = [path for path in wanted if path not in _ASIDES]
    packages = [path for path in usual if f"{path}/__init__.py" in code]
    modules = [path for path in usual if path.endswith(".py")]
    # Folders without `__init__.py` count only where there is no ordinary package.
    return sorted(packages + modules) if packages else usual or wanted
