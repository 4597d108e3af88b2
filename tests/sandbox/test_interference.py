"""What is done to a job from outside is not its result, and what it does to itself is."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.as_ordinary_user import LAUNCHER
from tests.support.commands import descendants, eventually
from tests.support.jail import Jail
from tests.support.jobs import counted_runs, job_processes, paused, send
from tests.support.services import Service
from whetstone.errors import InfrastructureError
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, OUTCOME_TIMED_OUT


@pytest.fixture(params=["on the host", pytest.param("in an image", marks=pytest.mark.slow)])
def jail(request, small_sandbox):
    runtime = request.getfixturevalue("image") if "image" in request.param else ""
    return Jail(small_sandbox, runtime=runtime)


@pytest.fixture
def pool():
    with ThreadPoolExecutor(1) as pool:
        yield pool


def sleeper(jail):
    return eventually(lambda: job_processes(jail.service, "sleep"))


@pytest.mark.parametrize(
    ("victim", "number"),
    [
        ("bash", signal.SIGKILL),
        ("bash", signal.SIGTERM),
        ("sleep", signal.SIGKILL),
        ("sleep", signal.SIGHUP),
        ("sleep", signal.SIGSTOP),
    ],
)
def test_a_job_that_is_signalled_from_outside_starts_afresh(jail, pool, victim, number):
    running = pool.submit(jail.bash, "echo once >> log; sleep 0.5 && cat log; exit", wall_seconds=5)
    sleeper(jail)
    assert send(job_processes(jail.service, victim), number)
    ran = running.result()
    assert (ran.result.exit_code, ran.out, ran.files.read("log")) == (0, "once\n", b"once\n")


def test_a_job_that_has_killed_a_child_of_its_own_is_still_looked_after(jail, pool):
    script = "tail -f /dev/null & kill -9 $!; wait; sleep 0.5; echo done"
    running = pool.submit(jail.bash, script)
    sleeper(jail)
    assert send(job_processes(jail.service, "bash"), signal.SIGKILL)
    assert running.result().out == "done\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_job_is_not_started_afresh_without_end(jail, pool, number):
    before = counted_runs(jail.service)
    running, hit = pool.submit(jail.bash, "sleep 30"), set()
    while not running.done():
        fresh = set(job_processes(jail.service, "sleep")) - hit
        send(fresh, number)
        hit |= fresh
        time.sleep(0.01)
    assert len(hit) == 3 == counted_runs(jail.service) - before - 1
    if number == signal.SIGKILL:
        assert running.result().result.exit_code == 137
    else:
        assert isinstance(running.exception(), InfrastructureError)


@pytest.mark.slow
@pytest.mark.parametrize("who", ["the service", "all but the job", "everything"])
def test_a_pause_is_not_charged_to_the_job(jail, pool, who):
    running = pool.submit(jail.bash, "sleep 0.5; seq 100000", wall_seconds=1.5)
    sleeper(jail)
    service, job = jail.service.process.pid, job_processes(jail.service)
    others = [pid for pid in descendants(service) if pid not in job]
    victims = {"the service": [], "all but the job": others, "everything": others + job}[who]
    with paused([service, *victims]):
        time.sleep(2)
    ran = running.result()
    assert (ran.result.outcome, ran.out[-7:]) == (OUTCOME_EXITED, "100000\n")


@pytest.mark.slow
def test_a_timer_of_the_jobs_own_is_not_trusted_across_a_stall(jail, pool):
    running = pool.submit(jail.bash, "timeout 1.5 sh -c 'sleep 0.5; seq 100000'")
    sleeper(jail)
    with paused([jail.service.process.pid]):
        time.sleep(2)
    assert running.result().result.exit_code == 0


PRELUDE = """
import ctypes, fcntl, os, resource, signal, struct, threading, time
libc, me = ctypes.CDLL(None), os.getpid()
"""
OWN_DEATHS = {
    "kill": "os.kill(me, 9)",
    "group": "os.killpg(0, 9)",
    "terminate": "os.kill(me, 15)",
    "thread": "threading.Thread(target=signal.raise_signal, args=[9]).start()",
    "by a thread's id": "threading.Thread(target=lambda: os.kill(libc.gettid(), 9)).start()",
    "child": "os.fork() or os.kill(me, 9)",
    "child to the group": "os.fork() or (os.setpgid(0, 0), os.killpg(me, 9))",
    "pidfd": "libc.syscall(424, libc.syscall(434, me, 0), 9, None, 0)",
    "queued": "libc.sigqueue(me, 9, None)",
    "without a sender": (
        "resource.setrlimit(resource.RLIMIT_SIGPENDING, (0, 0)); signal.raise_signal(15)"
    ),
    "timer": (
        "timer = ctypes.c_void_p()\n"
        "libc.timer_create(1, struct.pack('Pii48x', 0, 9, 0), ctypes.byref(timer))\n"
        "libc.timer_settime(timer, 0, struct.pack('4l', 0, 0, 0, 1), None)"
    ),
    "descriptor": (
        "r, w = os.pipe(); fcntl.fcntl(r, fcntl.F_SETOWN, me); fcntl.fcntl(r, fcntl.F_SETSIG, 9)\n"
        "fcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC); os.write(w, b'x')"
    ),
    "orphan": (
        "if not os.fork():\n"
        "    os.fork() or (libc.prctl(1, 9), time.sleep(9))\n"
        "    time.sleep(0.1); os._exit(0)\n"
        "time.sleep(0.2); os._exit(137)"
    ),
    "child's exit signal": (
        "clone = {'x86_64': 56, 'aarch64': 220}[os.uname().machine]\n"
        "libc.syscall(clone, 9, 0, 0, 0, 0) or os._exit(0)"
    ),
    "CPU limit": "resource.setrlimit(resource.RLIMIT_CPU, (0, 0))\nwhile True: pass",
    "exit code": "os._exit(137)",
}


def run_once(jail, code, **limits):
    before = counted_runs(jail.service)
    ran = jail.bash('exec python -c "$CODE"', env={"CODE": PRELUDE + code}, **limits)
    assert counted_runs(jail.service) == before + 1
    return ran.result


@pytest.mark.parametrize("death", OWN_DEATHS)
def test_a_job_that_kills_itself_gets_no_second_run(jail, death):
    result = run_once(jail, f"{OWN_DEATHS[death]}\ntime.sleep(9)")
    assert (result.outcome, result.exit_code) in [(OUTCOME_EXITED, 137), (OUTCOME_EXITED, 143)]


@pytest.mark.parametrize(
    "stall",
    ["os.kill(me, signal.SIGSTOP)", "while True: os.kill(me, signal.SIGWINCH)"],
    ids=["stops", "keeps the warden busy"],
)
def test_a_job_that_stalls_itself_times_out(jail, stall):
    assert run_once(jail, stall, wall_seconds=0.4).outcome == OUTCOME_TIMED_OUT


@pytest.mark.slow
def test_kills_that_race_with_forks_and_threads_are_all_the_jobs_own(jail):
    code = """
def breed():
    os.setpgid(0, 0)
    for _ in range(3):
        os.fork() or threading.Thread(target=time.sleep, args=[9]).start()
    time.sleep(9)

def hunt():
    for turn in range(150):
        child = os.fork() or breed()
        os.setpgid(child, child)
        time.sleep(turn % 10 / 3000)
        os.killpg(child, 9) if turn % 3 else os.kill(-1, 9)
        os.waitpid(child, 0)

if not os.fork():
    while True: os.fork() or os.kill(os.getpid(), 9); os.wait()
time.sleep(0.2)
hunt()
"""
    assert run_once(jail, code).exit_code == 0


def test_a_job_can_stop_and_continue_its_own_processes(jail):
    script = "(sleep 0.1; echo second) & kill -STOP $!; sleep 0.3; echo first; kill -CONT $!; wait"
    assert jail.bash(script).out == "first\nsecond\n"


@pytest.mark.slow
def test_a_job_that_hoards_descriptors_in_flight_stops_no_other_from_starting(pool):
    code = """
import contextlib, socket, subprocess
near, far = socket.socketpair()
with contextlib.suppress(OSError):
    while True: socket.send_fds(near, [b"x"], [0] * 250)
subprocess.run(["sleep", "1"])
"""
    with Service("sandbox", launcher=("prlimit", "--nofile=1024:", *LAUNCHER)) as service:
        jail = Jail(service)
        hoarding = pool.submit(jail.python, code)
        sleeper(jail)
        assert jail.bash("echo other").out == "other\n"
        assert hoarding.result().result.exit_code == 0
