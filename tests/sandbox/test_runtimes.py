"""What is particular to a job that names a runtime. The other jail tests also run in one."""

import pytest

from tests.sandbox.image import PYTHON, write_python_image
from tests.support.images import PROGRAMS, link, write_image
from tests.support.jail import Jail
from tests.support.services import Service
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job, Program

FILES = Tree.from_files({"pkg/a.js": b"a\n", "node_modules/left": b"the agent's\n"})


@pytest.fixture(scope="module")
def testbed(store):
    files = {
        "testbed/pkg/a.js": "the answer\n",
        "testbed/.git/HEAD": "the history\n",
        ".installed/node_modules/left/index.js": "installed\n",
        ".installed/pkg/built.so": "built\n",
        "etc/services": "own 1234/tcp\n",
    }
    return write_python_image(
        store,
        files,
        workdir="/testbed",
        env={"FROM": "image", "BOTH": "image", "HOME": "/root"},
        installed=["node_modules", "pkg/built.so", "gone/built.so"],
    )


@pytest.fixture
def jail(small_sandbox, testbed):
    return Jail(small_sandbox, runtime=testbed)


def test_the_workspace_covers_the_images_checkout(jail):
    script = "pwd; cat pkg/a.js /workspace/pkg/a.js; test -e .git || echo $FROM $BOTH $HOME"
    ran = jail.bash(script, FILES, env={"BOTH": "job"})
    assert ran.out.split() == ["/testbed", "a", "a", "image", "job", "/tmp"]


def test_what_was_installed_is_in_the_workspace_and_not_in_the_result(jail):
    script = (
        "cat node_modules/left/index.js pkg/built.so; echo changed > node_modules/left/index.js;"
        " git init -q --template= .; git status --porcelain -uall; rm -r .git pkg/built.so;"
        " echo forged > pkg/built.so; echo b > pkg/b.js"
    )
    for _ in range(2):
        ran = jail.bash(script, FILES)
        assert ran.out == "installed\nbuilt\n?? pkg/a.js\n"
        assert ran.files is FILES.changed({"pkg/b.js": b"b\n"})


def test_the_writable_layer_is_thrown_away_and_has_a_limit(jail):
    script = "echo x > /usr/bin/new && rm /usr/bin/ls && mkdir /made && fallocate -l 600M /big"
    assert "No space left" in jail.bash(script).err
    assert jail.bash("ls -d /usr/bin/{ls,new} /made /big").out == "/usr/bin/ls\n"


def test_nothing_of_the_host_or_the_runner_is_left_in_sight(jail):
    ran = jail.bash("ls -d /.cell /runtime /python /proc/1/root/.cell; ruff --version")
    assert ran.out.split()[0] == "ruff"


def test_an_images_own_names_for_services_are_kept(jail):
    assert jail.python("import socket; print(socket.getservbyname('own'))").out == "1234\n"


@pytest.mark.parametrize("cold", [False, True])
def test_a_program_runs_on_the_runtimes_python(jail, cold):
    source = b"import os, sys\ndef main(argv):\n    os.write(3, sys.executable.encode())\n"
    job = Job(program=Program(module="m", cold=cold), wall_seconds=30)
    ran = jail.run(job, program=Tree.from_files({"m.py": source}))
    assert ran.result.report.decode() == PYTHON


def test_links_in_an_image_cannot_send_a_mount_or_a_write_elsewhere(small_sandbox, store):
    places = ("etc", "tmp", "proc", "dev", "workspace", ".whetstone", "program", "dependencies")
    image = write_image(store, {place: link("/usr/bin") for place in places})
    ran = Jail(small_sandbox, runtime=image).bash("ls /usr/bin; cat /etc/group; echo x > made")
    assert ran.out.split() == [*sorted({*PROGRAMS, "sh"}), "agent:x:65534:"]
    assert ran.files.read("made") == b"x\n"


def test_a_missing_runtime_is_an_outage(small_sandbox):
    with pytest.raises(InfrastructureError, match="it is not in"):
        Jail(small_sandbox, runtime="sha256:" + "0" * 64).bash("true")


@pytest.mark.parametrize("workdir", ["/proc/x", "/tmp", "/etc"])
def test_a_runtime_that_wants_its_workspace_in_the_jails_own_places_is_refused(
    small_sandbox, store, workdir
):
    with pytest.raises(InvalidRequestError, match="cannot have its workspace"):
        Jail(small_sandbox, runtime=write_image(store, workdir=workdir)).bash("true")


def test_an_idle_runner_gives_up_its_runtime_when_the_cache_is_full(store, tmp_path):
    images = [write_image(store, {"large": bytes([n]) * (30 << 20)}) for n in range(3)]
    with Service("sandbox", runtimes=store, runtime_cache=tmp_path, runtime_cache_mb=64) as sandbox:
        for image in (*images, images[0]):
            assert Jail(sandbox, runtime=image).bash("echo ran").out == "ran\n"
