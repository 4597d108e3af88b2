import pytest

from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, OUTCOME_OUT_OF_MEMORY, OUTCOME_TIMED_OUT

FILES = Tree.from_files({"kept.txt": b"kept\n"})


def test_a_timeout_keeps_output_and_files_so_far_and_leaves_no_process(jail):
    script = "echo early | tee early; setsid sh -c 'sleep 2; touch late' & sleep 30"
    ran = jail.bash(script, wall_seconds=0.5)
    assert (ran.result.outcome, ran.out) == (OUTCOME_TIMED_OUT, "early\n")
    assert list(ran.files.entries) == ["early"]


def test_cpu_time_is_counted_across_processes(jail):
    spin = "for n in 1 2 3 4; do while :; do :; done & done; wait"
    ran = jail.bash(spin, cpu_seconds=0.3, wall_seconds=600)
    assert ran.result.outcome == OUTCOME_TIMED_OUT
    assert ran.result.cpu_seconds > 0.3


def test_waiting_uses_no_cpu_budget(jail):
    assert jail.bash("sleep 0.5; echo woke", cpu_seconds=0.25).out == "woke\n"


def test_memory_is_limited_for_the_job_as_a_whole(jail):
    hold = "python -c 'import time; held = b\"x\" * 150_000_000; time.sleep(50)'"
    ran = jail.bash(f"for n in 1 2 3 4; do {hold} & done; wait")
    assert ran.result.outcome == OUTCOME_OUT_OF_MEMORY
    assert jail.bash("echo next").out == "next\n"


def test_pages_shared_by_forks_count_once(jail):
    code = (
        "import os, time\nheld = b'x' * 100_000_000\nfor _ in range(3): os.fork()\ntime.sleep(0.3)"
    )
    ran = jail.python(code)
    assert (ran.result.outcome, ran.result.exit_code) == (OUTCOME_EXITED, 0)


@pytest.mark.parametrize(("script", "code"), [("exit 255", 255), ("kill -9 $$", 137)])
def test_an_exit_code_is_never_taken_for_a_limit_or_an_outage(jail, script, code):
    ran = jail.bash(script)
    assert (ran.result.outcome, ran.result.exit_code) == (OUTCOME_EXITED, code)


def test_processes_are_limited(jail):
    code = (
        "import os, signal\nfor made in range(500):\n"
        "    try: os.fork() or signal.pause()\n"
        "    except BlockingIOError: break\nprint(made)"
    )
    assert 50 < int(jail.python(code).out) < 64


def test_endless_forking_ends_at_the_time_limit(jail):
    ran = jail.bash("f() { f | f & }; f; while :; do :; done", FILES, wall_seconds=0.5)
    assert ran.result.outcome == OUTCOME_TIMED_OUT
    assert jail.bash("cat kept.txt", ran.files).out == "kept\n"


def test_output_keeps_its_head_and_tail(jail):
    ran = jail.bash("echo first; yes | head -c 20000000; echo last")
    assert ran.out.startswith("first\n")
    assert ran.out.endswith("last\n")
    assert "bytes cut" in ran.out
    assert len(ran.result.stdout) <= 8192


def test_open_files_are_limited(jail):
    code = (
        "held = []\ntry:\n    while len(held) < 5000: held.append(open('/dev/null'))\n"
        "except OSError: print(len(held))"
    )
    assert 1000 < int(jail.python(code).out) < 1024


@pytest.mark.parametrize("folder", ["/workspace", "/tmp", "/dev/shm"])
def test_each_writable_place_fills_up(jail, folder):
    assert "No space left" in jail.bash(f"fallocate -l 300M {folder}/big").err


@pytest.mark.parametrize(
    "script",
    [
        "truncate -s 900M sparse",
        "head -c 1M /dev/zero > a; for n in $(seq 130); do echo $n; done | python -c"
        " 'import os, sys; [os.link(\"a\", n.strip()) for n in sys.stdin]'",
        "seq 20500 | xargs touch",
        "mkdir -p $(printf 'd/%.0s' $(seq 300))",
    ],
    ids=["sparse", "hard links", "many", "deep"],
)
def test_a_workspace_left_over_its_limits_is_put_back(jail, script):
    ran = jail.bash(f"rm kept.txt; {script}", FILES)
    assert ran.files is FILES
    assert "changes were undone" in ran.result.files_note
