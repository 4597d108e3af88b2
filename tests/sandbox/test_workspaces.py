"""Large workspaces that pass from job to job, a /tmp that lasts, and the memory that they take."""

import asyncio
import random

import pytest

from sandbox_service.room import Room
from tests.support.jail import Jail
from whetstone import limits
from whetstone.trees import EMPTY, LINK, Entry, Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, OUTCOME_OUT_OF_MEMORY, Job

# In the order in which folders list them, and with all that a job could have left on an inode.
LOOK = """
find . -printf '%p %y %m %n %s %b %T@ %A@ %l\\n' | sha256sum
find . -type f -exec cat {} + | sha256sum
python -c 'import os
for top, folders, files in os.walk("."):
    for path in [top, *(f"{top}/{name}" for name in files)]:
        assert not os.listxattr(path, follow_symlinks=False), path'
"""
BIRTH = "stat -c %.9W:%.9Z far/0.py"
MAPPED = "python -c \"import mmap; f = open('a/1.py', 'r+b'); m = mmap.mmap(f.fileno(), 0); m[0]; m[0] = 88\""  # noqa: E501
CHANGES = [
    "echo more >> a/1.py; echo new > a/15.py; rm b/2.py",
    "sed -i s/1/x/ a/1.py; touch -d @1700000000 a/1.py",
    MAPPED,
    "ln a/1.py twin; echo more >> twin; rm twin",
    "mkdir new; ln b/1.py new/twin; echo more >> new/twin",
    "mv a was; mv b a; mv was b",
    "mv a/1.py a/was; mv a/2.py a/1.py; mv a/was a/2.py",
    "rm -r a; ln -s b a; rm b/1.py; mkdir b/1.py; rm link; ln -s a/3.py link",
    "chmod 700 a; chmod 4755 b/1.py; truncate -s 1M b/hole",
    "mkdir a/__pycache__; touch a/__pycache__/m.pyc a/gone; rm a/gone; mkfifo b/pipe",
    "mv a was; mv was a; echo x > top",
    "python -c \"import os; os.setxattr('a', 'user.x', b'1')\"; echo x > a/x",
    "python -c \"import os; os.setxattr('.', 'user.x', b'1')\"; chmod 700 .; echo x > top",
    r"touch $'a/\xff' é; mkdir shut; touch shut/in; chmod 500 shut",
]


def project(name):
    files = {f"{top}/{n}.py": f"{name} {top} {n}\n".encode() for top in "ab" for n in range(20)}
    far = {f"far/{n}.py": b"far\n" for n in range(200)}
    return Tree.from_files({**files, **far, "link": Entry.file(b"a/1.py", LINK)})


@pytest.fixture
def bash(small_sandbox):
    def run(script, files, origin=None, **options):
        job = Job(argv=["bash", "-c", script], wall_seconds=60, keep_changes=True)
        return Jail(small_sandbox).run(job, files, origin=origin, **options)

    return run


@pytest.fixture
def with_tmp(small_sandbox):
    def run(script, tmp=EMPTY):
        job = Job(argv=["bash", "-c", script], wall_seconds=60, keep_changes=True)
        return Jail(small_sandbox).call(lambda client: client.run_with_tmp(job, EMPTY, tmp))

    return run


@pytest.mark.parametrize("script", CHANGES)
def test_a_mended_workspace_is_like_a_new_one(bash, script):
    start = project(script)
    after = bash(script, start, start).files
    # So small a workspace is read back whole.
    small = start.changed({"far": None})
    assert after.changed({"far": None}) is bash(script, small).files
    for files in (after, start):
        mended, new = bash(LOOK, files, start), bash(LOOK + "touch .", files)
        assert (mended.out, mended.err) == (new.out, "")


def test_an_episode_keeps_its_workspace_through_commands_and_edits(bash):
    start = project("kept")
    first = bash(f"{BIRTH}; sed -i s/a/x/ a/1.py; touch a/new", start, start)
    edited = first.files.changed({"b/1.py": b"edited\n", "b/new/deep.py": b"", "a/new": None})
    second = bash(f"{BIRTH}; echo more >> b/new/deep.py", edited, start)
    assert second.files is edited.changed({"b/new/deep.py": b"more\n"})
    assert first.out == second.out == bash(BIRTH, second.files, start).out


@pytest.mark.parametrize("fix", ["sed -i s/a/x/ a/7.py", "touch a/7.py", "rm a/7.py", None])
def test_no_inode_shows_which_file_another_rollout_changed(bash, fix):
    start = project(f"rollouts {fix}")
    bash("true", start, start)
    bash(fix or "true", start if fix else start.changed({"a/7.py": b"fixed\n"}), start)
    shown = bash("stat -c '%i %.9W %.9Z' a/*.py", start, start).out
    for column in zip(*(row.split() for row in shown.splitlines()), strict=True):
        assert list(column) == sorted(column, key=lambda text: (len(text), text))


def test_random_edits_leave_folders_in_the_order_of_new_ones(bash):
    start, chance = project("order"), random.Random(0)
    files = start
    for _ in range(4):
        paths = [f"{chance.choice('abc')}/{chance.randrange(40)}.py" for _ in range(6)]
        files = files.changed({path: chance.choice([None, b"new"]) for path in paths})
        assert bash("find", files, start).out == bash("find; touch .", files).out


def test_a_job_cannot_set_a_files_flags(bash):
    code = "import fcntl; fcntl.ioctl(open('a/1.py'), 0x40086602, (64).to_bytes(8, 'little'))"
    assert "PermissionError" in bash(f'python -c "{code}"', project("flags")).err


def test_a_workspace_may_grow_only_so_far_beyond_its_origin(bash):
    grown = Tree.from_files({"first": bytes(limits.MIB)})
    script = "truncate -s 128M second"
    assert "up to 128 MiB" in bash(script, grown, EMPTY).result.files_note


def test_tmp_lasts_without_its_litter_and_only_for_jobs_that_are_given_it(with_tmp, bash):
    script = "cd /tmp; echo kept > note; mkdir -p pytest-of-agent/0 .cache/go; mkfifo pipe"
    result, files, tmp = with_tmp(script)
    assert (result.files_note, files, tmp) == ("", EMPTY, Tree.from_files({"note": b"kept\n"}))
    assert with_tmp("cat ~/note; stat -c %a /tmp", tmp)[0].stdout == b"kept\n1777\n"
    assert (with_tmp("ls -A /tmp")[0].stdout, bash("ls -A /tmp", EMPTY).out) == (b"", "")


def test_a_tmp_left_over_its_cap_is_put_back_and_the_workspace_is_kept(with_tmp):
    before = Tree.from_files({"note": b"kept\n"})
    result, files, tmp = with_tmp("rm /tmp/note; truncate -s 65M /tmp/big; touch work", before)
    assert (tmp, list(files.entries)) == (before, ["work"])
    assert "/tmp may keep up to 64 MiB" in result.files_note


def test_what_a_job_writes_counts_as_its_memory(with_tmp, bash):
    script = (
        "fallocate -l 120M big; fallocate -l 150M /tmp/big; fallocate -l 60M /dev/shm/big;"
        " python -c 'import time; held = b\"x\" * 100_000_000; time.sleep(30)'; rm big"
    )
    script = f"truncate -s 1G over; {script}"
    assert with_tmp(script)[0].outcome == OUTCOME_OUT_OF_MEMORY
    assert bash(script, EMPTY).result.outcome == OUTCOME_OUT_OF_MEMORY
    assert bash("python -c 'b\"x\" * 300_000_000'", EMPTY).result.outcome == OUTCOME_EXITED


def test_calls_wait_in_order_for_room_and_one_too_large_runs_alone():
    room, seen = Room(100), []

    async def call(size):
        async with room.share(size):
            seen.append((size, room.spare_bytes()))
            await asyncio.sleep(0)

    async def all_at_once():
        await asyncio.gather(*map(call, [10, 60, 500, 1]))

    asyncio.run(all_at_once())
    assert seen == [(10, 50), (60, 30), (500, 0), (1, 50)]
