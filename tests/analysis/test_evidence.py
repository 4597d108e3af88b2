"""With `verified`, annotations and docstrings are paid for what the evidence bears out."""

import pytest

from tests.analysis.samples import feedback
from tests.support.grading import grade, make_task

HEAD = """\
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
"""
BODY = """\
    if width < 0:
        raise ValueError("negative")
    return [word for word in words if len(word) > width]
"""
VERIFIED = {"style": {"select": [], "verified": True}}
STRANGERS = ["of('Stranger')", "[of('Stranger')]"]
MUTANTS = [("width < 0", "width <= 0"), ("len(word) > width", "len(word) >= width")]
SECTIONS = "Args:\n    words: Any.\n    width: Any.\n\nRaises:\n    ValueError: Any.\n\nExamples:\n"
BOTH = ">>> longer(['a'], 0)\n['a']\n>>> longer(['a'], 1)\n[]\n"


def source(signature="(words, width)", docstring=""):
    text = f"    {docstring!r}\n" if docstring else ""
    return f"{HEAD}def longer{signature}:\n{text}{BODY}"


def task_with(**evidence):
    truth = {"evidence": [{"path": "lib.py", "scope": "longer", **evidence}]}
    return make_task({"lib.py": source()}, truth=truth, graders=VERIFIED)


TYPES = {
    "words": {"accepts": ["[of('builtins:str')]"], "refuses": [*STRANGERS, "of('builtins:int')"]}
}
FAULTS = [
    {"near": old, "code": f"def longer(words, width):\n{BODY.replace(old, new)}"}
    for old, new in MUTANTS
]
TYPED = task_with(types=TYPES)
DOCUMENTED = task_with(raises=["ValueError"], mutants=FAULTS)


@pytest.mark.parametrize(
    ("hint", "step", "final"),
    [
        ("list[str]", 1, 1),
        ("'Iterable[str | bytes]'", 1, 1),
        ("list[bytes]", 1, 0),
        ("Path", 0, 0),
        ("T", 0, 0),
        ("Sequence[Any]", 0, 0),
        ("'Nowhere'", 0, 0),
        ("list[str] | int", 0, 0),
    ],
)
def test_an_annotation_must_suit_the_code_and_at_last_the_values(grader_service, hint, step, final):
    files = {"lib.py": source(f"(words: {hint}, width)") + "# type: ignore\n"}
    reports = [grade(grader_service, TYPED, files, final=last) for last in (False, True)]
    assert [report.score.value for report in reports] == [step, final], feedback(reports[1])


def test_a_step_is_the_same_whatever_the_hidden_types_are(grader_service):
    other = task_with(types={"words": {"accepts": ["None"], "refuses": STRANGERS}})
    files = {"lib.py": source("(words: list[str], width)")}
    assert grade(grader_service, other, files) == grade(grader_service, TYPED, files)


def documented(service, docstring, task=DOCUMENTED):
    return grade(service, task, {"lib.py": source(docstring=f"Filter.\n\n{docstring}")})


def test_a_docstring_earns_the_share_of_mutants_that_its_examples_catch(grader_service):
    assert documented(grader_service, SECTIONS + BOTH).score.value == 1
    half = documented(grader_service, SECTIONS + ">>> longer(['a'], 0)\n['a']\n")
    assert half.score.value == 0.5
    assert feedback(half) == [
        "lib.py:7 WS105 `longer`: no example would notice a small fault in `len(word) > width`"
    ]


def test_annotations_alone_earn_nothing_where_a_docstring_is_due_too(grader_service):
    task = task_with(types=TYPES, raises=["ValueError"], mutants=FAULTS)
    signature = "(words: list[str], width)"
    texts = source(signature), source(signature, f"Filter.\n\n{SECTIONS}{BOTH}")
    assert [grade(grader_service, task, {"lib.py": t}).score.value for t in texts] == [0, 1]


@pytest.mark.parametrize(
    ("docstring", "why"),
    [
        (SECTIONS, "it has 0 examples"),
        (SECTIONS.replace("    width: Any.\n", "") + BOTH, "does not describe `width`"),
        (SECTIONS.replace("width:", "width, size:") + BOTH, "`size`, which is no parameter"),
        (SECTIONS.replace("ValueError", "KeyError") + BOTH, "does not list `ValueError`"),
        (SECTIONS.replace("ValueError", "ValueError, OSError") + BOTH, "lists `OSError`"),
        (SECTIONS + BOTH + ">>> longer([], 1)\n[1]\n", "`longer([], 1)` fails"),
        (SECTIONS + ">>> longer(['a'], 0)  # doctest: +SKIP\n['a']\n", "no example would notice"),
        (SECTIONS + ">>> longer(\n", "cannot be read"),
        (SECTIONS + ">>> longer.__code__.co_filename\n'/workspace/lib.py'\n", "`__code__`"),
        (SECTIONS + ">>> ('{0._' '_code_' '_.co_filename!s:.1}').format(longer)\n'/'\n", "fails"),
        (SECTIONS + ">>> import dis\n", "may not import `dis`"),
        (SECTIONS + ">>> os.getpid()\n1\n", "may not use `os`"),
        (SECTIONS + ">>> Path('/tmp/seen').write_text('')\n0\n" + BOTH, "write_text('')` fails"),
        (SECTIONS + ">>> [longer(['a'], n) for n in (0, 1)]\n[['a'], []]\n", "may not loop"),
    ],
)
def test_a_claim_that_cannot_be_verified_earns_nothing(grader_service, docstring, why):
    report = documented(grader_service, docstring)
    assert report.score.value == 0
    assert why in " ".join(feedback(report))


def test_renaming_and_prose_earn_nothing_with_the_option(grader_service):
    start = {"lib.py": "def area(w):\n    sideLength = w\n    return sideLength * w\n"}
    text = (
        'def area(w):\n    """Square one side to get the area."""\n    v1 = w\n    return v1 * w\n'
    )
    for verified in (False, True):
        graders = {"style": {"select": ["N806", "D103"], "verified": verified}}
        report = grade(grader_service, make_task(start, graders=graders), {"lib.py": text})
        assert report.score.value == (not verified)
