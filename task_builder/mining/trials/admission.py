"""Admits a task only once the real grader has run it."""

from __future__ import annotations

from task_builder.build.services import Services
from task_builder.mining.rejection import RejectedError
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task
from whetstone.v1.grader_pb2 import GradeReport


def admit(task: Task, services: Services) -> GradeReport:
    """Returns a step's grade of the start. Raises RejectedError."""
    assert task.solution
    try:
        idle = services.grade(task, task.repo)
        solved = services.grade(task, task.repo.overlaid(task.solution))
        first = services.grade(task, task.repo, final=False)
    except BrokenTaskError as error:
        raise RejectedError("the grader fails before any edit", str(error)) from None
    if idle.score.value != 0:
        raise RejectedError("doing nothing scores above 0", idle.score.reason)
    if not (idle.repeatable and solved.repeatable):
        raise RejectedError("a grade runs out of time or memory", lasting=False)
    if solved.score.value < 1:
        notes = [*solved.results[0].errors, *solved.results[0].feedback]
        detail = " ".join([solved.score.reason, *notes])
        raise RejectedError("the real change does not score 1", detail)
    return first
