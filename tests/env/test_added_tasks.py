"""Tasks added to a running server."""

import pytest

from tests.env.playing import DEBUG, copy_task, fix, unique, wait_until
from tests.support.commands import whetstone
from whetstone import Client
from whetstone.errors import InvalidRequestError
from whetstone.tasks import load_task
from whetstone.v1.env_pb2 import AddTasksRequest

OTHER = "debug/easy_002"


def test_every_replica_serves_them_and_an_episode_keeps_its_version(start_env, new_store, tmp_path):
    store = new_store()
    first = copy_task(DEBUG, tmp_path / "first", "mine")
    second = load_task(copy_task(OTHER, tmp_path / "second", "mine"))
    with (
        start_env(**store) as one,
        start_env(**store) as two,
        Client(one.address) as near,
        Client(two.address) as far,
    ):
        assert (
            whetstone("tasks", "add", first, "--address", one.address).stdout == "Added 1 task.\n"
        )
        begun = far.reset("mine")
        near.add_tasks([second])
        wait_until(lambda: far.reset("mine").last.text != begun.last.text)
        assert far.reset("mine").step(fix(OTHER)).score == 1
    with start_env(**store) as restarted, Client(restarted.address) as client:
        assert client.resume(begun.id).step(fix(DEBUG)).score == 1
        [listed] = [task for task in client.list_tasks(kind="debug") if task.id == "mine"]
        assert (listed.name, listed.verified) == (second.scenario.name, True)


def test_a_task_whose_files_were_not_sent_is_the_callers_mistake(call):
    request = AddTasksRequest(tasks=[{"tree": unique().encode()}])
    with pytest.raises(InvalidRequestError, match="was not sent"):
        call(request)
