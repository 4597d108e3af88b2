"""`whetstone tasks record`, and the file that it writes."""

import pytest

from tests.audit.stage import LEDGER, save
from tests.recording.depot import REPO
from tests.support.commands import whetstone, write_files
from tests.support.grading import make_task
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task, load_task


@pytest.mark.slow
def test_a_new_task_gets_the_same_calls_each_time_and_lists_its_strength(tmp_path):
    folder = tmp_path / "depot-task"
    whetstone("tasks", "init", write_files(tmp_path / "depot", REPO), "--out", folder)
    first = whetstone("tasks", "record", folder)
    task = load_task(folder)
    assert f"catches {task.calls.caught} of {task.calls.mutants} mutants" in first.stdout
    assert whetstone("tasks", "record", folder, "--jobs", 1).returncode == 0
    assert load_task(folder).tree is task.tree
    listed = whetstone("tasks", "list", "--tasks", folder).stdout
    [row] = [line for line in listed.splitlines() if line.startswith("depot-task")]
    assert f" {int(100 * task.info.strength)}% " in row


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (make_task(REPO, kind="repair"), "needs its solution"),
        (make_task(REPO, graders={"lint": {}}), "`coverage` and `tests`"),
        (make_task({"a.py": "", "tests/test_a.py": "def test_a(): pass"}), "no test makes a call"),
    ],
)
def test_a_task_that_cannot_be_recorded_is_left_as_it_is(tmp_path, task, cause):
    folder = save(task, tmp_path)
    run = whetstone("tasks", "record", folder)
    assert run.returncode == 1 and cause in run.stderr
    assert not (folder / "calls").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 2}', "upgrade Whetstone"),
        ("{", "Invalid JSON"),
        ('{"recordings": [{"calls": [{"seed": 0}]}]}', "seed that is not there"),
    ],
)
def test_a_faulty_file_of_calls_is_named(text, cause):
    with pytest.raises(BrokenTaskError, match=f"calls/calls.json.*{cause}"):
        Task.from_tree(LEDGER.tree.changed({"calls/calls.json": text.encode()}))


def test_a_byte_order_mark_and_other_line_ends_change_nothing():
    saved = b"\xef\xbb\xbf" + LEDGER.tree.read("calls/calls.json").replace(b"\n", b"\r\n")
    assert Task.from_tree(LEDGER.tree.changed({"calls/calls.json": saved})).calls == LEDGER.calls
