import errno
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bundled_tasks
from language_support.python import tools
from whetstone.trees import Tree


def test_the_job_has_no_privilege(jail):
    status = dict(line.split(":\t") for line in jail.bash("cat /proc/self/status").out.splitlines())
    assert int(status["CapEff"], 16) == int(status["CapPrm"], 16) == 0
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
    assert jail.bash("test -w /proc/sys/kernel/hostname").result.exit_code
    assert jail.runtime or jail.bash("test -w /usr/bin/git").result.exit_code


def test_jailed_processes_are_not_root_on_the_host(jail):
    jail.bash("true")
    tasks = Path(f"/proc/{jail.service.process.pid}/task")
    nsjails = [pid for task in tasks.iterdir() for pid in (task / "children").read_text().split()]
    runners = [Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0] for pid in nsjails]
    assert runners
    for pid in runners:
        [uids] = [r for r in Path(f"/proc/{pid}/status").read_text().splitlines() if "Uid:" in r]
        assert "0" not in uids.split()


def test_only_the_workspace_and_scratch_space_are_writable(jail):
    script = (
        "cut -d' ' -f5 /proc/self/mountinfo | sort -u | while read -r place; do"
        ' if [ -d "$place" ] && touch "$place/probe"; then echo "$place"; fi; done'
    )
    layer = ["/"] if jail.runtime else []
    assert jail.bash(script).out.split() == [*layer, "/dev/shm", "/tmp", "/workspace"]


def test_the_hosts_files_are_out_of_reach(jail, tmp_path):
    (tmp_path / "secret").write_text("secret")
    paths = [tmp_path / "secret", bundled_tasks.__file__, sys.prefix + "/pyvenv.cfg", "/etc/shadow"]
    paths += ["/root", "/home", "/var", "/sys", "/usr/local", "/usr/lib/python3"]
    code = f"import os; print([p for p in {list(map(str, paths))} if os.path.exists(p)])"
    assert jail.python(code).out == "[]\n"


def test_no_solution_hidden_test_or_vendored_library_is_anywhere_in_the_jail(jail):
    names = ["scenario.yaml", "truth.yaml", "whetstone*", "pip", "setuptools", "idna", "*.whl"]
    names.append("cachetools*")  # The server uses it, and tasks are built from it.
    wanted = " -o ".join(f"-name '{name}'" for name in names)
    ran = jail.bash(f"find / -path /proc -prune -o \\( {wanted} \\) -print; echo searched")
    assert ran.out == "searched\n"


def test_the_runtime_holds_the_tools_and_the_standard_library(jail):
    code = (
        "import ctypes, decimal, importlib.metadata as m, json, sqlite3, ssl, zlib\n"
        "print(json.dumps([d.name.lower() for d in m.distributions()]))"
    )
    installed = set(json.loads(jail.python(code).out))
    assert installed == (set() if jail.runtime else tools.MODULES - {"_pytest", "py"})
    assert not installed & {"grpcio", "pydantic", "pyyaml", "hypothesis"}


def test_the_servers_environment_and_processes_are_out_of_reach(jail):
    ran = jail.bash("env; cat /proc/*/environ /proc/*/cmdline", output_bytes=1 << 20)
    assert "PYTHONHASHSEED=0" in ran.out
    assert "open-sesame" not in ran.out
    assert "sandbox_service" not in ran.out
    assert len(jail.bash("echo /proc/[0-9]*").out.split()) <= 3


def test_the_services_port_is_out_of_reach_but_the_jobs_own_loopback_works(jail):
    code = f"""
import socket
print(socket.socket().connect_ex(("127.0.0.1", {jail.service.port})))
server = socket.create_server(("127.0.0.1", {jail.service.port}))
print(socket.socket().connect_ex(server.getsockname()))
print([row.split(":")[0].strip() for row in open("/proc/net/dev") if ":" in row].count("lo"))
print(len(open("/proc/net/route").readlines()[1:]))
"""
    assert jail.python(code).out.split() == [str(errno.ECONNREFUSED), "0", "1", "0"]


def test_dangerous_system_calls_are_refused(jail):
    code = """
import ctypes, os, resource, socket, termios
libc = ctypes.CDLL(None)
print(libc.unshare(0x10000000), libc.ptrace(0, 0, 0, 0), libc.umount2(b"/proc", 2),
      libc.mount(b"x", b"/tmp", b"tmpfs", 0, None), libc.chroot(b"/tmp"),
      libc.memfd_create(b"x", 0), libc.shmget(0, 4096, 0o1600), libc.socket(socket.AF_VSOCK, 1, 0),
      libc.prlimit(1, resource.RLIMIT_CPU, bytes(16), None), libc.open(b"/proc/1/mem", 2),
      libc.ftruncate(0, 1 << 20), libc.pivot_root(b"/tmp", b"/tmp"),
      libc.ioctl(os.openpty()[1], termios.TIOCSETD, bytes(4)))
"""
    ran = jail.bash('python -c "$CODE"', env={"CODE": code})
    assert ran.out.split() == ["-1"] * 13


def test_signalling_everything_harms_only_the_job(jail):
    ran = jail.bash("for s in INT TERM STOP KILL; do kill -$s 1; done; echo alive; kill -9 -1 0")
    assert (ran.out, ran.result.exit_code) == ("alive\n", 137)
    assert jail.bash("echo next").out == "next\n"


def test_jobs_that_run_together_cannot_see_each_other(jail):
    def look(name):
        script = (
            f"touch {name} /tmp/{name} /dev/shm/{name}; sleep 0.4; ls . /tmp /dev/shm | grep job"
        )
        return jail.bash(script).out.split()

    with ThreadPoolExecutor(3) as pool:
        seen = list(pool.map(look, ["job1", "job2", "job3"]))
    assert seen == [["job1"] * 3, ["job2"] * 3, ["job3"] * 3]


@pytest.mark.parametrize(
    "mischief",
    [
        "echo changed > a.txt; touch -d @1700000000 a.txt",
        "python -c \"import mmap; f = open('a.txt', 'r+b'); m = mmap.mmap(f.fileno(), 0);"
        ' m[0]; m[0] = 88"',
        "chmod 700 .",
        "sleep 0.05; touch -a a.txt",
        "touch /tmp/left /dev/shm/left; sleep 100 & disown",
    ],
    ids=["write", "mmap", "chmod", "atime", "scratch"],
)
def test_nothing_survives_into_the_next_job(jail, mischief):
    files = Tree.from_files({"a.txt": b"original\n"})
    look = (
        "cat a.txt; stat -c '%a %X %Y' . a.txt; ls -A /tmp /dev/shm; cat /proc/*/comm | grep sleep"
    )
    before = jail.bash(look, files).out
    assert jail.bash(mischief, files).result.exit_code == 0
    assert [jail.bash(look, files).out for _ in range(3)] == [before] * 3
    assert before.startswith("original\n")


def test_file_times_do_not_show_which_file_another_job_had_changed(jail):
    files = Tree.from_files({f"{name}.py": b"one\n" for name in "abc"})
    for version in (files, files.changed({"b.py": b"two\n"})) * 2:
        rows = [
            row.split() for row in jail.bash("stat -c '%Y %.9Z' *.py", version).out.splitlines()
        ]
        assert {modified for modified, _ in rows} == {"1700000000"}
        assert [changed for _, changed in rows] == sorted(changed for _, changed in rows)


def test_links_are_kept_as_links_and_never_followed_on_the_host(jail, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    ran = jail.bash(f"ln -s {secret} file; ln -s {tmp_path} folder")
    assert [(e.is_link, e.node.data) for _, e in ran.files.walk()] == [
        (True, os.fsencode(secret)),
        (True, os.fsencode(tmp_path)),
    ]
    assert "No such file" in jail.bash("cat file", ran.files).err
