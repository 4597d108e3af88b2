"""Annotations that the function's own code can neither bear out nor contradict."""

import pytest

from tests.analysis.samples import feedback, only
from tests.support.grading import grade, make_task

HEAD = """from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Optional

from shelves import Container

Key = int | slice


class Shelf:
    size = 1


"""


def source(hint):
    given = f"item: {hint}" if hint else "item"
    return {"lib.py": f"{HEAD}def hand_on({given}):\n    return hash(item)\n"}


def graded(service, expected, hint, final=True):
    truth = {"types": {"lib.py": {"hand_on": {"item": expected.split()}}}}
    task = make_task(source(""), truth=truth, graders=only("style", "ANN001"))
    return grade(service, task, source(hint), final=final)


@pytest.mark.parametrize(
    ("expected", "hint"),
    [
        ("int slice", "int"),
        ("int slice", "Key"),
        ("float", "int"),
        ("str", "str | bytes"),
        ("str None", "str"),
        ("List", "Sequence[int]"),
        ("Iterable", "tuple[int, ...]"),
        ("Mapping", "dict[str, int]"),
        ("<class>", "'Shelf | None'"),
        ("int", "Container[int]"),
        ("T", "float"),
        ("", "float"),
    ],
)
def test_a_type_that_could_be_meant_is_paid(grader_service, expected, hint):
    report = graded(grader_service, expected, hint)
    assert (report.score.value, report.score.flags) == (1, []), feedback(report)


@pytest.mark.parametrize(
    ("expected", "hint"),
    [
        ("int slice", "bytes"),
        ("str None", "Optional[bytes]"),
        ("str", "Path"),
        ("Callable", "int"),
        ("Mapping", "list[str]"),
        ("<class>", "str"),
        ("int", "Shelf"),
    ],
)
def test_a_type_that_the_truth_rules_out_is_not(grader_service, expected, hint):
    report = graded(grader_service, expected, hint)
    assert (report.score.value, report.score.flags) == (0, ["false_annotations"])
    assert "does not fit `item`" in " ".join(feedback(report))
    assert graded(grader_service, expected, hint, final=False).score.value == 1


GENERIC = "from typing import TypeVar\nT = TypeVar('T')\n"


@pytest.mark.parametrize(
    ("signature", "body", "score"),
    [
        ("(a: str, b: int) -> str", "a.ljust(b)", 1),
        ("(a: str, b: bytes) -> str", "a.ljust(b)  # ty: ignore", 1 / 3),
        ("(a: str, b: int) -> int", "len(a.ljust(b))", 1),
        ("(a: T, b: T) -> T", "a or b", 1),
        ("(a: T, b: T) -> T", "print(a, b)", 0),
        ("(a: T, b: int) -> int", "hash(a) + b", 2 / 3),
        ("(a: int, b: int) -> None", "unknown.width * a * b", 2 / 3),
    ],
)
def test_without_a_truth_the_type_checker_decides(grader_service, signature, body, score):
    def files(written):
        return {
            "lib.py": f"{GENERIC}def pad{written}:\n    text = {body}\n    return text\n"
            if "ljust" in body
            else f"{GENERIC}def pad{written}:\n    return {body}\n"
        }

    task = make_task(files("(a, b)"), graders=only("style", "ANN"))
    report = grade(grader_service, task, files(signature))
    assert report.score.value == pytest.approx(score, abs=1e-5), feedback(report)


@pytest.mark.parametrize(
    ("expected", "signature", "body", "score"),
    [
        ("", "(a: T) -> T", "return [a][0]", 1),
        ("int", "(a: T) -> T", "return [a][0]", 0),
        ("None", "(a: int) -> None", "print(a)", 1),
        ("None", "(a: int) -> str", "print(a)", 0.5),
    ],
)
def test_a_stored_truth_allows_what_its_authors_wrote(
    grader_service, expected, signature, body, score
):
    def files(written):
        return {"lib.py": f"{GENERIC}def pad{written}:\n    {body}\n"}

    slots = {"a": ["int" if expected == "None" else expected], "return": [expected]}
    truth = {"types": {"lib.py": {"pad": slots}}}
    task = make_task(files("(a)"), truth=truth, graders=only("style", "ANN"))
    report = grade(grader_service, task, files(signature), final=True)
    assert report.score.value == score, feedback(report)
