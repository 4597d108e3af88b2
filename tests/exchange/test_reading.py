import json
import subprocess

import pyarrow
import pyarrow.parquet
import pytest

from task_builder.exchange.inward.names import Names, files_named
from task_builder.exchange.inward.places import Clones, image_for
from task_builder.exchange.inward.rows import holds_rows, rows_in_file
from task_builder.exchange.outward.files import patch_between
from tests.exchange import shop
from whetstone.errors import InvalidRequestError
from whetstone.folders import read_folder, write_folder
from whetstone.predictions import imported_task_id, instance_id_of
from whetstone.trees import EXECUTABLE, Entry, Tree

ROW = shop.row("abc1234", None)
AS_TEXT = ROW | {key: json.dumps(ROW[key]) for key in ("FAIL_TO_PASS", "PASS_TO_PASS")}
SAVERS = {
    "lines": lambda path, row: path.write_text(f"\ufeff\r\n{json.dumps(row)}\r\n\r\n"),
    "array": lambda path, row: path.write_text(json.dumps([row])),
    "indented": lambda path, row: path.write_text(json.dumps(row, indent=2), newline="\r\n"),
    "capitals": lambda path, row: path.write_text(json.dumps({k.upper(): row[k] for k in row})),
    "parquet": lambda path, row: pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist([row]), path
    ),
}


@pytest.mark.parametrize("given", [ROW, AS_TEXT], ids=["arrays", "text"])
@pytest.mark.parametrize("form", SAVERS)
def test_a_row_reads_the_same_however_it_was_saved(tmp_path, form, given):
    SAVERS[form](path := tmp_path / "rows", given)
    assert holds_rows(path)
    [(_, row)] = rows_in_file(path)
    assert (row.fail_to_pass, row.pass_to_pass) == ([shop.TOTAL], shop.LABELS)
    assert (row.problem_statement, row.patch, row.image) == (shop.STATEMENT, ROW["patch"], "")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"FAIL_TO_PASS": "['a']"}, "fail_to_pass: expected a list"),
        ({"FAIL_TO_PASS": "[]"}, "fail_to_pass: "),
        ({"problem_statement": " \n"}, "problem_statement: this key is missing or empty"),
        ({"patch": None}, "patch: this key is missing or empty"),
    ],
)
def test_a_bad_row_says_which_key_is_wrong(tmp_path, changes, reason):
    (path := tmp_path / "rows.json").write_text(json.dumps([ROW | changes, 3, ROW]))
    bad, number, good = (row for _, row in rows_in_file(path))
    assert bad.startswith(reason)
    assert number.startswith("expected an object")
    assert good.instance_id == "acme__shop-1"


@pytest.mark.parametrize("data", [b"PAR1 and no more", b'[{"instance_id": "a"', b"[" * 100_000])
def test_a_broken_file_is_refused_whole(tmp_path, data):
    (path := tmp_path / "rows").write_bytes(data)
    with pytest.raises(InvalidRequestError, match="is not valid"):
        list(rows_in_file(path))


def test_function_tasks_are_not_taken_for_rows(tmp_path):
    (path := tmp_path / "set.jsonl").write_text('{"buggy": "", "cases": [{"instance_id": 1}]}')
    assert not holds_rows(path)


DJANGO = "tests/basic/tests.py"
FILES = Tree.from_files(
    {DJANGO: b'class A:\n    def test_b(self):\n        """\n  It adds up.\n"""'}
)
SPELLINGS = {
    f"{DJANGO}::A::test_b": [
        *("test_b (basic.tests.A)", "test_b (basic.tests.A.test_b)", "It adds up.", "test_b"),
        f"{DJANGO}::A::()::test_b",
    ],
    "t.py::test_c[x y]": ["t.py::test_c[x", " t.py::test_c[x  y] "],
    "a/b_test.go::TestSum::of_two": ["TestSum/of_two"],
    "a.test.js::cart::adds up": ["cart adds up", "a.test.js > cart > adds up", "adds up"],
}


def test_a_test_is_found_by_what_each_runner_prints_for_it():
    names = Names(SPELLINGS, FILES)
    for test, spellings in SPELLINGS.items():
        assert [names.meant_by(name) for name in spellings] == [[test]] * len(spellings)
    assert names.meant_by("[100%]") == names.meant_by("t.py::test") == []
    assert files_named(["test_b (basic.tests.A)", "[100%]", ""], FILES, [".", "tests"]) == {DJANGO}


def test_a_commit_is_found_in_a_folder_of_clones(tmp_path):
    base, _ = shop.write_clone(tmp_path / "acme/shop")
    clones = Clones([tmp_path])
    assert clones.find(base[:8])[0].read("shop/__init__.py") == shop.FAULTY.encode()
    assert [clones.find(name) for name in ("0" * 40, "--all", "")] == [None] * 3


def test_ids_survive_the_journey():
    assert instance_id_of(imported_task_id("set", "bug-17")) == "bug-17"
    assert instance_id_of("click/mined-1a") == "click__mined-1a"
    assert image_for("{id} {swebench_id}", "A__b-1") == "A__b-1 a_1776_b-1"


def test_a_patch_carries_every_byte_and_mode(tmp_path):
    before = Tree.from_files({"a b.py": b"a\r\n", "gone": b"x", ".gitattributes": b"* text\n"})
    new = {"a b.py": b"b\r\nc", "gone": None, "é/bin": b"\0\1", "run": Entry.file(b"x", EXECUTABLE)}
    write_folder(before, tmp_path)
    patch = patch_between(before, after := before.changed(new))
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
    assert read_folder(tmp_path) is after
