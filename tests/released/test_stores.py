"""The stores, eval files and exports that a release wrote open whole and play on.

What was stored must read exactly as it did. What is graded anew need only pass or score 0, since
graders get better.
"""

import gzip
import json
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from task_builder.policies import PASS_SCORE, has_reference, reference_actions
from tests.evaluation.model_server import ModelServer
from tests.released import snapshots
from tests.released.snapshots import cut_to
from tests.support.commands import whetstone
from tests.support.postgres import Postgres
from whetstone import Client, EpisodeOverError
from whetstone.tasks.sources import index_served

# The open episodes must not expire, however long ago the release was.
_NEVER = 1e9


@dataclass
class Store:
    folder: Path
    client: Client

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def episodes(self, *roles):
        """Each recorded episode in one of these roles, or in any, and what was recorded of it."""
        recorded = self.read("episodes.json").items()
        found = {name: then for name, then in recorded if not roles or then["role"] in roles}
        assert found
        return found.items()


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
)
def open_copy(request, release, start_env, tmp_path_factory):
    """Serves a fresh copy of the store, without the task folders and packs that filled it."""
    with ExitStack() as running:
        server = running.enter_context(Postgres()) if request.param == "postgresql" else None

        def serve():
            data = tmp_path_factory.mktemp("released")
            for file in (release / request.param).glob("*.gz"):
                (data / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
            url = server.restored((data / "dump.sql").read_bytes()) if server else ""
            env = start_env(data=data, database_url=url, episode_idle_seconds=_NEVER)
            client = Client(running.enter_context(env).address)
            return Store(data, running.enter_context(client))

        yield serve


@pytest.fixture(scope="module")
def untouched(open_copy):
    return open_copy()


@pytest.fixture(scope="module")
def store(open_copy):
    return open_copy()


def played(episode, actions):
    for action in actions:
        episode.step(action)
    return episode.finish()


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_every_episode_reads_as_it_did(untouched):
    listed = [state.episode_id for state in untouched.client.list_episodes()]
    assert listed == [name for name, _ in untouched.episodes()]
    for name, then in untouched.episodes():
        now = snapshots.of_episode(untouched.client.get_episode(name))
        assert now["files"] == then["stored"]["files"]
        assert cut_to(now, then["stored"]) == then["stored"]


def test_it_holds_solved_and_open_episodes_of_every_kind(untouched):
    for role in ("idle", "solved", "open"):
        kinds = {untouched.client.get_episode(name).kind for name, _ in untouched.episodes(role)}
        assert kinds >= {"refactor", "repair", "debug", "bughunt", "review"}


def test_the_figures_of_a_run_are_as_they_were(untouched):
    then = untouched.read("store.json")["run"]
    assert cut_to(snapshots.of_run(untouched.client), then) == then


def test_an_export_comes_out_as_it_did(untouched):
    def lasting(row):
        """Prompts and tools are today's, not the store's."""
        messages = [message for message in row["messages"] if message["role"] != "system"]
        return row | {"messages": messages, "tools": bool(json.loads(row["tools"]))}

    address = untouched.client.address
    exported = whetstone("export", f"--run={snapshots.RUN}", f"--address={address}")
    assert exported.returncode == 0, exported.stderr
    then = [*map(lasting, rows((untouched.folder / "export.jsonl").read_text()))]
    assert then and cut_to([*map(lasting, rows(exported.stdout))], then) == then


def test_an_episode_of_the_release_has_no_transcript_until_it_is_given_one(store):
    episode = store.client.get_episode(next(iter(store.episodes("solved")))[0])
    assert episode.transcript() is None
    episode.attach_transcript([{"role": "assistant", "content": "later"}])
    assert episode.transcript().messages[0].content == "later"


@pytest.mark.slow
def test_open_episodes_resume_and_play_to_a_pass(store):
    for name, then in store.episodes("open"):
        episode = store.client.resume(name)
        assert episode.last.step == len(then["stored"]["steps"]) - 1
        result = played(episode, then["rest"])
        assert result.done and result.score >= PASS_SCORE, (episode, result.breakdown)
        if then["stored"]["state"]["reward_mode"] != "REWARD_MODE_CLASSIC":
            assert episode.state().total_reward == pytest.approx(result.score)


@pytest.mark.slow
def test_finished_episodes_stay_finished_and_their_forks_play_on(store):
    for name, then in store.episodes("solved"):
        episode = store.client.resume(name)
        assert episode.finish().score == then["stored"]["state"]["final_score"]
        with pytest.raises(EpisodeOverError):
            episode.step("anything")
        rest = [step.action for step in episode.steps()[2:] if step.action]
        assert played(episode.fork(step=1), rest).score >= PASS_SCORE, episode
        assert episode.fork(step=0).finish().score == 0, episode


@pytest.mark.slow
def test_every_episode_replays(untouched):
    for name, then in untouched.episodes():
        replayed = untouched.client.get_episode(name).replay()
        rewards = [step["reward"] for step in then["stored"]["steps"]]
        assert [step.stored_reward for step in replayed] == rewards
        if then["role"] == "solved":
            assert replayed[-1].score.value >= PASS_SCORE, replayed[-1]
        if then["role"] == "idle":
            assert replayed[-1].score.value == 0, replayed[-1]


@pytest.mark.slow
def test_added_tasks_are_still_served(store, tasks):
    added, index = store.read("store.json")["added"], index_served([tasks])
    assert added and set(added) <= {task.id for task in store.client.list_tasks()}
    for name in added:
        task = index[name][1].load(name)
        assert store.client.reset(name).finish().score == 0, name
        if has_reference(task):
            assert played(store.client.reset(name), reference_actions(task)).score >= PASS_SCORE


@pytest.mark.slow
def test_an_eval_resumes_with_only_what_is_missing(store):
    file = store.folder / "eval.jsonl"
    before = rows(file.read_text())
    with ModelServer() as model:
        where = [f"--base-url={model.url}", f"--address={store.client.address}", f"--out={file}"]
        resumed = whetstone(*snapshots.EVAL, "--samples=2", "--json", *where)
    assert resumed.returncode == 0, resumed.stderr
    *kept, new = rows(file.read_text())
    assert kept == before and new["sample"] == 1
    assert json.loads(resumed.stdout)["scored"] == 2
    assert store.client.resume(before[1]["episode_id"]).last.score == before[1]["score"] > 0


_PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
import whetstone
assert whetstone.__file__.startswith(sys.argv[1])
with whetstone.Client(sys.argv[2]) as client:
    episode = client.resume(sys.argv[3])
    again = client.reset(episode.task_id)
    for step in episode.steps():
        if step.action:
            again.step(step.action)
    print(again.finish().score)
"""


@pytest.mark.slow
def test_the_releases_own_sdk_plays_on_todays_server(store, release):
    added = store.read("store.json")["added"]
    solved = {then["stored"]["state"]["task_id"]: name for name, then in store.episodes("solved")}
    name = next(solved[task] for task in added if task in solved)
    command = [sys.executable, "-c", _PROGRAM, release / "sdk.zip", store.client.address, name]
    assert float(subprocess.check_output(command, timeout=600)) >= PASS_SCORE
