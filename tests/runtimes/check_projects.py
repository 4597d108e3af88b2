"""Projects that the server's own Python cannot run, as this user and as an ordinary one.

The ordinary user starts from an empty cache. Run by `make check-runtimes`.
"""

import os
import shutil
import subprocess
import tempfile
import zipfile
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest
import yaml

from runtimes import oci
from runtimes.store import Store
from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.finding.recipes import find_recipe
from tests.runtimes.projects import (
    OLD_PYTHON,
    SUMS_RIGHT,
    SUMS_WRONG,
    archive_of,
    assert_pays_only_for_the_mend,
    serving,
    write_task,
)
from tests.support.as_ordinary_user import LAUNCHER
from tests.support.commands import WHETSTONE, write_files
from tests.support.images import write_image
from tests.support.jail import Jail
from whetstone.tasks import load_task
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

ASYNCIO = {
    "pyproject.toml": "[project]\nname = 'shop'\nversion = '1'\nrequires-python = '<3.9'\n"
    "[dependency-groups]\ntest = ['pytest-asyncio==0.21.*']\n"
    "[tool.pytest.ini_options]\nasyncio_mode = 'auto'\n",
    "src/shop/__init__.py": SUMS_WRONG,
    "tests/test_shop.py": """\
import asyncio

import pytest_asyncio

from shop import total


async def test_total(event_loop):
    await asyncio.sleep(0)
    assert total([2, 3]) == 5


async def test_the_plug_in():
    assert pytest_asyncio.__version__.startswith("0.21")
""",
}
EXTENSION = {
    "setup.py": "from setuptools import Extension, setup\n"
    "setup(name='shop', version='1', python_requires='<3.9', packages=['shop'],"
    " package_dir={'': 'src'}, ext_modules=[Extension('shop._fast', ['src/shop/_fast.c'])])\n",
    "src/shop/_fast.c": """\
#include <Python.h>
static struct PyModuleDef fast = {PyModuleDef_HEAD_INIT, "_fast", NULL, -1, NULL};
PyMODINIT_FUNC PyInit__fast(void) {
    PyObject *module = PyModule_Create(&fast);
    PyModule_AddIntConstant(module, "FIVE", 5);
    return module;
}
""",
    "src/shop/__init__.py": SUMS_WRONG,
    "tests/test_shop.py": "from shop import _fast, total\n"
    "def test_total():\n    assert total([2, 3]) == _fast.FIVE\n"
    "def test_five():\n    assert _fast.FIVE == 5\n",
}
PROJECTS = {
    "pytest-6": (OLD_PYTHON, "2021-03-01"),
    "pytest-asyncio": (ASYNCIO, "2023-08-01"),
    "extension": (EXTENSION, "2021-03-01"),
}
MEND = {"src/shop/__init__.py": SUMS_RIGHT}
PACKAGES = "opt/runtime/lib/python3.8/site-packages"


def write_image_task(tasks, home, store):
    """The image has a Python, a mended checkout with its history, and an installed copy of it."""
    layout = home / "layout"
    python = oci.read_manifest(store, load_task(tasks / "pytest-6").runtime.digest)
    repo = {path: EXTENSION[path] for path in MEND}
    repo["tests/test_shop.py"] = (
        "import os, shop\ndef test_total():\n    assert shop.total([2, 3]) == 5\n"
        "def test_place():\n    assert os.path.realpath(shop.__file__).startswith('/testbed')\n"
    )
    checkout = write_files(home / "checkout", repo | MEND)
    identity = ["-c", "user.name=a", "-c", "user.email=a@localhost"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Mend the total"]):
        subprocess.run(["git", *command], cwd=checkout, check=True)
    files = {f"testbed/{p.relative_to(checkout)}": p for p in checkout.rglob("*") if p.is_file()}
    files[f"{PACKAGES}/shop/__init__.py"] = SUMS_RIGHT
    below = [store.path(layer.digest).read_bytes() for layer in python.layers[:3]]
    search = {"PATH": "/opt/runtime/bin:/usr/bin"}
    write_image(layout, programs=(), layers=[*below, files], env=search, workdir="/testbed")
    task = write_task(tasks / "image", repo, MEND, runtime={"image": "oci-archive:image.tar"})
    (task / "image.tar").write_bytes(archive_of(layout))
    task.chmod(0o777)
    return task


@pytest.fixture(scope="module", params=["this user", "an ordinary user"])
def played(request):
    launcher = () if request.param == "this user" else LAUNCHER
    with tempfile.TemporaryDirectory() as folder:
        (home := Path(folder)).chmod(0o777)
        (tasks := home / "tasks").mkdir()
        tasks.chmod(0o777)
        store = Store(home / "runtimes" if launcher else None)
        env = {"WHETSTONE_RUNTIMES": str(store)}
        env |= {"HOME": folder, "XDG_CACHE_HOME": folder} if launcher else {}

        def run(*arguments):
            command = [*launcher, *WHETSTONE, *map(str, arguments)]
            subprocess.run(command, env=os.environ | env, check=True)

        for name, (files, day) in PROJECTS.items():
            task = tasks / name
            run("tasks", "init", write_files(home / name, files), "--out", task, "--as-of", day)
            made = yaml.safe_load((task / "scenario.yaml").read_text())
            kept = ("runtime", "source_paths", "test_paths", "python_path")
            write_task(task, {}, MEND, **{key: made[key] for key in kept})
            shutil.rmtree(home / name)
        run("runtimes", "build", write_image_task(tasks, home, store))
        with serving(tasks, home / "data", launcher, env=env) as client:
            yield client, tasks


@pytest.mark.parametrize("name", [*PROJECTS, "image"])
def test_a_planted_bug_scores_0_untouched_and_1_mended(played, name):
    client, tasks = played
    assert_pays_only_for_the_mend(client, tasks / name)


def test_the_image_does_not_hold_the_answer(played):
    client, _ = played
    search = (
        f"git log --all --format=%s; grep -R 'sum(prices' /testbed /.installed /{PACKAGES}/shop"
    )
    seen = client.reset("image").run_shell(search).text
    assert "sum(prices[1:])" in seen
    assert "sum(prices)" not in seen and "Mend the total" not in seen


def test_a_go_projects_modules_come_with_its_runtime(tmp_path, monkeypatch, sandbox_service):
    name, manifest = "sums.example/sums", "module sums.example/sums\n"
    module = {"go.mod": manifest, "sums.go": "package sums\nconst Five = 5\n"}
    module = {f"{name}@v1.0.0/{path}": text for path, text in module.items()}
    versions = {"v1.0.0.mod": manifest, "v1.0.0.info": '{"Version": "v1.0.0"}'}
    with zipfile.ZipFile(write_files(tmp_path / name / "@v", versions) / "v1.0.0.zip", "w") as file:
        for path, text in module.items():
            file.writestr(path, text)
    monkeypatch.setenv("GOPROXY", tmp_path.as_uri())

    def summed(files):
        lines = (f"{sha256(files[path].encode()).hexdigest()}  {path}\n" for path in sorted(files))
        return f"h1:{b64encode(sha256(''.join(lines).encode()).digest()).decode()}"

    project = {
        "go.mod": f"module shop\n\ngo 1.20\n\nrequire {name} v1.0.0\n",
        "go.sum": f"{name} v1.0.0 {summed(module)}\n"
        f"{name} v1.0.0/go.mod {summed({'go.mod': manifest})}\n",
        "main.go": f'package main\nimport "{name}"\nfunc main() {{ println(sums.Five) }}\n',
    }
    files = Tree.from_files({path: text.encode() for path, text in project.items()})
    lock = build_runtime(find_recipe(files).recipe, files)
    assert Jail(sandbox_service, runtime=lock.digest).bash("go run .", files).err == "5\n"


def test_a_go_project_from_before_modules_builds(sandbox_service):
    files = Tree.from_files({"shop.go": b"package shop\nconst Five = 5\n"})
    lock = build_runtime(find_recipe(files).recipe, files)
    built = Jail(sandbox_service, runtime=lock.digest).bash("go build . && go list", files)
    assert built.out == "shop\n"


def test_dependencies_without_wheels_are_built_for_a_date_before_build_backends(sandbox_service):
    recipe = Recipe(python="3.7", requirements=["pytest==3.4.2", "ujson==1.35"], as_of="2018-03-31")
    lock = build_runtime(recipe, Tree.of({}))
    assert (
        Jail(sandbox_service, runtime=lock.digest)
        .bash("python -c 'import pluggy, ujson; print(1)'")
        .out
        == "1\n"
    )
