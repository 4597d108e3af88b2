"""Packs: many tasks in one file."""

import os
import random
import resource
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.commands import whetstone
from whetstone import Client
from whetstone.errors import BrokenTaskError, InfrastructureError
from whetstone.tasks import Task, bundled_task_folders, load_task
from whetstone.tasks.packs import Pack
from whetstone.tasks.sources import find_sources, index_sources
from whetstone.trees import Tree

NOISE = [random.Random(line).randbytes(40).hex() for line in range(3000)]
SCENARIO = "kind: debug\ndescription: Mend it.\ncases: [{function: f, expected: 1}]"


def variant(number):
    """A task that differs from the others in one line of a 240 KB file."""
    lines = [*NOISE[:number], "changed", *NOISE[number + 1 :]]
    files = {
        "scenario.yaml": f"slug: task/{number}\n{SCENARIO}",
        "repo/program.py": "\n# ".join(["", *lines]),
        "solution/program.py": "\n# ".join(["", *NOISE]),
    }
    return Task.from_tree(Tree.from_files({path: text.encode() for path, text in files.items()}))


def packed(path, tasks):
    with Pack(path, writable=True) as pack:
        pack.add(tasks)
    return path


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(statement)


def test_every_bundled_task_unpacks_as_it_was(tmp_path):
    tasks = [load_task(folder) for folder in bundled_task_folders()]
    result = whetstone(
        "tasks", "unpack", packed(tmp_path / "a.pack", tasks), "--out", tmp_path / "b"
    )
    assert result.returncode == 0, result.stderr
    unpacked = {task.id: task for task in map(load_task, (tmp_path / "b").iterdir())}
    assert unpacked == {task.id: task for task in tasks}


def test_unpacking_overwrites_nothing_and_names_an_unknown_task(tmp_path):
    pack = packed(tmp_path / "a.pack", [variant(1)])
    (tmp_path / "task--1").mkdir()
    assert "exists already" in whetstone("tasks", "unpack", pack, "--out", tmp_path).stderr
    assert "no task 'x'" in whetstone("tasks", "unpack", pack, "x", "--out", tmp_path).stderr


def test_a_task_costs_about_what_it_changes(tmp_path):
    one = packed(tmp_path / "one.pack", [variant(0)])
    many = packed(tmp_path / "many.pack", map(variant, range(101)))
    assert many.stat().st_size - one.stat().st_size < 100 * 2000


def test_a_server_plays_from_a_pack(start_env, tmp_path):
    packed(tmp_path / "a.pack", map(variant, range(3)))
    with start_env(tasks=tmp_path) as service, Client(service.address) as client:
        listed = [task.id for task in client.list_tasks() if task.id.startswith("task/")]
        assert listed == ["task/0", "task/1", "task/2"]
        assert client.reset("task/1").read_file("program.py").splitlines()[2] == b"# changed"


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("PRAGMA user_version = 2", "format 2.*upgrade Whetstone"),
        ("PRAGMA application_id = 1", "not a task pack"),
        ("DELETE FROM content WHERE length(data) > 10000", "damaged"),
        ("UPDATE content SET data = substr(data, 1, 20)", "a.pack: "),
        ("UPDATE content SET base = digest", "damaged"),
    ],
)
def test_a_newer_or_damaged_pack_is_named(tmp_path, statement, complaint):
    path = packed(tmp_path / "a.pack", [variant(7)])
    change(path, statement)
    with pytest.raises(BrokenTaskError, match=complaint), Pack(path) as pack:
        pack.load("task/7")


def test_another_file_is_not_taken_for_a_pack(tmp_path):
    (tmp_path / "a.pack").write_text("notes\n" * 100)
    with pytest.raises(BrokenTaskError, match="not a database"):
        Pack(tmp_path / "a.pack", writable=True)
    assert (tmp_path / "a.pack").read_text() == "notes\n" * 100


def test_what_macos_leaves_beside_a_pack_is_passed_over(tmp_path):
    pack = packed(tmp_path / "SET.PACK", [variant(1)])
    (tmp_path / "._set.pack").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X".ljust(4096))
    assert find_sources(tmp_path) == [pack]


@pytest.fixture
def allow_files():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    yield lambda count: resource.setrlimit(resource.RLIMIT_NOFILE, (count, limits[1]))
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_there_may_be_more_packs_than_descriptors(tmp_path, allow_files):
    first = packed(tmp_path / "0.pack", [variant(0)])
    for number in range(1, 100):
        shutil.copy(first, tmp_path / f"{number}.pack")
        change(
            tmp_path / f"{number}.pack", f"PRAGMA synchronous = 0; UPDATE tasks SET id = {number}"
        )
    allow_files(len(os.listdir("/proc/self/fd")) + 40)
    index = index_sources(find_sources(tmp_path))
    assert [source.load(name).id for name, (_, source) in index.items()] == ["task/0"] * 100


def test_a_pack_that_cannot_be_opened_says_why(tmp_path, allow_files):
    with pytest.raises(BrokenTaskError, match="No such file"):
        Pack(tmp_path / "a.pack")
    path = packed(tmp_path / "a.pack", [])
    with pytest.raises(InfrastructureError, match="Too many open files"):
        try:
            allow_files(0)
            Pack(path)
        finally:
            allow_files(1024)
