"""An env service with a few small tasks of its own, beside the bundled ones."""

import random

import pytest
import yaml

from whetstone import Client

PLAIN = {
    "m.py": "a = 1\nb = 2\n",
    "crlf.py": "a = 1\r\nb = 2\r\n",
    "Makefile": "all:\n\techo built\n",
    "notes/old.txt": "one\ntwo\nthree\n",
    "notes/deep/er/still/here.txt": "deep\n",
    "ignored.txt": "tracked all the same\n",
    ".gitignore": "ignored*\n",
    ".gitattributes": "*.py text eol=lf\n",
    "tests/test_m.py": "import m\n\n\ndef test_a():\n    assert m.a == 1\n",
}
BUGGY = {
    "src/shop/__init__.py": "def total(prices):\n    return sum(prices[1:])\n",
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--cov=shop"\n',
    "tests/test_shop.py": (
        "from shop import total\n\n\ndef test_empty():\n    assert total([]) == 0\n\n\n"
        "def test_two():\n    assert total([1, 2]) == 3\n"
    ),
}


def write_task(root, slug, repo, dependencies=(), **scenario):
    files = {f"repo/{path}": data for path, data in repo.items()}
    files |= {f"dependencies/{path}": data for path, data in dict(dependencies).items()}
    files["scenario.yaml"] = yaml.safe_dump(
        {"slug": slug, "description": "Improve it.", "max_steps": 1000, **scenario}
    )
    for path, data in files.items():
        target = root / slug / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data if isinstance(data, bytes) else data.encode())


@pytest.fixture(scope="session")
def workspace_tasks(tmp_path_factory):
    root = tmp_path_factory.mktemp("tasks")
    write_task(root, "plain", PLAIN, graders={"lint": {}})
    write_task(
        root,
        "buggy",
        BUGGY,
        dependencies={"helper.py": "NAME = 'helper'\n"},
        kind="repair",
        python_path=["src"],
        pytest_args=["-o", "addopts=", "-x"],
    )
    return root


@pytest.fixture(scope="session")
def large_task(tmp_path_factory):
    """5,000 files, and 6 MB that do not compress."""
    root = tmp_path_factory.mktemp("large")
    many = {f"data/{n // 100:02}/{n:04}.txt": f"row {n}\n" for n in range(5000)}
    blobs = {f"blob{n}.bin": b"\0" + random.Random(n).randbytes(3_000_000) for n in range(2)}
    write_task(root, "large", PLAIN | many | blobs, graders={"lint": {}})
    return root


@pytest.fixture(scope="session")
def workspaces(start_env, workspace_tasks):
    with start_env(tasks=workspace_tasks) as service, Client(service.address) as client:
        yield client


@pytest.fixture
def episode(workspaces):
    """Terminal mode, so that no test waits for a grade that it does not read."""
    return workspaces.reset("plain", reward_mode="terminal", max_text_chars=8000)
