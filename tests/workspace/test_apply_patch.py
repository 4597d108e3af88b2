"""`apply_patch` in the shell."""

import pytest

from tests.support.images import write_image
from tests.support.services import Service
from tests.workspace.conftest import PLAIN, write_task
from whetstone import Client
from whetstone.tasks.runtime import Recipe


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def here(*lines, then=""):
    return f"apply_patch <<'EOF' {then}\n{patch(*lines)}\nEOF\n"


B_IS_3 = ("*** Update File: m.py", "@@", " a = 1", "-b = 2", "+b = 3")


def run(episode, command, **options):
    execution = episode.run_shell(command, **options).observation.execution
    return execution.return_code, execution.stdout + execution.stderr + execution.run_error


@pytest.mark.parametrize(
    "command",
    [
        here(*B_IS_3),
        f"applypatch '{patch(*B_IS_3)}'",
        f"echo '{patch(*B_IS_3)}' > /tmp/p; bash -lc 'cat /tmp/p | apply_patch'",
        f"cd notes && timeout 20 {here(*B_IS_3).replace('m.py', '../m.py')}",
        f"# {'x' * 70_000}\n{here(*B_IS_3)}",
    ],
    ids=["here-document", "argument", "login shell", "program in a folder", "long"],
)
def test_it_does_what_the_same_edit_does(episode, command):
    twin = episode.fork()
    twin.edit_file(patch=patch(*B_IS_3))
    assert run(episode, command) == (0, "Done. Files: changed m.py.\n")
    assert episode.steps()[-1].files == twin.steps()[-1].files


def test_each_call_sees_the_work_before_it_and_all_of_it_happens_once(episode):
    command = (
        "echo once; echo 'c = 1' >> m.py; chmod +x m.py\n"
        + here("*** Update File: m.py", "*** Move to: it's/n.py", "-c = 1", "+c = '$HOME'")
        + here(
            "*** Delete File: notes/deep/er/still/here.txt", "*** Add File: e", then=">/dev/null"
        )
        + here("*** Update File: crlf.py", "-b = 2", "+b = 3", then=">/dev/null")
        + "test -x it*/n.py && cat it*/n.py crlf.py e; ls notes; ls -A | grep -c apply_; exit 7"
    )
    assert run(episode, command) == (
        7,
        "once\nDone. Files: created it's/n.py, deleted m.py.\n"
        "a = 1\nb = 2\nc = '$HOME'\na = 1\r\nb = 3\r\nold.txt\n0\n",
    )


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (here("*** Add File: n", "+n", "*** Update File: m.py", "-b = 9"), "It expects 'b = 9'"),
        (here("*** Add File: /tmp/n", "+n"), "leads out of the workspace"),
        ("apply_patch", "Give apply_patch a `*** Begin Patch` edit"),
        (f'apply_patch "{patch("*** Add File: n", "+$(date +%N)")}"', "the same each time"),
        (f"date +%N >> m.py; {here(*B_IS_3)} s=$?; git checkout -q m.py; exit $s", "each time"),
        pytest.param("while :; do apply_patch; done", "20 times", marks=pytest.mark.slow),
    ],
    ids=range(6),
)
def test_a_refused_patch_changes_nothing(episode, command, reason):
    code, said = run(episode, command)
    assert code == 1 and reason in said and episode.patch() == b""


@pytest.mark.slow
def test_it_works_in_a_runtime_without_python(start_env, tmp_path):
    commands = ("bash", "cat", "chmod", "cp", "head", "mkdir", "mv", "rm", "sha256sum", "tail")
    store = tmp_path / "runtimes"
    digest = write_image(store, {}, programs=commands, workdir="/testbed")
    recipe = {"image": "bare", "workdir": "/testbed"}
    write_task(tmp_path / "tasks", "bare", PLAIN, graders={"lint": {}}, runtime=recipe)
    lock = f"{{digest: '{digest}', recipe: '{Recipe(**recipe).digest}', workdir: /testbed}}"
    (tmp_path / "tasks/bare/runtime.lock").write_text(lock)
    with (
        Service("sandbox", runtimes=store, runtime_cache=tmp_path / "cache") as sandbox,
        start_env(tasks=tmp_path / "tasks", sandbox_address=sandbox.address) as env,
        Client(env.address) as client,
    ):
        episode = client.reset("bare", reward_mode="terminal")
        command = here(*B_IS_3, then="&& ! command -v python").replace("m.py", "/testbed/m.py")
        assert run(episode, command, workdir="notes") == (0, "Done. Files: changed m.py.\n")
        assert episode.read_file("m.py") == b"a = 1\nb = 3\n"
