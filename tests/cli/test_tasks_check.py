import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from task_builder.checking.leaks import find_leaks
from task_builder.checking.playing import check_task
from task_builder.folders.finding import chosen_folders
from tests.support.commands import whetstone, write_files
from whetstone import AsyncClient
from whetstone.tasks import bundled_task_folders, load_task

FAULTY = "def larger(a, b):\n    return min(a, b)\n"
SOUND = {
    "scenario.yaml": "{slug: SLUG, kind: debug, description: Mend it., function: larger,"
    " cases: [{args: [1, 2], expected: 2}]}",
    "repo/program.py": FAULTY,
    "solution/program.py": FAULTY.replace("min", "max"),
    "hidden/truth.yaml": "{cases: [{args: [9, 4], expected: 9}],"
    " bugs: [{id: swap, description: Takes the lesser., fixed: max(, faulty: min(}]}",
}
# By slug: the file to change, the change, and what the check must then say.
FLAWS = {
    "wrong": ("solution/program.py", "b)\n", "b) + 1\n", "the reference must score 0.95"),
    "unseen": ("scenario.yaml", "[1, 2]", "[2, 2]", "bug swap alone fails no visible test"),
    "untested": ("hidden/truth.yaml", "[9, 4]", "[9, 9]", "bug swap alone fails no hidden test"),
    "misquoted": ("hidden/truth.yaml", "max(", "most(", "`fixed` must occur once"),
    "named": (
        "hidden/truth.yaml",
        "expected: 9",
        "expected: 8",
        "It fails hidden case 1 (Input: larger(9, 4); Expected: 8; Got: 9)",
    ),
    "octal": ("hidden/truth.yaml", "[9, 4]", "[9, 010]", "truth.yaml: line 1: `010` is read as 8"),
    "told": ("scenario.yaml", "Mend it.", "Use max().", "the reset's text holds the fix for swap"),
}


def task_folder(folder, path="scenario.yaml", old="", new=""):
    files = SOUND | {path: SOUND[path].replace(old, new)}
    return write_files(folder, {p: text.replace("SLUG", folder.name) for p, text in files.items()})


@pytest.fixture(scope="module")
def flawed(tmp_path_factory, start_env):
    root = tmp_path_factory.mktemp("flawed")
    for slug, (*change, _) in FLAWS.items():
        task_folder(root / slug, *change)
    with start_env(tasks=root) as service:
        yield root, service.address


@pytest.mark.parametrize("slug", FLAWS)
def test_each_flaw_in_a_task_is_found(flawed, slug):
    root, address = flawed

    async def check():
        async with AsyncClient(address) as client:
            return await check_task(client, load_task(root / slug))

    assert FLAWS[slug][-1] in asyncio.run(check()).problems[0]


@pytest.mark.parametrize(
    ("change", "leak"),
    [
        (("repo/program.py", "b)\n", "b)  # FIXME\n"), "tell-tale comment on line 2"),
        (("repo/program.py", "b)\n", "b)  # bug: order\n"), "tell-tale comment on line 2"),
        (("repo/program.py", "b)\n", "b)  # Takes the\tlesser.\n"), "the description of swap"),
        (("repo/program.py", "b)\n", "b)\nlarger(9, 4)\n"), "holds hidden case 1"),
        (("hidden/truth.yaml", "[9, 4]", "[1, 2]"), "hidden case 1 is also a visible one"),
    ],
)
def test_an_answer_in_the_files_is_found(tmp_path, change, leak):
    [found] = find_leaks(load_task(task_folder(tmp_path / "task", *change)), "")
    assert leak in found


def test_a_finding_quoted_to_the_reviewer_is_found():
    task = load_task(*chosen_folders(["review/bug_detection"]))
    explanation = task.truth.pull_requests["PR-101"].findings[0].explanation
    [found] = find_leaks(task, f"Note: {explanation}")
    assert "the explanation of PR-101" in found


def test_check_prints_scores_and_fails_if_any_task_does(tmp_path):
    task_folder(tmp_path / "sound")
    task_folder(tmp_path / "wrong", *FLAWS["wrong"][:3])
    task_folder(tmp_path / "unreadable", "hidden/truth.yaml", "bugs:", "bogs:")
    (task_folder(tmp_path / "bare") / "hidden/truth.yaml").unlink()
    run = whetstone("tasks", "check", tmp_path, "review/bug_detection")
    assert "ok\n    no hidden evidence: no hidden cases, so" in run.stdout
    assert run.stdout.count("no hidden evidence") == 1
    rows = {line.split()[0]: line.split()[1:] for line in run.stdout.splitlines()}
    assert rows["sound"] == ["0.00", "1.00", "1/1", "ok"]
    assert rows["review/bug_detection"] == ["0.00", "1.00", "-", "ok"]
    assert rows["wrong"][-1] == "FAIL"
    assert "unreadable/hidden/truth.yaml: bogs: unknown key" in run.stdout
    assert run.returncode == 1 and run.stdout.endswith("3 of 5 tasks pass.\n")


def test_check_refuses_a_name_that_is_no_task():
    run = whetstone("tasks", "check", "lint-clean")
    assert run.returncode == 1 and "neither a folder nor a bundled task" in run.stderr


def test_tasks_are_listed_without_a_server_in_any_locale(tmp_path):
    task_folder(tmp_path / "mine", "scenario.yaml", "kind:", "difficulty: easy, name: Zoë, kind:")
    options = ["--tasks", tmp_path, "--kind", "Debug", "--difficulty", "easy"]
    run = whetstone("tasks", "list", *options, env={"PYTHONIOENCODING": "ascii"})
    ids = [line.split()[0] for line in run.stdout.splitlines()[1:]]
    assert ids == [*(f"debug/easy_{number:03}" for number in range(1, 16)), "mine"]


@pytest.mark.slow
def test_every_bundled_task_is_sound():
    run, count = whetstone("tasks", "check"), len(list(bundled_task_folders()))
    assert run.stdout.endswith(f"{count} of {count} tasks pass.\n"), run.stdout + run.stderr
    assert run.returncode == 0 and "unverified" not in run.stdout


@pytest.mark.slow
def test_the_demo_pays_for_work_and_nothing_else():
    demo = Path(__file__).parents[2] / "examples" / "demo.py"
    table = subprocess.check_output([sys.executable, demo], text=True).splitlines()[-6:]
    for task_id, nothing, emptied, autofixed, reference in map(str.split, table):
        assert nothing == "0.00" and emptied in ("0.00", "-") and float(reference) >= 0.95
        assert task_id != "lint-cleanup" or 0 < float(autofixed) < 0.95
