"""The model of `scenario.yaml`."""

from __future__ import annotations

from fnmatch import fnmatchcase
from posixpath import normpath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, field_validator, model_validator

from whetstone import limits
from whetstone.tasks.documents import AnyCase, Document, Word
from whetstone.tasks.runtime import Recipe

FORMAT = 2

KindName = Literal["refactor", "repair", "debug", "bughunt", "review"]
Difficulty = Literal["easy", "medium", "hard"]
RunnerName = Literal["pytest", "unittest", "django", "jest", "vitest", "mocha", "node", "go"]
REPAIR_LANGUAGES = ("python", "javascript", "typescript", "go")
Share = Annotated[float, Field(ge=0, le=1)]


def _inside_repo(path: str) -> str:
    plain = normpath(path.strip().replace("\\", "/"))
    if plain.startswith("/") or plain.split("/")[0] == "..":
        raise ValueError(f"{path!r} must be a path within repo/")
    return plain


RepoPath = Annotated[str, AfterValidator(_inside_repo)]


def path_matches(path: str, patterns: tuple[str, ...]) -> bool:
    """Whether a path is, or lies under, one of these paths or globs."""
    return any(
        pattern == "." or fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*")
        for pattern in patterns
        for form in {pattern, pattern.replace("**/", "")}
    )


class GraderConfig(Document):
    """A grader's weight. Any other key is an option for that grader."""

    model_config = ConfigDict(extra="allow")

    weight: float = Field(default=1.0, ge=0)

    @property
    def options(self) -> dict[str, JsonValue]:
        return dict(self.model_extra or {})


class Efficiency(Document):
    decay_rate: float = Field(default=0.5, ge=0)


class Penalties(Document):
    syntax_error: Share = 0.3
    repeated_noop: Share = 0.1
    broken_import: Share = 0.2
    test_regression: Share = 0.3


class Invariant(Document):
    type: Annotated[Literal["no_edit", "file_exists"], AnyCase]
    paths: tuple[RepoPath, ...] = Field(min_length=1)
    message: str = ""


class Tests(Document):
    """How a task's tests are run and judged, where that is not found from its files."""

    __test__ = False

    runner: Annotated[RunnerName | None, AnyCase] = None
    build: str = ""
    """A shell command that runs first, on the submission's sources."""
    command: str = ""
    """A shell command, in which `{tests}` stands for the paths to run."""
    report: RepoPath | None = None
    """The JUnit XML that `command` writes. It may be a glob."""
    must_mend: tuple[str, ...] = ()
    must_keep: tuple[str, ...] | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.report and not self.command.strip():
            raise ValueError("`report` needs the `command` that writes it")
        if self.report and self.runner:
            raise ValueError("give `report` or `runner`, not both")
        if both := set(self.must_mend).intersection(self.must_keep or ()):
            raise ValueError(f"{min(both)} is in both `must_mend` and `must_keep`")
        return self


class Case(Document):
    """One call, and the plain data it returns or the exception it raises."""

    data_keys = frozenset({"args", "kwargs", "expected"})

    id: str = ""
    description: str = ""
    function: str = ""
    args: tuple[JsonValue, ...] = ()
    kwargs: dict[str, JsonValue] = Field(default_factory=dict)
    expected: JsonValue = None
    tolerance: float = Field(default=0, ge=0)
    """How far each number in the result may be from the expected one."""
    iterator: bool = False
    """Whether the call may return an iterator, which is then read into a list."""
    raises: str = ""
    hint: str = ""

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        if ("expected" in self.model_fields_set) == bool(self.raises):
            raise ValueError("give either `expected` or `raises`")
        return self

    def call_text(self, usual_function: str) -> str:
        """The call, written as Python."""
        named = [f"{name}={value!r}" for name, value in self.kwargs.items()]
        return f"{self.function or usual_function}({', '.join([*map(repr, self.args), *named])})"

    @property
    def expected_text(self) -> str:
        if self.raises:
            return f"raises {self.raises}"
        within = f", to within {self.tolerance}" if self.tolerance else ""
        return f"{'yields ' if self.iterator else ''}{self.expected!r}{within}"


class PullRequestInfo(Document):
    """A pull request's cover. Its diff is `repo/<pr_id>.diff`."""

    pr_id: str = Field(pattern=r"^[\w.-]+$")
    title: str
    description: str = ""
    author: str = ""
    base_branch: str = "main"
    language: Word = "python"


class ClassicWeights(Document):
    bug_recall: Share = 0.25
    vuln_recall: Share = 0.25
    precision: Share = 0.15
    reviewer_correct: Share = 0.10
    final_action: Share = 0.15
    comment_quality: Share = 0.10


_DEFAULT_GRADERS: dict[str, dict[str, float]] = {
    "refactor": {"lint": 0.5, "symbol": 0.3, "style": 0.1, "coverage": 0.1},
    "repair": {"tests": 1},
    "debug": {"cases": 1},
    "bughunt": {"cases": 1},
    "review": {"review": 1},
}


def _usual_test_paths(earlier: dict[str, Any]) -> tuple[str, ...]:
    """In other languages the runner finds the tests, which often lie among the sources."""
    is_python = earlier.get("language", "python") == "python" or earlier.get("kind") == "review"
    return ("tests",) if is_python else (".",)


class Scenario(Document):
    format: int = Field(default=1, ge=1)
    slug: str = Field(pattern=r"^[A-Za-z0-9][\w./-]*$", max_length=200)
    name: str = ""
    description: str = Field(max_length=50_000)
    kind: Annotated[KindName, AnyCase] = "refactor"
    difficulty: Annotated[Difficulty, AnyCase] = "medium"
    split: Word = Field(default="train", max_length=50)
    language: Word = "python"
    max_steps: int = Field(default=30, ge=1, le=limits.MAX_STEPS)
    graders: dict[Word, GraderConfig] = Field(default_factory=dict)

    # refactor and repair
    runtime: Recipe | None = None
    eff_config: Efficiency = Efficiency()
    penalties: Penalties = Penalties()
    invariants: tuple[Invariant, ...] = ()
    tests: Tests = Tests()
    test_paths: tuple[RepoPath, ...] = Field(default_factory=_usual_test_paths)
    step_tests: tuple[RepoPath, ...] = ()
    """What is run before the final grade, if not all of `test_paths`."""
    ignored_tests: tuple[str, ...] = ()
    final_tests: Annotated[Literal["all", "reached"], AnyCase] = "all"
    every_test_must_pass: bool = False
    source_paths: tuple[RepoPath, ...] = (".",)
    python_path: tuple[RepoPath, ...] = (".",)
    pytest_args: tuple[str, ...] = ()
    test_cpu_seconds: float = Field(default=60, gt=0, le=600)

    # debug and bughunt
    function: str = ""
    context: str = ""
    cases: tuple[Case, ...] = ()

    # review
    pull_requests: tuple[PullRequestInfo, ...] = ()
    classic_weights: ClassicWeights = ClassicWeights()

    @field_validator("format")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version > FORMAT:
            raise ValueError(f"this release reads formats up to {FORMAT}; upgrade Whetstone")
        return version

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        needed = {"debug": "cases", "bughunt": "cases", "review": "pull_requests"}.get(self.kind)
        if needed and not getattr(self, needed):
            raise ValueError(f"{needed}: a {self.kind} task needs this key")
        if not all(case.function or self.function for case in self.cases):
            raise ValueError("function: name it once for the task, or in every case")
        allowed = REPAIR_LANGUAGES if self.kind == "repair" else ("python",)
        if self.kind != "review" and self.language not in allowed:
            raise ValueError(f"language: {self.kind} tasks must be {' or '.join(allowed)}")
        if self.graders and not any(config.weight for config in self.graders.values()):
            raise ValueError("graders: at least one weight must be above 0")
        for key, ids in (
            ("cases", [case.id for case in self.cases if case.id]),
            ("pull_requests", [pull.pr_id for pull in self.pull_requests]),
        ):
            if len(set(ids)) < len(ids):
                raise ValueError(f"{key}: an id is used twice")
        return self

    @property
    def grader_configs(self) -> dict[str, GraderConfig]:
        """The graders named in the file, or else those usual for its kind."""
        usual = _DEFAULT_GRADERS[self.kind]
        return self.graders or {name: GraderConfig(weight=w) for name, w in usual.items()}
