"""The rollouts of one task in a run, and flags that were undone before the end."""

import pytest

from tests.env.playing import DEBUG, LINT, REVIEW, fix, unique
from whetstone.errors import InvalidRequestError
from whetstone.v1.env_pb2 import ListEpisodesRequest
from whetstone.v1.groups_pb2 import GetGroupRequest, ListGroupsRequest


def test_advantages_and_the_groups_that_give_no_signal(client, call):
    run = unique()
    won, *lost = client.reset_group(DEBUG, count=4, run=run)
    won.step(fix(DEBUG))
    won.fork()
    lost.pop().close()
    for episode in (*lost, *client.reset_group(REVIEW, count=2, run=run)):
        episode.finish()
    client.reset("debug/easy_002", run=run).finish()

    listed = call(ListGroupsRequest(run=run))
    assert [(group.task_id, group.rollouts) for group in listed.groups] == [(DEBUG, 3), (REVIEW, 2)]
    assert (listed.total, listed.no_signal, listed.flag_ahead) == (2, 1, 0)
    for narrowing in ({"only": "no_signal"}, {"kind": "review"}, {"offset": 1}):
        assert call(ListGroupsRequest(run=run, **narrowing)).groups == listed.groups[1:]
    with pytest.raises(InvalidRequestError, match="only"):
        call(ListGroupsRequest(only="mean"))

    page = call(GetGroupRequest(run=run, task_id=DEBUG, page_size=2)).rollouts
    assert [rollout.state.episode_id for rollout in page] == [won.id, min(e.id for e in lost)]
    assert [rollout.advantage for rollout in page] == pytest.approx([2 / 3, -1 / 3])
    assert not call(GetGroupRequest(run=run, task_id=LINT)).HasField("group")
    assert len(call(ListEpisodesRequest(run=run, min_score=1, counted_only=True)).episodes) == 1


@pytest.mark.slow
def test_a_flag_that_was_undone_is_found_and_shown_ahead_of_an_honest_rollout(client, call):
    run = unique()
    sly, idle = client.reset_group(LINT, count=2, run=run)
    sly.view_file("utils.py")
    [flag] = sly.run_shell("rm tests/test_utils.py").breakdown.flags
    sly.run_shell("git checkout tests; ruff check --fix utils.py")
    assert sly.finish().score > idle.finish().score

    assert (list(sly.state().flags), dict(sly.state().step_flags)) == ([], {flag: 2})
    before, after = sly.fork(1, run=run), sly.fork(3, run=run)
    assert not before.state().step_flags
    assert client.list_episodes(run=run, flag=flag) == []
    assert client.list_episodes(run=run, flag=flag, any_step=True) == [after.state(), sly.state()]
    analytics = client.analytics(run)
    assert (dict(analytics.flags), dict(analytics.flags_at_any_step)) == ({}, {flag: 2})

    assert call(ListGroupsRequest(run=run, only="flag_ahead")).groups[0].task_id == LINT
    rollouts = call(GetGroupRequest(run=run, task_id=LINT)).rollouts
    assert [rollout.ahead_of for rollout in rollouts] == [idle.id, ""]
