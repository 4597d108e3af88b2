"""Writes this commit's folder: `python -m tests.released.record`. It needs PostgreSQL.

Everything in the folder comes from the commit's own commands and services.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from task_builder.policies import PASS_SCORE, has_reference, reference_actions
from tests.builder.depot import DEPOT
from tests.builder.school import SCHOOL
from tests.builder.shop import SHOP
from tests.evaluation.model_server import ModelServer
from tests.released import interface, python_api, snapshots
from tests.released.releases import ROOT
from tests.support.commands import whetstone, write_files
from tests.support.postgres import Postgres
from tests.support.services import Service
from whetstone import Client, action_to_json
from whetstone.tasks.sources import find_sources, index_served, index_sources

ROWS = ("repair", "lint", "style", "complexity", "inlined", "review")
BUNDLED = ("lint-cleanup", "debug/easy_001", "bughunt/easy", "review/bug_detection")

_IMPORTED = {
    "buggy": "def size(x):\n    return x\n",
    "fix": "def size(x):\n    return abs(x)\n",
    "description": "`size` must return the distance from zero.",
    "cases": [{"args": [x], "expected": abs(x)} for x in (2, -1, -5, 0, -7)],
}
_TILL = '''"""Sums for a till."""


def total(prices: list[int]) -> int:
    """Adds up a basket, leaving out refunds."""
    return sum(price for price in prices if price > 0)
'''
_UNTIDY_TILL = {
    "till.py": _TILL.replace("\n\n\n", "\n\nimport os\nimport sys\n\n\n"),
    "tests/test_till.py": (
        "from till import total\n\n\ndef test_total():\n    assert total([2, -1, 0, 1]) == 3\n"
    ),
}


def main():
    changes = _git("status", "--porcelain", "--", ".", ":!tests", ":!docs")
    if changes:
        sys.exit(f"A release is a commit, but these files differ from it:\n{changes}")
    release = Path(__file__).with_name(_git("rev-parse", "--short=7", "HEAD"))
    if release.exists():
        sys.exit(f"{release} is already recorded")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "release")
        out.mkdir()
        write_interface(out)
        write_tasks(out, Path(scratch))
        write_stores(out, Path(scratch))
        shutil.move(out, release)
    print(f"Wrote {release}")


def write_interface(out):
    buf = Path(sys.executable).with_name("buf")
    image = ["--exclude-source-info", f"--output={out / 'protos.binpb'}"]
    subprocess.run([buf, "build", ROOT / "protos", *image], check=True)
    python_api.write_sdk(out / "sdk.zip")
    _write_json(out / "interface.json", interface.current())


def write_tasks(out, scratch):
    write_files(scratch / "school", SCHOOL | SHOP | DEPOT)  # Each suits some of the rows.
    write_files(scratch / "till", _UNTIDY_TILL)
    (scratch / "imported.jsonl").write_text(json.dumps(_IMPORTED) + "\n")
    # As a lone folder, a project this small would be split too finely to give a review.
    source = {"name": "school", "path": "school", "split": "train"}
    (scratch / "sources.yaml").write_text(json.dumps({"format": 1, "sources": [source]}))
    rows = [f"--row={row}=1" for row in ROWS]
    _run("tasks", "build", "sources.yaml", "--out=tasks", "--audit=0", *rows, cwd=scratch)
    _run("tasks", "import", "imported.jsonl", "--out=tasks", cwd=scratch)
    _run("tasks", "init", "till", "--out=tasks/till", cwd=scratch)
    write_files(scratch / "tasks/till/solution", {"till.py": _TILL})
    shutil.copytree(scratch / "tasks", out / "tasks", ignore=shutil.ignore_patterns(".*"))
    tasks = _load(index_sources(find_sources(out / "tasks")))
    assert len(tasks) == len(ROWS) + 2, "a row gave no task"
    _write_json(out / "tasks.json", {task.id: snapshots.of_task(task) for task in tasks})


def write_stores(out, scratch):
    with _backends() as backends:
        with Service("env", tasks=out / "tasks/till", data=scratch / "data", **backends) as env:
            play(env.address, out / "tasks", out / "sqlite")
        for file in (scratch / "data").glob("*.sqlite3*"):
            shutil.copy(file, out / "sqlite")
        with Postgres() as server:
            url = server.new_database()
            with Service("env", tasks=out / "tasks/till", database_url=url, **backends) as env:
                play(env.address, out / "tasks", out / "postgresql")
            (out / "postgresql/dump.sql").write_bytes(server.dump(url))
    for file in [*out.glob("sqlite/*"), *out.glob("postgresql/*")]:
        file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()


def play(address, folder, out):
    """Fills a store, and writes beside it what it holds, an eval file and an export."""
    out.mkdir()
    served = index_served([folder])
    added = _load(index_sources(sorted(folder.glob("*.pack"))))
    others = _load({name: served[name] for name in ("till", *BUNDLED)})
    with Client(address) as client:
        client.add_tasks(added)
        roles = dict(role for task in (*added, *others) for role in _episodes(client, task))
        roles |= _unusual_episodes(client, others[0])
        client.report_score("till", 0.25, run=snapshots.RUN)
        with ModelServer() as model:
            endpoint = f"--base-url={model.url}"
            _run(*snapshots.EVAL, endpoint, f"--address={address}", f"--out={out}/eval.jsonl")
        _run(
            "export", f"--run={snapshots.RUN}", f"--address={address}", f"--out={out}/export.jsonl"
        )
        episodes = {
            state.episode_id: {
                **roles.get(state.episode_id, {"role": "other"}),
                "stored": snapshots.of_episode(client.get_episode(state.episode_id)),
            }
            for state in client.list_episodes()
        }
        _write_json(out / "episodes.json", episodes)
        whole = {"added": [task.id for task in added], "run": snapshots.of_run(client)}
        _write_json(out / "store.json", whole)


def _episodes(client, task):
    """An idle one, a solved one, and an open one with the actions that would solve it."""
    idle = client.reset(task.id, run="idle")
    assert idle.finish().score == 0
    yield idle.id, {"role": "idle"}
    if not has_reference(task):
        return
    actions = [_opening(task), *reference_actions(task)]
    solved = client.reset(task.id, run=snapshots.RUN)
    for action in actions:
        solved.step(action)
    assert solved.finish().score >= PASS_SCORE, task.id
    yield solved.id, {"role": "solved"}
    # A workspace stops after its edit, so that the stored files decide its score.
    taken = len(actions) if task.scenario.kind in ("refactor", "repair") else len(actions) // 2
    paused = client.reset(task.id, run="paused")
    for action in actions[:taken]:
        paused.step(action)
    yield paused.id, _open(actions[taken:])
    if taken > 1:
        yield paused.fork(step=1).id, _open(actions[1:])


def _opening(task):
    """A first step that costs no score."""
    if task.scenario.kind in ("refactor", "repair"):
        return {"action_type": "run_shell", "command": "ls"}
    return "a reply with no action in it"


def _unusual_episodes(client, task):
    """Other reward modes and endings, and the odd things that a workspace may hold."""
    roles, actions = {}, reference_actions(task)
    for mode in ("terminal", "classic"):
        episode = client.reset(task.id, run="modes", reward_mode=mode)
        episode.step(actions[0])
        roles[episode.fork().id] = _open(actions[1:])
        episode.submit()
    odd = client.reset(task.id, run="odd", max_steps=1)
    odd.run_shell(r"mkdir empty; ln -s till.py link; printf '\377' > é.bin; chmod +x é.bin")
    client.reset(task.id, run="odd").close()
    return roles


def _open(rest):
    return {"role": "open", "rest": [action_to_json(action) for action in rest]}


@contextmanager
def _backends():
    with Service("sandbox") as jail, Service("grader", sandbox_address=jail.address) as grader:
        yield {"sandbox_address": jail.address, "grader_address": grader.address}


def _load(index):
    return [source.load(name) for name, (_, source) in index.items()]


def _write_json(file, entries):
    """One entry to a line."""
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _run(*arguments, cwd=None):
    finished = whetstone(*arguments, cwd=cwd)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def _git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()


if __name__ == "__main__":
    main()
