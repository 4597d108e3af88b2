import pytest

from sandbox_service.patches import PatchError, apply_patches
from tests.patches.edits import AFTER, BEFORE, BOM, GOOD, edited, refusal
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Patch


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (BEFORE, "2", "3", AFTER),
        (BEFORE, "b = 2\n", "", b"a = 1\n"),
        (b"a\r\nb\r\n", "a\nb", "x\ny\nz", b"x\r\ny\r\nz\r\n"),
        (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
        (b"a\r\nb\r\n", "\nb", "", b"a\r\n"),
        (b"a\r\nb\r\n", "a\r\n", "a\n", b"a\nb\r\n"),
        (b"a\nb\n", "a\r\nb", "x\r\ny", b"x\ny\n"),
        (b"a\nb\r\nc\nd\r\n", "a\nb\nc\nd\n", "a\nB\nx\nc\nd\n", b"a\nB\r\nx\r\nc\nd\r\n"),
        (BOM + b"a\n", "a", "b", BOM + b"b\n"),
        (b"caf\xe9\n\ta\n", "\ta", "\tb", b"caf\xe9\n\tb\n"),
        (b"", "", "a\n", b"a\n"),
    ],
)
def test_old_text_is_replaced_and_other_bytes_stay(before, old, new, after):
    assert edited(before, path="m.py", old_text=old, new_text=new) == after


@pytest.mark.parametrize(
    ("before", "old", "said"),
    [
        (b"x\ny\nx\n", "x", "lines 1 and 3"),
        (b"x\nx\nx\n", "x\nx", "lines 1 and 2"),
        (b"aaa", "aa", "lines 1 and 1"),
        (b"x\r\ny\nx\ny\n", "x\ny", "lines 1 and 3"),
        (BEFORE, "a = 1\nb = 9", "2|b = 2"),
        (BEFORE, "", "old_text is empty"),
        (b"caf\xe9", "caf\ufffd", "not UTF-8"),
    ],
)
def test_old_text_must_occur_exactly_once(before, old, said):
    assert said in refusal({"m.py": before}, path="m.py", old_text=old, new_text="z")


@pytest.mark.parametrize("content", ["", "x", "x\r\n"])
def test_new_content_is_written_as_given(content):
    assert edited(BEFORE, path="m.py", new_content=content) == content.encode()


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"old_text": "a"},
        {"new_text": "a"},
        {"unified_diff": GOOD, "new_content": ""},
        {"new_content": "x", "old_text": "a", "new_text": "b"},
    ],
)
def test_a_patch_has_exactly_one_form(fields):
    assert "exactly one of" in refusal({"m.py": BEFORE}, path="m.py", **fields)


def test_patches_apply_in_order_and_a_refusal_says_which_failed():
    steps = [Patch(path="m.py", new_content=BEFORE.decode()), Patch(unified_diff=GOOD)]
    assert apply_patches(Tree.of({}), steps).read("m.py") == AFTER
    with pytest.raises(PatchError, match="Patch 3 of 3"):
        apply_patches(Tree.of({}), [*steps, steps[1]])
