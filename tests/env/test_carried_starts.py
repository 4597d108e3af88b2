"""A pack's record of a task's start spares the first reset its wait, and is then checked."""

import time

import pytest

from service_base.carried_start import Versions, note_name, notes_for
from task_builder.build.services import connected
from tests.support.grading import make_task
from whetstone import Client
from whetstone.errors import BrokenTaskError
from whetstone.tasks.packs import Pack

REPO = {
    "shop.py": "import os\nFIVE = 5\n",
    "tests/test_shop.py": "import shop\ndef test_five():\n    assert shop.FIVE == 5\n",
}
CARRIED = "Only the pack says this."


def task_named(slug, files=()):
    return make_task(REPO | dict(files), slug=slug, graders={"lint": {}, "coverage": {}})


@pytest.fixture(scope="module")
def client(start_env, sandbox_service, grader_service, tmp_path_factory):
    path = tmp_path_factory.mktemp("packs") / "shop.pack"
    with (
        connected(sandbox_service.address, grader_service.address) as services,
        Pack(path, writable=True) as pack,
    ):
        report = services.grade(true := task_named("true"), true.repo, final=False)
        pack.add([true, task_named("bare")], services.start_notes(true))
        report.results[0].feedback[:] = [CARRIED]
        broken = task_named("broken", {"tests/test_shop.py": "raise SystemExit\n"})
        for task in (task_named("false"), broken):
            pack.add([task], services.start_notes(task, report))
        older = task_named("older")
        pack.add([older], notes_for(older, report, Versions(graders={"lint": "0"}, tools={})))
        notes = services.start_notes(task_named("edited"), report)
        pack.add([task_named("edited", {"more.py": ""})], notes)
        pack.add([task_named("garbled")], {note_name("garbled"): '{"format": 2}'})
    with start_env(tasks=path) as service, Client(service.address) as connection:
        yield connection


def soon(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_carried_start_opens_and_pays_as_a_graded_one(client):
    carried, graded = client.reset("true"), client.reset("bare")
    assert carried.last.text == graded.last.text
    assert carried.edit_file("shop.py", new_content="FIVE = 5\n").reward == 1
    assert carried.submit().score == 1


def test_a_start_that_the_graders_contradict_is_dropped(client):
    assert CARRIED in client.reset("false").last.text
    soon(lambda: CARRIED not in client.reset("false").last.text)


@pytest.mark.parametrize("slug", ["older", "edited", "garbled"])
def test_a_start_made_for_anything_else_is_never_shown(client, slug):
    assert CARRIED not in client.reset(slug).last.text


def test_a_task_that_is_broken_here_is_never_scored_and_soon_refused(client):
    def is_refused():
        try:
            client.reset("broken", reward_mode="terminal")
        except BrokenTaskError:
            return True
        return False

    episode = client.reset("broken", reward_mode="terminal")
    with pytest.raises(BrokenTaskError):
        episode.submit()
    soon(is_refused)
