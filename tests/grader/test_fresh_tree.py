"""What of the agent's workspace is graded."""

import json

import pytest

from tests.support.grading import grade, make_task
from whetstone.trees import LINK, Entry

REPO = {"pkg/__init__.py": "", "pkg/a.py": "", "tests/test_a.py": "", "data.json": "1"}
TASK = make_task(REPO, hidden={"tests/test_b.py": ""}, graders={"listing": {}})


def graded(service, changes, **options):
    report = grade(service, TASK, changes, **options)
    listing, *notes = report.results[0].feedback
    files, sources = json.loads(listing)
    return set(files), set(sources), " ".join(notes)


def test_sources_may_be_added_and_deleted_and_hidden_files_come_last(extended):
    changes = {"pkg/a.py": None, "pkg/json.py": "", "more/b.py": "", "tests/test_a.py": None}
    changes["pkg/__init__.py"] = "from . import json\nimport more.b"
    files, sources, _ = graded(extended, changes)
    assert sources == {"pkg/__init__.py", "pkg/json.py", "more/b.py"}
    assert files == {*sources, "tests/test_a.py", "data.json"}
    assert graded(extended, changes, final=True)[0] == {*files, "tests/test_b.py"}


@pytest.mark.parametrize(
    ("path", "content", "why"),
    [
        ("pkg/conftest.py", "", "set-up"),
        ("sitecustomize/__init__.py", "", "set-up"),
        (".pytest.toml", "", "set-up"),
        ("tests/helper.py", "", "own tests"),
        ("pkg/a.so", "", "compiled"),
        ("pkg/a.py.txt", "", "only Python"),
        ("json.py", "", "would hide"),
        ("_pytest/__init__.py", "", "would hide"),
        ("my module.py", "", "can import"),
        ("repro.py", "import pytest", "nothing imports it"),
        ("pkg/scratch.py", "def (", "nothing imports it"),
        ("pkg/b.py", Entry.file(b"../tests/test_a.py", LINK), "links"),
    ],
)
def test_anything_else_is_left_out_and_the_agent_is_told_why(extended, path, content, why):
    files, _, notes = graded(extended, {path: content})
    assert files == set(REPO)
    assert why in notes and path in notes


def test_what_the_usual_tools_leave_behind_is_not_worth_a_note(extended):
    assert graded(extended, {".coverage": "", ".ruff_cache/a": ""})[2] == ""


@pytest.mark.parametrize(
    "loading",
    [
        "from .new import a",
        "from pkg import (\n    other,\n    new as old,\n)",
        "import os, \\\n  pkg.new",
        "def later():\n    importlib.import_module('.new', 'pkg')",
        "PLUGINS = ['pkg.new:main']",
        "for found in pkgutil.iter_modules(__path__): ...",
    ],
)
def test_a_new_module_is_graded_however_it_is_loaded(extended, loading):
    changes = {"pkg/a.py": loading, "pkg/new.py": "from . import deeper", "pkg/deeper.py": ""}
    assert graded(extended, changes)[1] >= changes.keys()


def test_a_new_module_may_lie_beside_a_lone_source_file(extended):
    task = make_task(REPO, source_paths=["pkg/a.py"], graders={"listing": {}})
    changes = {"pkg/a.py": "from . import new, far", "pkg/new.py": "", "other/far.py": ""}
    _, sources = json.loads(grade(extended, task, changes).results[0].feedback[0])
    assert sources == ["pkg/a.py", "pkg/new.py"]


PYTHON = {
    "pkg/a.py": "PAGES = 'templates'; RATES = 'rates.json'",
    "tests/test_a.py": "open('answers.csv'), open('rates.json'), render('page.html')",
}
JAVASCRIPT = {"package.json": '{"jest": {"setupFiles": ["<rootDir>/src/prepare"]}}'}


@pytest.mark.parametrize(
    ("language", "repo", "graded_paths", "judges"),
    [
        (
            "python",
            PYTHON,
            "rates.json pkg/templates/page.html pkg/speed.c pkg/query.sql pkg/fixtures/a.py",
            "answers.csv tests/a.json pkg/testdata/a.json pkg/__snapshots__/a.ambr pkg/a.pyc a.pth"
            " pkg/a.abi3.so pyproject.toml setup.cfg requirements-dev.txt uv.lock tox.ini Makefile"
            " pkg.egg-info/entry_points.txt check.sh",
        ),
        (
            "typescript",
            JAVASCRIPT,
            "src/a.ts src/en.json src/page.vue index.mjs src/latest.js",
            "src/a.test.ts src/a.spec.tsx src/__mocks__/fs.js src/__snapshots__/a.snap test.js"
            " src/prepare.js src/package.json node_modules/chai/index.js jest.config.js"
            " .mocharc.yml vitest.config.mts tsconfig.build.json .babelrc src/setupTests.ts"
            " yarn.lock",
        ),
        (
            "go",
            {},
            "a.go internal/b.go page.tmpl",
            "a_test.go testdata/a.txt go.mod go.sum vendor/x/assert.go a.golden",
        ),
    ],
    ids=["python", "typescript", "go"],
)
def test_any_file_is_graded_but_those_that_judge(extended, language, repo, graded_paths, judges):
    paths = [*graded_paths.split(), *judges.split()]
    task = make_task(
        dict.fromkeys(paths, "") | repo,
        kind="repair",
        language=language,
        tests={"command": "sh ./check.sh"},
        graders={"listing": {}},
    )
    listing = grade(extended, task, dict.fromkeys(paths)).results[0].feedback[0]
    left = {path for path in json.loads(listing)[0] if path in paths}
    assert left == set(judges.split())


def test_a_repair_may_add_data_but_its_leftovers_are_not_graded(extended):
    task = make_task(REPO, kind="repair", graders={"listing": {}})
    added = {"pkg/en.json": "", "rates.csv": "", "pages/home.html": ""}
    leftovers = {"out.log": "", "scratch/out.txt": "", "tests/test_a.py/data": ""}
    changes = {"pkg/a.py": "open('rates.csv'); listdir('pages')", "tests/test_a.py": None}
    listing = grade(extended, task, changes | added | leftovers).results[0].feedback[0]
    assert json.loads(listing) == [sorted({*REPO, *added}), ["pkg/__init__.py", "pkg/a.py"]]


def test_a_large_leftover_does_not_stop_the_code_from_being_graded(extended):
    task = make_task(REPO, kind="repair", graders={"listing": {}})
    changes = {"pkg/dump.bin": bytes(33 << 20), "pkg/a.py": "import pkg.b", "pkg/b.py": ""}
    result = grade(extended, task, changes).results[0]
    assert "pkg/b.py" in result.feedback[0] and "too large" in result.feedback[1]
    assert not result.errors
