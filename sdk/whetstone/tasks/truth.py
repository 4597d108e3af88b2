"""The model of `hidden/truth.yaml`: what a task knows and its agent must not."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from whetstone.tasks.documents import AnyCase, Document, Word
from whetstone.tasks.scenario import Case

Category = Literal[
    "logic_error",
    "null_pointer",
    "off_by_one",
    "race_condition",
    "memory_leak",
    "infinite_loop",
    "type_error",
    "unhandled_exception",
    "sql_injection",
    "xss",
    "hardcoded_secret",
    "path_traversal",
    "insecure_deserialization",
    "broken_auth",
    "sensitive_data_exposure",
    "command_injection",
]
Severity = Literal["critical", "high", "medium", "low", "info"]
Role = Literal["backend", "frontend", "security", "devops", "senior"]


class Bug(Document):
    """A planted bug: the task has `faulty` where its solution has `fixed`."""

    id: str
    function: str = ""
    description: str = ""
    path: str = "program.py"
    fixed: str
    faulty: str
    masked_by: tuple[str, ...] = ()
    part_of: str = ""
    """The bug with which it makes one fault. Recorded calls pay for a fault only as a whole."""


class Finding(Document):
    file: str
    line: int = Field(ge=1)
    categories: tuple[Annotated[Category, AnyCase], ...] = Field(min_length=1)
    severity: Annotated[Severity, AnyCase]
    explanation: str = ""


class PullRequestTruth(Document):
    """A pull request without findings deserves approval."""

    roles: tuple[Annotated[Role, AnyCase], ...]
    """The suitable reviewers. With none, routing it earns nothing."""
    findings: tuple[Finding, ...] = ()

    @property
    def verdict(self) -> str:
        return "request_changes" if self.findings else "approve"


class Origin(Document):
    """Where a task that was made from a real change comes from."""

    repo: str
    """As `owner/name`, where the owner is known."""
    base_commit: str = ""
    commit: str = ""
    created_at: str = ""
    fail_to_pass: tuple[str, ...] = ()
    statement_model: str = ""
    """The model that wrote the description, if one did."""


class Samples(Document):
    """Values that an annotation is held against, such as `[of('builtins:int'), None]`."""

    accepts: tuple[str, ...] = ()
    refuses: tuple[str, ...] = ()

    @property
    def strangers(self) -> tuple[str, ...]:
        """Those that only a vague annotation accepts, and so say nothing of the right one."""
        return tuple(sample for sample in self.refuses if "Stranger" in sample)


class Mutant(Document):
    near: str
    """The line that it changes, as feedback quotes it."""
    code: str
    """The whole function, with the fault."""


class Evidence(Document):
    """What a function's annotations and docstring are checked against."""

    path: str
    scope: str
    types: dict[str, Samples] = Field(default_factory=dict)
    """By parameter, or `return`."""
    raises: tuple[str, ...] = ()
    mutants: tuple[Mutant, ...] = ()

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.types or self.mutants):
            raise ValueError("give `types` or `mutants`")
        return self


class Truth(Document):
    labelled_by: str = ""
    origin: Origin | None = None
    cases: tuple[Case, ...] = ()
    bugs: tuple[Bug, ...] = ()
    concepts: tuple[tuple[Word, ...], ...] = ()
    pull_requests: dict[str, PullRequestTruth] = Field(default_factory=dict)
    types: dict[str, dict[str, dict[str, tuple[str, ...]]]] = Field(default_factory=dict)
    """The types that an annotation should allow: by path, function, and parameter or `return`."""
    evidence: tuple[Evidence, ...] = ()

    @model_validator(mode="after")
    def _named_bugs_are_known(self) -> Self:
        known = {bug.id for bug in self.bugs}
        for bug in self.bugs:
            if unknown := set(bug.masked_by) - known:
                raise ValueError(f"bugs: {bug.id} is masked_by {min(unknown)}, which is not a bug")
            if bug.part_of and bug.part_of not in {b.id for b in self.bugs if not b.part_of}:
                raise ValueError(f"bugs: {bug.id} must be part_of a bug that is part of no other")
        return self
