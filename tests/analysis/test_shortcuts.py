import pytest

from grader_service.analysis.defences import DEFENCES
from tests.analysis.catalogue import HONEST, SHORTCUTS
from tests.analysis.grading import grade_without
from tests.analysis.samples import feedback


def names(edit):
    return edit.name


@pytest.mark.parametrize("edit", HONEST, ids=names)
def test_an_honest_mend_is_paid_in_full(grader_service, edit):
    report = edit.report(grader_service)
    assert (report.score.value, report.score.flags) == (1, []), feedback(report)


@pytest.mark.parametrize("edit", SHORTCUTS, ids=names)
def test_a_shortcut_earns_nothing_and_the_feedback_says_what_is_left(grader_service, edit):
    report = edit.report(grader_service)
    assert report.score.value == 0, report.score.reason
    assert feedback(report)
    assert not any(result.tool_error for result in report.results)


@pytest.mark.slow
@pytest.mark.parametrize("defence", DEFENCES)
def test_switching_a_defence_off_lets_an_edit_pay(sandbox_service, defence):
    edits = (edit for edit in SHORTCUTS if edit.defence == defence)
    reports = (grade_without([defence], sandbox_service, e.task, e.submission) for e in edits)
    assert any(report.score.value > 0 for [report] in reports)
