"""One submission in, one report out: the queue, the cache and the task's graders side by side."""

from __future__ import annotations

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from grader_service.defences import DefencesFor
from grader_service.grading.context import Attempt, Context, Setting
from grader_service.grading.judging import Judgement, judge
from grader_service.grading.memo import Activity, Memo
from grader_service.grading.registry import Registry
from grader_service.grading.sandbox import Jail
from grader_service.grading.scoring import build_report
from grader_service.settings import GraderSettings
from grader_service.submission.fresh_tree import fresh_tree
from grader_service.submission.invariants import broken_invariants
from grader_service.submission.layout import Layout
from service_base.admission import Admission
from service_base.shared_results import SharedResults
from whetstone import limits
from whetstone.errors import InfrastructureError
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.grader_pb2 import GradeReport, Submission

_TASK_OVERHEAD_BYTES = 64 * 1024


@dataclass(frozen=True)
class _KnownTask:
    task: Task
    defences: frozenset[str]
    layout: Layout
    starts: dict[bool, Attempt]
    """By whether the grade is final."""

    @staticmethod
    def of(tree: Tree, defences_for: DefencesFor) -> _KnownTask:
        task = Task.from_tree(tree)
        defences, layout = defences_for(task), Layout(task)
        starts = {
            final: Attempt(fresh_tree(task, layout, task.repo, defences, final=final), task.repo)
            for final in (False, True)
        }
        return _KnownTask(task, defences, layout, starts)


@dataclass(frozen=True)
class _Verdict:
    judgements: list[Judgement]
    repeatable: bool
    workspace: bytes | None
    """The workspace's digest, if a grader looked beyond the fresh tree."""

    def approximate_bytes(self) -> int:
        return sum(1000 + len(repr(judgement.result)) for judgement in self.judgements)


class Grades:
    def __init__(
        self, settings: GraderSettings, registry: Registry, jail: Jail, defences_for: DefencesFor
    ) -> None:
        self._defences_for = defences_for
        self._settings = settings
        self._registry = registry
        self._jail = jail
        self._cache_bytes = settings.result_cache_mb * limits.MIB // 2
        self._memo = Memo(self._cache_bytes)
        self._tasks = SharedResults[_KnownTask](
            max(settings.content_cache_mb * limits.MIB // 2, limits.TASK_BYTES),
            weigh=lambda known: _TASK_OVERHEAD_BYTES + known.task.tree.size,
        )
        self._verdicts = SharedResults[_Verdict](
            self._cache_bytes,
            name="verdicts",
            weigh=_Verdict.approximate_bytes,
            worth_keeping=lambda verdict: verdict.repeatable,
        )
        self._slots = asyncio.Semaphore(settings.max_active_grades)
        self._admission = Admission(
            "grader", settings.max_active_grades, settings.max_queued_grades
        )

    async def grade(self, submission: Submission, task_tree: Tree, files: Tree) -> GradeReport:
        known = await self._tasks.get(
            task_tree.digest,
            lambda: asyncio.to_thread(_KnownTask.of, task_tree, self._defences_for),
        )
        workspace = files.changed({".git": None})
        fresh = fresh_tree(
            known.task, known.layout, workspace, known.defences, final=submission.final
        )
        attempt = Attempt(fresh, workspace, submission.explanation, submission.review)
        start = known.starts[submission.final]
        uncached = submission.bypass_cache or submission.cold
        setting = Setting(
            known.task,
            known.defences,
            start,
            submission.final,
            submission.cold,
            self._jail,
            await self._jail.runtime(),
            Memo(self._cache_bytes) if uncached else self._memo,
        )
        verdict = await (self._judge if uncached else self._judge_once)(setting, attempt)
        report = build_report(
            verdict.judgements,
            fresh,
            list(broken_invariants(known.task, workspace, fresh.files)),
            idle=fresh.files is start.fresh.files and not attempt.review.actions,
        )
        report.repeatable = verdict.repeatable
        return report

    async def _judge_once(self, setting: Setting, attempt: Attempt) -> _Verdict:
        # The task's digest covers its configuration, and versions are fixed while the cache lives.
        said = Submission(explanation=attempt.explanation, review=attempt.review)
        key = (
            setting.task.tree.digest,
            attempt.fresh.files.digest,
            setting.final,
            setting.runtime,
            hashlib.sha256(said.SerializeToString(deterministic=True)).digest(),
            # The start's results stand in for an untouched workspace, whatever graders look at.
            attempt == setting.start,
        )
        verdict = await self._verdicts.get(key, lambda: self._judge(setting, attempt))
        if verdict.workspace in (None, attempt.workspace.digest):
            return verdict
        exact = key, attempt.workspace.digest
        return await self._verdicts.get(exact, lambda: self._judge(setting, attempt))

    async def _judge(self, setting: Setting, attempt: Attempt) -> _Verdict:
        configs = setting.task.scenario.grader_configs
        graders = {name: self._registry.get(name) for name in configs}
        contexts = {name: Context(setting, attempt, configs[name], Activity()) for name in configs}
        hang_seconds = self._settings.grader_hang_seconds
        async with self._slot():
            outcomes = await asyncio.gather(
                *(judge(name, graders[name], contexts[name], hang_seconds) for name in configs),
                return_exceptions=True,
            )
        if errors := [outcome for outcome in outcomes if isinstance(outcome, BaseException)]:
            raise next((e for e in errors if isinstance(e, InfrastructureError)), errors[0])
        activities = [context.activity for context in contexts.values()]
        return _Verdict(
            [outcome for outcome in outcomes if isinstance(outcome, Judgement)],
            repeatable=not any(activity.doubts for activity in activities),
            workspace=(
                attempt.workspace.digest if any(a.saw_workspace for a in activities) else None
            ),
        )

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        with self._admission.admit():
            async with self._slots:
                yield
