"""Finding, listing and sampling tasks."""

import shutil
import subprocess
import sys

import pytest

from env_service.tasks.catalog import Catalog, Criteria
from tests.env.playing import DEBUG, LINT, TASKS, copy_task, fix, folder_of
from whetstone import Client
from whetstone.errors import BrokenTaskError, InvalidRequestError, TaskNotFoundError
from whetstone.v1.env_pb2 import ListTasksRequest


@pytest.fixture(scope="module")
def bundled():
    return Catalog([])


def test_pages_list_every_task_once_in_order(client, call):
    request, ids = ListTasksRequest(page_size=7, filter={"kind": " Debug "}), []
    while True:
        page = call(request)
        ids += [task.id for task in page.tasks]
        if not page.next_page_token:
            break
        request.page_token = page.next_page_token
    assert ids == sorted(f"debug/{folder.name}" for folder in (TASKS / "debug").iterdir())
    assert len(client.list_tasks(kind="debug", difficulty="hard")) == 15
    assert client.list_tasks(split="nowhere") == []


@pytest.mark.parametrize(
    "bad",
    [
        {"page_token": "?"},
        {"page_size": -1},
        {"filter": {"kind": "poetry"}},
        {"filter": {"difficulty": "brutal"}},
    ],
)
def test_a_bad_listing_request_is_refused(call, bad):
    with pytest.raises(InvalidRequestError):
        call(ListTasksRequest(**bad))


def test_an_unknown_id_brings_suggestions(client):
    with pytest.raises(TaskNotFoundError, match="Did you mean lint-cleanup"):
        client.reset("Lint_Cleanup")
    with pytest.raises(TaskNotFoundError, match="no task has kind 'debug' and split 'nowhere'"):
        client.reset(kind="debug", split="nowhere")


def test_a_seed_picks_the_same_task_in_any_process(client, bundled):
    for seed in (0, -1, 2**63 - 1):
        picked = client.reset(kind="debug", difficulty="easy", seed=seed).task_id
        assert picked == bundled.sample(Criteria("debug", "easy"), seed)
    drawn = client.reset(kind="review")
    assert client.reset(kind="review", seed=drawn.seed).task_id == drawn.task_id


def test_consecutive_seeds_visit_every_task(bundled):
    assert len({bundled.sample(Criteria("debug"), seed) for seed in range(100, 145)}) == 45


def test_a_users_folder_may_replace_a_bundled_task_and_be_reached_twice(tmp_path):
    folder = copy_task(DEBUG, tmp_path / "mine" / "task", DEBUG)
    shutil.rmtree(folder / "solution")
    (tmp_path / "alias").symlink_to(folder)
    catalog = Catalog([tmp_path, folder, folder_of(LINT)])
    assert not catalog.info(DEBUG).verified
    assert catalog.info(LINT).verified
    assert catalog.load(LINT).solution is None


def test_a_slug_used_twice_names_both_files(tmp_path):
    for name in "ab":
        copy_task(DEBUG, tmp_path / name, "twin")
    with pytest.raises(BrokenTaskError, match=r"b/scenario.yaml: slug: 'twin' .*a/scenario.yaml"):
        Catalog([tmp_path])


def test_a_missing_or_empty_tasks_folder_is_an_error(tmp_path):
    with pytest.raises(InvalidRequestError, match="no such folder"):
        Catalog([tmp_path / "absent"])
    with pytest.raises(InvalidRequestError, match=r"no scenario.yaml and no \.pack file"):
        Catalog([tmp_path])


def test_a_wrong_scenario_stops_the_start_naming_file_and_key(start_env, tmp_path):
    scenario = copy_task(DEBUG, tmp_path / "task", "mine") / "scenario.yaml"
    scenario.write_text(scenario.read_text().replace("max_steps: 5", "max_steps: lots"))
    command, env = [sys.executable, "-m", "env_service.main"], start_env(tasks=tmp_path).env
    run = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert run.returncode == 1
    assert f"{scenario}: max_steps:" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_task_is_checked_at_its_first_reset_and_then_outlives_its_folder(start_env, tmp_path):
    tasks, data = tmp_path / "tasks", tmp_path / "data"
    copy_task(DEBUG, tasks / "good", "good")
    with (copy_task(DEBUG, tasks / "ungradable", "ungradable") / "scenario.yaml").open("a") as file:
        file.write("graders: {oracle: {weight: 1}}\n")
    with start_env(tasks=tasks, data=data) as env, Client(env.address) as client:
        with pytest.raises(BrokenTaskError, match="oracle"):
            client.reset("ungradable", reward_mode="terminal")
        assert client.list_episodes() == []
        episode_id = client.reset("good").id

    shutil.rmtree(tasks)
    with start_env(data=data) as env, Client(env.address) as client:
        assert client.resume(episode_id).step(fix(DEBUG)).score == 1
