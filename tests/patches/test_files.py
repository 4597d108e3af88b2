import pytest

from tests.patches.edits import AFTER, BEFORE, GOOD, HUNK, patched, refusal
from whetstone.trees import EXECUTABLE, LINK, Entry, Tree

CREATE = "--- /dev/null\n+++ b/{}\n@@ -0,0 +1 @@\n+new\n"
DELETE = "--- a/{}\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a = 1\n-b = 2\n"
RENAME = "diff --git a/m.py b/n.py\nsimilarity index 100%\nrename from m.py\nrename to n.py\n"
ONE = {"m.py": BEFORE}
SCRIPT = Entry.file(BEFORE, EXECUTABLE)
FORMS = [
    {"unified_diff": HUNK},
    {"new_content": AFTER.decode()},
    {"old_text": "2", "new_text": "3"},
]


def link(target):
    return Entry.file(target, LINK)


@pytest.mark.parametrize(
    ("before", "diff", "after"),
    [
        ({}, CREATE.format("p/q.py"), {"p/q.py": b"new\n"}),
        ({}, "--- a/q\n+++ b/q\n@@ -0,0 +1 @@\n+new\n", {"q": b"new\n"}),
        ({}, "diff --git a/e b/e\nnew file mode 100644\n", {"e": b""}),
        ({}, '--- /dev/null\n+++ "b/\\303\\251\\t\\377"\n@@\n+x\n', {"é\t\udcff": b"x\n"}),
        ({"p/q/m.py": BEFORE}, DELETE.format("p/q/m.py"), {}),
        ({"e": b""}, "diff --git a/e b/e\ndeleted file mode 100644\n", {}),
        ({}, "diff --git a/e b/e \nnew file mode 100644\n", {"e": b""}),
        (ONE, "--- a/m.py\n+++ /dev/null\n", {}),
        ({"m.py": SCRIPT}, RENAME, {"n.py": SCRIPT}),
        (ONE, "--- a/m.py\n+++ b/n.py\n" + HUNK, {"n.py": AFTER}),
        (ONE, GOOD + RENAME, {"n.py": AFTER}),
        (ONE, GOOD + RENAME.replace("rename", "copy"), {"m.py": AFTER, "n.py": BEFORE}),
        (ONE, RENAME + CREATE.format("q"), {"n.py": BEFORE, "q": b"new\n"}),
        (ONE, "diff --git a/m.py b/m.py\nold mode 100644\nnew mode 100755\n", {"m.py": SCRIPT}),
        (ONE, GOOD + "\n" + CREATE.format("q"), {"m.py": AFTER, "q": b"new\n"}),
        (ONE, GOOD.replace(",2", ",3") + CREATE.format("q"), {"m.py": AFTER, "q": b"new\n"}),
        ({"d/m.py": BEFORE}, CREATE.format("d") + DELETE.format("d/m.py"), {"d": b"new\n"}),
        ({"d": BEFORE}, DELETE.format("d") + CREATE.format("d/m.py"), {"d/m.py": b"new\n"}),
        ({"a/m.py": BEFORE}, "--- a/m.py\n+++ a/m.py\n" + HUNK, {"a/m.py": AFTER}),
        ({**ONE, "l": link(b"m.py")}, "--- a/l\n+++ /dev/null\n", ONE),
    ],
)
def test_a_diff_creates_deletes_renames_and_sets_modes(before, diff, after):
    assert patched(before, unified_diff=diff) is Tree.from_files(after)


@pytest.mark.parametrize(
    ("before", "diff", "said"),
    [
        ({**ONE, "n.py": b"z\n"}, GOOD + GOOD.replace("m.py", "n.py"), "n.py: Hunk 1"),
        (ONE, CREATE.format("m.py"), "already exists"),
        ({**ONE, "n.py": b""}, RENAME, "already exists"),
        ({"q": link(b"gone")}, CREATE.format("q"), "already exists"),
        ({"q/x": b""}, CREATE.format("q"), "is a directory"),
        (ONE, CREATE.format("m.py/x"), "which is a file"),
        ({}, CREATE.format("q") + CREATE.format("q/x"), "which is a file"),
        ({}, CREATE.format("q/x") + CREATE.format("q"), "is a directory"),
        ({}, CREATE.format("../q"), "'..'"),
        ({"m.py": BEFORE + b"more\n"}, DELETE.format("m.py"), "'more'"),
        ({}, GOOD, "no such file"),
        (ONE, HUNK, "names no file"),
        ({**ONE, "n.py": BEFORE}, "--- m.py\n+++ n.py\n" + HUNK, "names both"),
        ({}, "diff --git a/s b/s\nnew file mode 160000\n", "not supported"),
        ({}, "diff --git a/s b/s\nnew file mode 120000\n", "usable path"),
    ],
)
def test_a_diff_that_does_not_fit_the_files_is_refused(before, diff, said):
    assert said in refusal(before, unified_diff=diff)


def test_a_path_that_contradicts_the_header_is_refused():
    assert "diff is for m.py" in refusal({**ONE, "n.py": BEFORE}, path="n.py", unified_diff=GOOD)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("path", ["d/m.py", "/workspace/d/m.py", "./d//m.py", "to_d/m.py", "to_m"])
def test_any_path_within_the_workspace_works_and_modes_and_links_stay(form, path):
    files = {"d/m.py": SCRIPT, "to_d": link(b"d"), "to_m": link(b"/workspace/d/m.py")}
    expected = Tree.from_files({**files, "d/m.py": Entry.file(AFTER, EXECUTABLE)})
    assert patched(files, path=path, **form) is expected


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("d/../m.py", "'..'"),
        ("/elsewhere/m.py", "out of the workspace"),
        ("out/m.py", "out of the workspace"),
        ("loop", "loop of links"),
        ("d", "is a directory"),
        (".", "is a directory"),
        ("x" * 300, "too long"),
        ("a\0b", "not a usable path"),
        ("", "path"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_path_that_names_no_file_in_the_workspace_is_refused(form, path, said):
    files = {**ONE, "d/x": b"", "out": link(b"../other"), "loop": link(b"loop")}
    assert said in refusal(files, path=path, **form)
