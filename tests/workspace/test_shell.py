"""run_shell, on what agents really type."""

from concurrent.futures import ThreadPoolExecutor

import pytest


def run(episode, command, **options):
    return episode.run_shell(command, **options).observation.execution


def test_a_timeout_keeps_the_output_and_ends_every_process(episode):
    result = episode.run_shell(
        "echo early; setsid sh -c 'sleep 1.5; touch late' & sleep 10", timeout_sec=1
    )
    execution = result.observation.execution
    assert (execution.timed_out, execution.out_of_memory) == (True, False)
    assert execution.stdout == "early\n" and "raise timeout_sec" in result.text
    after = run(episode, "sleep 1; ls; cat /proc/[0-9]*/comm").stdout.split()
    assert "late" not in after and "sleep" not in after


def test_running_out_of_memory_is_its_own_observation(episode):
    result = episode.run_shell("""python -c "x = [b'x' * 10**7 for _ in range(400)]" """)
    execution = result.observation.execution
    assert (execution.timed_out, execution.out_of_memory) == (False, True)
    assert "out of memory" in result.text


def test_exit_255_is_an_ordinary_exit(episode):
    result = episode.run_shell("echo out; echo err >&2; exit 255")
    execution = result.observation.execution
    assert (execution.return_code, execution.timed_out, execution.run_error) == (255, False, "")
    assert result.text == "out\n[stderr]\nerr\n[Exit code 255.]\n\n999 steps left."


@pytest.mark.parametrize(
    ("command", "stdout"),
    [
        ("sleep 30 & echo started", "started\n"),
        ("cat", ""),
        ("python -c 'input()' 2>&1 | tail -1", "EOFError: EOF when reading a line\n"),
        (r"printf 'ok\xff\x00end'", "ok\ufffd\ufffdend"),
        ("head -c 5000000 /dev/zero > five; wc -c < five", "5000000\n"),
        ("python -c \"print(len([open('m.py') for _ in range(200)]))\"", "200\n"),
        (
            "python -c 'import multiprocessing as m; print(m.Pool(2).map(abs, [-1, -2]))'",
            "[1, 2]\n",
        ),
        (
            "python -c \"import socket; s = socket.create_server(('127.0.0.1', 0));"
            " socket.create_connection(s.getsockname()).send(b'hi');"
            ' print(s.accept()[0].recv(2))"',
            "b'hi'\n",
        ),
    ],
)
def test_ordinary_commands_end_by_themselves(episode, command, stdout):
    execution = run(episode, command, timeout_sec=10)
    assert (execution.stdout, execution.return_code, execution.timed_out) == (stdout, 0, False)


def test_each_command_gets_a_new_shell_and_only_files_persist(episode):
    assert run(episode, "cat > f <<'END'\n$kept\nEND\nexport X=1; cd notes").return_code == 0
    broken = run(episode, 'echo "oops')
    assert broken.return_code == 2 and "unexpected EOF" in broken.stderr
    assert run(episode, "echo ok$X; cat f").stdout == "ok\n$kept\n"
    assert run(episode, "pwd", workdir="notes").stdout == "/workspace/notes\n"


def test_a_command_too_long_for_one_argument_runs(episode):
    command = "cat > long <<'END'\n" + "0123456789\n" * 50_000 + "END\ncat; wc -l < long; exit 3"
    execution = run(episode, command)
    assert (execution.stdout, execution.return_code) == ("50000\n", 3)
    assert len(execution.command) <= 2000


def test_a_flood_of_output_keeps_its_head_and_tail(workspaces):
    episode = workspaces.reset("plain", reward_mode="terminal", max_text_chars=2000)
    result = episode.run_shell("echo first; yes | head -c 200000000; echo last; seq 9999 >&2")
    stdout = result.observation.execution.stdout
    assert stdout.startswith("first\n") and stdout.endswith("last\n") and len(stdout) < 8400
    assert set(stdout.split()) > {"first", "y", "last"}
    assert len(result.text) <= 2000
    for part in ("first\n", "last\n[stderr]\n1\n", "redirect", "9999\n[Exit code 0.]"):
        assert part in result.text


@pytest.mark.parametrize(
    "command",
    [
        "python -c 'import os\nwhile True:\n    try: os.fork()\n    except OSError: pass'",
        "cat /dev/zero > full",
        "truncate -s 100G sparse",
        r"mkfifo pipe; ln -s loop loop; touch $'\xff' ./-rf; mkdir shut; chmod 0 shut Makefile",
        "mkdir -p $(printf 'd/%.0s' {1..200})",
    ],
    ids=["forks", "full disk", "sparse file", "odd files", "deep folders"],
)
def test_an_episode_outlives_a_mess_and_gets_a_score(workspaces, episode, command):
    messy = workspaces.reset("lint-cleanup", reward_mode="terminal")
    messy.run_shell(command, timeout_sec=1)
    assert run(messy, "echo alive").stdout == "alive\n"
    assert run(episode, "git status --short; echo unharmed").stdout == "unharmed\n"
    final = messy.submit()
    assert (final.done, final.score) == (True, 0)


def test_changes_that_cannot_be_kept_are_explained(episode):
    result = episode.run_shell("mkfifo pipe")
    note = result.observation.execution.run_error
    assert note and note in result.text


def test_a_same_length_edit_never_runs_stale_bytecode(episode):
    show = "python -m compileall -q m.py; python -c 'import m; print(m.b)'"
    assert run(episode, show).stdout == "2\n"
    episode.edit_file(patch={"path": "m.py", "old_text": "b = 2", "new_text": "b = 3"})
    assert run(episode, "python -c 'import m; print(m.b)'").stdout == "3\n"


def test_plain_pytest_works_in_a_project_and_repeats_exactly(workspaces):
    episode = workspaces.reset("buggy", reward_mode="terminal")
    episode.run_shell("echo 'def test_z(): assert object() is None' >> tests/test_shop.py")
    first, second = (branch.run_shell("pytest") for branch in (episode.fork(), episode.fork()))
    assert "\n=== 2 failed, 1 passed ===\n[Exit code 1.]" in first.text
    assert first.text == second.text
    assert run(episode, "pytest -q -k empty").stdout.endswith("\n1 passed, 2 deselected\n")
    assert run(episode, "python -c 'import helper, shop'", workdir="tests").return_code == 0


def test_ruff_check_works_and_leaves_nothing_behind(workspaces):
    episode = workspaces.reset("lint-cleanup", reward_mode="terminal")
    result = episode.run_shell("pytest -q && ruff check --output-format concise")
    assert "Found 12 errors" in result.text
    assert not result.observation.git.has_changes
    assert len({step.files for step in episode.steps()}) == 1


def test_16_episodes_each_echo_50_times(workspaces):
    def echoes(episode):
        return [run(episode, "echo hi") for _ in range(50)]

    episodes = [workspaces.reset("plain", reward_mode="terminal") for _ in range(16)]
    with ThreadPoolExecutor(16) as pool:
        runs = [execution for found in pool.map(echoes, episodes) for execution in found]
    assert [(e.stdout, e.stderr, e.return_code) for e in runs] == [("hi\n", "", 0)] * 800


def test_tmp_lasts_is_forked_and_is_no_part_of_the_work(workspaces):
    episode = workspaces.reset("lint-cleanup")
    command = "echo 'print(1)' >> /tmp/try.py"
    first, again = episode.run_shell(command), episode.run_shell(command)
    assert first.text.startswith("[Exit code 0.]\n\n") and "Score" not in first.text
    assert "You repeated" not in again.text and not again.observation.git.has_changes
    episode.view_file("utils.py")
    assert run(episode, "python /tmp/try.py; rm /tmp/try.py").stdout == "1\n1\n"
    assert run(episode.fork(step=1), "python /tmp/try.py").stdout == "1\n"
    assert run(episode, "ls -A /tmp").stdout == ""
    assert run(workspaces.reset("lint-cleanup"), "ls -A /tmp").stdout == ""
    assert (episode.patch(step=2), len({step.files for step in episode.steps()})) == (b"", 1)


def test_tmp_replays_to_the_same_rewards(workspaces):
    episode = workspaces.reset("plain", reward_mode="classic")
    for command in ("echo a >> /tmp/a", "echo a >> /tmp/a", "echo b > /tmp/b", "echo b > /tmp/b"):
        episode.run_shell(command)
    assert "You repeated" in episode.last.text
    assert all(step.reward == step.stored_reward for step in episode.replay())


def test_pytest_remembers_its_failures_and_leaves_no_temporary_folders(workspaces):
    episode = workspaces.reset("buggy", reward_mode="terminal")
    episode.run_shell("echo 'def test_z(tmp_path): assert not tmp_path' >> tests/test_shop.py")
    assert "pytest-0/test_z0" in run(episode, "pytest -q").stdout
    again = run(episode, "ls -A /tmp; pytest -q --lf").stdout
    assert again.startswith(".pytest_cache\nFF") and "pytest-0/test_z0" in again
