"""Admits a task only once the real graders have run it."""

from __future__ import annotations

from task_builder.build.generators.base import RejectedError
from task_builder.build.preparation.project import Project
from task_builder.build.services import Services
from task_builder.checking.leaks import find_leaks
from task_builder.policies import PASS_SCORE, has_reference, reference_actions
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task
from whetstone.v1.grader_pb2 import GradeReport
from whetstone.v1.review_pb2 import Review


def admit(task: Task, project: Project) -> None:
    """Raises RejectedError. A task without a reference has every check that needs none."""
    if leak := next(find_leaks(task, task.scenario.description), None):
        raise RejectedError("something visible gives the answer away", leak)
    if task.scenario.kind == "refactor":
        # `test_paths` names whole files, which may hold tests that the task ignores.
        steps = [t for t in task.scenario.step_tests if t not in task.scenario.tests.must_mend]
        run = project.run_tests(task.repo, steps)
        if not run.all_passed:
            raise RejectedError("a test fails before any edit", str(run.failed or run.unloaded))
    try:
        _grade(task, project.services)
    except BrokenTaskError as error:
        raise RejectedError("a grader fails before any edit", str(error)) from None


def _grade(task: Task, services: Services) -> None:
    idle = services.grade(task, task.repo)
    if idle.score.value != 0:
        raise RejectedError("doing nothing scores above 0", idle.score.reason)
    if not has_reference(task):
        _repeats(idle, services.grade(task, task.repo, bypass_cache=True))
        return
    files = task.repo.overlaid(task.solution) if task.solution else task.repo
    review = Review(actions=reference_actions(task)) if task.scenario.kind == "review" else None
    solved = services.grade(task, files, review=review)
    if solved.score.value < PASS_SCORE:
        raise RejectedError(f"the reference scores under {PASS_SCORE}", solved.score.reason)
    if task.scenario.kind == "repair":
        if not any("hidden test" in line for line in idle.results[0].feedback):
            raise RejectedError("no hidden test fails before any edit")
        if solved.results[0].score < 1:
            raise RejectedError("the reference leaves a test failing")
    # This runs the task's start again as well as the reference.
    _repeats(solved, services.grade(task, files, review=review, bypass_cache=True))


def _repeats(first: GradeReport, second: GradeReport) -> None:
    if not (first.repeatable and second.repeatable):
        raise RejectedError("a grade runs out of time")
    if first.score != second.score:
        raise RejectedError("a repeat disagrees", f"{first.score.reason} {second.score.reason}")
