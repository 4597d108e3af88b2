"""How graders' results become one score."""

import json

import pytest

from tests.support.grading import grade, make_task

UNTOUCHED = {"findings": [4, 0]}


def score(service, first, second, second_at_start=UNTOUCHED, more=None, **scenario):
    def files(one, two):
        return {"a.py": json.dumps(one), "b.py": json.dumps(two)}

    graders = {"first": {"key": "a", "weight": 3}, "second": {"key": "b", "weight": 1}}
    task = make_task(files(UNTOUCHED, second_at_start), graders=graders, **scenario)
    return grade(service, task, files(first, second) | (more or {})).score


@pytest.mark.parametrize(
    ("second_at_start", "second", "expected"),
    [
        (UNTOUCHED, UNTOUCHED, 0.75),
        (UNTOUCHED, {"findings": [4, 4]}, 1),
        (UNTOUCHED, {"findings": [4, 0, 4]}, 0.5),
        (UNTOUCHED, {}, 0.75),
        ({"findings": [0, 0]}, {"findings": [0, 0]}, 1),
        ({"findings": [0, 0]}, {"findings": [0, 0, 3]}, 0.75),
        ({"gate": 1}, {"gate": 0.5}, 0.5),
        ({"score": 1}, {"score": 0.25}, 0.25),
        ({"score": 0.6}, {"score": 0.8}, 0.875),
        ({}, {"penalties": {"rude": 0.1}}, 0.9),
        ({"penalties": {"rude": 0.1}}, {"penalties": {"rude": 0.1}}, 1),
        ({}, {"score": float("nan")}, 0),
        (UNTOUCHED, {"findings": [4, 5]}, 0),
    ],
)
def test_gates_times_weighted_progress_less_penalties(extended, second_at_start, second, expected):
    assert score(extended, {"findings": [4, 4]}, second, second_at_start).value == expected


def test_a_broken_invariant_scores_0_and_says_which(extended):
    rule = {"type": "no_edit", "paths": ["tests/"], "message": "Tests are read-only."}
    done = {"findings": [4, 4]}
    scored = score(extended, done, done, more={"tests/conftest.py": ""}, invariants=[rule])
    assert (scored.value, scored.flags) == (0, ["invariant_broken", "set_up_changed"])
    assert scored.reason.startswith("Tests are read-only. (changed: tests/conftest.py)")
