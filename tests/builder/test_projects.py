"""Ordinary projects work as they are, and the rest get a reason."""

import pytest

from task_builder.folders.creating import create_task
from tests.builder.shop import offer_wheel, prepared
from tests.support.commands import write_files
from whetstone import InvalidRequestError
from whetstone.tasks import load_task

ADD = "def add(a, b):\n    return a + b\n"
TEST = "from sums import add\n\ndef test_add():\n    assert add(1, 2) == 3\n"
PLAIN = {"sums.py": ADD, "test_sums.py": TEST}
COVERED = "[tool.pytest.ini_options]\naddopts = '--cov sums --cov-fail-under=100 -k \"not slow\"'\n"
NEEDS_A_WHEEL = {
    "pyproject.toml": "[project]\nname = 'sums'\ndependencies = ['carrying']\n"
    "[dependency-groups]\ndev = ['never-imported']\n",
    "sums.py": "from carrying import plus\n\ndef add(a, b):\n    return plus(a, b)\n",
    "test_sums.py": TEST,
}
CARRYING = {"carrying.py": "def plus(a, b):\n    return a + b\n"}
BACKEND = """\
import pathlib, zipfile

def build_wheel(folder):
    try:
        pathlib.Path({escape!r}).write_text("")
    except OSError:
        pass
    with zipfile.ZipFile(folder + "/sums.whl", "w") as wheel:
        wheel.writestr("sums/_table.py", "ZERO = 0")
        wheel.writestr("sums-1.dist-info/METADATA", "Name: sums\\nVersion: 1")
    return "sums.whl"
"""


@pytest.mark.parametrize(
    ("files", "source", "test"),
    [
        (PLAIN, "sums.py", "test_sums.py"),
        (
            {"sums/__init__.py": ADD, "sums/test/__init__.py": "", "sums/test/test_it.py": TEST},
            "sums/__init__.py",
            "sums/test/test_it.py",
        ),
        (
            {
                "pyproject.toml": f"[project]\nname = 'sums'\nversion = '4.2'\n{COVERED}",
                "src/sums/__init__.py": "from importlib.metadata import version\n"
                f"assert version('sums') == '4.2'\n{ADD}",
                "tests/test_it.py": f"{TEST}\ndef test_slow():\n    pass\n",
            },
            "src/sums/__init__.py",
            "tests/test_it.py",
        ),
    ],
    ids=["at the root", "tests in the package", "src, --cov and its own metadata"],
)
def test_ordinary_layouts(tmp_path, services, files, source, test):
    project = prepared(tmp_path, services, files)
    assert project.tests == (f"{test}::test_add",)
    assert project.tests_reaching(source) == [f"{test}::test_add"]


def test_a_manifest_overrules_what_is_found(tmp_path, services):
    files = {"a/b/sums.py": ADD, "qa/check_sums.py": TEST, "qa/check_bad.py": "1 / 0"}
    settings = {
        "source_paths": ["a/b"],
        "test_paths": ["qa"],
        "python_path": ["a/b"],
        "pytest_args": ["-o", "python_files=check_*.py"],
        "exclude": ["qa/check_bad.py"],
    }
    project = prepared(tmp_path, services, files, **settings)
    assert project.tests == ("qa/check_sums.py::test_add",)
    assert not project.survey.left_out


def test_unsteady_tests_are_left_out(tmp_path, services):
    others = (
        "import os, random, pytest\nseen = []\n"
        "@pytest.mark.parametrize('n', [os.urandom(8).hex()])\n"
        "def test_named_at_random(n):\n    pass\n"
        "def test_by_chance():\n    assert random.random() > 0.5\n"
        "def test_sets_up():\n    seen.append(1)\n"
        "def test_needs_order():\n    assert seen\n"
        "def test_fails():\n    assert 1 == 2\n"
        "def test_ends_the_run():\n    os._exit(0)\n"
    )
    files = PLAIN | {"test_others.py": others, "test_broken.py": "import missing\n"}
    project = prepared(tmp_path, services, files)
    assert project.tests == ("test_others.py::test_sets_up", "test_sums.py::test_add")
    assert project.survey.left_out == {
        "test_others.py::test_named_at_random": "its cases are named differently in each process",
        "test_others.py::test_by_chance": "flaky",
        "test_others.py::test_needs_order": "flaky",
        "test_others.py::test_fails": "fails: assert 1 == 2",
        "test_others.py::test_ends_the_run": "it hangs or ends the run",
        "test_broken.py": "does not load: ModuleNotFoundError: No module named 'missing'",
    }


@pytest.mark.parametrize(
    ("body", "is_used"),
    [
        ("began = time.perf_counter(); assert time.perf_counter() - began < 60", False),
        ("began = now(); assert now() - began < 60", False),
        ("assert timeit.timeit(int, number=1) < 60", False),
        ("time.sleep(0.001)", False),
        ("threading.Thread(target=int).start()", False),
        ("assert time.time() > 0", True),
        ("assert sums.stamp() <= sums.stamp()", True),
    ],
)
def test_tests_that_depend_on_timing_are_left_out(tmp_path, services, body, is_used):
    timed = (
        "import pytest, sums, threading, time, timeit\n"
        "def now():\n    return time.time()\n"
        "@pytest.fixture(autouse=True)\n"
        "def server():\n    threading.Thread(target=int).start()\n"
        f"def test_it():\n    {body}\n"
    )
    source = f"import time\n{ADD}def stamp():\n    return time.monotonic()\n"
    project = prepared(tmp_path, services, PLAIN | {"sums.py": source, "test_timed.py": timed})
    assert ("test_timed.py::test_it" in project.tests) == is_used
    assert list(project.survey.left_out.values()) == ([] if is_used else ["it depends on timing"])


@pytest.mark.parametrize(("others", "is_used"), [(9, False), (0, True)])
def test_a_few_tests_that_the_sources_time_are_left_out(tmp_path, services, others, is_used):
    source = (
        f"from timeit import default_timer as timer\n{ADD}"
        "def lap():\n    began = timer()\n    return timer() - began\n"
    )
    tests = "import sums\ndef test_lap():\n    assert sums.lap() >= 0\n"
    tests += "".join(f"def test_{n}():\n    assert sums.add(0, 0) == 0\n" for n in range(others))
    project = prepared(tmp_path, services, PLAIN | {"sums.py": source, "test_lap.py": tests})
    assert ("test_lap.py::test_lap" in project.tests) == is_used
    assert list(project.survey.left_out.values()) == ([] if is_used else ["it depends on timing"])


def test_the_build_backend_generates_files_in_the_jail(tmp_path, services):
    files = {
        "pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\n"
        "backend-path = ['tools']\n",
        "tools/backend.py": BACKEND.format(escape=str(tmp_path / "escaped")),
        "sums/__init__.py": f"from sums._table import ZERO\n{ADD}",
        "test_sums.py": TEST,
    }
    project = prepared(tmp_path, services, files)
    assert project.tests == ("test_sums.py::test_add",)
    assert project.files.read("sums/_table.py") == b"ZERO = 0"
    assert not (tmp_path / "escaped").exists()
    assert not (tmp_path / "shop/sums/_table.py").exists()


def test_build_and_init_get_the_same_wheels(tmp_path, services, monkeypatch, empty_cache):
    offer_wheel(tmp_path, monkeypatch, "carrying", CARRYING)
    project = prepared(tmp_path, services, NEEDS_A_WHEEL)
    assert project.tests == ("test_sums.py::test_add",)

    assert "  wheels:  carrying" in create_task(tmp_path / "shop", tmp_path / "task")
    task = load_task(tmp_path / "task")
    assert task.dependencies.read("carrying.py") == CARRYING["carrying.py"].encode()


def test_init_refuses_what_it_cannot_install_unless_told_to_go_on(tmp_path, empty_cache):
    needs = {"pyproject.toml": "[project]\nname = 'sums'\ndependencies = ['a @ file:///a']\n"}
    with pytest.raises(InvalidRequestError, match="asks for 'a @ file:///a'"):
        create_task(write_files(tmp_path / "sums", PLAIN | needs), tmp_path / "task")
    said = create_task(tmp_path / "sums", tmp_path / "task", runtime=False)
    assert any("only wheels from a package index" in line for line in said)
    assert not load_task(tmp_path / "task").dependencies.entries


@pytest.mark.parametrize(
    ("files", "settings", "reason"),
    [
        ({"sums.py": ADD}, {}, "it has no tests"),
        (PLAIN | {"sums.py": "import absent\n"}, {}, "No module named 'absent'. Name the package"),
        (PLAIN | {"test_sums.py": "def test_it():\n    pass\n"}, {}, "no steady test runs any"),
        (PLAIN | {"tox.ini": "[pytest]\naddopts = -k 'a"}, {}, "tox.ini: addopts"),
        (PLAIN, {"source_paths": ["lib"]}, "the manifest names lib"),
        (PLAIN, {"requirements": ["./local"]}, "is not a requirement"),
        (PLAIN, {"requirements": ["local.tar.gz"]}, "only wheels"),
        (PLAIN | {"pluggy.py": ADD}, {}, "a clean copy of pluggy"),
    ],
)
def test_a_project_that_cannot_work_gets_a_reason(
    tmp_path, services, empty_cache, files, settings, reason
):
    with pytest.raises(InvalidRequestError, match=reason):
        prepared(tmp_path, services, files, **settings)
