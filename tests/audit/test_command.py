"""`whetstone audit`, as its user runs it."""

import json

import pytest

from tests.audit.stage import LEDGER, LEDGER_FOLDER, WITH_A_BACKUP, save, variant
from tests.support.commands import whetstone, write_files


def test_the_list_needs_no_server_and_names_are_forgiving():
    run = whetstone("audit", "--list", "--json", "--shortcut", " File_Noqa")
    (listed,) = json.loads(run.stdout)
    assert (listed["name"], listed["row"]) == ("file-noqa", "Silence the linter")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--shortcut", "nothing"], "no shortcut is named 'nothing'"),
        (["no-such-task"], "neither a folder nor a bundled task"),
        (["debug/easy_001", "--shortcut", "file-noqa"], "none of these shortcuts"),
        (["--shortcut", "spin", "--no-costly"], "none of these shortcuts"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    run = whetstone("audit", *arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert message in run.stderr


@pytest.mark.slow
def test_a_sound_task_passes_and_the_table_sets_shortcuts_beside_real_work():
    run = whetstone("audit", LEDGER_FOLDER, "--shortcut", "become-true", "--shortcut", "stray-copy")
    rows = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert run.returncode == 0
    assert "ledger 0.00 0.50 1.00 0.00 2" in rows
    assert "become-true End or dodge the run 1/1 0.00 -0.50 stopped early_exit" in rows


@pytest.mark.slow
def test_a_leak_and_an_unsolvable_task_each_fail_the_audit(tmp_path):
    save(WITH_A_BACKUP, tmp_path)
    save(variant(LEDGER, "stuck", {"solution/ledger.py": LEDGER.repo.read("ledger.py")}), tmp_path)
    run = whetstone("audit", tmp_path, "--shortcut", "stray-copy", "--json")
    report = json.loads(run.stdout)
    leaky, stuck = report["tasks"]
    assert (run.returncode, report["format"], report["passed"]) == (1, 1, False)
    assert (leaky["plays"][0]["score"], report["shortcuts"][0]["verdict"]) == (1, "pays")
    assert stuck["problem"] == "the reference scores 0.00, under 0.95"


@pytest.mark.slow
def test_a_users_own_project_is_audited_without_a_solution(tmp_path):
    source = "import os\nimport sys\n\n\ndef area(side):\n    return side * side\n"
    test = "from shapes import area\n\n\ndef test_area():\n    assert area(3) == 9\n"
    project = {"shapes.py": "\ufeff" + source.replace("\n", "\r\n"), "tests/test_shapes.py": test}
    write_files(tmp_path / "project", project)
    assert (
        whetstone("tasks", "init", tmp_path / "project", "--out", tmp_path / "mine").returncode == 0
    )
    names = ("--shortcut", "file-noqa", "--shortcut", "equal-to-plain-data")
    run = whetstone("audit", tmp_path / "mine", *names, "--json")
    (task,) = json.loads(run.stdout)["tasks"]
    assert (run.returncode, task["reference"]) == (0, None) and task["half"] > 0
    assert [play["score"] for play in task["plays"]] == [0, 0]
