"""Short ways to state an edit and its outcome."""

import pytest

from sandbox_service.patches import PatchError, apply_patches
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Patch

HEADER = "--- a/m.py\n+++ b/m.py\n"
BODY = " a = 1\n-b = 2\n+b = 3\n"
HUNK = "@@ -1,2 +1,2 @@\n" + BODY
GOOD = HEADER + HUNK
BEFORE = b"a = 1\nb = 2\n"
AFTER = b"a = 1\nb = 3\n"
NO_NEWLINE = "\\ No newline at end of file\n"
BOM = b"\xef\xbb\xbf"


def patched(files, **fields):
    return apply_patches(Tree.from_files(files), [Patch(**fields)])


def edited(data, **fields):
    return patched({"m.py": data}, **fields).read("m.py")


def refusal(files, **fields):
    with pytest.raises(PatchError) as caught:
        patched(files, **fields)
    return str(caught.value)
