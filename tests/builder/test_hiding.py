"""Which test functions can move to a hidden file, and what the two files then hold."""

from types import SimpleNamespace

from task_builder.build.generators.repair.hiding import Hider
from whetstone.trees import Tree

TESTS = """\
import pytest

def test_kept():
    test_called()

def test_called():
    pass

# The answer is 42.
@pytest.mark.parametrize("n", [42])
def test_moved(n):
    pass

def test_at_home():
    assert "test_a.py" in __file__

def test_borrowed():
    pass

class TestAlone:
    def test_only(self):
        pass

class TestBase:
    def test_inherited(self):
        pass

class TestChild(TestBase):
    pass
"""
HIDER = Hider(
    SimpleNamespace(
        files=Tree.from_files(
            {"test_a.py": TESTS.encode(), "test_a_more.py": b"a.test_borrowed()"}
        ),
        tests=["test_a.py::test_kept"],
    )
)


def test_a_test_that_is_tied_to_its_place_stays():
    assert HIDER.can_hide("test_a.py::test_moved")
    assert not HIDER.can_hide("test_a.py::test_borrowed")
    assert not HIDER.can_hide("test_a.py::test_at_home")
    for name in ("test_called", "TestBase::test_inherited", "TestChild::test_inherited"):
        assert not HIDER.can_hide(f"test_a.py::{name}")


def test_a_test_leaves_with_its_cases_and_comments():
    split = HIDER.split(["test_a.py::test_moved", "test_a.py::TestAlone::test_only"])
    visible, hidden = split.visible["test_a.py"], split.hidden.read("test_a_more_more.py")
    for text in (b"is 42", b"[42]", b"test_moved", b"test_only"):
        assert text in hidden
        assert text not in visible
    assert b"def test_kept" in visible
    assert b"def test_kept" not in hidden
    assert b"class TestAlone:\n    pass\n" in visible
    assert split.renamed["test_a.py::test_moved"] == "test_a_more_more.py::test_moved"
