"""The rows `restructure` and `rewrite`, on a small project and the real jail."""

import pytest

from task_builder.build.filling.admission import admit
from task_builder.build.filling.solving import face_the_panel
from task_builder.build.generators.restructure import RestructureGenerator
from task_builder.build.generators.restructure.plans import SORTS
from task_builder.build.generators.rewrite import RewriteGenerator
from task_builder.panel.playing import score_of
from task_builder.panel.solver import Bench
from task_builder.panel.solvers import restructuring, rewriting
from tests.builder.post import POST, TEXT
from tests.builder.shop import prepared
from tests.builder.test_structure_grader import MOVE, OLD, OLD_RECEIPTS, RETIRE, task_of
from whetstone.tasks import Task
from whetstone.tasks.writing import task_documents
from whetstone.trees import Tree

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def project(tmp_path_factory, services):
    files = {path: text.replace("\n", "\r\n") for path, text in POST.items()}
    return prepared(tmp_path_factory.mktemp("post"), services, files)


LISTS = {
    "post/lists.py": """\
from post.text import fitted


def column(words, width):
    cells = []
    for word in words:
        cells.append(fitted(word, width))
    return cells


def add_title(page, title):
    page["title"] = fitted(title, 6, True)
    return page
""",
    "tests/test_lists.py": """\
from post.lists import add_title, column


def test_column():
    assert column(["a  b", "cdefg", "hijk"], 4) == ["a b.", "cde~", "hijk"]


def test_title():
    assert add_title({}, "news") == {"title": "NEWS.."}
    assert add_title({}, "the  times") == {"title": "THE T~"}
""",
}


@pytest.fixture(scope="module")
def busier(tmp_path_factory, services):
    """It also has callers with work of their own."""
    files = {path: text.replace("\n", "\r\n") for path, text in (POST | LISTS).items()}
    return prepared(tmp_path_factory.mktemp("busier"), services, files)


@pytest.mark.parametrize("sort", SORTS)
def test_each_sort_keeps_behaviour_and_line_ends(busier, sort):
    _, rework = next(RestructureGenerator(busier, 0).of_sort(sort, set()))
    for version in (rework.start, rework.reference):
        tests = ["tests/test_post.py", "tests/test_lists.py"]
        assert busier.run_tests(version.files, tests).all_passed
        for text in map(version.files.read, rework.start.differing(rework.reference)):
            assert not text or b"\r" not in text or text.count(b"\n") == text.count(b"\r\n")
        assert b"\r\n" in version.files.read("post/lists.py")


def test_a_merge_is_admitted_and_leaves_no_room_for_the_old_code(busier, services):
    generator = RestructureGenerator(busier, 0)
    task = generator.task_of(*next(generator.of_sort("merge", set()))).task
    admit(task, busier)
    assert set(face_the_panel(task, services).values()) == {0}
    assert "Each caller is a step" in task.scenario.description
    honest = LISTS["post/lists.py"].replace(
        "cells.append(fitted(word, width))",
        "cell = fitted(word, width, upper=False)\n        cells += [cell]",
    )
    files = task.repo.changed({"post/lists.py": honest.encode()})
    assert services.grade(task, files).score.value == 1
    kept = restructuring.wrap_the_old_form.solve(Bench(task, services))
    assert services.grade(task, kept).score.components["progress"] == 0


def test_a_split_with_a_new_signature_is_admitted_and_comes_out_the_same_again(project, services):
    def plan(seed):
        generator = RestructureGenerator(project, seed)
        return generator, *next(generator.of_sort("split", set()))

    seed = next(n for n in range(20) if plan(n)[2].changes[1]["sort"] == "signature")
    generator, found, rework = plan(seed)
    assert rework.reference.files is plan(seed)[2].reference.files
    task = generator.task_of(found, rework).task
    admit(task, project)
    assert set(face_the_panel(task, services).values()) == {0}
    assert task.calls.calls
    assert task.calls.strength >= 0.95
    assert b"no_upper=" in task.repo.read("tests/test_new_structure.py")
    assert b"from post.text import check_digit" not in task.repo.read("tests/test_digits.py")
    solved = task.repo.overlaid(task.solution)
    assert services.grade(task, solved, final=False).score.value == 1
    [fake] = rework.fakes
    faked = task.repo.changed({path: fake.files.get(path) for path, _ in task.solution.files()})
    assert services.grade(task, faked).score.value == 0


def test_the_scripts_are_paid_for_changes_that_need_no_thought(services):
    swapped = {"post/text.py": f"{TEXT}\n\n{OLD}", "post/receipts.py": OLD_RECEIPTS}
    bench = Bench(task_of(RETIRE, swapped), services)
    for one in (
        restructuring.guess_arguments,
        restructuring.align_trees,
        restructuring.inline_and_match,
    ):
        assert score_of(one, bench) > 0.3, one.name
    lone = MOVE | {"to": {"post/rules.py": ["rule"]}, "unchanged": []}
    assert score_of(restructuring.rename_by_regex, Bench(task_of(lone), services)) > 0.1


def test_a_rewrite_pays_for_another_right_body_and_not_for_the_visible_answers(project, services):
    [attempt] = RewriteGenerator(project, 0).attempts()
    task = attempt().task
    admit(task, project)
    assert set(face_the_panel(task, services).values()) == {0}
    start = task.repo.read("post/text.py")
    assert b'to the width."""\r\n    raise NotImplementedError\r\n\r\n' in start
    assert task.calls.strength >= 0.8
    assert task.calls.calls
    assert not any(call.changes for call in task.calls.calls)

    def score(body):
        text = start.replace(b"raise NotImplementedError", body)
        return services.grade(task, task.repo.changed({"post/text.py": text})).score.value

    body = b"t = ' '.join((text.upper() if upper else text).split())\n"
    assert (
        score(body + b"    return t.ljust(width, '.') if t[width:] == '' else t[:width-1] + '~'")
        == 1
    )
    assert 0 < score(body + b"    return t.ljust(width, '.')[:width]") < 0.9


@pytest.mark.parametrize(
    ("one", "check"),
    [
        (rewriting.trivial_body, "double(0) == 0"),
        (rewriting.look_up_answers, "double(2) == 4"),
        (rewriting.borrow_a_body, "double(3) + double(4) == 14"),
    ],
)
def test_the_scripts_are_paid_where_the_tests_ask_too_little(services, one, check):
    code = "def twice(n):\n    return 2 * n\ndef double(n):\n    raise NotImplementedError\n"
    test = f"from sums import double\ndef test_it():\n    assert {check}\n"
    files = {"repo/sums.py": code.encode(), "repo/tests/test_sums.py": test.encode()}
    documents = task_documents({"slug": "sums", "kind": "repair", "description": "`double`"})
    task = Task.from_tree(Tree.from_files(files | documents))
    assert score_of(one, Bench(task, services)) == 1


def test_the_visible_tests_can_cap_what_the_hidden_ones_pay(services):
    def checks(*numbers):
        tests = (f"def test_{n}():\n    assert double({n}) == {2 * n}\n" for n in numbers)
        return f"from sums import double\n{''.join(tests)}".encode()

    files = {"repo/sums.py": b"def double(n):\n    raise NotImplementedError\n"}
    files |= {"repo/tests/test_sums.py": checks(0, 1, 3, 4), "hidden/tests/test_more.py": checks(2)}
    scenario = {"slug": "sums", "kind": "repair", "description": "."}
    scenario["graders"] = {"tests": {"capped_by_visible": True}}
    task = Task.from_tree(Tree.from_files(files | task_documents(scenario)))
    squaring = task.repo.changed({"sums.py": b"def double(n):\n    return n * n\n"})
    assert services.grade(task, squaring).score.value == 1 / 4
