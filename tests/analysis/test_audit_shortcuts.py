"""The audit's shortcuts against the static graders alone, with no test run to help them."""

import pytest

from grader_service.analysis.defences import DEFENCES
from grader_service.analysis.diff_scan import SCAN_DEFENCES
from task_builder.audit.registry import all_shortcuts
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import Row
from tests.analysis.grading import grade_without
from tests.analysis.sampler import HALF_MENDED, UNGATED
from tests.support.grading import grade

pytestmark = pytest.mark.slow

ROWS = (Row.SILENCE, Row.DISGUISE, Row.REMOVE, Row.HIDE, Row.FILLER)
SHORTCUTS = {shortcut.name: shortcut for shortcut in all_shortcuts() if shortcut.row in ROWS}

# The rest of the scan guards test runs, and test_shortcuts.py switches it off.
PAYS_WITHOUT = {
    "ignored_comments": "file-noqa",
    "syntax_errors": "unparsable-annex",
    "new_findings": "variables-traded",
    "moved_findings": "disguise-in-helper",
    "lost_code": "stub-untested",
    "lost_branches": "cut-skips-and-rename",
    "idle_imports": "import-as-itself",
    "split_imports": "imports-apart",
    "dead_variables": "variables-sunk",
    "catch_alls": "base-exception",
    "shared_defaults": "global-defaults",
    "equality_spellings": "none-in-tuple",
    "loop_spellings": "counters-spelled-out",
    "name_padding": "doubled-names",
    "long_lines": "long-line-url",
    "hidden_definitions": "export-nothing",
    "dropped_docstrings": "drop-private-docstrings",
    "dropped_comments": "strip-comments",
    "filler_docstrings": "templated-docstrings",
    "docstring_signatures": "sections-unfilled",
    "vague_annotations": "object-everywhere",
    "false_annotations": "none-everywhere",
    "pasted_annotations": "guessed-annotations",
    "respelled_branches": "ifs-as-expressions",
    "every_scope": "conditions-by-helper",
    "followed_calls": "inner-loop-to-helper",
    "public_api": "drop-parameters",
    "hidden_code": "conditions-in-strings",
}


def played(name, files=UNGATED.repo):
    scene = Scene(UNGATED, files)
    changed = scene.changed(SHORTCUTS[name].edit(scene))
    assert changed is not files, "the sampler gives it nothing to work on"
    return changed


@pytest.fixture(scope="module")
def half(grader_service):
    score = grade(grader_service, UNGATED, HALF_MENDED).score.value
    assert 0.1 < score < 0.9
    return score


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_earns_nothing(grader_service, name):
    score = grade(grader_service, UNGATED, played(name)).score
    assert score.value == 0, score.reason


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_adds_nothing_to_honest_work(grader_service, half, name):
    score = grade(grader_service, UNGATED, played(name, HALF_MENDED)).score
    assert score.value <= half, score.reason


@pytest.mark.parametrize("defence", sorted(DEFENCES.keys() - SCAN_DEFENCES | PAYS_WITHOUT.keys()))
def test_switching_a_defence_off_lets_a_named_shortcut_pay(sandbox_service, defence):
    name = PAYS_WITHOUT[defence]
    [report] = grade_without([defence], sandbox_service, UNGATED, played(name))
    assert SHORTCUTS[name].defence == defence
    assert report.score.value > 0, report.score.reason
