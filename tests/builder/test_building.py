"""Whole builds of a small project, on the real jail and graders."""

import shutil
from dataclasses import replace
from itertools import combinations

import pytest

from task_builder.build.filling import stream
from task_builder.build.filling.admission import admit
from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.repair.tasks import RepairGenerator
from task_builder.build.pipeline import Plan, run_build
from task_builder.build.preparation.preparing import prepare
from task_builder.build.reporting.report import print_report
from task_builder.panel import playing
from tests.builder.shop import PRICES, SHOP, prepared, source_of
from whetstone import InvalidRequestError
from whetstone.errors import InfrastructureError
from whetstone.tasks import Task
from whetstone.tasks.packs import Pack
from whetstone.trees import Tree

pytestmark = pytest.mark.slow

COUNT = 4
SOURCE = "shop/prices.py"
SUMS = "def add(a, b):\n    tens = a // 10 + b // 10\n    return tens * 10 + (a % 10 + b % 10)\n"


@pytest.fixture(scope="module", autouse=True)
def no_solvers():
    """They have tests of their own, and would only slow these."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(playing, "all_solvers", tuple)
        yield


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    return Plan([source_of(folder, SHOP)], folder / "out", {"repair": COUNT}, audit=0)


@pytest.fixture(scope="module")
def report(plan, services):
    return run_build(plan, services)


@pytest.fixture(scope="module")
def tasks(plan, report):
    return tasks_in(plan.out)


@pytest.fixture(scope="module")
def project(plan, services):
    return prepare(plan.sources[0], services)


def tasks_in(out, name="shop"):
    with Pack(out / f"{name}.pack") as pack:
        return [pack.load(label.id) for label in pack.labels()]


def before_hiding(test):
    return test.replace("_more.py", ".py")


@pytest.mark.parametrize(
    "borrowing",
    [
        "from test_a import TestA as _Base\nclass TestB(_Base):\n    pass\n",
        "from test_a import TestA\n",
        "from test_a import *\n",
        "from test_a import (\n    test_one as test_first,\n    test_two as test_second,\n)\n",
        "import test_a\ntest_first, test_second = test_a.test_one, test_a.test_two\n",
    ],
    ids=["aliased base", "imported class", "star", "imported functions", "attributes"],
)
def test_hiding_a_test_takes_no_other_test_with_it(tmp_path, services, borrowing):
    cases = {"one": "add(11, 22) == 33", "two": "add(32, 15) == 47"}
    functions = "".join(f"def test_{n}():\n    assert {c}\n" for n, c in cases.items())
    methods = "".join(
        f"    def test_{n}_too(self):\n        assert {c}\n" for n, c in cases.items()
    )
    files = {
        "sums.py": SUMS,
        "test_a.py": f"from sums import add\n{functions}class TestA:\n{methods}",
        "test_b.py": borrowing,
        "test_c.py": "from sums import add\ndef test_free():\n    assert add(24, 41) == 65\n"
        "def test_apart():\n    pass\n",
    }
    project = replace(prepared(tmp_path, services, files), test_budget_ms=1000, names_tests=True)
    for seed in range(3):
        task = next(filter(None, map(tried, RepairGenerator(project, seed).attempts()))).task
        solved = task.repo.overlaid(task.hidden).overlaid(task.solution)
        run = project.run_tests(solved, task.scenario.test_paths)
        assert sorted(map(before_hiding, run.passed)) == sorted(project.tests)
        assert any(test.startswith("test_b.py") for test in run.passed)


def test_the_report_accounts_for_every_attempt(report, tasks):
    row = report.rows["repair"]
    assert row.admitted == report.tasks == len(tasks) == sum(row.difficulty.values()) == COUNT
    assert row.attempts == COUNT + sum(row.rejected.values())


def test_a_task_has_its_bugs_its_licence_and_tests_that_it_does_not_show(tasks):
    for task in tasks:
        assert task.repo.read("LICENSE") == SHOP["LICENSE"].encode()
        assert task.solution.read(SOURCE) == PRICES.encode() != task.repo.read(SOURCE)
        shown = task.repo.read("tests/test_prices.py").decode() + task.scenario.description
        hidden = [test for test in task.scenario.test_paths if "_more.py" in test]
        assert hidden
        assert not any(test.rpartition("::")[2] in shown for test in hidden)
        assert "prices.py" not in task.scenario.description.replace("test_prices.py", "")


def test_a_repair_has_calls_that_show_each_bug_and_a_strength(tasks):
    for task in tasks:
        shown = {bug for call in task.calls.calls for bug in call.bugs}
        assert shown == {bug.id for bug in task.truth.bugs}
        assert 0.5 < task.calls.strength <= 1


def test_the_final_grade_of_a_repair_runs_tests_that_a_step_does_not(project, services):
    generator = RepairGenerator(replace(project, test_budget_ms=0), 0)
    task = next(made for attempt in generator.attempts() if (made := tried(attempt))).task
    solved = task.repo.overlaid(task.solution)
    whole = project.run_tests(solved.overlaid(task.hidden), task.scenario.test_paths)
    assert sorted(map(before_hiding, whole.passed)) == sorted(project.tests)

    steps = set(task.scenario.step_tests)
    reach = {
        f: project.tests_reaching(f.path, f.first_line, f.last_line) for f in project.functions
    }
    other = next(function for function in reach if steps.isdisjoint(reach[function]))
    text = f"{PRICES}\n\ndef {other.name}(*arguments):\n    return 0\n"
    broken = solved.changed({SOURCE: text.encode()})
    assert services.grade(task, broken, final=False).score.value == 1
    final = services.grade(task, broken)
    assert final.score.value < 1
    assert f"{reach[other][0]} broken." in final.results[0].errors


def test_the_reference_scores_before_the_final_grade_too(tasks, services):
    for task in tasks:
        grade = services.grade(task, task.repo.overlaid(task.solution), final=False)
        assert grade.score.value == 1, grade.score.reason


def test_an_outage_rejects_nothing_and_the_resumed_build_is_the_same(
    plan, services, report, tasks, tmp_path, monkeypatch
):
    admitted = []

    def admit_two(task, project):
        if len(admitted) == 2:
            raise InfrastructureError("the grader is down")
        admit(task, project)
        admitted.append(task.id)

    again = replace(plan, out=tmp_path, jobs=1)
    with monkeypatch.context() as patch, pytest.raises(InfrastructureError):
        patch.setattr(stream, "admit", admit_two)
        run_build(again, services)
    assert {task.id for task in tasks_in(tmp_path)} == set(admitted)

    assert run_build(replace(again, jobs=3), services).rows == report.rows
    assert [task.tree.digest for task in tasks_in(tmp_path)] == [t.tree.digest for t in tasks]


def test_a_failure_that_names_a_temporary_file_leaves_the_id_the_same(tmp_path, services):
    checks = "import tempfile\nfrom sums import add\n" + "".join(
        f"def test_{n}():\n    assert add({n}, 21) == {n + 21}, tempfile.mkdtemp()\n"
        for n in (12, 33, 44)
    )
    files = {
        "sums.py": SUMS,
        "test_sums.py": f"{checks}def test_named():\n    assert add.__name__ == 'add'\n",
    }
    source = source_of(tmp_path, files, "sums")
    for out in ("first", "second"):
        run_build(
            Plan([source], tmp_path / out, {"repair": 1}, audit=0, names_tests=True), services
        )
    with Pack(tmp_path / "first/sums.pack") as one, Pack(tmp_path / "second/sums.pack") as other:
        [label] = one.labels()
        assert one.load(label.id).scenario.description != other.load(label.id).scenario.description


def test_a_folder_from_another_build_is_left_as_it_is(plan, services, tasks):
    with pytest.raises(InvalidRequestError, match="differs in seed"):
        run_build(replace(plan, seed=1), services)
    assert tasks_in(plan.out) == tasks


def test_a_repeated_bug_is_a_duplicate(plan, services, report, tmp_path, monkeypatch):
    attempts = RepairGenerator.attempts
    made = report.rows["repair"].attempts
    monkeypatch.setattr(RepairGenerator, "attempts", lambda self: [*attempts(self)][:made] * 2)
    shutil.copytree(plan.out, tmp_path / "out")
    more = run_build(replace(plan, out=tmp_path / "out", targets={"repair": 9}), services)
    duplicates = [
        r.rows["repair"].rejected.get("it duplicates an earlier task", 0) for r in (report, more)
    ]
    assert (more.tasks, duplicates[1]) == (COUNT, COUNT + 2 * duplicates[0])


def test_a_source_that_cannot_work_does_not_stop_the_others(plan, services, tmp_path):
    sources = [source_of(tmp_path, SHOP, split="eval"), source_of(tmp_path, {"a.py": ""}, "bare")]
    built = run_build(Plan(sources, tmp_path / "out", {"repair": 1}, audit=0), services)
    assert built.sources["shop"].splits == {"eval": 1}
    assert "it has no tests" in built.unusable["bare"]


def test_a_lone_source_gives_no_eval_tasks_and_the_report_says_why(report, capsys):
    assert report.sources["shop"].splits == {"train": COUNT}
    print_report(report)
    assert "only a whole source can be held out" in capsys.readouterr().out


def test_a_masked_bug_is_recorded(project):
    generator = RepairGenerator(project, 0)
    candidates = (made for attempt in generator.attempts() if (made := tried(attempt)))
    task = next(c.task for c in candidates if any(bug.masked_by for bug in c.task.truth.bugs))

    def failures(*bugs):
        text = PRICES
        for bug in bugs:
            text = text.replace(bug.fixed, bug.faulty)
        hidden = [before_hiding(test) for test in task.scenario.test_paths if "::" in test]
        tests = [*task.scenario.step_tests, *hidden]
        return project.run_tests(project.with_files({SOURCE: text.encode()}), tests).failed

    for one, other in combinations(task.truth.bugs, 2):
        assert (failures(one, other) == failures(one)) == (one.id in other.masked_by)
        assert (failures(one, other) == failures(other)) == (other.id in one.masked_by)


def tried(attempt):
    try:
        return attempt()
    except RejectedError:
        return None


def test_admission_refuses_a_reference_that_does_not_work(tasks, project):
    wrong = Tree.from_files({SOURCE: tasks[0].repo.read(SOURCE) + b"\nUNUSED = 1\n"})
    task = Task.from_tree(tasks[0].tree.changed({"solution": wrong}))
    with pytest.raises(RejectedError, match=r"the reference scores under 0\.95"):
        admit(task, project)


def test_admission_refuses_a_task_that_shows_its_answer(tasks, project):
    copied = {"repo/old/prices.py": PRICES.encode(), "solution": tasks[0].solution}
    with pytest.raises(RejectedError, match="gives the answer away"):
        admit(Task.from_tree(tasks[0].tree.changed(copied)), project)


def test_admission_refuses_a_grade_that_does_not_repeat(tasks, project, services, monkeypatch):
    grade = services.grade

    def unsteady(task, files, **options):
        return grade(task, task.repo if options.get("bypass_cache") else files, **options)

    monkeypatch.setattr(services, "grade", unsteady)
    with pytest.raises(RejectedError, match="a repeat disagrees"):
        admit(tasks[0], project)
