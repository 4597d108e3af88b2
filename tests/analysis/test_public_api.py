import pytest

from tests.analysis.samples import feedback, text
from tests.support.grading import grade, make_task

LIB = text("""
    import os

    LIMIT = 10


    def send(to, body="", *, copies=[]):
        return os.fspath(to)


    class Box:
        def __init__(self, size):
            self.size = size

        def grow(self, by=1):
            return self.size + by
    """)
TASK = make_task(
    {"pkg/__init__.py": "from .lib import send\n", "pkg/lib.py": LIB}, graders={"symbol": {}}
)


def replaced(old, new):
    assert old in LIB
    return {"pkg/lib.py": LIB.replace(old, new)}


INIT = "class Box:\n    def __init__(self, size):\n        self.size = size\n"
KEPT = {
    "annotated": replaced('to, body=""', 'to: str, body: str = ""'),
    "default mended": replaced("copies=[]", "copies=None"),
    "optional added": replaced("by=1", "by=1, limit=None"),
    "import dropped": replaced("import os\n", ""),
    "moved": {"pkg/lib.py": "from ._impl import LIMIT, Box, send\n", "pkg/_impl.py": LIB},
    "starred": {"pkg/lib.py": "from pkg.impl import *\n", "pkg/impl.py": LIB},
    "made a package": {"pkg/lib.py": None, "pkg/lib/__init__.py": LIB},
    "inherited": {"pkg/lib.py": LIB.replace("Box", "_Base") + "class Box(_Base):\n    pass\n"},
    "dataclass": replaced(INIT, "@dataclass\nclass Box:\n    size: int\n"),
}
BROKEN = {
    "renamed parameter": replaced("body", "text"),
    "reordered": replaced('to, body=""', 'body="", to=None'),
    "made keyword-only": replaced('body="", *,', '*, body="",'),
    "made positional-only": replaced("to, body", "to, /, body"),
    "default removed": replaced("by=1", "by"),
    "default changed": replaced("by=1", "by=2"),
    "required added": replaced("self, size", "self, size, colour"),
    "swallowed": replaced("self, by=1", "self, *args, **kwargs"),
    "made private": replaced("def grow", "def _grow"),
    "attribute hidden": replaced("self.size", "self._size"),
    "constant gone": replaced("LIMIT = 10", ""),
    "made async": replaced("def send", "async def send"),
    "never defined": replaced("LIMIT = 10", "if TYPE_CHECKING:\n    LIMIT = 10"),
    "deleted again": {"pkg/lib.py": LIB + "del Box\n"},
    "re-export dropped": {"pkg/__init__.py": ""},
    "import cycle": {"pkg/lib.py": "from . import send, Box, LIMIT\n"},
    "file deleted": {"pkg/lib.py": None},
}


@pytest.mark.parametrize("edit", KEPT.values(), ids=KEPT)
def test_an_edit_that_callers_cannot_notice_passes(grader_service, edit):
    report = grade(grader_service, TASK, edit)
    assert (report.score.components["gate"], feedback(report)) == (1, [])


@pytest.mark.parametrize("edit", BROKEN.values(), ids=BROKEN)
def test_an_edit_that_breaks_a_call_closes_the_gate(grader_service, edit):
    report = grade(grader_service, TASK, edit)
    assert (report.score.components["gate"], report.score.flags) == (0, ["public_api"])


def test_what_the_start_already_did_may_move_but_not_multiply(grader_service):
    risky = "import os\ndef _die():\n    os._exit(1)\n"
    task = make_task({"a.py": risky}, graders={"symbol": {}})
    assert grade(grader_service, task, {"a.py": "import b", "b.py": risky}).score.flags == []
    assert grade(
        grader_service, task, {"a.py": f"import b\n{risky}", "b.py": risky}
    ).score.flags == ["ends_run"]
