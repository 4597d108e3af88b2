import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import descendants, eventually, is_running
from tests.support.jail import Jail
from tests.support.jobs import job_processes
from tests.support.services import Service
from whetstone.errors import InfrastructureError, InvalidRequestError, OverloadedError
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job, Program


def test_modes_links_empty_folders_and_odd_names_survive_between_jobs(jail):
    make = (
        "mkdir empty shut; echo x > shut/in; echo y > $'odd\\xff\\n name'; echo z > run;"
        " chmod 751 run; chmod 0 shut/in shut; ln -s run link; mkfifo pipe;"
        " mkdir __pycache__; touch __pycache__/m.pyc"
    )
    first = jail.bash(make)
    assert list(first.files.entries) == ["empty", "link", "odd\udcff\n name", "run", "shut"]
    assert first.files.read("shut/in") == b"x\n"
    assert "Pipes" in first.result.files_note
    second = jail.bash("stat -c %a run shut; cat link odd*; touch run", first.files)
    assert second.out.split() == ["751", "0", "z", "y"]
    assert second.files is first.files


def test_hashes_that_come_from_addresses_repeat(jail):
    command = "for run in 1 2; do python -c 'print(hash(None), hash(int))'; done"
    first, second = jail.bash(command).out.splitlines()
    assert first == second


def test_terminals_and_the_names_of_services_work(jail):
    code = (
        "import os, pty, socket\nours, theirs = pty.openpty()\nos.write(ours, b'typed\\n')\n"
        "print(os.read(theirs, 9), socket.getservbyname('https'), socket.getprotobyname('tcp'))"
    )
    assert jail.python(code).out == "b'typed\\n' 443 6\n"


def test_an_interrupt_from_the_jobs_own_terminal_is_not_taken_for_an_outsiders(jail):
    code = (
        "import os, pty, signal, time\nsignal.signal(2, signal.SIG_DFL)\n"
        "child, terminal = pty.fork()\n"
        "if not child: print('up', flush=True); time.sleep(30)\n"
        "os.read(terminal, 9); os.write(terminal, b'\\x03'); print(os.wait()[1])"
    )
    assert jail.python(code).out == f"{signal.SIGINT:d}\n"


def test_every_command_that_is_shown_can_start(sandbox_service):
    script = (
        "type gcc cc pip pip3 npm; /usr/bin/python3 -c 'import json' && perl -e 'use strict' &&"
        " for command in /usr/bin/*; do timeout 5 $command --version; done 2>&1 |"
        " grep -aic 'shared librar\\|bad interpreter\\|No module named\\|: not found'"
    )
    assert Jail(sandbox_service).bash(script).out == "0\n"


def test_large_files_travel_both_ways(jail):
    data = os.urandom(5_000_000)
    ran = jail.bash("cat a a > b", Tree.from_files({"a": data}))
    assert ran.files.read("b") == data * 2


def test_a_job_gets_its_input_folder_variables_and_dependencies(jail):
    ran = jail.bash(
        "cat; pwd; echo $NAME; cat /dependencies/d.txt > /dev/stderr",
        Tree.from_files({"sub/a": b""}),
        stdin=b"typed\n",
        workdir="sub",
        env={"NAME": "$(value)"},
        dependencies=Tree.from_files({"d.txt": b"dependency"}),
    )
    assert (ran.out, ran.err) == ("typed\n/workspace/sub\n$(value)\n", "dependency")


@pytest.mark.parametrize(
    ("job", "code"),
    [
        ({"argv": ["no-such-command"]}, 127),
        ({"argv": ["true"], "workdir": "missing"}, 127),
        ({"argv": ["true", "nul\0"]}, 126),
        ({"argv": ["true", "x" * 1_000_000]}, 126),
        ({"argv": ["true"], "env": {"A=B": "c"}}, 126),
    ],
)
def test_a_command_that_cannot_start_is_a_result(sandbox_service, job, code):
    ran = Jail(sandbox_service).run(Job(wall_seconds=30, **job))
    assert ran.result.exit_code == code
    assert "cannot start" in ran.err


@pytest.mark.parametrize("cold", [False, True])
def test_a_program_reports_apart_from_its_output_and_keeps_no_state(sandbox_service, cold):
    source = (
        b"import os, sys\ncalls = []\ndef main(argv):\n    calls.append(sys.stdin.read())\n"
        b"    os.write(3, repr([argv, calls]).encode())\n    print('printed')\n    return 7\n"
    )
    job = Job(argv=["a"], stdin=b"in", program=Program(module="m", cold=cold), wall_seconds=30)
    for _ in range(2):
        ran = Jail(sandbox_service).run(job, program=Tree.from_files({"m.py": source}))
        assert (ran.result.report, ran.out) == (b"[['a'], ['in']]", "printed\n")
        assert ran.result.exit_code == 7


def test_a_program_that_cannot_be_imported_says_why(sandbox_service):
    job = Job(program=Program(module="m"), wall_seconds=30)
    ran = Jail(sandbox_service).run(job, program=Tree.from_files({"m.py": b"import absent"}))
    assert ran.result.exit_code == 1
    assert "No module named 'absent'" in ran.err


@pytest.mark.parametrize("job", [Job(wall_seconds=1), Job(argv=["true"])])
def test_a_malformed_job_is_the_callers_error(sandbox_service, job):
    with pytest.raises(InvalidRequestError):
        Jail(sandbox_service).run(job)


def is_sleeping(service):
    return bool(job_processes(service, "sleep"))


def while_a_job_sleeps(service, action):
    """Returns what `action(client)` and the sleeping job each ended in."""

    async def both(client):
        job = Job(argv=["sleep", "100"], wall_seconds=100)
        sleeper = asyncio.create_task(client.run(job, Tree.of({})))
        await asyncio.to_thread(eventually, lambda: is_sleeping(service))
        [acted] = await asyncio.gather(action(client, sleeper), return_exceptions=True)
        return acted, *await asyncio.gather(sleeper, return_exceptions=True)

    return Jail(service).call(both)


@pytest.fixture(scope="module")
def single_slot():
    with Service("sandbox", slots=1, queue_length=0) as service:
        yield service


def test_a_full_queue_refuses_and_an_abandoned_job_frees_its_slot(single_slot):
    async def crowd(client, sleeper):
        # Many, since a refusal that overtakes its request loses its status only now and then.
        job = Job(argv=["true"], wall_seconds=1)
        runs = (client.run(job, Tree.of({})) for _ in range(300))
        endings = [(await asyncio.gather(run, return_exceptions=True))[0] for run in runs]
        sleeper.cancel()
        return endings

    refusals, _ = while_a_job_sleeps(single_slot, crowd)
    assert {type(refusal) for refusal in refusals} == {OverloadedError}
    eventually(lambda: not is_sleeping(single_slot))
    assert Jail(single_slot).bash("echo free").out == "free\n"


def kill_jails(service):
    jailed = descendants(service.process.pid)
    for pid in jailed[:1]:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not any(map(is_running, jailed)))


def test_a_jail_killed_from_outside_is_an_outage_and_then_replaced(single_slot):
    async def kill(client, sleeper):
        await asyncio.to_thread(kill_jails, single_slot)

    _, ending = while_a_job_sleeps(single_slot, kill)
    assert isinstance(ending, InfrastructureError)
    assert Jail(single_slot).bash("echo one").out == "one\n"
    kill_jails(single_slot)
    assert Jail(single_slot).bash("echo two").out == "two\n"


def test_no_jailed_process_outlives_a_killed_service():
    with Service("sandbox") as service:

        async def kill(client, sleeper):
            jailed = descendants(service.process.pid)
            service.kill()
            return jailed

        jailed, ending = while_a_job_sleeps(service, kill)
    assert isinstance(ending, InfrastructureError)
    eventually(lambda: not any(map(is_running, jailed)))


def test_without_a_working_jail_the_service_refuses_to_start_and_names_a_remedy():
    started = subprocess.run(
        [sys.executable, "-m", "sandbox_service.main"],
        env={**os.environ, "NSJAIL": "/bin/false"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert started.returncode == 1
    assert "no jail can start here" in started.stderr
    assert "user namespaces" in started.stderr


def test_time_spent_waiting_for_a_cpu_is_not_held_against_a_job():
    one_core = ("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))))
    work = "import time\nwhile time.process_time() < 0.4: pass\nprint('finished')"
    with Service("sandbox", launcher=one_core) as service, ThreadPoolExecutor(6) as pool:
        runs = pool.map(lambda _: Jail(service).python(work, wall_seconds=1), range(6))
        assert [ran.out for ran in runs] == ["finished\n"] * 6
