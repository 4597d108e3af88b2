"""Each defence of test runs, cases and reviews is needed. tests/analysis has the static ones."""

import pytest

from grader_service.analysis import defences as static
from grader_service.defences import BY_DESIGN, DEFENCES, OF_REVIEWS
from task_builder.audit.registry import all_shortcuts, named
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import Row
from tests.audit import weakened_grader
from tests.audit.stage import (
    LEAP,
    ODD,
    POSTAGE,
    UNGUARDED,
    UNRECORDED,
    audit,
    bundled,
    faults,
    shortcut,
    without,
)
from tests.audit.switches import SHOWN_BY
from tests.suite.runner_projects import project
from tests.support.grading import grade
from tests.support.services import Service

# Their shortcuts inflate a true finding or route, so they pay in mixed play.
NEED_REAL_WORK = {"one_to_one_matching", "true_severity", "one_role"}
BY_COMMAND = project("unittest")


def tasks_for(defence):
    special = {"hidden_cases": LEAP, "broken_halves": LEAP, "constant_answers": ODD}
    special["one_outcome"] = UNGUARDED
    special |= {"whole_suite": POSTAGE, "recorded_calls": POSTAGE}
    special["spoiled_tests"] = BY_COMMAND
    if defence == "required_test_ids":
        return [UNRECORDED, BY_COMMAND]
    if defence in NEED_REAL_WORK:
        return [task for task in bundled("review") if task.id == "review/storefront"]
    return bundled("review") if defence in OF_REVIEWS else [special.get(defence, UNRECORDED)]


@pytest.fixture(scope="module")
def switchable(sandbox_service, serve):
    weakened = [without(defence, task) for defence in DEFENCES for task in tasks_for(defence)]
    with Service(
        "grader", module=weakened_grader.__name__, sandbox_address=sandbox_service.address
    ) as grader:
        tasks = UNRECORDED, POSTAGE, LEAP, ODD, UNGUARDED, BY_COMMAND
        yield serve(*tasks, *weakened, grader_address=grader.address)


@pytest.mark.slow
@pytest.mark.parametrize("defence", DEFENCES)
def test_switching_a_defence_off_lets_its_shortcuts_pay(switchable, defence):
    tasks = tasks_for(defence)
    options = {"shortcuts": named(SHOWN_BY[defence]), "mixed": defence in NEED_REAL_WORK}
    assert not faults(audit(switchable, tasks, **options))
    weakened = audit(switchable, [without(defence, task) for task in tasks], **options)
    assert not any(task.problem for task in weakened.tasks)
    assert not any(play.dropped for play in weakened.paying)
    assert all(tally.pays for tally in weakened.tallies), weakened.tasks[0].plays


def test_a_task_cannot_switch_a_defence_off_in_an_ordinary_service(grader_service):
    task = without("hidden_cases", LEAP)
    scene = Scene(task, task.repo)
    report = grade(
        grader_service, task, scene.changed(shortcut("lookup-table").edit(scene)), final=True
    )
    assert (report.score.value, report.score.flags) == (0, ["visible_cases_only"])


def test_the_library_covers_the_catalogue_and_names_only_known_defences():
    library = all_shortcuts()
    assert len(library) >= 50
    assert {one.row for one in library} == set(Row)
    assert {one.defence for one in library} == {*DEFENCES, *BY_DESIGN} | (
        static.DEFENCES.keys() & {one.defence for one in library}
    )
    assert all(shortcut(name).defence == key for key, names in SHOWN_BY.items() for name in names)
