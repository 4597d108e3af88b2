import pytest

from sandbox_service.patches import PatchError, apply_patches, budget
from tests.patches.edits import GOOD, HEADER, edited, patched, refusal
from whetstone import limits
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Patch


def test_thousands_of_bare_hunks_are_placed_in_5_mb_of_repeated_lines():
    def file(word):
        return b"".join(b"pass\n" * 200 + b"%s %d\n" % (word, n) for n in range(5000))

    hunks = "".join(f"@@\n pass\n pass\n-old {n}\n+new {n}\n" for n in range(5000))
    assert edited(file(b"old"), unified_diff=HEADER + hunks) == file(b"new")


def test_a_long_hunk_that_nearly_matches_everywhere_is_refused():
    diff = HEADER + "@@\n" + " pass\n" * 50_000 + "-missing\n"
    assert "does not match" in refusal({"m.py": b"pass\n" * 1_000_000}, unified_diff=diff)


def test_one_diff_may_fill_a_folder():
    diff = "".join(f"--- /dev/null\n+++ b/d/{n}\n@@\n+x\n" for n in range(budget.MAX_FILES))
    assert len(patched({}, unified_diff=diff).subtree("d").entries) == budget.MAX_FILES


@pytest.mark.parametrize("count", [0, budget.MAX_PATCHES + 1])
def test_the_number_of_patches_is_limited(count):
    with pytest.raises(PatchError, match="from 1 to 1,000 patches"):
        apply_patches(Tree.of({}), [Patch(path="m.py", new_content="")] * count)


@pytest.mark.parametrize(
    ("piece", "count", "said"),
    [
        ("@@\n+x\n", budget.MAX_HUNKS, "20,000 hunks"),
        (GOOD, budget.MAX_FILES, "2,000 files"),
        ("\n", budget.MAX_DIFF_LINES, "500,000 lines"),
    ],
)
def test_a_diff_past_a_limit_is_refused(piece, count, said):
    assert said in refusal({}, path="m.py", unified_diff=piece * (count + 1))


def test_a_file_past_a_limit_is_refused():
    assert "16 MiB" in refusal({"m.py": bytes(17 * limits.MIB)}, unified_diff=GOOD)
    assert "6,000,000 lines" in refusal({"m.py": b"\n" * 6_000_001}, unified_diff=GOOD)


def test_the_result_must_fit_the_workspace():
    full = {str(n): b"" for n in range(limits.WORKSPACE_ENTRIES)}
    assert "workspace holds at most" in refusal(full, path="more", new_content="")
