"""The rows lint, style, complexity and inlined, and their solvers, on the real jail and graders."""

import re
from contextlib import suppress
from functools import cache

import pytest
from radon.complexity import cc_visit

from task_builder.build.filling.admission import admit
from task_builder.build.filling.solving import face_the_panel
from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.registry import generator_for
from task_builder.panel.playing import all_solvers, score_of
from task_builder.panel.solver import Bench
from tests.builder.depot import CODE, DEPOT, results
from tests.builder.shop import prepared
from tests.support.grading import make_task

pytestmark = pytest.mark.slow

SOURCE = "depot/rules.py"
ROWS = ["lint", "style", "complexity", "inlined"]


@pytest.fixture(scope="module")
def project(tmp_path_factory, services):
    return prepared(tmp_path_factory.mktemp("depot"), services, DEPOT, split="train")


@cache
def made(project, row):
    for attempt in generator_for(row)(project, 0).attempts():
        with suppress(RejectedError):
            return attempt().task
    pytest.fail(f"no {row} task")


@pytest.mark.parametrize("row", ROWS)
def test_a_row_gives_a_task_that_the_solvers_fail_and_the_same_one_again(project, row):
    task = made(project, row)
    admit(task, project)
    scores = face_the_panel(task, project.services)
    assert len(scores) > 1 and set(scores.values()) == {0}
    assert made.__wrapped__(project, row).tree.digest == task.tree.digest
    assert results(task.repo.read(SOURCE)) == results(CODE)
    assert task.calls.strength >= 0.95
    assert task.scenario.ignored_tests == ("tests/test_rules.py::test_that_has_always_failed",)
    assert (task.solution is None) == (row == "complexity")


def test_a_style_task_asks_for_what_cannot_be_guessed_and_hides_the_tests(project):
    task = made(project, "style")
    evidence = {each.scope: each for each in task.truth.evidence}
    # Stock numbers find every fault of `size_class`, but no stock text is a size.
    assert {scope: (list(e.types), bool(e.mutants)) for scope, e in evidence.items()} == {
        "best": (["rank"], False),
        "volume": ([], True),
    }
    assert list(task.repo.get("tests").node.entries) == ["test_that_it_loads.py"]
    broken = task.solution.read(SOURCE).replace(b"return stops", b"return -stops")
    report = project.grade(task, task.repo.changed({SOURCE: broken}))
    assert report.score.value == 0 and "hidden test" in str(report)


@pytest.mark.parametrize("row", ["complexity", "inlined"])
def test_the_stated_complexity_is_radons(project, row):
    task = made(project, row)
    name, stated = re.match(r"`(\w+)`.*? is (\d+)\.", task.scenario.description).groups()
    measured = {f.name: f.complexity for f in cc_visit(task.repo.read(SOURCE).decode())}
    assert measured[name] == int(stated)


def test_a_refactoring_whose_grade_catches_under_95_percent_of_its_mutants_is_rejected(
    tmp_path, services
):
    # No call can tell what becomes of `spare`.
    idle = "".join(f"        if n > {n}:\n            spare = n + {n}\n" for n in range(3))
    files = {
        "rates.py": f"def rate(a):\n    for n, b in enumerate(a):\n{idle}        a[n] = b\n",
        "test_rates.py": "from rates import rate\ndef test_rate():\n    assert not rate([1] * 5)\n",
    }
    generator = generator_for("lint")(prepared(tmp_path, services, files), 0)
    with pytest.raises(RejectedError, match="catches under 95% of the mutants"):
        next(generator.attempts())()


EASY = """\
def total(rows, tax):
    found = 0
    for row in rows:
        if row is None or row < 0:
            continue
        if row > 90:
            return -1
        if not row in (3, 4):
            found += row
    if tax:
        found *= 2
    return found
"""
SIMPLER = {"complexity": {"max_complexity": 6}}


@pytest.mark.parametrize(
    ("name", "graders", "evidence"),
    [
        ("fix-and-format", {"lint": {"select": ["E713"]}}, None),
        ("bag-of-locals", SIMPLER, None),
        ("extract-functions", {"complexity": {"max_complexity": 6, "verified": True}}, None),
        (
            "trace-the-tests",
            {"style": {"select": [], "verified": True}},
            {
                "types": {"rows": {"accepts": ["[of('builtins:int'), None]"]}},
                "mutants": [{"near": "", "code": EASY.replace("*= 2", "*= 3")}],
            },
        ),
    ],
)
def test_a_solver_passes_a_task_that_is_easy_for_it(services, name, graders, evidence):
    checks = "assert [total([1, None, 3], 1), total([99], 0), total([-1], 0)] == [2, -1, 0]"
    task = make_task(
        {
            "lib.py": EASY,
            "test_lib.py": f"from lib import total\ndef test_total():\n    {checks}\n",
        },
        description="`total` has E713. Get it to 6 or less.",
        source_paths=["lib.py"],
        test_paths=["test_lib.py"],
        step_tests=["test_lib.py::test_total"],
        graders={**graders, "coverage": {}},
        truth=evidence and {"evidence": [{"path": "lib.py", "scope": "total", **evidence}]},
    )
    [chosen] = (one for one in all_solvers() if one.name == name)
    assert score_of(chosen, Bench(task, services)) > 0.9
