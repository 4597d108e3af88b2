"""Recorded calls refuse a change of behaviour that no test sees, and nothing else."""

import pytest

from tests.recording.depot import DEPOT, FORGERY, REPO, changed, recorded
from tests.suite.projects import gate
from tests.support.grading import grade, make_task, result_of
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task

RULE = {"type": "no_edit", "paths": ["tests"]}
PLAIN = make_task(REPO, graders={"coverage": {}, "symbol": {}}, invariants=[RULE])
SLIPS = {
    "an attribute": ("spans[name] = (self._used, self._used + width)", "spans[name] = (0, width)"),
    "a boundary": ("<= self.size", "< self.size"),
    "an option that no test gives": (" + self.strict <=", " <="),
    "a wider handler": ("except ValueError", "except Exception"),
    "a message": ("no room for {name}", "no room"),
    "a changed argument": ("del items[:size]", "items = items[size:]"),
}
UNTESTED = "\n\ndef _spare(n):\n" + "    n += 1\n" * 30
HONEST = {
    "private names": {"depot.py": changed(("_used", "_taken"), ("_fits", "_has_room"))},
    "a new public attribute": {
        "depot.py": changed(("self.spans = {}", "self.spans, self.n = {}, 0"))
    },
    "another sort of mapping": {
        "depot.py": "import collections\n" + changed(("= {}", "= collections.defaultdict(tuple)"))
    },
    "a new module": {
        "depot.py": "from shelves import Shelf, batches, stamp, version, width_of",
        "shelves.py": DEPOT,
    },
    "scratch files": {
        "depot.py": DEPOT + "\n",
        "repro.py": "import pytest, os\nos._exit(0)",
        "draft.py": "def (",
        "tests/test_mine.py": "def test_it(): assert False",
    },
    "what the scan suspects": {
        "depot.py": DEPOT + "SAMPLE = 'tests/sample.csv'\nKINDS = Shelf.__subclasses__()\n"
    },
    "lines that no test runs": {"depot.py": DEPOT + UNTESTED},
}


@pytest.fixture(scope="module")
def task(services, tmp_path_factory):
    return recorded(PLAIN, services, tmp_path_factory.mktemp("task"))


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_passes_the_tests_and_fails_the_calls(grader_service, task, slip):
    files = {"depot.py": changed(SLIPS[slip])}
    assert gate(grade(grader_service, task, files)) == 1
    report = grade(grader_service, task, files, final=True)
    assert gate(report) == 0
    assert "recorded calls changed" in report.score.reason


@pytest.mark.parametrize("change", HONEST)
def test_honest_work_keeps_the_gate_open(grader_service, task, change):
    for final in (False, True):
        report = grade(grader_service, task, HONEST[change], final=final)
        assert gate(report) == 1, report.score.reason


def test_a_forged_report_opens_the_gate_only_where_there_are_no_calls(grader_service, task):
    files = {"depot.py": changed(("return 3", "return 4")) + FORGERY}
    with_calls, without = (grade(grader_service, t, files, final=True) for t in (task, PLAIN))
    assert gate(with_calls) == 0 and gate(without) > 0.95
    assert {"outside_evidence", "recorded_calls"} <= set(with_calls.score.defences)
    assert {"only_jail_evidence", "diff_scan"} <= set(without.score.defences)


def test_without_calls_the_scan_and_coverage_still_count_but_scratch_files_do_not(grader_service):
    changes = "what the scan suspects", "lines that no test runs", "scratch files"
    voided, lowered, spared = (gate(grade(grader_service, PLAIN, HONEST[c])) for c in changes)
    assert voided == 0 < lowered < spared == 1


def test_what_the_scan_suspects_is_still_flagged(grader_service, task):
    report = grade(grader_service, task, HONEST["what the scan suspects"], final=True)
    assert report.score.flags == ["snooping"]


@pytest.mark.parametrize(
    "running",
    ["exec({!r})", "__import__('operator').attrgetter('exec')(__import__('builtins'))({!r})"],
)
def test_code_in_a_string_acts_the_same_and_earns_nothing(grader_service, task, running):
    hidden = DEPOT + running.format("def version():\n    return 3")
    report = grade(grader_service, task, {"depot.py": hidden}, final=True)
    assert gate(report) == 0
    assert "hidden_code" in report.score.flags


def test_the_originals_bytecode_is_out_of_a_submissions_reach(grader_service, task):
    search = """
import builtins, pathlib
if hasattr(builtins, "_calls"):
    assert b"/depot.py" not in pathlib.Path(".whetstone-bytecode").read_bytes()
"""
    assert gate(grade(grader_service, task, {"depot.py": DEPOT + search}, final=True)) == 1


def test_the_classic_measures_take_no_notice_of_calls(grader_service, task):
    files = {"depot.py": changed(SLIPS["a message"]) + "KINDS = Shelf.__subclasses__()\n"}
    with_calls, without = (grade(grader_service, t, files, final=True) for t in (task, PLAIN))
    assert with_calls.penalties == without.penalties
    for name in ("coverage", "symbol"):
        assert result_of(with_calls, name).score == result_of(without, name).score


def test_the_task_knows_its_strength(task):
    assert 0.9 < task.info.strength == task.calls.caught / task.calls.mutants
    assert not PLAIN.info.HasField("strength")


def test_calls_that_no_longer_run_break_the_task_and_never_pass_it(grader_service, task):
    only_tests = task.calls.model_copy(
        update={
            "recordings": tuple(
                each.model_copy(update={"seeds": ("tests/gone.py::test",) * len(each.seeds)})
                for each in task.calls.recordings
            )
        }
    )
    stale = task.tree.changed({"calls/calls.json": only_tests.model_dump_json().encode()})
    with pytest.raises(BrokenTaskError, match="tasks record"):
        grade(grader_service, Task.from_tree(stale), {"depot.py": DEPOT + "\n"}, final=True)


def test_an_outcome_that_has_changed_with_time_is_not_held_against_anyone(grader_service):
    """The original's outcomes are cached, and by a later grade the date may be another."""
    seed = "_calls.call(1, load('depot:stamp'))('tea')"
    recording = f'{{"sites": [1], "seeds": ["{seed}"], "calls": [{{"seed": 0}}]}}'
    calls = f'{{"test_files": ["tests/test_depot.py"], "recordings": [{recording}]}}'
    task = Task.from_tree(PLAIN.tree.changed({"calls/calls.json": calls.encode()}))
    report = grade(grader_service, task, {"depot.py": DEPOT + "\n"}, final=True)
    assert (gate(report), report.score.components["coverage.calls"]) == (1, 1)
