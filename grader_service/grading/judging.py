"""Runs one grader in a thread of its own, on the task's start and then on the submission.

Threads are not pooled: graders wait for each other's shared work, and a full pool would deadlock.
The limit on active grades bounds their number.
"""

from __future__ import annotations

import asyncio
import contextvars
import ctypes
import logging
import threading
from concurrent.futures import Future
from dataclasses import dataclass

from grader_service.grading.context import Context
from grader_service.grading.results import checked
from grader_service.text import bounded
from service_base.telemetry import metrics, traces
from whetstone.errors import BrokenTaskError
from whetstone.grading import BaseGrader, GradeResult, ToolError

_log = logging.getLogger(__name__)

_CHECKS_FOR_A_HANG = 20


@dataclass(frozen=True)
class Judgement:
    """One grader's word on a submission."""

    weight: float
    version: str
    start: GradeResult
    result: GradeResult
    tool_error: str = ""


async def judge(name: str, grader: BaseGrader, context: Context, hang_seconds: float) -> Judgement:
    """Raises InfrastructureError or BrokenTaskError. Any other failure is the submission's."""
    results: list[GradeResult] = []

    def work() -> None:
        key = Judgement, context.task.tree.digest, name, context.final
        results.append(context.cached(key, lambda: checked(name, grader.grade(context.start))))
        untouched = context.attempt == context.setting.start
        results.append(results[0] if untouched else checked(name, grader.grade(context)))

    done: Future[BaseException | None] = Future()
    done.set_running_or_notify_cancel()

    def guarded() -> None:
        try:
            with traces.span(f"grader {name}"), metrics.GRADER_SECONDS.labels(name).time():
                work()
        except BaseException as error:
            done.set_result(error)
        else:
            done.set_result(None)

    thread = threading.Thread(
        target=contextvars.copy_context().run, args=[guarded], name=f"grader {name}", daemon=True
    )
    thread.start()
    failure = await _watch(asyncio.wrap_future(done), thread, context, hang_seconds)

    if context.activity.outage:
        raise context.activity.outage
    weight, version = context.config.weight, str(grader.version)
    if failure is None:
        return Judgement(weight, version, results[0], results[1])
    if not isinstance(failure, ToolError | BrokenTaskError):
        _log.warning("grader %s failed on %s", name, context.task.id, exc_info=failure)
    if not results:
        raise BrokenTaskError(
            f"{context.task.id}: grader {name!r} fails before any edit: {_describe(failure)}"
        )
    # On the final grade a message might quote the hidden tests.
    detail = f"{type(failure).__name__} in the final grade" if context.final else _describe(failure)
    return Judgement(weight, version, results[0], GradeResult(name, 0.0), bounded(detail))


async def _watch(
    done: asyncio.Future[BaseException | None],
    thread: threading.Thread,
    context: Context,
    hang_seconds: float,
) -> BaseException | None:
    checks = 0
    while checks < _CHECKS_FOR_A_HANG:
        await asyncio.wait([done], timeout=hang_seconds / _CHECKS_FOR_A_HANG)
        if done.done():
            return done.result()
        checks += not context.activity.waits_for_jail()
    context.setting.memo.abandon(context.activity)
    # A thread cannot be killed, but this ends a Python loop that would hold the interpreter.
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )
    return ToolError(f"the grader did not finish within {hang_seconds:g} s")


def _describe(error: BaseException) -> str:
    if isinstance(error, ToolError | BrokenTaskError):
        return str(error) or type(error).__name__
    return f"{type(error).__name__}: {error}"
