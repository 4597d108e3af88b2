import difflib
import os
import random
import subprocess

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from sandbox_service.patches import PatchError, apply_patches
from sandbox_service.patches.text import find_runs
from tests.patches.edits import BEFORE, GOOD, HEADER, NO_NEWLINE, edited, patched
from whetstone.trees import EXECUTABLE, FILE, LINK, Entry, Tree, encode_path
from whetstone.v1.actions_pb2 import Patch

LINES = [
    "a",
    "a",
    "b",
    "",
    " ",
    "\tx",
    "-- x",
    "++ y",
    "-- a/m.py",
    "++ b/m.py",
    "- ",
    "@@ -1 +1 @@",
    "```",
    "\x0c",
    "x\ry",
    "é\u2028",
    "\ufeffa",
    "diff --git a/x b/x",
    NO_NEWLINE[:-1],
]
NAMES = [
    "m.py",
    "a",
    "a/m.py",
    "b/m.py",
    "b",
    "two words",
    "d/é",
    'q"\t',
    "x b/y",
    "\udcff",
    "end ",
]


def random_text(rng):
    endings = rng.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    text = "".join(rng.choice(LINES) + rng.choice(endings) for _ in range(rng.randrange(25)))
    return text[:-1] if rng.random() < 0.3 else text


def revised(rng, text):
    lines = text.split("\n")
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(lines) + 1)
        lines[at : at + rng.randrange(3)] = random_text(rng).split("\n")[: rng.randrange(3)]
    return "\n".join(lines)


def random_tree(rng, texts):
    tree = Tree.of({})
    for name in rng.sample(NAMES, 7):
        mode = rng.choice([FILE] * 6 + [EXECUTABLE, LINK])
        text = revised(rng, texts[name if rng.random() < 0.7 else rng.choice(NAMES)])
        data = rng.choice([b"m.py", b"gone"]) if mode == LINK else text.encode()
        tree = tree.changed({name: Entry.file(data, mode)})
    return tree


def git_diff(folder, before, after, options):
    def git(*arguments, stdin=None):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-C", folder, *arguments]
        return subprocess.run(command, input=stdin, env=env, capture_output=True, check=True).stdout

    stream = b""
    for branch, tree in ((b"before", before), (b"after", after)):
        stream += b"commit refs/heads/%s\ncommitter t <t@example.com> 0 +0000\ndata 0\n" % branch
        for path, _, entry in Tree.of({}).differences(tree):
            mode = 0o120000 if entry.is_link else entry.mode
            name = b"".join(b"\\%03o" % byte for byte in encode_path(path))
            data = entry.node.data
            stream += b'M %o inline "%s"\ndata %d\n%s\n' % (mode, name, len(data), data)
    git("init", "-q", "--bare", "--template=")
    git("fast-import", "--quiet", stdin=stream)
    return git("diff", *options, "before", "after", "--").decode()


@pytest.mark.parametrize("seed", range(120))
def test_any_diff_from_git_reproduces_its_target(seed, tmp_path):
    rng = random.Random(seed)
    texts = {name: random_text(rng) for name in NAMES}
    before, after = random_tree(rng, texts), random_tree(rng, texts)
    options = [f"-U{rng.choice([0, 1, 3])}", rng.choice(["-M", "-C", "--no-renames"])]
    options += rng.choice([[], [], ["--no-prefix"]])
    diff = git_diff(tmp_path, before, after, options)
    assert apply_patches(before, [Patch(unified_diff=diff)]) is after


@settings(max_examples=500)
@given(st.integers(0, 2**32), st.integers(1, 3))
@example(139, 1)  # Its hunk holds two lines that read like a file's header.
def test_any_diff_from_difflib_reproduces_its_target(seed, context):
    rng = random.Random(seed)
    before = random_text(rng)
    after = revised(rng, before)
    assume(before != after)
    # difflib has no marker for a last line without a newline, so each line gets one.
    old, new = ([line + "\n" for line in text.split("\n")] for text in (before, after))
    diff = "".join(difflib.unified_diff(old, new, "a/m.py", "b/m.py", n=context))
    assert edited("".join(old).encode(), unified_diff=diff) == "".join(new).encode()


@given(st.text("ab", max_size=30), st.lists(st.text("ab", min_size=1, max_size=5), max_size=6))
def test_the_search_finds_the_first_two_starts_of_each_run(lines, runs):
    expected = [[i for i in range(len(lines)) if lines.startswith(run, i)][:2] for run in runs]
    assert find_runs(lines, runs) == expected


@settings(max_examples=300)
@given(
    st.text("ab\n", min_size=1, max_size=12),
    st.text("ab\n", max_size=6),
    st.text("ab\n", max_size=6),
)
def test_replacing_in_a_crlf_file_agrees_with_its_lf_twin(text, head, new):
    def crlf(plain):
        return plain.replace("\n", "\r\n").encode()

    whole = f"{head}<{text}>\n"
    result = edited(crlf(whole), path="m.py", old_text=f"<{text}", new_text=new)
    assert result == crlf(whole.replace(f"<{text}", new))


FRAGMENTS = [
    *GOOD.splitlines(keepends=True),
    GOOD,
    HEADER,
    NO_NEWLINE,
    "@@\n",
    "@@ -0,0 +1 @@\n",
    "\n",
    "@@ -2,0 +3 @@\n",
    "```\n",
    "--- /dev/null\n",
    "+++ /dev/null\n",
    "+++ b/d\n",
    "--- a/l\n",
    '+++ "b/\\377\\0\\777"\n',
    "diff --git a/m.py b/m.py\n",
    "diff --git \n",
    "rename from m.py\n",
    "rename to d/x/y\n",
    "copy from l\n",
    "copy to n\n",
    "new mode 120000\n",
    "-- \n",
    "\r\n",
    "deleted file mode 100644\n",
    "new file mode 100755\n",
    "+\ufeff\n",
    "@@ -" + "9" * 5000,
]


@settings(max_examples=1500)
@given(st.integers(0, 2**32), st.text(max_size=5))
def test_mangled_input_gives_a_tree_or_a_short_printable_refusal(seed, noise):
    rng = random.Random(seed)
    pieces = GOOD.splitlines(keepends=True)
    for _ in range(rng.randrange(1, 7)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randrange(3)] = rng.choices([*FRAGMENTS, noise], k=rng.randrange(3))
    data = rng.choice([BEFORE, BEFORE, BEFORE[:-1], b"", b"\xff\r", b"\xef\xbb\xbf"])
    files = {"m.py": data, "d/x": b"", "l": Entry.file(b"m.py", LINK)}
    path = rng.choice(["", "", "m.py", "l", noise])
    try:
        result = patched(files, path=path, unified_diff="".join(pieces))
    except PatchError as error:
        assert 0 < len(str(error).encode()) < 4000
        assert str(error).replace("\n", "").replace("\t", "").isprintable()
    else:
        assert isinstance(result, Tree)
