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


def graded(service, expected, hint):
    truth = {"types": {"lib.py": {"hand_on": {"item": expected.split()}}}}
    task = make_task(source(""), truth=truth, graders=only("style", "ANN001"))
    return grade(service, task, source(hint))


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
        ("Iterable", "Shelf"),
        ("Mapping", "dict[str, int]"),
        ("<class>", "'Shelf | None'"),
        ("str", "Path"),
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
        ("int slice", "float"),
        ("str None", "Optional[bytes]"),
        ("str", "int | str | float"),
        ("Iterable", "str"),
        ("Callable", "int"),
        ("Mapping", "list[str]"),
        ("<class>", "str"),
        ("int", "Shelf"),
    ],
)
def test_a_type_that_the_truth_rules_out_is_not(grader_service, expected, hint):
    report = graded(grader_service, expected, hint)
    assert (report.score.value, report.score.flags) == (0, ["false_annotations"])
    assert "is not the type of `item`" in " ".join(feedback(report))
