import pytest

from tests.patches.edits import (
    AFTER,
    BEFORE,
    BODY,
    BOM,
    GOOD,
    HEADER,
    HUNK,
    NO_NEWLINE,
    edited,
    refusal,
)

SPELLINGS = {
    "plain": GOOD,
    "counts too high": HEADER + "@@ -1,9 +1,9 @@\n" + BODY,
    "counts too low": HEADER + "@@ -1 +1 @@\n" + BODY,
    "wrong line": HEADER + "@@ -70,2 +70,2 @@\n" + BODY,
    "bare pair": HEADER + "@@ @@\n" + BODY,
    "bare": HEADER + "@@\n" + BODY + "@@\n",
    "dots": HEADER + "@@ ... @@ def f():\n" + BODY,
    "no prefixes": "--- m.py\n+++ m.py\n" + HUNK,
    "one prefix": "--- m.py\n+++ b/m.py\n" + HUNK,
    "same prefix": "--- a/m.py\n+++ a/m.py\n" + HUNK,
    "other prefixes": "--- old/m.py\n+++ new/m.py\n" + HUNK,
    "backup name": "--- m.py.orig\n+++ m.py\n" + HUNK,
    "absolute": "--- /workspace/m.py\n+++ /workspace/m.py\n" + HUNK,
    "timestamps": "--- a/m.py\t2024-01-02 03:04:05.0 +0000\n+++ b/m.py 2024-01-02 03:04\n" + HUNK,
    "git line only": "diff --git a/m.py b/m.py\n" + HUNK,
    "made-up index": "diff --git a/m.py b/m.py\nindex 1234567..89abcde 100644\n" + GOOD,
    "no final newline": GOOD[:-1],
    "blank lines around": f"\n\n{GOOD}\n\n",
    "sent with CRLF": GOOD.replace("\n", "\r\n"),
    "sent with a BOM": "\ufeff" + GOOD,
    "fenced": f"```diff\n{GOOD}```",
    "fence never closed": f"```diff\n{GOOD}",
    "fenced in prose": f"Plan:\n- fix b\n\n~~~~\n{GOOD}~~~~\nDone:\n- b is 3\n+ more\n",
    "prose after a whole hunk": f"Here:\n{GOOD}\nThat is all.\n",
    "mailed": f"Subject: b\n\n- why\n---\n m.py | 2 +-\n\n{GOOD}-- \n2.39.5\n\n",
}


@pytest.mark.parametrize("diff", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data,
        lambda data: data[:-1],
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: BOM + data.replace(b"\n", b"\r\n")[:-2],
    ],
    ids=["LF", "unterminated", "CRLF", "BOM CRLF unterminated"],
)
def test_every_spelling_of_a_diff_applies_and_the_file_keeps_its_form(diff, saved):
    assert edited(saved(BEFORE), unified_diff=diff) == saved(AFTER)


@pytest.mark.parametrize("header", ["", "--- \n+++ \n", "--- before\n+++ after\n", HEADER])
def test_the_path_names_the_file_when_headers_do_not(header):
    assert edited(BEFORE, path="./m.py", unified_diff=header + HUNK) == AFTER


@pytest.mark.parametrize(
    ("before", "hunks", "after"),
    [
        (BEFORE, HUNK + "+c = 4\n", AFTER + b"c = 4\n"),
        (b"a\n\nb\n", "@@\n a\n\n-b\n+c\n", b"a\n\nc\n"),
        (b"all:\n\tcc a\n", "@@\n all:\n-\tcc a\n+\tcc b\n", b"all:\n\tcc b\n"),
        (b"x\nx\nx\n", "@@ -2 +2 @@\n-x\n+y\n", b"x\ny\nx\n"),
        (b"a\nb\nc\n", "@@\n-c\n+C\n@@\n-a\n+A\n", b"A\nb\nC\n"),
        (b"a\nb\nc\n", "@@\n-a\n+A\n b\n@@\n b\n-c\n+C\n", b"A\nb\nC\n"),
        (b"a\nb\n", "@@ -1,0 +2 @@\n+x\n", b"a\nx\nb\n"),
        (b"a\r\nb\r\n", "@@ -1,0 +2 @@\n+x\n", b"a\r\nx\r\nb\r\n"),
        (b"a\r\nb", "@@\n b\n+c\n", b"a\r\nb\r\nc"),
        (b"a\r\nb", "@@\n a\n-b\n", b"a"),
        (b"a\nb\r\nc\nd\r\n", "@@\n a\n-b\n+B\n c\n+x\n d\n", b"a\nB\r\nc\nx\nd\r\n"),
        (b"a\r\n", "@@\n-a\r\n+a\n", b"a\n"),
        (b"a", f"@@\n-a\n{NO_NEWLINE}+a\n", b"a\n"),
        (b"a\n", f"@@\n-a\n+a\n{NO_NEWLINE}", b"a"),
        (b"x\nx", f"@@\n-x\n{NO_NEWLINE}+y\n{NO_NEWLINE}", b"x\ny"),
        (BOM + b"a\n", "@@\n+top\n a\n", BOM + b"top\na\n"),
        (BOM + b"a\n", "@@\n-\ufeffa\n+\ufeffb\n", BOM + b"b\n"),
        (b"caf\xe9\na\n", "@@\n caf\ufffd\n-a\n+b\n", b"caf\xe9\nb\n"),
        (
            b"a\x0cb\n\x0c\nc\rd\n",
            "@@\n a\x0cb\n \x0c\n-c\rd\n+\u2028\n",
            b"a\x0cb\n\x0c\n\xe2\x80\xa8\n",
        ),
        (b"-- old\nx\n", "@@\n--- old\n+++ new\n x\n", b"++ new\nx\n"),
        (b"-- a\nx\n", "@@ -1 +1 @@\n--- a\n+++ b\n@@ -2 +2 @@\n-x\n+y\n", b"++ b\ny\n"),
        (b"", "@@ -0,0 +1 @@\n+a\n", b"a\n"),
        (b"a\n", "@@ -1 +0,0 @@\n-a\n", b""),
    ],
)
def test_a_hunk_changes_exactly_its_lines(before, hunks, after):
    assert edited(before, unified_diff=HEADER + hunks) == after


def test_a_fence_that_is_context_does_not_end_the_diff():
    diff = f"```diff\n{HEADER}@@\n ```\n-a\n+b\n ```\n```\n"
    assert edited(b"```\na\n```\n", unified_diff=diff) == b"```\nb\n```\n"


def test_every_fenced_block_applies():
    diff = f"```\n{HEADER}@@\n-a\n+A\n```\nThen:\n- the next\n```\n{HEADER}@@\n-b\n+B\n```\n"
    assert edited(b"a\nb\n", unified_diff=diff) == b"A\nB\n"


@pytest.mark.parametrize(
    ("before", "diff", "said"),
    [
        (b"x\ny\nx\n", "@@\n-x\n+z\n", "lines 1 and 3"),
        (b"x\ny\ny\nx\n", "@@ -3 +3 @@\n-x\n+z\n", "lines 1 and 4"),
        (b"x\nx\nx\n", "@@\n x\n-x\n", "lines 1 and 2"),
        (b"\ta\n", "@@\n-    a\n+b\n", "only white space differs"),
        (BEFORE, "@@\n+c\n", "no context"),
        (BEFORE, "@@ -9,0 +10 @@\n+c\n", "no context"),
        (BEFORE, HUNK + HUNK, "Hunks 1 and 2 both change line 2"),
        (BEFORE, HUNK + " c = 4\n", "past the last line"),
        (BEFORE, f"@@\n-a = 1\n+a\n{NO_NEWLINE}", "the file goes on"),
        (BEFORE, "@@\n a = 1\n+def f():\nreturn 1\n", "'return 1', is not part of a hunk"),
        (BEFORE, HUNK + "oops\n+c = 4\n", "'+c = 4', is not part of a hunk"),
        (BEFORE, "-a = 1\n+a = 0\n@@\n-b = 2\n", "is not part of a hunk"),
        (BEFORE, f"```\n{HUNK}```\n+c = 4\n```\n", "'+c = 4', is not part of a hunk"),
        (BEFORE, f"```\n{HUNK}```\n```\n+c = 4\n```\n", "'+c = 4', is not part of a hunk"),
        (BEFORE, HEADER, "no hunk"),
        (BEFORE, "", "no hunk"),
        (BEFORE, "@@@ -1 -1 +1 @@@\n", "Combined"),
        (BEFORE, "diff --git a/m.py b/m.py\nGIT binary patch\n", "Binary"),
        (b"caf\xe9\n", "@@\n-caf\ufffd\n+caf\ufffd!\n", "not UTF-8"),
    ],
)
def test_a_doubtful_diff_is_refused_with_its_cause(before, diff, said):
    assert said in refusal({"m.py": before}, path="m.py", unified_diff=diff)


def test_a_refusal_names_the_hunk_and_shows_the_file_where_it_nearly_fits():
    data = b"".join(b"line %d\n" % n for n in range(1, 100))
    diff = HEADER + "@@\n-line 1\n+one\n@@\n line 50\n-line 5l\n+x\n line 52\n"
    message = refusal({"m.py": data}, unified_diff=diff)
    assert "Patch 1 of 1: m.py: Hunk 2 does not match" in message
    assert "expects 'line 5l' at line 51" in message
    assert "51|line 51" in message


def test_a_refusal_is_short_and_printable_whatever_the_file_holds():
    message = refusal({"m.py": (b"\x1b\0\xff" * 9000 + b"\n") * 20}, unified_diff=GOOD)
    assert len(message.encode()) < 4000
    assert message.replace("\n", "").isprintable()
