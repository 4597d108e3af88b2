"""What a person reads of runs and stored episodes."""

import pytest

from tests.env.playing import DEBUG, LINT, REVIEW, fix, unique
from whetstone.errors import InvalidRequestError
from whetstone.v1.env_pb2 import (
    GetAnalyticsRequest,
    GetReviewAnswersRequest,
    ListFilesRequest,
    ListTasksRequest,
    ResolvePathRequest,
)


def test_files_and_patches_are_read_at_any_step_without_using_one(client):
    episode = client.reset(LINT)
    episode.run_shell("echo one > notes; printf x > $'odd\\xff'")
    episode.run_shell("echo two > notes; ln -s /etc/passwd link")
    changed = {file.path: file.link for file in episode.files() if file.changed}
    [odd] = changed.keys() - {"link", "notes"}
    assert changed == {"link": True, "notes": False, odd: False}
    assert not any(file.changed or file.path.startswith(".git/") for file in episode.files(0))
    assert [episode.read_file("notes", step) for step in (1, 2)] == [b"one\n", b"two\n"]
    assert [episode.read_file(path) for path in (odd, "link")] == [b"x", b"/etc/passwd"]
    assert b"-one\n+two\n" in episode.patch(from_step=1)
    for path in ("notes", "../hidden/truth.yaml", "tests"):
        with pytest.raises(InvalidRequestError, match="no file"):
            episode.read_file(path, 0)
    assert episode.state().step_count == 2


def test_a_run_shows_its_timeline_and_the_tasks_that_teach_nothing(client, call):
    run = unique()
    outcomes = {DEBUG: (1, 1), "debug/easy_002": (0, 0), "debug/easy_003": (0, 1)}
    for task_id, wins in outcomes.items():
        for episode, won in zip(client.reset_group(task_id, count=2, run=run), wins, strict=True):
            assert (episode.step(fix(task_id)) if won else episode.finish()).score == won
    episode.fork(0, run="by hand").finish()

    [info] = [info for info in client.list_runs() if info.name == run]
    assert (info.episodes, info.scored, info.mean_score) == (6, 6, 0.5)
    analytics = client.analytics(run)
    assert sum(period.scored for period in analytics.timeline) == 6
    assert sum(period.calls for period in analytics.timeline) == 9
    assert dict(analytics.task_groups) == {"all": 3, "always": 1, "never": 1, "mixed": 1}
    for group, task_id in zip(("always", "never", "mixed"), outcomes, strict=True):
        page = call(GetAnalyticsRequest(run=run, task_limit=5, task_group=group)).analytics
        assert [task.task_id for task in page.tasks] == [task_id]


def test_tasks_are_found_by_part_of_their_id(call):
    assert [task.id for task in call(ListTasksRequest(query=" LINT-c")).tasks] == [LINT]


def test_a_search_covers_descriptions_and_short_ids(client, call):
    [task] = call(ListTasksRequest(query=LINT)).tasks
    phrase = " ".join(task.description.split()[:8]).upper()
    assert [found.id for found in call(ListTasksRequest(search=phrase)).tasks] == [LINT]
    assert not call(ListTasksRequest(query=phrase)).tasks

    run = unique()
    lint, debug = client.reset(LINT, run=run), client.reset(DEBUG, run=run)

    def ids(**filters):
        return [state.episode_id for state in client.list_episodes(run=run, **filters)]

    assert ids(search=phrase) == ids(search=lint.id[-8:].upper()) == [lint.id]
    assert ids(search="EASY_0") == ids(kind="debug") == [debug.id]
    assert ids(search="debug%001") == []


def test_changes_are_listed_alone_and_a_path_is_resolved_as_an_edit_would(client, call):
    episode = client.reset(LINT, reward_mode="terminal")
    episode.run_shell("mv utils.py moved.py; ln -s moved.py link")
    changes = call(ListFilesRequest(episode_id=episode.id, changed_only=True)).files
    deleted = {file.path: file.deleted for file in changes}
    assert deleted == {"link": False, "moved.py": False, "utils.py": True}

    def resolved(path):
        reply = call(ResolvePathRequest(episode_id=episode.id, path=path))
        return reply.path, reply.exists

    assert resolved("/workspace//./moved.py") == resolved("link") == ("moved.py", True)
    assert resolved("./new/file.py") == ("new/file.py", False)
    for path, why in [("tests", "folder"), ("/elsewhere/a", "leads out"), ("moved.py/a", "a file")]:
        with pytest.raises(InvalidRequestError, match=why):
            resolved(path)


def test_a_reviews_answers_wait_for_its_end(client, call):
    episode = client.reset(REVIEW)
    with pytest.raises(InvalidRequestError, match="once the episode has finished"):
        call(GetReviewAnswersRequest(episode_id=episode.id))
    episode.finish()
    first = call(GetReviewAnswersRequest(episode_id=episode.id)).answers[0]
    assert (first.pr_id, first.verdict) == ("PR-101", "request_changes")
    assert "backend" in first.roles
