"""Selecting tasks by how often a run passed them."""

import pytest

from tests.env.playing import fix, unique
from tests.support.commands import whetstone
from whetstone.adapters import task_rows
from whetstone.errors import InvalidRequestError, TaskNotFoundError
from whetstone.tasks.packs import Pack
from whetstone.v1.env_pb2 import ListTasksRequest

NEVER, THIRD, HALF, ALWAYS, UNFINISHED = (f"debug/easy_00{n}" for n in range(1, 6))
PASSES = {NEVER: [0, 0], THIRD: [1, 0, 0], HALF: [0, 1], ALWAYS: [1]}


@pytest.fixture(scope="module")
def run(client):
    name = unique()
    for task_id, passes in PASSES.items():
        for passing in passes:
            episode = client.reset(task_id, run=name)
            if passing:
                episode.step(fix(task_id))
            episode.finish()
    client.reset(ALWAYS, run=name).close()
    client.reset(UNFINISHED, run=name)
    client.reset(ALWAYS, run=unique()).finish()
    return name


@pytest.fixture(scope="module")
def band(run):
    return {"measured_in": run, "min_pass_rate": 0.1, "max_pass_rate": 0.9}


def test_a_list_counts_only_the_finished_episodes_of_that_run(client, run):
    listed = {t.id: (t.scored, t.pass_rate) for t in client.list_tasks(measured_in=run)}
    assert listed == {NEVER: (2, 0), THIRD: (3, 1 / 3), HALF: (2, 0.5), ALWAYS: (1, 1)}
    assert not any(task.HasField("pass_rate") for task in client.list_tasks(kind="debug"))


@pytest.mark.parametrize(
    ("lowest", "highest", "expected"),
    [(0.5, None, [HALF, ALWAYS]), (None, 0, [NEVER]), (0.5, 0.5, [HALF]), (0.6, 0.9, [])],
)
def test_both_bounds_are_included(client, run, lowest, highest, expected):
    listed = client.list_tasks(measured_in=run, min_pass_rate=lowest, max_pass_rate=highest)
    assert [task.id for task in listed] == expected


def test_a_selection_comes_in_pages(call, band):
    first = call(ListTasksRequest(page_size=1, **band))
    last = call(ListTasksRequest(page_token=first.next_page_token, **band))
    assert [task.id for task in (*first.tasks, *last.tasks)] == [THIRD, HALF]


def test_resets_and_rows_come_from_the_selection(client, band):
    picked = [client.reset(seed=seed, **band).task_id for seed in range(4)]
    assert sorted(picked) == [THIRD, THIRD, HALF, HALF]
    split = client.list_tasks(**band)[0].split
    expected = [task.id for task in client.list_tasks(split=split, **band)]
    assert [row["task_id"] for row in task_rows(client, split, **band)] == expected


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"measured_in": None}, InvalidRequestError, "give measured_in"),
        ({"min_pass_rate": 10}, InvalidRequestError, "min_pass_rate must be from 0 to 1"),
        ({"max_pass_rate": float("nan")}, InvalidRequestError, "max_pass_rate must be from 0"),
        ({"min_pass_rate": 0.95}, InvalidRequestError, "is above max_pass_rate"),
        ({"task_id": HALF}, InvalidRequestError, "give no task"),
        ({"measured_in": "mistyped"}, TaskNotFoundError, "'mistyped' has no finished episode"),
        ({"kind": "review"}, TaskNotFoundError, "a pass rate from 0.1 to 0.9"),
    ],
)
def test_a_selection_that_cannot_be_made_says_why(client, band, change, error, message):
    with pytest.raises(error, match=message):
        client.reset(**band | change)


@pytest.mark.slow
def test_the_command_writes_the_selection_as_a_new_pack(env_service, run, tmp_path):
    out = tmp_path / "picked" / "middle.pack"
    command = ["tasks", "list", "--measured-in", run, "--address", env_service.address]
    command += ["--min-pass-rate", "0.1", "--max-pass-rate", "0.9", "--out", out]
    listed = whetstone(*command)
    assert [line.split()[0] for line in listed.stdout.splitlines()] == ["id", THIRD, HALF]
    assert "0.33" in listed.stdout
    assert "exists already" in whetstone(*command).stderr
    with Pack(out) as pack:
        assert [label.id for label in pack.labels()] == [THIRD, HALF]
        assert pack.load(HALF).solution
    assert list(out.parent.iterdir()) == [out]
