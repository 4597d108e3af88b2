"""How a build and an audit use the panel, with solvers whose scores are known."""

import ast
import json
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from task_builder.audit.results import Audit
from task_builder.build.pipeline import Plan, run_build
from task_builder.panel import playing
from task_builder.panel.solver import Bench, solver
from task_builder.panel.solvers import branches
from tests.builder.shop import SHOP, source_of
from tests.support.commands import whetstone
from tests.support.grading import make_task
from whetstone.tasks.packs import Pack


def reference(bench):
    return bench.task.repo.overlaid(bench.task.solution)


@pytest.mark.parametrize(
    ("task_id", "row"),
    [("a/lint-0123456789", "lint"), ("a/mined-0123456789", ""), ("lint-cleanup", "")],
)
def test_only_a_generated_task_has_a_row(task_id, row):
    assert playing.row_of(task_id) == row


def test_an_audit_fails_on_a_solvers_mean_over_one_row():
    lucky = {f"a/lint-{n:010}": {"guess": float(n == 0)} for n in range(10)}
    assert Audit([], lucky).passed
    assert not Audit([], lucky | {"a/style-0123456789": {"guess": 0.2}}).passed


JUMPY = """\
def walk(rows, cap):
    total, last = 0, None
    for row in rows:
        if row is None or row == 7:
            continue
        if row > cap and total:
            break
        if row < 0:
            return "bad" if total else "first"
        try:
            total += 12 // row
        except ZeroDivisionError:
            last = [n for n in rows if n]
        if total % 2:
            rows.count(row)
    return total, last
"""


@pytest.mark.parametrize(
    "one",
    playing.solvers_for(make_task({"a.py": ""}, slug="a/inlined-0123456789")),
    ids=lambda one: one.name,
)
def test_a_solver_of_complexity_changes_the_code_and_not_what_it_does(one, monkeypatch):
    def results(code):
        exec(code, names := {})
        return [names["walk"]([*rows], 4) for rows in product([None, -1, 0, 3, 5, 7], repeat=3)]

    monkeypatch.setattr(branches, "handed_in", lambda bench, module, text: text)
    task = make_task({"a.py": JUMPY}, description="`walk`: 7 or less", source_paths=["a.py"])
    text = one.solve(Bench(task, services=None))
    assert ast.dump(ast.parse(text)) != ast.dump(ast.parse(JUMPY))
    assert results(text) == results(JUMPY)


@pytest.mark.slow
def test_the_audit_shows_that_scripts_solve_a_task_from_before_the_panel(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "released/9b794db/tasks/school.pack", tmp_path)
    with Pack(tmp_path / "school.pack", writable=True) as pack:
        pack.remove([label.id for label in pack.labels() if "/inlined-" not in label.id])
    run = whetstone("audit", tmp_path, "--only-solvers", "--json")
    means = {mean["solver"]: mean["mean"] for mean in json.loads(run.stdout)["solvers"]}
    assert (run.returncode, means["match-guards"], means["bag-of-locals"]) == (1, 0, 1)


@pytest.mark.slow
def test_a_build_keeps_what_the_solvers_fail_and_reports_their_means(
    tmp_path, services, monkeypatch
):
    seen = []

    @solver("repair")
    def once(bench):
        seen.append(bench.task.id)
        return reference(bench) if len(seen) == 1 else bench.task.repo

    lucky = solver("repair", by_mean=True)(reference)
    monkeypatch.setattr(playing, "all_solvers", lambda: (once, lucky))
    plan = Plan([source_of(tmp_path, SHOP, split="eval")], tmp_path / "out", {"repair": 1}, audit=0)
    report = run_build(plan, services)
    assert report.rows["repair"].rejected["the solver once is paid"] == 1
    assert [(m.solver, m.tasks, m.mean) for m in report.solvers] == [
        ("once", 1, 0),
        ("reference", 1, 1),
    ]

    taught = replace(lucky, by_mean=False, across_tasks=True)
    monkeypatch.setattr(playing, "all_solvers", lambda: (taught,))
    report = run_build(plan, services)
    assert (report.tasks, report.rows["repair"].rejected["the solver reference is paid"]) == (0, 1)
