"""Takes one candidate from its commit to an admitted task."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from task_builder.build.services import Services
from task_builder.mining.commits.candidates import Candidate
from task_builder.mining.commits.parts import split_change
from task_builder.mining.commits.repository import Repository
from task_builder.mining.drafts import Draft, draft_of
from task_builder.mining.rejection import RejectedError
from task_builder.mining.runtimes import Runtimes
from task_builder.mining.statements.composing import Brief, Statement
from task_builder.mining.trials.admission import admit
from task_builder.mining.trials.leaks import check_runtime, check_start
from task_builder.mining.trials.proving import Proof, Prover
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task
from whetstone.tasks.writing import task_documents
from whetstone.trees import Tree
from whetstone.v1.grader_pb2 import GradeReport

_MAX_STEPS = 60
_TEST_CPU_SECONDS = 200

Write = Callable[[Brief], Statement | None]
"""Gives a statement in place of the one made from the change's own words."""


@dataclass(frozen=True)
class Find:
    draft: Draft
    proof: Proof
    statement: Statement
    start: GradeReport | None = None

    def task(self, split: str = "train") -> Task:
        """Raises RejectedError."""
        draft, proof, statement = self.draft, self.proof, self.statement
        # A test that the statement shows must pass, but passing it earns nothing.
        shown = set(statement.quoted_tests)
        scenario = {
            "slug": draft.slug,
            "name": statement.title,
            "kind": "repair",
            "difficulty": draft.parts.difficulty,
            "split": split,
            "description": statement.text,
            "max_steps": _MAX_STEPS,
            **draft.settings,
            "every_test_must_pass": True,
            "test_cpu_seconds": _TEST_CPU_SECONDS,
            "test_paths": proof.files,
            "step_tests": proof.step_files,
            "ignored_tests": proof.ignored,
            "tests": {
                "must_mend": [test for test in proof.mended if test not in shown],
                "must_keep": [*proof.kept, *sorted(shown)],
            },
        }
        origin = draft.origin | {"fail_to_pass": proof.mended, "statement_model": statement.model}
        files = draft.files.overlaid(Tree.from_files(task_documents(scenario, {"origin": origin})))
        try:
            return Task.from_tree(files)
        except BrokenTaskError as error:
            raise RejectedError("it cannot be written as a task", str(error)) from None


class Miner:
    """For one repository. Threads may share it."""

    def __init__(
        self,
        repository: Repository,
        services: Services,
        authors: Collection[str],
        suite_seconds: float,
        write: Write | None,
    ) -> None:
        self._repository, self._services, self._authors = repository, services, authors
        self._runtimes = Runtimes(repository.name)
        self._prover = Prover(services, suite_seconds)
        self._write = write

    def mine(self, candidate: Candidate) -> Find:
        """The cheapest checks come first. Raises RejectedError."""
        repository = self._repository
        parts = split_change(repository.files(candidate.base.id), repository.files(candidate.id))
        check_start(parts)
        brief = Brief.of(repository.name, candidate.change, parts, self._authors)
        draft = draft_of(repository, candidate, parts, self._runtimes)
        mending = self._prover.mending(draft)
        written = self._write(brief) if self._write else None
        statement = written or brief.statement(mending.mended)
        check_runtime(draft, self._services)
        find = Find(draft, self._prover.prove(draft, mending), statement)
        try:
            start = admit(find.task(), self._services)
        except RejectedError:
            # One of the many tests that it need only keep passing may be unsteady.
            steadier = self._prover.repeated(draft, find.proof)
            if steadier == find.proof:
                raise
            find = replace(find, proof=steadier)
            start = admit(find.task(), self._services)
        return replace(find, start=start)
