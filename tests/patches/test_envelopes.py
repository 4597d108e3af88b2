"""The `*** Begin Patch` form."""

import difflib
import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sandbox_service.patches import PatchError
from tests.patches.edits import AFTER, BEFORE, BODY, BOM, edited, patched, refusal
from tests.patches.test_properties import LINES, random_text, revised
from whetstone.trees import EXECUTABLE, Entry, Tree

UPDATE = "*** Update File: m.py\n"
CLASSES = b"""\
class Carton:
    def total(self):
        return 0
class Cart(Base):
    def count(self):
        return 0
    def total(self):
        return 0
"""
CHANGE = "-        return 0\n+        return 1\n"


def enveloped(text):
    return f"*** Begin Patch\n{text}*** End Patch\n"


GOOD = enveloped(f"{UPDATE}@@\n{BODY}")


@pytest.mark.parametrize(
    "patch",
    [
        GOOD,
        GOOD.rstrip(),
        GOOD.replace("\n", "\r\n"),
        "\ufeff" + GOOD.replace("@@\n", ""),
        GOOD.replace("@@", "@@ -7,9 +7,9 @@"),
        GOOD.replace("@@", "@@ def gone():"),
        GOOD.replace("m.py", "/workspace/m.py  ").replace("*** End", "\n*** End of File\n*** End"),
        f"This will:\n- fix b\n```diff\n{GOOD}```\nDone.",
        f"apply_patch <<'EOF'\n{GOOD}EOF\n",
        UPDATE + BODY,
        enveloped(f"{UPDATE}-b = 2\n+b = 9\n") + enveloped(f"{UPDATE}-b = 9\n+b = 3\n"),
    ],
)
def test_it_applies_however_it_is_written(patch):
    assert edited(BEFORE, unified_diff=patch) == AFTER


@pytest.mark.parametrize(
    "saved", [lambda b: b.replace(b"\n", b"\r\n"), lambda b: BOM + b, bytes.rstrip]
)
def test_other_bytes_stay(saved):
    assert edited(saved(BEFORE), unified_diff=GOOD) == saved(AFTER)


def test_files_are_added_moved_and_deleted_in_order():
    patch = enveloped(
        f"*** Delete File: a/old\n*** Add File: a/old\n+one\n\n+two\n\n*** Add File: empty\n"
        f"{UPDATE}*** Move to: b/n.py\n{BODY}*** Update File: x\n*** Move to: y\n"
    )
    files = {"m.py": Entry.file(BEFORE, EXECUTABLE), "a/old": b"\0", "x": b"x"}
    moved = {"b/n.py": Entry.file(AFTER, EXECUTABLE), "y": b"x"}
    expected = Tree.from_files({"a/old": b"one\n\ntwo\n", "empty": b"", **moved})
    assert patched(files, unified_diff=patch) is expected


@pytest.mark.parametrize(
    ("hunks", "lines"),
    [
        (f"@@ class Cart\n{CHANGE}", [6]),
        (f"@@ class Cart(Base):\n@@     def total\n{CHANGE}", [8]),
        (f"@@ def count(self):\n     def count(self):\n{CHANGE}", [6]),
        (f"@@\n{CHANGE}*** End of File\n", [8]),
        (f"@@ def count\n{CHANGE}@@\n{CHANGE}", [6, 8]),
        (f"@@ def count\n{CHANGE}@@ def total\n{CHANGE}", [6, 8]),
        (f"@@ class Cart\n{CHANGE}@@ class Cart\n{CHANGE}@@ class Carton\n{CHANGE}", [3, 6, 8]),
    ],
)
def test_a_hunk_is_placed_by_the_lines_that_it_names(hunks, lines):
    result = edited(CLASSES, unified_diff=enveloped(UPDATE + hunks)).splitlines()
    assert [number for number, line in enumerate(result, 1) if line.endswith(b"1")] == lines


def test_lines_without_context_may_be_appended():
    patch = enveloped(f"{UPDATE}@@\n+c = 3\n*** End of File\n")
    assert edited(BEFORE, unified_diff=patch) == BEFORE + b"c = 3\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{UPDATE}@@\n{CHANGE}", "more than once, first at lines 3 and 6"),
        (f"{UPDATE}@@ def total(self):\n{CHANGE}", "more than once"),
        (f"{UPDATE}@@ def count\n-class Carton:\n", "at line 1, but nowhere after 'def count'"),
        (f"{UPDATE}-class Carton:\n*** End of File\n", "does not match the end"),
        (f"{UPDATE}-class  Carton:\n", "only white space differs"),
        (f"{UPDATE}@@ class Cart\n+    size = 1\n", "no context"),
        (f"{UPDATE}-class Carton:\nclass Box:\n", "Line 4 of the patch, 'class Box:'"),
        (UPDATE, "no hunk"),
        ("*** Add File: m.py\n+a\n", "already exists"),
        ("*** Add File: n.py\n+a\n b\n", "Line 4"),
        ("*** Add File: n.py\n+a\n*** Delete File: gone\n", "gone: There is no such file"),
        ("*** Add File: ../n.py\n+a\n", "contains '..'"),
        ("*** Move to: n.py\n", "out of place"),
    ],
)
def test_what_is_not_exact_is_refused(text, reason):
    assert reason in refusal({"m.py": CLASSES}, unified_diff=enveloped(text))


def test_a_path_beside_the_patch_must_agree():
    assert edited(BEFORE, path="./m.py", unified_diff=GOOD) == AFTER
    assert "the patch is for m.py" in refusal({"m.py": BEFORE}, path="n.py", unified_diff=GOOD)


def hunks_between(before, after, context):
    old, new = ([line + "\n" for line in text.split("\n")] for text in (before, after))
    rows = list(difflib.unified_diff(old, new, n=context))[2:]
    return "".join("@@\n" if row.startswith("@@") else row for row in rows)


@settings(max_examples=400)
@given(st.integers(0, 2**32), st.integers(1, 3), st.booleans())
def test_any_edit_reaches_its_target_unless_it_is_ambiguous(seed, context, distinct):
    rng = random.Random(seed)
    before = random_text(rng)
    if distinct:
        before = "\n".join(f"{n}{rng.choice(LINES)}" for n in range(rng.randrange(1, 30)))
    after = revised(rng, before)
    assume(before != after)
    patch = enveloped(UPDATE + hunks_between(before, after, context))
    try:
        assert edited(f"{before}\n".encode(), unified_diff=patch) == f"{after}\n".encode()
    except PatchError as error:
        assert not distinct and "more than once" in str(error)


def test_a_patch_that_is_cut_anywhere_changes_nothing():
    patch = enveloped(f"{UPDATE}@@\n{BODY}*** Add File: n.py\n+one\n").rstrip()
    for length in range(len(patch)):
        refusal({"m.py": BEFORE}, unified_diff=patch[:length])


FRAGMENTS = [
    *GOOD.splitlines(keepends=True),
    *(f"*** {verb} File: {name}\n" for verb in ("Add", "Update", "Delete") for name in "dl"),
    *("*** Move to: d/x/y\n", "*** Move to: m.py\n", "*** End of File\n", "*** Add File: \n"),
    *("@@ a = 1\n", "@@ -0,0 +1 @@\n", "\n", "\r\n", "+\ufeff\n", "\\ No newline\n"),
]


@settings(max_examples=600)
@given(st.integers(0, 2**32), st.text(max_size=5))
def test_a_mangled_patch_gives_a_tree_or_a_refusal(seed, noise):
    rng = random.Random(seed)
    pieces = GOOD.splitlines(keepends=True)
    for _ in range(rng.randrange(1, 5)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randrange(3)] = rng.choices([*FRAGMENTS, noise], k=rng.randrange(3))
    files = {"m.py": rng.choice([BEFORE, BEFORE[:-1], b"", b"\xff\r", BOM]), "d/x": b""}
    try:
        assert isinstance(patched(files, unified_diff="".join(pieces)), Tree)
    except PatchError as error:
        assert 0 < len(str(error).encode()) < 4000
