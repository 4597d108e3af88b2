"""The packs and task folders that a release wrote open whole, and grade as they should."""

import json

import pytest

from task_builder.policies import PASS_SCORE, has_reference, reference_actions
from tests.released import snapshots
from tests.support.commands import whetstone
from whetstone import Client
from whetstone.tasks.sources import find_sources, index_sources


def tasks_under(folder):
    index = index_sources(find_sources(folder))
    return {name: source.load(name) for name, (_, source) in index.items()}


def assert_whole(release, folder):
    then = json.loads((release / "tasks.json").read_text())
    now = {name: snapshots.of_task(task) for name, task in tasks_under(folder).items()}
    assert now.keys() == then.keys()
    assert snapshots.cut_to(now, then) == then


def test_they_open_whole(release, tasks):
    assert_whole(release, tasks)


def test_packs_unpack_whole(release, tasks, tmp_path):
    unpacked = whetstone("tasks", "unpack", tasks, f"--out={tmp_path / 'folders'}")
    assert unpacked.returncode == 0, unpacked.stderr
    assert_whole(release, tmp_path / "folders")


@pytest.mark.slow
def test_references_pass_and_doing_nothing_scores_0(tasks, start_env):
    with start_env(tasks=tasks) as env, Client(env.address) as client:
        for name, task in tasks_under(tasks).items():
            assert client.reset(name).finish().score == 0, name
            if has_reference(task):
                episode = client.reset(name)
                for action in reference_actions(task):
                    episode.step(action)
                assert episode.finish().score >= PASS_SCORE, (name, episode.last.breakdown)
