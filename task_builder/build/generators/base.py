"""What a generator is. Add one to `registry.py` to have it built."""

from __future__ import annotations

import functools
import hashlib
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from task_builder.build.preparation.project import Function, Project
from task_builder.recording.recorder import Recorder, recorder_of
from whetstone.tasks import Task
from whetstone.tasks.runtime import RUNTIME_LOCK
from whetstone.tasks.scenario import Difficulty
from whetstone.tasks.task import TRUTH
from whetstone.tasks.writing import dump_document, task_documents
from whetstone.trees import Tree

MAX_STEPS = {"easy": 20, "medium": 30, "hard": 40}
# A final grade runs a longer suite only as far as it reaches what the submission changed.
_WHOLE_SUITE_SECONDS = 20


class RejectedError(Exception):
    """A candidate is of no use. The report counts by `reason`, so keep particulars in `detail`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail


@dataclass(frozen=True)
class Candidate:
    """A task that has yet to be admitted."""

    task: Task
    functions: tuple[Function, ...]
    """Those that it is about."""
    keys: tuple[str, ...] = ()
    """It is a duplicate if an earlier task of its row has any of these, such as a planted bug."""


Attempt: TypeAlias = Callable[[], Candidate]
"""The costly work for one candidate. It runs in a thread, and may raise RejectedError."""


class Generator(ABC):
    """The same project and seed must give the same attempts, with the same results.

    So take all chance from `self.chance(...)`, never iterate over a set of strings, and let no
    attempt depend on another having run: they run side by side, and a resumed build skips some.
    """

    row: ClassVar[str]
    """Its name in task ids, options and the report."""

    def __init__(self, project: Project, seed: int) -> None:
        self.project = project
        self.seed = seed

    @abstractmethod
    def attempts(self) -> Iterator[Attempt]:
        """Cheap to iterate, in shuffled order, and finite. The build takes as many as it needs."""

    def chance(self, *labels: object) -> random.Random:
        return random.Random(repr((self.seed, self.project.name, self.row, labels)))

    @functools.cached_property
    def recorder(self) -> Recorder:
        """Every row of a project shares one."""
        return recorder_of(self.project)

    def suite_settings(self, steps: Sequence[str], hidden: Sequence[str] = ()) -> dict[str, Any]:
        """The scenario's keys for a refactor or repair task whose steps run these tests."""
        project = self.project
        files = dict.fromkeys(test.partition("::")[0] for test in project.tests)
        seconds = sum(project.survey.cost_ms.values()) / 1000
        return {
            "invariants": [
                {"type": "no_edit", "paths": project.test_paths, "message": "Tests are read-only."}
            ],
            "source_paths": project.source_paths,
            "test_paths": [*files, *hidden],
            "step_tests": steps,
            "ignored_tests": sorted(
                test for test in project.survey.left_out if test.partition("::")[0] in files
            ),
            "final_tests": "reached" if seconds > _WHOLE_SUITE_SECONDS else "all",
            "test_cpu_seconds": min(max(60, round(10 * seconds)), 600),
            "python_path": project.python_path,
            "pytest_args": project.pytest_args,
        }

    def candidate(
        self,
        scenario: Mapping[str, Any],
        *,
        difficulty: Difficulty,
        functions: Sequence[Function],
        repo: Tree,
        solution: Tree | None = None,
        hidden: Tree | None = None,
        truth: Mapping[str, Any] | None = None,
        calls: Tree | None = None,
        keys: Sequence[str] = (),
        unsteady: Sequence[str] = (),
    ) -> Candidate:
        """Adds the id, the split, the licences and, if it runs the project, the dependencies.

        `solution` and `hidden` hold only the files to lay over `repo`. `unsteady` names the keys of
        `scenario` that may differ from run to run, and so are no part of the id.
        """
        project = self.project
        is_excerpt = scenario.get("kind") in ("review", "debug")
        parts: dict[str, Tree | bytes | None] = {
            "repo": project.licences.overlaid(repo) if is_excerpt else repo,
            "hidden": hidden,
            "solution": solution,
        }
        if project.dependencies.entries and not is_excerpt:
            parts["dependencies"] = project.dependencies
        if (runtime := project.suite.runtime) and not is_excerpt:
            parts[RUNTIME_LOCK] = runtime.lock.encoded()
            recipe = runtime.recipe.model_dump(mode="json", exclude_defaults=True)
            scenario = {**scenario, "runtime": recipe}
        folder = Tree.of({}).changed(parts).changed({TRUTH: dump_document(truth)} if truth else {})
        # The id comes from the content, so it says nothing of where the work lies.
        steady = {key: value for key, value in scenario.items() if key not in unsteady}
        mark = hashlib.sha256(folder.digest + dump_document(steady)).hexdigest()[:10]
        head = {"slug": f"{project.name}/{self.row}-{mark}"}
        labels = {"difficulty": difficulty, "split": project.split}
        folder = folder.overlaid(calls) if calls else folder
        task = Task.from_tree(folder.changed(task_documents(head | labels | dict(scenario))))
        return Candidate(task, tuple(functions), tuple(keys))
