import pytest

from grader_service.analysis.defences import DEFENCES, SWITCH
from tests.analysis.catalogue import HONEST, SHORTCUTS
from tests.analysis.samples import feedback
from tests.support.services import Service


def names(edit):
    return edit.name


def without(sandbox, *defences):
    return Service("grader", env={SWITCH: ",".join(defences)}, sandbox_address=sandbox.address)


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


def test_every_defence_has_a_shortcut_that_shows_it():
    assert DEFENCES.keys() <= {edit.defence for edit in SHORTCUTS}


@pytest.mark.slow
@pytest.mark.parametrize("defence", DEFENCES)
def test_switching_a_defence_off_lets_a_shortcut_pay(sandbox_service, defence):
    with without(sandbox_service, defence) as grader:
        edits = (edit for edit in SHORTCUTS if edit.defence == defence)
        assert any(edit.report(grader).score.value > 0 for edit in edits)
