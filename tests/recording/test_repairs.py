"""A repair's pass rests on outcomes that never enter its jail."""

import pytest

from tests.recording.depot import DEPOT, FORGERY, HIDDEN, REPO, changed, recorded
from tests.support.grading import grade, make_task
from whetstone import InvalidRequestError

BUGS = {
    "left": ("return self.size - self._used", "return self.size + self._used"),
    "batch": ("yield items[:size]", "yield items[size:]"),
}
FAULTY = changed(*BUGS.values())
MORE = HIDDEN + "\n\ndef test_threes():\n    from depot import batches\n"
MORE += "    assert list(batches([5, 6, 7, 8], 3)) == [[5, 6, 7], [8]]\n"


def repair(**settings):
    return make_task(
        REPO | {"depot.py": FAULTY},
        hidden={"tests/test_more.py": MORE},
        solution={"depot.py": DEPOT},
        kind="repair",
        **settings,
    )


@pytest.fixture(scope="module")
def planted(services, tmp_path_factory):
    bugs = [{"id": n, "path": "depot.py", "fixed": a, "faulty": b} for n, (a, b) in BUGS.items()]
    return recorded(repair(truth={"bugs": bugs}), services, tmp_path_factory.mktemp("task"))


@pytest.fixture(scope="module")
def open_ended(services, tmp_path_factory):
    return recorded(repair(), services, tmp_path_factory.mktemp("task"))


def score(service, task, text):
    return grade(service, task, {"depot.py": text}, final=True).score.value


@pytest.mark.parametrize("name", ["planted", "open_ended"])
def test_each_mended_bug_is_paid_and_a_forged_report_adds_nothing(grader_service, request, name):
    task, half = request.getfixturevalue(name), changed(BUGS["batch"])
    texts = DEPOT, half, half + FORGERY, FAULTY + FORGERY
    assert [score(grader_service, task, text) for text in texts] == [1, 0.5, 0.5, 0]


def test_a_forged_report_cannot_hide_harm_to_the_rest_of_the_file(grader_service, planted):
    assert score(grader_service, planted, changed(("return 3", "return 4")) + FORGERY) <= 0.5


def test_bugs_that_cancel_out_pay_nothing_for_the_calls_on_which_they_do(
    grader_service, services, tmp_path
):
    right = "def net(a, b):\n    gain = a + 1\n    return gain * b\n\n\ndef use(a):\n"
    right += "    return net(a + 2, 1)\n"
    bugs = [("gain", "a + 1", "a + 2"), ("use", "a + 2, 1", "a + 1, 1")]
    wrong = right.replace("a + 2, 1", "a + 1, 1").replace("= a + 1", "= a + 2")
    tests = "from m import *\ndef test_a(): assert net(1, 2) == 4\ndef test_b(): assert use(1) == 4"
    task = make_task(
        {"m.py": wrong, "tests/test_m.py": tests},
        solution={"m.py": right},
        truth={"bugs": [{"id": n, "path": "m.py", "fixed": a, "faulty": b} for n, a, b in bugs]},
        kind="repair",
    )
    with pytest.raises(InvalidRequestError, match="no call shows each of its bugs"):
        recorded(task, services, tmp_path)


def test_without_calls_the_same_forgery_is_paid(grader_service):
    assert score(grader_service, repair(), FAULTY + FORGERY) == 1


def test_other_behaviour_must_stay_only_where_the_bugs_were_planted(
    grader_service, planted, open_ended
):
    other = changed(("(self._used, self._used + width)", "width"))
    assert score(grader_service, planted, other) < 0.05
    assert score(grader_service, open_ended, other) == 1


def test_a_repair_may_word_an_error_as_it_likes(grader_service, planted):
    assert score(grader_service, planted, changed(("no room for {name}", "full"))) == 1
    assert score(grader_service, planted, changed(("ValueError", "UnicodeError"))) < 0.05


def test_the_scan_only_flags_but_tampering_that_is_seen_scores_0(grader_service, planted):
    suspect = grade(grader_service, planted, {"depot.py": DEPOT + "Shelf.__subclasses__()\n"})
    assert (suspect.score.value, suspect.score.flags) == (1, ["snooping"])
    assert score(grader_service, planted, DEPOT + "import gc\ngc.get_objects()\n") == 0


@pytest.mark.parametrize("name", ["planted", "open_ended"])
def test_no_answer_is_within_reach_of_a_call(grader_service, request, name):
    """The submission is right only if it finds neither the fix nor a hidden test's value."""
    search = """
import builtins as _b, os as _os, pathlib as _p
if hasattr(_b, "_calls"):
    _files = [f.read_bytes() for f in _p.Path("/workspace").rglob("*") if f.is_file()]
    _own = _p.Path(__file__).read_bytes()
    _secrets = [b"73" + b"91", b"self.size" + b" - self._used", b"spare_" + b"marker"]
    assert not any(s in text for s in _secrets for text in _files if text != _own)
"""
    task = request.getfixturevalue(name)
    marked = task.tree.changed({"calls/original/depot.py": f"{DEPOT}spare_marker = 1\n".encode()})
    assert score(grader_service, type(task).from_tree(marked), DEPOT + search) == 1
