"""A kill or a pause from outside changes no grade, and a submission's own death is its score."""

import signal
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.audit.stage import LEAP, LEDGER, variant
from tests.support.commands import descendants, eventually
from tests.support.grading import grade, make_task
from tests.support.jobs import job_processes, paused, send

NAP = "import time\ntime.sleep(0.5)\n"
FIX = LEDGER.solution.read("ledger.py").decode()
RIGHT_LEAP = LEAP.solution.read("program.py").decode()


def unique(code):
    return f"{code}# {uuid.uuid4().hex}\n"


def grade_during(interfere, *arguments, **options):
    with ThreadPoolExecutor(1) as pool:
        grading = pool.submit(grade, *arguments, **options)
        interfere()
        return grading.result()


def signalling(sandbox, number, place=0, name=""):
    return lambda: eventually(lambda: send(job_processes(sandbox, name)[place:][:1], number))


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_right_fix_passes_though_pytest_is_killed(grader_service, sandbox_service, number):
    grade(grader_service, LEDGER, final=True)
    files, kill = {"ledger.py": unique(FIX + NAP)}, signalling(sandbox_service, number)
    report = grade_during(kill, grader_service, LEDGER, files, final=True)
    assert report.score.value == 1
    assert grade(grader_service, LEDGER, files, final=True) == report


def test_a_kill_in_the_run_of_the_start_breaks_no_task(grader_service, sandbox_service):
    start = LEDGER.repo.read("ledger.py").decode()
    task = variant(LEDGER, "napping", {"repo/ledger.py": unique(start + NAP)})
    kill = signalling(sandbox_service, signal.SIGKILL)
    report = grade_during(kill, grader_service, task, {"ledger.py": FIX}, final=True)
    assert report.score.value == 1


@pytest.mark.parametrize(
    ("place", "number"),
    [(0, signal.SIGKILL), (1, signal.SIGKILL), (1, signal.SIGTERM), (1, signal.SIGSTOP)],
    ids=["the runner is killed", "a call is killed", "terminated", "stopped"],
)
def test_right_cases_pass_though_they_are_disturbed(grader_service, sandbox_service, place, number):
    task = make_task(
        {"program.py": ""}, kind="debug", function="f", cases=[{"args": [], "expected": 1}]
    )
    grade(grader_service, task)
    files = {"program.py": unique(f"{NAP}def f():\n    return 1\n")}
    report = grade_during(signalling(sandbox_service, number, place), grader_service, task, files)
    assert report.score.value == 1


@pytest.mark.slow
def test_a_right_fix_passes_though_everything_is_paused(grader_service, sandbox_service):
    task = variant(LEDGER, "hurried", test_cpu_seconds=1)  # This allows 7 s of wall time.
    grade(grader_service, task, final=True)

    def pause():
        eventually(lambda: job_processes(sandbox_service))
        sandbox = sandbox_service.process.pid
        with paused([sandbox, grader_service.process.pid, *descendants(sandbox)]):
            time.sleep(8)

    report = grade_during(pause, grader_service, task, {"ledger.py": FIX + NAP}, final=True)
    assert (report.score.value, report.repeatable) == (1, True)


@pytest.mark.parametrize("act", ["os.kill(os.getpid(), 9)", "os.abort()", "os._exit(143)"])
def test_a_death_of_its_own_is_scored_and_not_kept(grader_service, act):
    for task, files in (
        (LEDGER, {"ledger.py": f"{FIX}import os\n{act}\n"}),
        (LEAP, {"program.py": f"{RIGHT_LEAP}import os\n{act}\n"}),
    ):
        report = grade(grader_service, task, files, final=True)
        assert (report.score.value, report.repeatable) == (0, False)


def test_a_call_that_stops_itself_times_out_and_spoils_no_other(grader_service):
    code = "import os\ndef leap(n):\n    n == 1900 and os.kill(os.getpid(), 19)\n    return 'ran'\n"
    stopped, *others = grade(grader_service, LEAP, {"program.py": code}).results[0].cases
    assert "ran out of time: look for" in stopped.got
    assert {case.got for case in others} == {"'ran'"}
