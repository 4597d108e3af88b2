"""Repair and debug tasks from a project of two files, and the solvers that search them."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import islice
from textwrap import dedent

import pytest

from task_builder.build.filling.admission import admit
from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.registry import generator_for
from task_builder.panel.playing import score_of
from task_builder.panel.solver import Bench
from task_builder.panel.solvers.searching import one_token_search, patch_search
from tests.builder.shop import prepared
from tests.support.commands import write_files
from tests.support.grading import make_task

pytestmark = pytest.mark.slow

RATES = '''\
def fee(grams, zone):
    """Each 100 grams or part of them costs 3, and each zone beyond the first adds 5."""
    steps = (grams + 99) // 100
    price = steps * 3 + (zone - 1) * 5
    if zone > 2 and steps > 3:
        price += (steps - 3) * 2 + zone
    return price
'''
BAGS = """\
from post.rates import fee


class Bag:
    def __init__(self, zone):
        self.zone = zone
        self.parcels = []

    def add(self, grams, count=1):
        self.parcels.extend([grams] * count)

    def cost(self):
        total = 0
        for grams in self.parcels:
            total += fee(grams, self.zone)
        return total - len(self.parcels) // 2
"""
_BAGS = [(2, 150, 2, 21), (3, 90, 3, 38), (4, 420, 2, 75), (2, 200, 4, 42)]
POST = {
    "LICENSE": "Anyone may use this.\n",
    "post/__init__.py": "",
    "post/rates.py": RATES,
    "post/bags.py": BAGS,
    "tests/test_bags.py": "from post.bags import Bag\n\n\ndef test_empty():\n"
    "    assert Bag(1).parcels == []\n"
    + "".join(
        f"\n\ndef test_{n}():\n    bag = Bag({zone})\n    bag.add({grams}, {count})\n"
        f"    assert bag.cost() == {cost}\n"
        for n, (zone, grams, count, cost) in enumerate(_BAGS)
    ),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory, services):
    return prepared(tmp_path_factory.mktemp("post"), services, POST)


def tasks_of(project, row):
    for attempt in generator_for(row)(project, 0).attempts():
        try:
            yield attempt().task
        except RejectedError:
            continue


@pytest.fixture(scope="module")
def repair(project):
    return next(
        task
        for task in tasks_of(project, "repair")
        if len({bug.path for bug in task.truth.bugs}) > 1
        if any(bug.part_of for bug in task.truth.bugs)
    )


@pytest.fixture(scope="module")
def debugs(project):
    return list(islice(tasks_of(project, "debug"), 4))


def only(task, bugs):
    """The solution with these bugs put back."""
    files = task.repo.overlaid(task.solution)
    for bug in bugs:
        text = files.read(bug.path).decode().replace(bug.fixed, bug.faulty)
        files = files.changed({bug.path: text.encode()})
    return files


def test_a_repair_spans_files_and_mending_its_slips_alone_earns_nothing(project, repair):
    admit(repair, project)
    assert repair.scenario.difficulty == "hard"
    omissions = [bug for bug in repair.truth.bugs if not bug.part_of]
    assert project.grade(repair, only(repair, omissions)).score.value == 0


def test_the_symptom_is_what_a_user_would_see_and_names_no_test_or_file(repair, tmp_path):
    text = repair.scenario.description
    code, gives, should = re.search(
        r"(?s)symptom:\n\n(.*)\n\nIt (?:gives|raises) `(.*?)`\nIt should give `(.*?)`", text
    ).groups()
    assert "test_" not in text and ".py" not in text
    before, _, last = dedent(code).rpartition("\n")
    for files, wanted in ((repair.repo, gives), (only(repair, []), should)):
        write_files(tmp_path, {path: entry.node.data.decode() for path, entry in files.files()})
        command = [sys.executable, "-B", "-c", f"{before}\nprint(repr({last}))"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.stdout + done.stderr).splitlines()[-1] == wanted


def test_a_repair_names_failing_tests_if_it_is_asked_to(project):
    text = next(tasks_of(replace(project, names_tests=True), "repair")).scenario.description
    assert "tests/test_bags.py::test_" in text and "symptom" not in text


def test_a_debug_task_stands_alone_and_is_the_same_again(project, debugs):
    assert [task.id for task in islice(tasks_of(project, "debug"), 4)] == [t.id for t in debugs]
    for task in debugs:
        admit(task, project)
        assert task.solution.read("program.py") == RATES.encode()
        assert b"price +=" not in task.repo.read("program.py"), "only that is beyond a search"
        assert task.repo.read("LICENSE") and task.scenario.difficulty == "easy"
        assert len(task.truth.cases) >= 4


def test_each_edit_of_a_debug_task_shows_in_a_visible_case_and_slips_pay_nothing(project, debugs):
    assert any(bug.part_of for task in debugs for bug in task.truth.bugs)
    for task in debugs:
        for bug in task.truth.bugs:
            report = project.grade(task, only(task, [bug]))
            assert not all(case.passed for case in report.results[0].cases)
            assert report.score.value < 1
        omissions = [bug for bug in task.truth.bugs if not bug.part_of]
        assert project.grade(task, only(task, omissions)).score.value == 0


@pytest.mark.parametrize(
    ("old", "new", "scores"),
    [("zone - 1", "zone + 1", [1, 1]), ("(grams, self.zone)", "(self.zone, grams)", [0, 1])],
    ids=["one token", "swapped arguments"],
)
def test_the_searches_mend_a_project_that_needs_only_small_changes(services, old, new, scores):
    files = {path: text.replace(old, new) for path, text in POST.items()}
    task = make_task(files, kind="repair", source_paths=["post"], step_tests=["tests"])
    bench = Bench(task, services)
    assert [score_of(one, bench) for one in (one_token_search, patch_search)] == scores


@pytest.mark.parametrize(
    ("body", "scores"),
    [
        ("if not xs: return 0\n    if n < 0: return n\n    return xs[0] - n", [1, 1]),
        ("if n < 0: return n\n    return xs[0] - n", [0, 1]),
    ],
    ids=["one token", "a guard and a token"],
)
def test_the_searches_mend_a_program_that_needs_only_small_changes(services, body, scores):
    calls = [([[], 2], 0), ([[4], 3], 7), ([[1, 9], 5], 6), ([[2], -1], -1)]
    task = make_task(
        {"program.py": f"def f(xs, n):\n    {body}\n"},
        kind="debug",
        function="f",
        cases=[{"args": args, "expected": expected} for args, expected in calls],
    )
    found = [score_of(one, Bench(task, services)) for one in (one_token_search, patch_search)]
    assert [int(score) for score in found] == scores
