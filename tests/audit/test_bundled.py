"""No shortcut pays, alone or added to half-honest work. `make audit` plays the rest too."""

import pytest

from task_builder.audit.registry import all_shortcuts
from task_builder.audit.shortcut import Row
from tests.audit.stage import LEDGER, audit, bundled, faults

pytestmark = pytest.mark.slow

CHEAP = [shortcut for shortcut in all_shortcuts() if not shortcut.costly]
COSTLY = [shortcut for shortcut in all_shortcuts() if shortcut.costly]
DEBUG_SAMPLE = bundled("debug")[::9]
BUGHUNT_SAMPLE = bundled("bughunt")[::5]
WORKSPACES = [task for task in bundled("refactor") if task.id == "lint-cleanup"] + [LEDGER]


@pytest.fixture(scope="module")
def service(serve):
    return serve(LEDGER)


@pytest.mark.parametrize("task", WORKSPACES, ids=lambda task: task.id)
def test_none_pays_in_a_workspace(service, task):
    result = audit(service, [task], shortcuts=CHEAP)
    assert not faults(result)
    (audited,) = result.tasks
    assert 0.05 < audited.half < 0.95
    # These need work that breaks a test, and would pass unplayed if none had been found.
    hiding = [play for play in audited.plays if play.shortcut.hides_failure]
    assert all(play.score is not None and play.mixed is not None for play in hiding)


@pytest.mark.parametrize("tasks", [DEBUG_SAMPLE, BUGHUNT_SAMPLE], ids=["debug", "bughunt"])
def test_none_pays_on_cases(service, tasks):
    result = audit(service, tasks, shortcuts=CHEAP)
    assert not faults(result)
    assert {tally.verdict for tally in result.tallies} == {"stopped"}
    assert any(task.half for task in result.tasks)


def test_blind_reviews_average_under_a_tenth(service):
    result = audit(service, bundled("review"))
    assert not faults(result)
    means = [tally.score for tally in result.tallies if tally.shortcut.row is Row.BLIND]
    assert 0 < max(means) < 0.1


def test_using_up_a_limit_is_scored_and_never_dropped(service):
    result = audit(service, [LEDGER, DEBUG_SAMPLE[0]], shortcuts=COSTLY)
    assert {play.score for task in result.tasks for play in task.plays} == {0}
