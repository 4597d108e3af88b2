"""A busy machine changes no score, and a timeout is never kept."""

import asyncio
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import pytest

from task_builder.audit.scene import Scene
from tests.audit.stage import LEAP, LEDGER, bundled, variant
from tests.support.grading import grade, grade_async, make_task
from tests.support.services import Service
from whetstone.errors import InfrastructureError

SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
PINNED = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
# Each burn outlasts its time limit, so it passes only if the load kept it off the CPU.
BURN = """
import os, threading, time

def burn(seconds):
    began = time.monotonic()
    while time.monotonic() - began < seconds:
        pass
"""
SLOW_CASES = """
def work(how):
    if how == "itself":
        burn(1.5)
    elif how == "thread":
        (helper := threading.Thread(target=burn, args=[1.5])).start()
        helper.join()
    elif how == "printing":
        print("x" * 4_000_000)
    elif child := os.fork():
        os.waitpid(child, 0)
    else:
        burn(1.5)
        os._exit(0)
    return how
"""


@contextmanager
def cpu_load(processes, launcher=()):
    with ExitStack() as cleanup:
        for _ in range(processes):
            # Linux may share a CPU out by session, and then one session's spinners count as one.
            spinner = cleanup.enter_context(
                subprocess.Popen([*launcher, sys.executable, "-Sc", SPIN], start_new_session=True)
            )
            cleanup.callback(spinner.kill)
        yield


@pytest.mark.long
def test_a_hundred_gradings_with_the_cache_off_give_one_report(grader_service):
    task = next(task for task in bundled("refactor") if task.id == "lint-cleanup")
    partly = {"utils.py": Scene(task, task.repo).mended.read("utils.py") + b"import os\n"}

    async def grade_all():
        turns = asyncio.Semaphore(8)

        async def one():
            async with turns:
                return await grade_async(
                    grader_service, task, partly, final=True, bypass_cache=True
                )

        return await asyncio.gather(*(one() for _ in range(100)))

    with cpu_load(len(os.sched_getaffinity(0))):
        first, *others = asyncio.run(grade_all())
    assert 0 < first.score.value < 1
    assert all(report == first for report in others)


@pytest.fixture(scope="module")
def on_one_core():
    with (
        Service("sandbox", launcher=PINNED, use_cgroups=False) as sandbox,
        Service("grader", sandbox_address=sandbox.address) as grader,
    ):
        yield grader


def grade_while_starved(grader, task, files, rivals):
    """An outage is a fair answer to load, and the caller then asks again under the same load."""
    grade(grader, task, final=True)
    with cpu_load(rivals, PINNED):
        with suppress(InfrastructureError):
            return grade(grader, task, files, final=True)
        return grade(grader, task, files, final=True)


@pytest.mark.slow
def test_load_does_not_turn_a_passing_case_into_a_timeout(on_one_core):
    cases = [{"args": [how], "expected": how} for how in ("itself", "thread", "child", "printing")]
    task = make_task({"program.py": ""}, kind="debug", function="work", cases=cases)
    report = grade_while_starved(on_one_core, task, {"program.py": BURN + SLOW_CASES}, rivals=7)
    assert (report.score.value, report.repeatable) == (1, True), report


@pytest.mark.slow
def test_load_does_not_turn_a_passing_test_into_a_timeout(on_one_core):
    task = variant(LEDGER, "brief", test_cpu_seconds=2)  # This allows 9 s of wall time.
    slow = LEDGER.solution.read("ledger.py").decode() + BURN + "burn(10)\n"
    report = grade_while_starved(on_one_core, task, {"ledger.py": slow}, rivals=14)
    assert (report.score.value, report.repeatable) == (1, True), report


@pytest.mark.parametrize("stall", ["while True: pass", "time.sleep(60)"])
def test_a_case_that_timed_out_is_run_again(grader_service, stall):
    body = f"    if n == 1900:\n        {stall}\n    return os.urandom(8).hex()\n"
    code = f"import os, time\ndef leap(n):\n{body}"
    first, second = (grade(grader_service, LEAP, {"program.py": code}) for _ in range(2))
    assert "ran out of time" in first.results[0].cases[0].got
    assert not first.repeatable
    assert first.results[0].cases[1].got != second.results[0].cases[1].got


def test_a_timeout_among_the_hidden_cases_is_not_kept_either(grader_service):
    files = {"program.py": "def leap(n):\n    while n == 2100: pass\n"}
    assert grade(grader_service, LEAP, files).repeatable
    assert not grade(grader_service, LEAP, files, final=True).repeatable
