"""What a grader is. Subclass `BaseGrader` and register it under `whetstone.graders`.

A grader runs inside the grader service, so it must not import or parse the agent's code there.
`GradeContext.run` does that work in the jail.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, Protocol, TypeVar

from whetstone.tasks import GraderConfig, Task
from whetstone.trees import Tree
from whetstone.v1.functions_pb2 import CaseResult
from whetstone.v1.review_pb2 import Review, ReviewMark
from whetstone.v1.score_pb2 import Score

Value = TypeVar("Value")


class ToolError(Exception):
    """A tool gave no usable answer. The message is shown to the agent until the final grade."""


@dataclass(frozen=True)
class Program:
    """Trusted Python for the jail: a warm interpreter imports `module` once.

    Each job then calls its `main(argv) -> int` in a fork, with a report channel on descriptor 3.
    """

    files: Tree
    module: str
    in_runtime: bool = False
    """Run on the Python of the task's runtime, if it names one, so as to import its code."""


@dataclass(frozen=True)
class RunResult:
    exit_code: int
    stdout: str
    stderr: str
    report: bytes
    timed_out: bool
    out_of_memory: bool
    cpu_seconds: float


class GradeContext(Protocol):
    """One submission, as one grader sees it."""

    @property
    def task(self) -> Task: ...

    @property
    def config(self) -> GraderConfig:
        """This grader's entry in `scenario.yaml`."""

    @property
    def files(self) -> Tree:
        """The fresh tree: the task's tests and configuration, with the agent's source files."""

    @property
    def workspace(self) -> Tree:
        """Everything the agent left, less `.git`. Look at it; grade `files`."""

    @property
    def sources(self) -> Sequence[str]:
        """The code in `files` that is the agent's to change: no tests, set-up or data."""

    @property
    def start(self) -> GradeContext:
        """The same context for the task before any edit."""

    @property
    def final(self) -> bool:
        """Whether hidden evidence may be used. Only then does `files` hold the hidden tests."""

    @property
    def defences(self) -> frozenset[str]:
        """The names of the built-in graders' defences. A service always has them all."""

    @property
    def explanation(self) -> str:
        """What the agent said about its fix, in a debug task."""

    @property
    def review(self) -> Review:
        """What the agent did, in a review task."""

    def run(
        self,
        argv: Sequence[str],
        *,
        program: Program | None = None,
        files: Tree | None = None,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        cpu_seconds: float = 30,
        wall_seconds: float | None = None,
        output_bytes: int = 1 << 20,
    ) -> RunResult:
        """Runs a command or program in the jail, on `files` (by default the fresh tree).

        Equal runs are shared and cached, unless they meet a limit, or exit with 124 or above 128.
        A run that is signalled from outside the jail starts afresh. An outage raises
        InfrastructureError, and fails the whole grade even if the grader catches it.
        """

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """`compute()`, shared by every grade that gives the same key. Use digests in keys."""

    def recall(self, key: Hashable) -> object | None:
        """What `remember` stored under this key, if it is still held."""

    def remember(self, key: Hashable, value: object) -> None:
        """Keeps one part of a batch, such as the findings for one file."""


@dataclass(frozen=True)
class Findings:
    """How many findings there were to remove, how many are truly gone, and how many are new."""

    targets: float
    removed: float
    added: float = 0


@dataclass(frozen=True)
class GradeResult:
    """`score` is quality from 0 to 1, and `penalties` are subtracted from the episode's score.

    With nothing else set, a grader pays for the share of the way from its starting `score` to 1;
    one that starts at 1 multiplies the episode's score instead. To say exactly how it counts, set
    `findings` or `progress` (work done), `gate` (a multiplier), or both.
    """

    name: str
    score: float
    feedback: str | Sequence[str] = ()
    errors: Sequence[str] = ()
    penalties: Mapping[str, float] = field(default_factory=dict)
    _: KW_ONLY
    findings: Findings | None = None
    progress: float | None = None
    gate: float | None = None
    reason: str = ""
    """One clause for the score's explanation, such as "9 of 12 findings removed"."""
    components: Mapping[str, float] = field(default_factory=dict)
    flags: Sequence[str] = ()
    """Shortcuts caught, as short snake_case names."""
    defences: Sequence[str] = ()
    cases: Sequence[CaseResult] = ()
    marks: Sequence[ReviewMark] = ()
    last_action: Score | None = None


class BaseGrader(ABC):
    """One instance serves all episodes, from many threads. Equal input must give equal output."""

    version: ClassVar[str] = "1"
    """Raise it whenever the same submission could get a different result."""

    @abstractmethod
    def grade(self, context: GradeContext) -> GradeResult:
        """Anything raised is reported, and never counts as a pass."""
