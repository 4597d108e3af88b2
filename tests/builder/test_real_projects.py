"""The command itself, on releases and wheels from the package index."""

import asyncio
import json
import signal
import subprocess

import pytest

from task_builder.build.generators import registry
from task_builder.build.pipeline import Plan, run_build
from task_builder.policies import do_nothing, has_reference, play, reference_actions
from tests.builder.shop import source_of
from tests.support.commands import WHETSTONE, descendants, eventually, is_running, whetstone
from whetstone import AsyncClient
from whetstone.tasks.packs import Pack

pytestmark = pytest.mark.long

# These two have a small project of their own, since they take long on a real one.
ROWS = [row for row in registry.ROWS if row not in ("restructure", "rewrite")]
MEANS = {
    "pyproject.toml": "[project]\nname = 'means'\ndependencies = ['numpy']\n",
    "means.py": "import numpy as np\n\n\ndef centred(values):\n"
    "    array = np.array(values)\n    mean = array.sum() / len(values)\n"
    "    return (array - np.full(len(values), mean)).tolist()\n",
    "test_means.py": "from means import centred\n\n"
    "def test_pair():\n    assert centred([1, 3]) == [-1, 1]\n\n"
    "def test_same():\n    assert centred([4, 4]) == [0, 0]\n\n"
    "def test_balanced():\n    assert centred([-2, 2]) == [-2, 2]\n",
}


def played(start_env, file):
    """Each task, with the scores of doing nothing, of its reference, and of finishing that."""

    async def scores(address, task):
        async with AsyncClient(address) as client:
            results = [await do_nothing(await client.reset(task.id), task)]
            if has_reference(task):
                episode = await client.reset(task.id)
                results += [await play(episode, reference_actions(task)), await episode.finish()]
            return [result.score for result in results]

    with Pack(file) as pack, start_env(tasks=file) as env:
        tasks = [pack.load(label.id) for label in pack.labels()]
        return [(task, asyncio.run(scores(env.address, task))) for task in tasks]


def test_a_real_library_is_built_through_an_interruption_and_played(tmp_path, start_env):
    rows = [f"--row={row}=1" for row in ROWS]
    arguments = ["tasks", "build", "parse", "--out", str(tmp_path), *rows]
    with subprocess.Popen(
        [*WHETSTONE, *arguments],
        stderr=subprocess.PIPE,
        text=True,
    ) as first:
        assert any(line == "repair: 1 of 1\n" for line in first.stderr)
        helpers = descendants(first.pid)
        first.send_signal(signal.SIGINT)
        assert "Run the same command again" in first.stderr.read()
    assert first.returncode == 130
    eventually(lambda: not any(map(is_running, helpers)))

    done = whetstone(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((tmp_path / "report.json").read_text())
    filled = {row for row, made in report["rows"].items() if made["admitted"] == 1}
    # The solvers may leave so small a library no task of these rows.
    assert filled >= ROWS.keys() - {"lint", "style", "complexity", "inlined"}
    [audited] = report["sources"]["parse"]["audited"].values()
    assert audited["shortcuts"]

    results = played(start_env, tmp_path / "parse.pack")
    assert len(results) == len(filled)
    for task, (nothing, *solved) in results:
        assert b"Permission is hereby granted" in task.repo.read("LICENSE")
        assert nothing == 0
        assert (not solved) == ("/complexity-" in task.id)
        assert all(score >= 0.95 for score in solved)


def test_a_project_may_need_a_compiled_wheel(tmp_path, services, start_env):
    plan = Plan([source_of(tmp_path, MEANS, "means")], tmp_path / "out", {"repair": 1}, audit=0)
    run_build(plan, services)
    [(task, scores)] = played(start_env, tmp_path / "out/means.pack")
    assert any(path.endswith(".so") for path, _ in task.dependencies.files())
    assert scores == [0, 1, 1]
