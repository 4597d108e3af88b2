"""A change with its runtime and its project's layout: a task that lacks only its test lists."""

from __future__ import annotations

import hashlib
import posixpath
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from language_support.commands.runner import Suite
from task_builder.mining.commits.candidates import Candidate
from task_builder.mining.commits.parts import Parts
from task_builder.mining.commits.repository import Repository
from task_builder.mining.commits.roles import Role, language_of_path, role_of
from task_builder.mining.rejection import RejectedError
from task_builder.mining.runtimes import Runtimes
from task_builder.projects.config import addopts_override, read_pytest_config
from task_builder.projects.layout import find_layout
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import RUNTIME_LOCK, Recipe, RuntimeLock
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree, printable

_NAMED_AS_A_TEST = re.compile(r"[._-](test|spec)\.\w+\Z|(^|/)__tests__/")
_SUPPORT = re.compile(r"(^|/)_*(fixtures?|support|helpers?|utils?|mocks?|testdata)\b")


@dataclass(frozen=True)
class Layout:
    test_files: list[str]
    source_paths: tuple[str, ...] = (".",)
    python_path: tuple[str, ...] = (".",)
    pytest_args: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Draft:
    slug: str
    language: str
    parts: Parts
    layout: Layout
    recipe: Recipe
    runtime: RuntimeLock
    origin: dict[str, Any]

    @property
    def suite(self) -> Suite:
        paths, arguments = self.layout.python_path, self.layout.pytest_args
        return Suite(self.language, self.runtime, python_path=paths, pytest_args=arguments)

    @property
    def settings(self) -> dict[str, Any]:
        """Keys of the scenario."""
        layout = self.layout
        python = {"python_path": layout.python_path, "pytest_args": layout.pytest_args}
        return {
            "language": self.language,
            "runtime": self.recipe.model_dump(mode="json", exclude_defaults=True),
            "source_paths": layout.source_paths,
            **(python if self.language == "python" else {}),
        }

    @property
    def files(self) -> Tree:
        parts = self.parts
        folders = {"repo": parts.start, "hidden": parts.hidden, "solution": parts.solution}
        return Tree.from_files({**folders, RUNTIME_LOCK: self.runtime.encoded()})


def draft_of(
    repository: Repository, candidate: Candidate, parts: Parts, runtimes: Runtimes
) -> Draft:
    """Raises RejectedError."""
    layout = _layout(candidate.language, parts)
    recipe, runtime = runtimes.of(parts.start, parts.end, candidate.base.date.date())
    if bool(recipe.python) != (candidate.language == "python"):
        raise RejectedError("it is not in the project's main language", candidate.language)
    # The commit's own hash would lead to its fix.
    mark = hashlib.sha256(candidate.id.encode()).hexdigest()[:10]
    origin = {
        "repo": repository.full_name,
        "base_commit": candidate.base.id,
        "commit": candidate.id,
        "created_at": f"{candidate.change.commit.date:%Y-%m-%dT%H:%M:%SZ}",
    }
    slug = f"{repository.name}/mined-{mark}"
    return Draft(slug, candidate.language, parts, layout, recipe, runtime, origin)


def _layout(language: str, parts: Parts) -> Layout:
    files = parts.solved
    paths = [path for path, _ in files.files() if printable(path) == path]
    gone = {edit.path for edit in parts.tests if edit.after is None}
    tests = [path for path in paths if role_of(path) is Role.TEST and path not in gone]
    if language == "python":
        return _python_layout(parts, tests)
    if language == "go":
        others = tuple(posixpath.dirname(path) for path in paths if path.endswith("/go.mod"))
        return Layout([p for p in tests if p.endswith("_test.go") and not path_matches(p, others)])
    scripts = [path for path in tests if language_of_path(path) in ("javascript", "typescript")]
    named = [path for path in scripts if _NAMED_AS_A_TEST.search(path)]
    return Layout(named or [path for path in scripts if not _SUPPORT.search(path)])


def _python_layout(parts: Parts, tests: list[str]) -> Layout:
    try:
        config = read_pytest_config(parts.start)
        found = find_layout(parts.solved, config)
    except InvalidRequestError as error:
        raise RejectedError("its layout is not recognised", str(error)) from None
    if not any(path_matches(edit.path, tuple(found.source_paths)) for edit in parts.code):
        raise RejectedError("it changes none of the project's packages", parts.code[0].path)
    forms = [posixpath.basename(form) for form in config.python_files]
    collected = [
        path
        for path in tests
        if path_matches(path, tuple(found.test_paths))
        if path in found.test_paths or any(fnmatchcase(posixpath.basename(path), f) for f in forms)
    ]
    arguments = (addopts_override(config),)
    return Layout(collected, tuple(found.source_paths), tuple(found.python_path), arguments)
