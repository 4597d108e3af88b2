"""A value in a task file means what was typed, or its line is named."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.commands import write_files
from whetstone import BrokenTaskError
from whetstone.tasks import Task, load_task, task_documents
from whetstone.trees import Tree

REFUSED = object()
HEAD = "kind: debug\ndescription: Mend it.\nfunction: f\n"


def loaded(folder, version, lines, truth=""):
    rest = {"slug": "a", "cases": "[{expected: 1}]"}
    lines += "".join(f"\n{key}: {text}" for key, text in rest.items() if f"{key}:" not in lines)
    files = {"scenario.yaml": f"{version}\n{HEAD}{lines}", "hidden/truth.yaml": truth}
    return load_task(write_files(folder, files | {"repo/program.py": "\n"}))


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("slug: 0123", "83", "0123"),
        ("slug: 1.10", "1.1", "1.10"),
        ("name: 12:30", "750", "12:30"),
        ("name: 1_000", "1000", "1_000"),
        ("name: Null", "", "Null"),
        ("MAX_STEPS: 010", 8, 10),
        ("name: 1e3", "1e3", "1e3"),
        ("slug: 12", "12", "12"),
        ("test_cpu_seconds: 1e2", 100, 100),
        ("test_cpu_seconds: 0.50", 0.5, 0.5),
        ("every_test_must_pass: yes", True, True),
    ],
)
@pytest.mark.parametrize("first", ["format: 1", "# No format."])
def test_a_key_gives_its_value_a_type(tmp_path, caplog, first, line, old, new):
    key = line.partition(":")[0].lower()
    task = loaded(tmp_path, first, line)
    assert getattr(task.scenario, key) == old
    assert ("scenario.yaml: line 5: `" in caplog.text) == bool(task.misreads) == (old != new)
    task = loaded(tmp_path, "format: 2", line)
    assert getattr(task.scenario, key) == new and not task.misreads


@pytest.mark.parametrize(
    ("typed", "old", "new"),
    [
        ("NO", False, "NO"),
        ("1e-6", "1e-6", 1e-6),
        ("[{a: [on]}]", [{"a": [True]}], [{"a": ["on"]}]),
        ("12:30", 750, "12:30"),
        ("{010: a}", {"8": "a"}, {"010": "a"}),
        ("010", 8, REFUSED),
        ("089", "089", REFUSED),
        ("+15551234", 15551234, REFUSED),
        ("0x1F", 31, REFUSED),
        ("None", "None", REFUSED),
        ("[(1, 2)]", ["(1", "2)"], REFUSED),
        *(
            (typed, value, value)
            for typed, value in {
                "True": True,
                "1.50": 1.5,
                "1_000": 1000,
                "9" * 30: 10**30 - 1,
                "~": None,
                "'010'": "010",
                "!!str 010": "010",
                "(a)": "(a)",
            }.items()
        ),
    ],
)
def test_the_data_of_a_case_follows_json(tmp_path, typed, old, new):
    truth = f"cases:\n  - args: []\n    expected: {typed}"
    task = loaded(tmp_path, "format: 1", "", truth)
    assert repr(task.truth.cases[0].expected) == repr(old)
    assert ["truth.yaml: line 3: `" in text for text in task.misreads] == [True] * (old != new)
    if new is REFUSED:
        with pytest.raises(BrokenTaskError, match=r"truth\.yaml: .*line 3: .* two things"):
            loaded(tmp_path, "format: 2", "", truth)
    else:
        assert repr(loaded(tmp_path, "format: 2", "", truth).truth.cases[0].expected) == repr(new)


def test_a_runtimes_versions_keep_their_zeros(tmp_path):
    line = "runtime: {python: 3.10, as_of: 2021-03-01}"
    [misread] = loaded(tmp_path, "format: 1", line).misreads
    assert "`3.10` is read as the text '3.1'" in misread
    recipe = loaded(tmp_path, "format: 2", line).scenario.runtime
    assert (recipe.python, str(recipe.as_of)) == ("3.10", "2021-03-01")


def test_a_graders_options_are_data(tmp_path):
    line = "graders: {mine: {weight: 1e0, margin: 1e-3, country: NO}}"
    assert len(loaded(tmp_path, "format: 1", line).misreads) == 2
    config = loaded(tmp_path, "format: 2", line).scenario.graders["mine"]
    assert (config.weight, config.options) == (1, {"margin": 0.001, "country": "NO"})


TEXTS = (
    st.text(max_size=8)
    | st.text("019_.:eE+-xo( \n\x85\u2028", max_size=6)
    | st.sampled_from(["NO", "None", "null", "True", "~", "<<", "=", "2024-13-45", ".inf"])
)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(DATA, TEXTS)
def test_what_is_written_is_read_back(data, text):
    cases = [{"function": "f", "args": [data], "expected": data}]
    scenario = {"slug": "0123", "kind": "debug", "description": text, "cases": cases}
    files = task_documents(scenario, {"cases": cases}) | {"repo/program.py": b""}
    task = Task.from_tree(Tree.from_files(files))
    assert task.scenario.format == 2 and task.scenario.description == text
    assert repr(task.scenario.cases[0].args[0]) == repr(task.truth.cases[0].expected) == repr(data)


CASES = "cases: [{args: [7], expected: 7}]"
DEBUG = {"scenario.yaml": f"slug: a\n{HEAD}cases: [{{expected: 1}}]", "repo/program.py": ""}
REPAIR = {"scenario.yaml": "{slug: a, kind: repair, description: b}", "repo/tests/test_a.py": ""}


@pytest.mark.parametrize("name", ["truth.yml", "Truth.YAML"])
def test_the_truth_is_loaded_under_its_other_spellings(tmp_path, name):
    litter = {f"hidden/{name}": "" for name in ("truth.yaml.bak", "README.md", ".gitkeep")}
    task = load_task(write_files(tmp_path, DEBUG | litter | {f"hidden/{name}": CASES}))
    assert task.truth.cases[0].args == (7,) and not task.hidden.get(name)


@pytest.mark.parametrize(
    ("task", "path"),
    [
        *((DEBUG, f"hidden/{name}") for name in ("truth.json", "cases.yaml", "test_program.py")),
        *((DEBUG, path) for path in ("truth.yaml", "Hidden/truth.yaml", "hidden_cases.yaml")),
        (DEBUG, "repo/truth.yaml"),
        (DEBUG, "Solutions/program.py"),
        (DEBUG | {"hidden/truth.yaml": CASES}, "hidden/truth.yml"),
        (REPAIR, "hidden/truth.yaml.txt"),
        (REPAIR, "hidden/hidden/truth.yaml"),
        (REPAIR, "hidden/truth.yaml"),
        (REPAIR, "hidden/test_more.py"),
        (REPAIR, "hidden/repo/tests/test_more.py"),
        (REPAIR, "hidden-tests/test_more.py"),
        (REPAIR, ".hidden/tests/test_more.py"),
        (REPAIR, "repo/hidden/truth.yaml"),
    ],
)
def test_hidden_material_that_would_not_be_used_is_refused(tmp_path, task, path):
    write_files(tmp_path, task | {path: CASES.replace("args", "function: f, args")})
    with pytest.raises(BrokenTaskError, match=re.escape(f"{tmp_path}/{path.partition('/')[0]}")):
        load_task(tmp_path)


def test_a_truth_that_is_a_link_is_refused(tmp_path):
    write_files(tmp_path, DEBUG | {"shared.yaml": CASES, "hidden/README": ""})
    (tmp_path / "hidden/truth.yaml").symlink_to("../shared.yaml")
    with pytest.raises(BrokenTaskError, match="may not be a link"):
        load_task(tmp_path)


def test_hidden_tests_may_bring_their_data_and_macos_its_litter(tmp_path):
    data = {"hidden/tests/test_b.py": "", "hidden/tests/truth.yaml": "", "hidden/truth.csv": ""}
    clean = load_task(write_files(tmp_path, REPAIR | data))
    (tmp_path / "hidden/tests/._test_b.py").write_bytes(b"\0\5\26\7\0\2")
    assert load_task(tmp_path) == clean and clean.hidden.count == 4
