"""A small project with one real change, as a clone, an image and rows."""

import difflib
import importlib.metadata
import io
import os
import subprocess
import sysconfig
import tarfile
from pathlib import Path

from tests.sandbox.image import COMMANDS, PYTHON, _python_layer
from tests.support.commands import write_files
from tests.support.images import link, write_image

FAULTY = """\
def total(prices):
    return sum(prices[1:])


def label(name):
    return name.strip()
"""
FIXED = FAULTY.replace("prices[1:]", "prices")
OLD_TESTS = """\
import pytest

from shop import label, total


@pytest.mark.parametrize("name", ["green tea", "a  b - $(c)"])
def test_label(name):
    assert label(f" {name}") == name


@pytest.mark.xfail
def test_wish():
    assert label("a") == "A"
"""
NEW_TESTS = f"{OLD_TESTS}\n\ndef test_total():\n    assert total([2, 3]) == 5\n"
START = {"shop/__init__.py": FAULTY, "tests/test_shop.py": OLD_TESTS}
STATEMENT = "The total leaves out the first price: `$(touch x)` {tests} <b>\n\nyes: no # café"
TOTAL = "tests/test_shop.py::test_total"
LABELS = [f"tests/test_shop.py::test_label[{name}]" for name in ("a  b - $(c)", "green tea")]

_TOOLS = ("base64", "cp", "dirname", "gzip", "mktemp", "tar")
_PYTEST = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")


def diff(path, old, new):
    lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    return "".join(difflib.unified_diff(*lines, f"a/{path}", f"b/{path}"))


def write_clone(folder):
    """Its last commit has the fix. Returns the hashes of both commits."""
    who = "-c", "user.name=Shop", "-c", "user.email=shop@localhost"
    env = {"PATH": os.environ["PATH"]}

    def git(*words):
        return subprocess.check_output(["git", *who, *words], cwd=folder, env=env, text=True)

    hashes = []
    for files in (START, {"shop/__init__.py": FIXED, "tests/test_shop.py": NEW_TESTS}):
        write_files(folder, files)
        for words in (["init", "-q", "--template="], ["add", "."], ["commit", "-qm", "Work"]):
            git(*words)
        hashes.append(git("rev-parse", "HEAD").strip())
    return hashes


def write_shop_image(folder, clone, **options):
    """As published images do, it has the whole history in /testbed."""
    buffer = io.BytesIO()
    packages = f"opt/python/lib/{Path(sysconfig.get_path('stdlib')).name}"
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.add(clone, "testbed")
        for distribution in map(importlib.metadata.distribution, _PYTEST):
            for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
                archive.add(distribution.locate_file(top), f"{packages}/{top}")
    files = {"usr/bin/python": link(PYTHON), **options.pop("files", {})}
    layers = [_python_layer(), buffer.getvalue()]
    programs = (*COMMANDS, *_TOOLS)
    write_image(folder, files, programs=programs, layers=layers, workdir="/testbed", **options)
    return f"oci:{folder}"


def row(commit, image, **changes):
    return {
        "instance_id": "acme__shop-1",
        "repo": "acme/shop",
        "base_commit": commit,
        "image": image,
        "problem_statement": STATEMENT,
        "patch": diff("shop/__init__.py", FAULTY, FIXED),
        "test_patch": diff("tests/test_shop.py", OLD_TESTS, NEW_TESTS),
        "FAIL_TO_PASS": [TOTAL],
        "PASS_TO_PASS": LABELS,
        **changes,
    }
