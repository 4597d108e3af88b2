"""The seam between the graders and a language: what its files are, and how its tests are run."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from language_support.commands.runner import Runner, Suite
from language_support.reports import Outcomes, SuiteRun
from language_support.spoiling import Spoiler
from whetstone.grading import GradeContext
from whetstone.tasks import Task
from whetstone.trees import EMPTY, Entry, Tree


class Exclusion(Enum):
    """Why a change is left out of the grade, in the words the agent is told."""

    SET_UP = "the task's own set-up and configuration are used"
    TEST = "the task's own tests are used"
    NOT_CODE = "a refactoring may add only {language} files"
    COMPILED = "compiled files are not used"
    TOO_LARGE = "the new data files are too large or too many"
    OUTSIDE = "outside the task's source paths"
    LINK = "links are not followed"
    SHADOW = "the name would hide another module or one of the task's files"
    UNUSED = "nothing imports it or names it"
    NOT_MODULE = "not a name that {language} can import"


class ModuleNames(Protocol):
    def objection(self, path: str, kept: Tree) -> Exclusion | None:
        """Why a new source at this path cannot join `kept`, the task less its deleted sources."""


@dataclass(frozen=True)
class TestRequest:
    """One run of tests on a context's files."""

    __test__ = False

    tests: Sequence[str]
    changed: Sequence[str]
    """The sources that differ from the task's start."""
    notes: Entry | None
    """What the start's run left for later ones. Without it, this run is the start's."""
    trace: bool
    """Measure which lines run."""
    select: bool
    """Run only the tests that reach the changes, if that is safe."""
    conceal: Sequence[str]
    """Hidden tests whose text is to leave the disk."""
    cpu_seconds: float
    nonce: str = ""
    """Gets past the cache of jobs."""
    spoiled: Tree = EMPTY
    """Test files to use in place of the context's. Even a final run then says why tests fail."""


class Language(Protocol):
    """A file's role is told from its path or text. Nothing here parses code outside the jail."""

    title: str

    @property
    def spoiler(self) -> Spoiler: ...

    def is_code(self, path: str) -> bool: ...

    def is_test(self, path: str) -> bool: ...

    def is_configuration(self, path: str) -> bool:
        """Whether the language or a test tool would read this file without being asked to."""

    def is_build_script(self, path: str) -> bool: ...

    def is_manifest(self, path: str) -> bool:
        """Whether this file describes the package or its dependencies, or is part of one."""

    def is_litter(self, path: str) -> bool:
        """Whether running the usual tools leaves this file behind."""

    def module_names(self, task: Task, not_sources: Collection[str]) -> ModuleNames:
        """`not_sources` is the task's code that the agent may not change."""

    def unused_among(self, added: Collection[str], files: Tree) -> list[str]:
        """The added files that nothing else may load."""

    def defined_names(self, source: bytes) -> set[str]: ...

    def runner(self, suite: Suite, files: Tree) -> Runner:
        """What runs this project's tests. Raises ToolError if that cannot be told."""

    def runs_by_command(self, task: Task) -> bool: ...

    def run_tests(self, context: GradeContext, request: TestRequest) -> SuiteRun:
        """The language's own way, for a task that does not run by command."""

    def make_calls(
        self, context: GradeContext, files: Tree, compiled: bytes, *, fresh: bool = False
    ) -> Outcomes:
        """Makes the task's recorded calls on these files. `fresh` gets past the cache of jobs.

        `compiled` is from an earlier run's outcomes. Without it, this run's outcomes bring some.
        """
