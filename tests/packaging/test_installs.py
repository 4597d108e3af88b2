"""Installs the project as its users do, into new environments away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
PLAY = """
import sys, google.protobuf, whetstone
client = whetstone.Client(sys.argv[1]) if sys.argv[1:] else whetstone.Client.local()
with client:
    assert whetstone.__file__.startswith(sys.prefix)
    episode = client.reset("lint-cleanup")
    assert episode.step({"action_type": "git_diff", "paths": ["utils.py"]}).step == 1
    assert episode.edit_files([{"path": "notes.txt", "new_content": "x"}]).step == 2
    assert "passed" in episode.run_shell("ruff check --fix -q utils.py; pytest -q").text
    assert 0 < episode.finish().score < 1
    assert client.reset("review/bug_detection").flag_bug(22, "off_by_one").reward > 0
    print(google.protobuf.__version__, len(client.list_tasks()))
"""


def run(*command, cwd, status=0):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=1200)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(folder, *requirements):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", "--quiet", "--no-compile", *requirements, cwd=folder)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for path in listed.split("\0"):
        if (CHECKOUT / path).is_file():
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / path, copy / path)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "--all"], [*identity, "commit", "--message=Copy"]):
        run("git", *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    built = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", built, cwd=repository)
    return next(built.glob("*.whl"))


def test_the_wheel_has_the_web_page_without_its_build_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "gateway/web/static/vendor/vendor.js" in names
    assert not [name for name in names if name.startswith("gateway/web/tooling/")]


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_an_installed_server_plays_an_episode(source, wheel, repository, client, tmp_path):
    url = wheel.as_uri() if source == "wheel" else f"git+file://localhost{repository}"
    programs = install(
        tmp_path, f"whetstone-rl[server] @ {url}", "-c", CHECKOUT / "constraints.txt"
    )
    assert run(programs / "python", "-c", PLAY, cwd=tmp_path).split()[1] == str(
        len(client.list_tasks())
    )
    assert "1 of 1" in run(programs / "whetstone", "tasks", "check", "lint-cleanup", cwd=tmp_path)
    assert "patch-search" in run(programs / "whetstone", "audit", "--list", cwd=tmp_path)


def test_the_base_install_is_a_client_and_names_the_extras_it_lacks(wheel, client, tmp_path):
    programs = install(tmp_path, wheel, "protobuf==5.29.*", "grpcio==1.71.2")
    assert run(programs / "python", "-c", PLAY, client.address, cwd=tmp_path).startswith("5.29.")

    def advice(*arguments):
        return run(programs / "whetstone", *arguments, cwd=tmp_path, status=1)

    assert f"pip install 'whetstone-rl[cli] @ {wheel.as_uri()}'" in advice("--help")
    run(
        programs / "pip",
        "install",
        "--quiet",
        f"whetstone-rl[cli] @ {wheel.as_uri()}",
        cwd=tmp_path,
    )
    assert "whetstone-rl[tasks]" in advice("tasks", "list")
    for command in (["serve", "--port=0"], ["doctor"], ["tasks", "check"]):
        assert "whetstone-rl[server]" in advice(*command)
    assert "whetstone-rl[server]" in run(programs / "python", "-c", PLAY, cwd=tmp_path, status=1)
