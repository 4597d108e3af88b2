import pytest

from tests.support.commands import write_files
from whetstone import BrokenTaskError
from whetstone.tasks import load_task, parse_scenario
from whetstone.tasks.sources import find_sources

CLEAN = """\
slug: tidy
description: Tidy it.
difficulty: easy
graders:
  lint: {weight: 1}
test_paths: [tests]
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n\n{CLEAN}\n\n".encode(),
        CLEAN.replace("difficulty: easy", "Difficulty: EASY").encode(),
        CLEAN.replace("[tests]", r"[.\tests\]").encode(),
        CLEAN.replace(" {weight: 1}", "").encode(),
        f"{CLEAN}name:\ninvariants:\nmax_steps: '30'\n".encode(),
    ],
)
def test_a_scenario_reads_the_same_however_it_was_saved(saved):
    assert parse_scenario(saved).model_dump() == parse_scenario(CLEAN.encode()).model_dump()


def test_a_case_may_expect_null():
    text = "{slug: a, description: b, kind: debug, function: f, cases: [{args: [1], expected: }]}"
    assert parse_scenario(text.encode()).cases[0].expected_text == "None"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected lines of `key: value`"),
        (CLEAN + "max_step: 3", "max_step: unknown key"),
        (CLEAN + "max_steps: 0", "max_steps: .*greater than or equal to 1"),
        (CLEAN + "slug: other", "'slug' is given twice"),
        (CLEAN + "format: 3", "upgrade Whetstone"),
        (CLEAN + "kind: debug", "cases: a debug task needs this key"),
        (CLEAN + "source_paths: src", "source_paths: expected a list"),
        (CLEAN + "source_paths: [../up]", "source_paths.0: .* within repo/"),
        (CLEAN.replace("Tidy it.", ""), "description: this key is missing or empty$"),
        (CLEAN.replace("weight: 1", "weight: heavy"), "graders.lint.weight"),
        (CLEAN.replace("  lint", "\tlint"), r"line 5.*\\tlint"),
        (CLEAN.replace("slug: ", "slug:\xa0"), r"slug:\\xa0tidy"),
        (f"```yaml\n{CLEAN}```", "line 1.*```yaml"),
        pytest.param(CLEAN + "name: " + "[" * 10_000, "nesting", id="deep"),
    ],
)
def test_a_wrong_scenario_is_refused_by_file_and_cause(tmp_path, text, cause):
    write_files(tmp_path, {"scenario.yaml": text, "repo/m.py": ""})
    with pytest.raises(BrokenTaskError, match=f"^{tmp_path}/scenario.yaml: .*{cause}"):
        load_task(tmp_path)


def test_a_task_without_files_is_refused(tmp_path):
    with pytest.raises(BrokenTaskError, match="repo/: this folder is missing or empty"):
        load_task(write_files(tmp_path, {"scenario.yaml": CLEAN}))


def test_a_task_is_not_passed_over_for_its_scenarios_name(tmp_path):
    write_files(tmp_path, {"a/scenario.yaml": CLEAN, "b/scenario.yml": CLEAN, "b/repo/m.py": ""})
    with pytest.raises(BrokenTaskError, match=r"b/scenario\.yml: rename it"):
        find_sources(tmp_path)
