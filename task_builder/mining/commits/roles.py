"""What a changed file is to a task, by its path."""

from __future__ import annotations

import posixpath
import re
from enum import Enum, auto

LANGUAGES = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts", ".tsx"), "typescript"),
    ".go": "go",
}

_CHANGELOG = re.compile(
    r"(^|/)((change(s|log)|history|news|releases?|release[-_]?notes|what.?s.?new)"
    r"(\.(md|rst|txt|adoc|markdown))?"
    r"|(changelog(\.d)?|changes|news(fragments)?|\.changeset|releasenotes/notes)"
    r"/[^/]*\.(md|rst|txt|yaml|bugfix|feature))\Z",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"(^|/)(tests?|spec|testdata|__(tests|snapshots|mocks|fixtures)__)/|^testing/"
    r"|(^|/)(test_[^/]*|[^/]*_test|tests?|conftest)\.py\Z|_test\.go\Z"
    r"|(^|[/.])(test|spec)\.[cm]?[jt]sx?\Z"
)
_ASIDE = re.compile(
    r"^(docs?|_?examples?|bench(marks?)?|scripts|tools|dist|build|vendor|typing_tests|deno)/"
    r"|(^|/)(\.|node_modules/|(setup|noxfile)\.py\Z)|\.(min|config|conf)\.[cm]?[jt]s\Z"
    r"|^typings/.*(?<!\.d)\.ts\Z|\.test-d\.ts\Z"
    r"|\.(md|rst|map|lock)\Z|(^|/)(package(-lock)?\.json|go\.(mod|sum))\Z"
)
DECLARATIONS = re.compile(r"\.d\.[cm]?ts\Z")


class Role(Enum):
    TEST = auto()
    """With test data, snapshots and mocks."""
    SOURCE = auto()
    RESOURCE = auto()
    """Not code, such as a template or a type stub. Among the sources, it is part of the fix."""
    CHANGELOG = auto()
    ASIDE = auto()
    """Documentation, examples, manifests and built files, which the task leaves as they were."""


def language_of_path(path: str) -> str:
    """Empty if the file is not code."""
    return "" if DECLARATIONS.search(path) else LANGUAGES.get(posixpath.splitext(path)[1], "")


def role_of(path: str) -> Role:
    if _CHANGELOG.search(path) and not _TEST.search(path):
        return Role.CHANGELOG
    if test := _TEST.search(path):
        return Role.ASIDE if _ASIDE.search(path[: test.start() + 1]) else Role.TEST
    if _ASIDE.search(path):
        return Role.ASIDE
    if language_of_path(path):
        return Role.SOURCE
    return Role.RESOURCE if "/" in path or DECLARATIONS.search(path) else Role.ASIDE
