import subprocess

import pytest

from task_builder.folders.creating import create_task
from tests.support.commands import whetstone, write_files
from whetstone import Client, InvalidRequestError, limits
from whetstone.tasks import load_task

MINIMAL = {"m.py": "", "test_m.py": ""}


def init(tmp_path, files):
    create_task(write_files(tmp_path / "project", files), tmp_path / "task")
    return load_task(tmp_path / "task")


@pytest.mark.parametrize(
    ("paths", "sources", "tests", "python_path"),
    [
        ("m.py test_m.py setup.py", "m.py", "test_m.py", "."),
        ("m.py tests.py", "m.py", "tests.py", "."),
        ("p/__init__.py tests/unit/test_p.py docs/conf.py docs/test_d.py", "p", "tests", "."),
        ("src/p/__init__.py test/p_test.py manage.py", "src/p", "test", "src ."),
        ("src/m.py tests/test_m.py", "src/m.py", "tests", "src ."),
        ("src/__init__.py src/m.py tests/test_m.py", "src", "tests", "."),
        ("p/__init__.py p/tests/test_p.py p/q/tests/test_q.py", "p", "p/q/tests p/tests", "."),
        ("p/__init__.py p/m.py p/test_m.py", "p", "p/test_m.py", "."),
        ("space/m.py examples/e.py tests/test_m.py", "space", "tests", "."),
    ],
)
def test_each_usual_layout_is_recognised(tmp_path, paths, sources, tests, python_path):
    scenario = init(tmp_path, dict.fromkeys(paths.split(), "")).scenario
    found = scenario.source_paths, scenario.test_paths, scenario.python_path
    assert [" ".join(part) for part in found] == [sources, tests, python_path]


@pytest.mark.parametrize(
    "config",
    [
        {"pytest.ini": "\ufeff[pytest]\r\naddopts = --cov m -n 2\r\n  -m 'not slow'\r\n"},
        {"setup.cfg": "[tool:pytest]\naddopts = --cov=m -m 'not slow' --cov-report term"},
        {"pyproject.toml": '[tool.pytest.ini_options]\naddopts = ["--cov", "-m", "not slow"]'},
    ],
)
def test_only_the_pytest_options_that_work_in_the_jail_are_kept(tmp_path, config):
    assert init(tmp_path, MINIMAL | config).scenario.pytest_args == ("-o", "addopts=-m 'not slow'")


def test_a_checkout_loses_what_git_ignores_and_none_of_its_code_runs(tmp_path):
    project, marker = tmp_path / "project", tmp_path / "ran"
    code = f"open({str(marker)!r}, 'w')"
    kept = {"p/__init__.py": code, "setup.py": code, "conftest.py": code, "test_p.py": code}
    kept |= {".gitignore": "*.log\n*.egg-info/\n_version.py\nout/\n", "fixture.log": ""}
    kept |= {"p/_version.py": "", "p.egg-info/PKG-INFO": ""}
    dropped = ["a.log", "out/b.py", "env/pyvenv.cfg", "env/lib/test_c.py", ".env", "build/lib/d.py"]
    write_files(project, kept | dict.fromkeys(dropped, ""))
    for command in (
        ["init", "-q"],
        ["add", "-f", "fixture.log"],
        ["config", "core.fsmonitor", f"touch {marker}"],
    ):
        subprocess.run(["git", *command], cwd=project, check=True)
    assert {path for path, _ in init(tmp_path, {}).repo.files()} == set(kept)
    assert not marker.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "is not a folder"),
        ({"README": ""}, "no Python, JavaScript or Go files"),
        ({"m.py": ""}, "no tests"),
        ({"tests/test_m.py": ""}, "no package or module"),
        (MINIMAL | {"pyproject.toml": "[project"}, "pyproject.toml cannot be read"),
        (MINIMAL | {"pyproject.toml": "tool = 1"}, "pyproject.toml cannot be read"),
        (MINIMAL | {"pytest.ini": "[pytest]\naddopts = -k 'open"}, "pytest.ini: addopts"),
    ],
)
def test_an_unsuitable_project_is_refused_and_nothing_is_written(tmp_path, files, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        init(tmp_path, files)
    assert not (tmp_path / "task").exists()


def test_an_oversized_project_is_refused_by_the_file_at_fault(tmp_path):
    with (write_files(tmp_path / "project", MINIMAL) / "weights.bin").open("wb") as file:
        file.truncate(limits.TASK_BYTES + 1)
    with pytest.raises(InvalidRequestError, match=r"over 512 MiB.*weights\.bin"):
        init(tmp_path, {})


def test_an_existing_folder_is_never_overwritten(tmp_path):
    out = write_files(tmp_path / "task", {"notes": "mine"})
    run = whetstone("tasks", "init", write_files(tmp_path / "project", MINIMAL), "--out", out)
    assert run.returncode == 1 and "already exists" in run.stderr
    assert [path.name for path in out.iterdir()] == ["notes"]


def test_a_new_task_pays_for_an_improvement_and_catches_a_broken_test(tmp_path, start_env):
    project = {
        "pyproject.toml": '[project]\nname = "shop-sums"\nversion = "1.2"\n'
        '[tool.pytest.ini_options]\naddopts = "--cov=sums"\n',
        "src/sums/__init__.py": "import os\n\n\ndef add(a, b):\n    return a + b\n",
        "tests/test_sums.py": "from importlib.metadata import version\nfrom sums import add\n\n"
        "def test_add():\n    assert (add(1, 2), version('shop-sums')) == (3, '1.2')\n",
    }
    out = tmp_path / "my sums"
    run = whetstone("tasks", "init", write_files(tmp_path / "project", project), "--out", out)
    assert run.returncode == 0, run.stderr
    with start_env(tasks=out) as service, Client(service.address) as client:
        episode = client.reset("my-sums")
        assert "1 passed" in episode.run_shell("pytest -q").text
        assert (
            episode.edit_file(
                "src/sums/__init__.py", old_text="import os\n\n\n", new_text=""
            ).reward
            > 0
        )
        episode.edit_file("src/sums/__init__.py", old_text="a + b", new_text="a - b")
        assert episode.finish().score == 0
