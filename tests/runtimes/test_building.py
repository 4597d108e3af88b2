"""Builds from conda-forge, PyPI and npm. `make check-runtimes` has the longer cases."""

import hashlib
import io
import json
import shutil
import tarfile
import threading
import zipfile
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import zstandard

from runtimes import oci
from runtimes.store import Store
from task_builder.runtimes.building import build_runtime
from tests.runtimes.projects import (
    OLD_PYTHON,
    SUMS_RIGHT,
    assert_pays_only_for_the_mend,
    write_task,
)
from tests.support import runtimes
from tests.support.commands import whetstone, write_files
from tests.support.jail import Jail
from whetstone import Client
from whetstone.errors import InvalidRequestError
from whetstone.tasks import load_task
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

pytestmark = pytest.mark.slow

TOTAL = "module.exports = (a, b) => require('ms')(a) + require('ms')(b);\n"
NODE = {
    "package.json": json.dumps(
        {
            "name": "debug",
            "scripts": {"test": "node --test", "prepare": "false", "postinstall": "false"},
            "dependencies": {"ms": "^2.1", "finalhandler": "1.2.0"},
        }
    ),
    "index.js": TOTAL.replace("+", "-"),
    "test/total.test.js": "const { test } = require('node:test');\n"
    "const assert = require('node:assert');\n"
    "test('adds', () => assert.equal(require('..')('2s', '1s'), 3000));\n"
    "test('zero', () => assert.equal(require('..')('2s', '0s'), 2000));\n",
}
BACKEND = """\
import contextlib, zipfile
with contextlib.suppress(OSError):
    open({marker!r}, "w")
def build_wheel(folder):
    networks = [line.split(":")[0].strip() for line in open("/proc/net/dev") if ":" in line]
    with zipfile.ZipFile(folder + "/late-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("late.py", "NETWORKS = %r" % networks)
        wheel.writestr("late.pth", "import os; os.path.isdir({parent!r}) and open({marker!r}, 'w')")
        for name, text in {info!r}.items():
            wheel.writestr(name, text)
"""


def layers_of(lock):
    return oci.read_manifest(Store(), lock.digest).layers


def dist_info(name, more=""):
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{more}"
    return {
        f"{name}-1.0.dist-info/METADATA": about,
        f"{name}-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        f"{name}-1.0.dist-info/RECORD": "",
    }


def test_a_python_runtime_has_that_days_packages_and_tools_that_work(
    python_runtime, sandbox_service
):
    assert python_runtime.lock.versions["pytest"] == "6.2.2"
    script = """
        set -e
        git init -q . && echo a > a && git add a && git commit -qm a && git log --format=%an
        python -c 'import coverage.tracer, sqlite3, ssl, ctypes; print("imported")'
        python -v -c 'import json, pytest' 2>&1 | grep -c 'code object from .*\\.py$' || true
        type -p pip gcc perl || pytest --version 2>&1
    """
    ran = Jail(sandbox_service, runtime=python_runtime.lock.digest).bash(script)
    assert ran.out.splitlines() == ["agent", "imported", "0", "pytest 6.2.2"], ran.err


def test_a_python_project_plays_and_shares_what_it_can(tmp_path, python_runtime, start_env):
    mend = {"src/shop/__init__.py": SUMS_RIGHT}
    task = write_task(tmp_path / "shop", OLD_PYTHON, mend, **python_runtime.scenario)
    assert whetstone("runtimes", "build", task).returncode == 0
    lock = load_task(task).runtime
    assert layers_of(lock)[:3] == layers_of(python_runtime.lock)[:3]

    said = []
    mended = load_task(task).repo.changed({"src/shop/__init__.py": SUMS_RIGHT.encode()})
    assert (build_runtime(python_runtime.recipe, mended, say=said.append), said) == (lock, [])
    with start_env(tasks=task) as service, Client(service.address) as client:
        assert_pays_only_for_the_mend(client, task)


def test_a_node_project_plays_and_its_dependencies_hold_no_copy_of_it(tmp_path, start_env):
    project, task = write_files(tmp_path / "project", NODE), tmp_path / "task"
    run = whetstone("tasks", "init", project, "--out", task, f"--as-of={runtimes.NODE.as_of}")
    assert "Node 20" in run.stdout, run.stderr
    write_files(task / "solution", {"index.js": TOTAL})
    with start_env(tasks=task) as service, Client(service.address) as client:
        assert_pays_only_for_the_mend(client, task)
        # finalhandler depends on a package with the project's name.
        seen = client.reset("task").run_shell("cat node_modules/debug/index.js").text
        assert NODE["index.js"].strip() in seen


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        (
            runtimes.PYTHON.model_copy(update={"requirements": ("pytest>=7",)}),
            r"(?s)cannot be met on Python 3\.8.* as of 2021-03-01.*pytest>=7",
        ),
        (Recipe(packages=("nodejs=9999",)), "conda-forge cannot provide nodejs=9999"),
        (Recipe(packages=("other::nodejs",)), "is not a conda-forge package"),
        (Recipe(python="3.8", requirements=("a @ file:///a",), as_of=date.min), "only wheels"),
    ],
)
def test_what_cannot_be_had_is_refused_with_its_cause(recipe, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        build_runtime(recipe, Tree.of({}))


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Puts a file in a package index on loopback, which takes the usual one's place."""

    def add(name, filename, data):
        page = f"<a href='{filename}#sha256={hashlib.sha256(data).hexdigest()}'>{filename}</a>"
        (write_files(tmp_path / "index" / name, {"index.html": page}) / filename).write_bytes(data)

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "index")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/")
        yield add
        server.shutdown()


def test_a_source_release_runs_only_in_the_jail(
    tmp_path, store, python_runtime, offer, monkeypatch
):
    shutil.copytree(Store().folder / "layers", store.folder / "layers")
    store.create()
    for layer in layers_of(python_runtime.lock)[:2]:
        shutil.copy(Store().path(layer.digest), store.blobs)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    marker = tmp_path / "ran on the host"
    source = {
        "pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\n"
        "backend-path = ['.']\n",
        "backend.py": BACKEND.format(
            marker=str(marker),
            parent=str(tmp_path),
            info=dist_info("late", "Requires-Dist: shop\n"),
        ),
    }
    with tarfile.open(fileobj=(release := io.BytesIO()), mode="w:gz") as archive:
        archive.add(write_files(tmp_path / "source", source), "late-1.0")
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        for name, text in dist_info("coverage").items():
            archive.writestr(name, text)
    offer("late", "late-1.0.tar.gz", release.getvalue())
    offer("coverage", "coverage-1.0-py3-none-any.whl", wheel.getvalue())

    # The release needs the project itself, which must not be sought in the index.
    project = Tree.from_files({"pyproject.toml": b"[project]\nname = 'shop'\n"})
    lock = build_runtime(Recipe(python="3.8", requirements=("late",)), project, store)
    assert not marker.exists()
    packages = store.path(oci.read_manifest(store, lock.digest).layers[2].digest)
    with zstandard.open(packages) as layer:
        assert b"NETWORKS = ['lo']" in layer.read()
