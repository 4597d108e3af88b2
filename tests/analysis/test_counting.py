"""What is a finding, whose it is, and what happens to files that cannot be read."""

import argparse
import inspect
import re

import pytest
from radon.complexity import cc_visit
from radon.visitors import Function

from tests.analysis.catalogue import RETRY
from tests.analysis.samples import feedback, text
from tests.support.grading import grade, make_task, result_of
from whetstone.errors import BrokenTaskError

ALL = {"lint": {}, "style": {}, "complexity": {}, "symbol": {}}


def codes(service, source, **graders):
    report = grade(service, make_task({"lib.py": source}, graders=graders))
    return [line.split()[1] for line in feedback(report)]


def test_each_mend_raises_the_score_by_its_share(grader_service):
    lines = ["import os\n", "import re\n", "import sys\n", "import json\n"]
    task = make_task({"lib.py": "".join(lines)}, graders={"lint": {}})
    reports = [grade(grader_service, task, {"lib.py": "".join(lines[n:])}) for n in range(5)]
    assert [report.score.value for report in reports] == [0, 0.25, 0.5, 0.75, 1]
    assert feedback(reports[3]) == ["lib.py:1 F401 `json` imported but unused"]


def test_only_listed_targets_pay(grader_service):
    graders = {"lint": {"targets": [{"path": "lib.py", "code": "e7", "scope": "_retry"}]}}
    task = make_task({"lib.py": "import os\n" + RETRY}, graders=graders)
    mended = "import os\n" + RETRY.replace("except:", "except OSError:")
    assert grade(grader_service, task, {"lib.py": RETRY}).score.value == 0
    assert grade(grader_service, task, {"lib.py": mended}).score.value == 1


def test_no_code_is_counted_by_both_lint_and_style(grader_service):
    graders = {"lint": {"select": ["E", "F", "I"]}, "style": {}}
    task = make_task({"lib.py": "import sys\nimport os\nA=1\n"}, graders=graders)
    report = grade(grader_service, task)
    lint, style = ({line.split()[1] for line in result_of(report, n).feedback} for n in graders)
    assert (lint, style) == ({"F401", "I001"}, {"D100", "E225"})


def test_names_that_callers_depend_on_are_not_targets(grader_service):
    source = (
        "def getAll(maxRows):\n    myRows = maxRows\n    return myRows\ndef _toInt(aB):\n    pass\n"
    )
    assert codes(grader_service, source, style={"select": ["N"]}) == ["N806", "N802", "N803"]


def test_a_setter_and_an_overload_do_not_contradict_their_annotations(grader_service):
    source = """
        class Box:
            @size.setter
            def size(self, size: int) -> None:
                self.inner = size

            @overload
            def pick(self, key: None) -> int: ...
        """
    assert codes(grader_service, source, style={"select": ["WS2"]}) == []


def test_a_wrong_option_names_its_key(grader_service):
    with pytest.raises(BrokenTaskError, match=r"graders\.lint\.line_lenght"):
        codes(grader_service, "A = 1\n", lint={"line_lenght": 80})


def test_an_unknown_rule_is_an_error_and_not_a_clean_file(grader_service):
    with pytest.raises(BrokenTaskError, match="ZZ9"):
        codes(grader_service, "A = 1\n", lint={"select": ["ZZ9"]})


@pytest.mark.parametrize(
    "saved",
    [
        "import os\r\nNAME = 'é'\r\n".encode(),
        "import os\nNAME = 'é'\n".encode("utf-8-sig"),
        "import os\nNAME = 'é'\n".encode("latin-1").replace(
            b"import", b"# coding: latin-1\nimport"
        ),
    ],
    ids=["crlf", "bom", "latin-1"],
)
def test_a_file_is_read_as_python_reads_it(grader_service, saved):
    assert codes(grader_service, saved, lint={}) == ["F401"]


@pytest.mark.parametrize(
    "broken",
    [
        b"def (",
        b"A = 1\0",
        b"\xff\xfe",
        b"A = " + b"1+" * 20_000 + b"1",
        b"(" * 5000,
        b"A = " + b"-" * 9000 + b"1",
    ],
    ids=["syntax", "null", "encoding", "sum", "brackets", "signs"],
)
def test_a_file_that_cannot_be_read_closes_the_gate(grader_service, broken):
    task = make_task({"lib.py": "import os\n"}, graders=ALL)
    report = grade(grader_service, task, {"lib.py": "import new", "new.py": broken})
    assert (report.score.value, dict(report.penalties)) == (0, {"syntax_error": 0.3})
    assert all(result.errors[0].startswith("new.py:") for result in report.results)


def test_a_sum_too_long_for_radon_is_still_graded(grader_service):
    source = "def total():\n    return " + "1+" * 500 + "1\n"
    task = make_task({"lib.py": "import os\n" + source}, graders={**ALL, "style": {"weight": 0}})
    report = grade(grader_service, task, {"lib.py": source})
    assert result_of(report, "lint").score == 0.5


def test_a_file_that_never_parsed_is_left_out(grader_service):
    task = make_task({"lib.py": "import os\n", "old.py": "print 'hi'\n"}, graders={"lint": {}})
    assert grade(grader_service, task, {"lib.py": ""}).score.value == 1


def test_feedback_is_bounded(grader_service):
    report = grade(grader_service, make_task({"lib.py": "A = 1;\n" * 500}, graders={"lint": {}}))
    assert feedback(report)[40:] == ["... and 460 more"]


def test_complexity_agrees_with_radon_where_nothing_is_nested(grader_service):
    source = inspect.getsource(argparse)
    blocks = [b for b in cc_visit(source) if isinstance(b, Function) and b.complexity > 7]
    expected = {block.fullname: block.complexity for block in blocks if not block.closures}
    graders = {"complexity": {"select": ["WC001"], "max_complexity": 7}}
    lines = feedback(grade(grader_service, make_task({"lib.py": source}, graders=graders)))
    found = dict(re.findall(r"`(\S+)` has complexity (\d+)", "\n".join(lines)))
    assert len(expected) > 5
    assert {name: int(found[name]) for name in expected} == expected


LINEAR = {
    "own items": "for row in rows:\n    for cell in row.cells:\n        print(cell)",
    "by key": "for row in rows:\n    for cell in other[row.a, row.b]:\n        print(cell)",
    "by built key": "for r in rows:\n    key = r.a, r.b\n    print(sorted(other.get(key, [])))",
    "fixed table": "for row in rows:\n    for size in (1, 5, 12):\n        print(row, size)",
    "grid": "for i in range(rows):\n    for j in range(other):\n        print(g[i][j])",
    "batches": "for i in range(0, len(rows), other):\n    print(sum(rows[i : i + other]))",
    "set": "seen = set()\nfor row in rows:\n    if row not in seen:\n        seen.add(row)",
    "cursor": "j = 0\nfor row in rows:\n"
    "    while j < len(other) and other[j] < row:\n        j += 1",
    "own text": "for row in rows:\n    line = 'a'\n    line += row\n    print(line)",
    "on the way out": "for row in rows:\n    if row:\n        return sorted(other)",
    "tree": "return f(rows.left, other + 1) + f(rows.right, other + 1)",
    "halves": "mid = len(rows) // 2\nreturn f(rows[:mid], other) + f(rows[mid:], other)",
    "one way or the other": "if other:\n    return f(rows - 1, other)\nreturn f(rows - 2, other)",
}
QUADRATIC = {
    "WC101": "for i in range(len(rows)):\n"
    "    for j in range(i + 1, len(rows)):\n        print(rows[j])",
    "WC102": "for row in rows:\n    other.sort()",
    "WC103": "seen = []\nfor row in rows:\n    if row not in seen:\n        seen.append(row)",
    "WC104": "out = ''\nfor row in rows:\n    out += row\n    out += ','",
    "WC105": "return min(f(rows - coin, other) for coin in (1, 5))",
}


def function(body):
    return "def f(rows, other):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize("body", LINEAR.values(), ids=LINEAR)
def test_linear_work_is_no_finding(grader_service, body):
    assert codes(grader_service, function(body), complexity={}) == []


@pytest.mark.parametrize("code", QUADRATIC)
def test_each_growth_pattern_is_found_once(grader_service, code):
    assert codes(grader_service, function(QUADRATIC[code]), complexity={}) == [code]


def test_growth_is_followed_into_another_module(grader_service):
    repo = {
        "lib.py": "from pkg.find import has as holds\n"
        + function("pool = list(other)\nreturn [holds(pool, row) for row in rows]"),
        "pkg/find.py": text("def has(items, item):\n    return item in items\n"),
    }
    [line] = feedback(grade(grader_service, make_task(repo, graders={"complexity": {}})))
    assert line.startswith("lib.py:4 WC103")
    assert line.endswith("(pkg/find.py:2)")
