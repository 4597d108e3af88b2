"""Each generator's tasks from a small project, on the real jail and graders."""

import re
import subprocess
from functools import cache
from itertools import islice

import pytest
from radon.complexity import cc_visit
from unidiff import PatchSet

from benchmarks.review_cues import auc, blind_score, learned, samples_of, standard_error
from task_builder.build.filling.admission import admit
from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.harmless.modules import Module
from task_builder.build.generators.planted import findings
from task_builder.build.generators.registry import generator_for
from task_builder.build.preparation.preparing import prepare
from tests.builder.school import CODE, SCHOOL, results
from tests.builder.shop import prepared, source_of

pytestmark = pytest.mark.slow

SOURCE = "school/sums.py"


@pytest.fixture(scope="module")
def project(tmp_path_factory, services):
    source = source_of(tmp_path_factory.mktemp("school"), SCHOOL, "school", split="train")
    return prepare(source, services)


@cache
def made(project, row, count):
    """Tests share these, since an inlined function is recorded again for each task."""

    def tasks():
        for attempt in generator_for(row)(project, 0).attempts():
            try:
                yield attempt().task
            except RejectedError:
                continue

    found = list(islice(tasks(), count))
    assert len(found) == count
    return found


@pytest.fixture(scope="module")
def reviews(project):
    return made(project, "review", 6)


def after(task, pull, folder):
    """The project's code with one pull request applied, by git."""
    (folder / SOURCE).parent.mkdir(exist_ok=True)
    (folder / SOURCE).write_text(CODE)
    diff = task.repo.read(f"{pull.pr_id}.diff")
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    subprocess.run(["git", "apply"], input=diff, cwd=folder, check=True)
    return (folder / SOURCE).read_text()


@pytest.mark.parametrize("row", ["lint", "style", "complexity", "inlined", "review"])
def test_a_row_gives_a_task_that_is_admitted_and_the_same_one_again(project, row):
    [task] = made(project, row, 1)
    admit(task, project)
    assert made.__wrapped__(project, row, 1)[0].tree.digest == task.tree.digest
    assert task.repo.read("LICENSE") == SCHOOL["LICENSE"].encode()


@pytest.mark.parametrize("row", ["lint", "style", "inlined"])
def test_the_start_behaves_as_the_original_which_is_the_reference(project, row):
    [task] = made(project, row, 1)
    assert task.solution.read(SOURCE) == CODE.encode() != task.repo.read(SOURCE)
    assert results(task.repo.read(SOURCE)) == results(CODE)


@pytest.mark.parametrize("row", ["lint", "style", "complexity", "inlined"])
def test_a_refactoring_has_calls_that_catch_its_mutants(project, row):
    [task] = made(project, row, 1)
    assert task.calls.calls
    assert task.calls.strength >= 0.95
    assert task.scenario.test_paths == ("tests/test_sums.py",)
    assert task.scenario.ignored_tests == ("tests/test_sums.py::test_that_has_always_failed",)


def test_a_refactoring_whose_grade_catches_under_95_percent_of_its_mutants_is_rejected(
    tmp_path, services
):
    # No call can tell whether the last two branches were taken.
    counted = "".join(f"    if a == {n}:\n        return {n + 20}\n" for n in range(8))
    idle = "    if a > 8:\n        spare = a\n    if a > 9:\n        spare = -a\n"
    files = {
        "rates.py": f"def rate(a):\n{counted}{idle}    return a\n",
        "test_rates.py": "from rates import rate\n\ndef test_rate():\n"
        f"    assert [rate(a) for a in range(11)] == {[*range(20, 28), 8, 9, 10]}\n",
    }
    weak = prepared(tmp_path, services, files)
    for row in ("complexity", "lint"):
        generator = generator_for(row)(weak, 0)
        with pytest.raises(RejectedError, match="catches under 95% of the mutants"):
            next(generator.attempts())()
    recorded = generator.recorder.of(weak.functions[0])
    assert 0.6 < recorded.caught / recorded.mutants < 0.95


@pytest.mark.parametrize("row", ["lint", "style"])
def test_the_command_in_the_description_shows_every_finding_and_cannot_fix_them(
    project, row, tmp_path
):
    [task] = made(project, row, 1)
    (tmp_path / "school").mkdir()
    (tmp_path / SOURCE).write_bytes(task.repo.read(SOURCE))
    _, *arguments = re.search(r"`(ruff check .*?)`", task.scenario.description)[1].split()
    command = [findings.find_ruff_bin(), *arguments, "--output-format=json"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    targets = task.scenario.graders[row].model_dump()["targets"]
    assert targets and all(f'"{target["code"]}"' in shown for target in targets)

    subprocess.run([*command, "--fix", "--unsafe-fixes"], cwd=tmp_path, capture_output=True)
    fixed = task.repo.changed({SOURCE: (tmp_path / SOURCE).read_bytes()})
    assert project.grade(task, fixed).score.value < 0.7


def test_a_style_task_remembers_the_types_that_it_stripped(project):
    tasks = made(project, "style", 3)
    kept = [slots for task in tasks for slots in task.truth.types.get(SOURCE, {}).values()]
    assert kept
    for slots in kept:
        assert list(slots.values())[:2] == [("list",), ("int",)]
        assert slots["return"] in [("str",), ("int",)]


def test_a_task_that_ruff_solves_is_dropped():
    module = Module("a.py", b"def f(a):\n    return a not in [1] and a is not None\n")
    start = "def f(a):\n    return not a in [1] and not a is None\n"
    rewrite = module.rewritten({module.functions[0]: start})
    targets = findings.planted_findings(rewrite, ("E",))
    assert list(targets) == [("f", "E713"), ("f", "E714")]
    with pytest.raises(RejectedError, match="ruff --fix"):
        findings.check_work_is_left(rewrite, ("E",), targets)


@pytest.mark.parametrize("row", ["complexity", "inlined"])
def test_the_stated_complexity_is_radons(project, row):
    [task] = made(project, row, 1)
    name, stated = re.match(r"`(\w+)`.*? is (\d+)\.", task.scenario.description).groups()
    measured = {f.name: f.complexity for f in cc_visit(task.repo.read(SOURCE).decode())}
    assert measured[name] == int(stated)
    assert (task.solution is None) == (row == "complexity")


def test_an_inlined_helper_that_nothing_else_calls_is_gone_and_any_name_will_do(project):
    [task] = made(project, "inlined", 1)
    number = task.scenario.name[-1]
    assert f"_capped_sum_{number}".encode() not in task.repo.read(SOURCE)
    solved = CODE.replace(f"_capped_sum_{number}", "_add_up").encode()
    assert project.grade(task, task.repo.changed({SOURCE: solved})).score.value >= 0.95


def test_a_pull_request_changes_the_behaviour_if_and_only_if_it_has_a_finding(reviews, tmp_path):
    for task in reviews:
        labels = []
        for pull in task.scenario.pull_requests:
            try:
                is_same = results(after(task, pull, tmp_path)) == results(CODE)
            except Exception:
                is_same = False
            labels.append(is_same)
            assert is_same == (not task.truth.pull_requests[pull.pr_id].findings)
        assert set(labels) == {True, False}


def test_a_finding_names_the_added_line_that_holds_the_bug(reviews, tmp_path):
    for task in reviews:
        for pull in task.scenario.pull_requests:
            for finding in task.truth.pull_requests[pull.pr_id].findings:
                [patch] = PatchSet(task.repo.read(f"{pull.pr_id}.diff").decode())
                added = {n.target_line_no: n.value for hunk in patch for n in hunk if n.is_added}
                line = after(task, pull, tmp_path).splitlines(keepends=True)[finding.line - 1]
                assert added[finding.line] == line
                if wrong := re.search(r"`(.*)` should be", finding.explanation):
                    assert wrong[1] in line


def test_no_bug_is_first_choice_twice_and_approving_blindly_earns_nothing(project, reviews):
    plans = [attempt.args for attempt in generator_for("review")(project, 0).attempts()]
    keys = [pulls[n].slips[0].key for pulls, faulty, _ in plans for n in faulty]
    assert len(keys) == len(set(keys)) > 20
    assert [blind_score(samples_of(task), []) for task in reviews] == [0] * len(reviews)


def test_the_measure_of_cues_finds_one_that_is_there(reviews):
    tasks = [samples_of(task) for task in reviews]
    samples = [sample for task in tasks for sample in task]
    odds = learned(tasks, lambda sample: {"oops" if sample.is_faulty else "fine"})
    assert auc(samples, odds) == 1
    assert auc(samples, [7] * len(samples)) == 0.5
    assert 0.1 < standard_error(samples) < 0.2
