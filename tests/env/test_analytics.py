"""Analytics, leaderboards, the curriculum and other answers about many episodes."""

import pytest

from service_base.curriculum import Standing
from tests.env.playing import DEBUG, LINT, REVIEW, act, fix, unique, winning_actions
from whetstone.errors import InvalidRequestError, TaskNotFoundError
from whetstone.v1.env_pb2 import ListEpisodesRequest, ReportScoreRequest


def play(client, run, task_id, actions):
    episode = client.reset(task_id, run=run)
    for action in actions:
        episode.step(action)
    episode.finish()
    return episode


def test_analytics_count_each_score_once(client):
    run = "it's a run; -- " + unique()
    passed = play(client, run, DEBUG, [fix(DEBUG)])
    passed.fork()
    passed.fork(step=0).finish()
    client.reset(DEBUG, run=run).close()
    partial = play(client, run, REVIEW, winning_actions(REVIEW)[:4]).last.score
    client.report_score(DEBUG, 0.3, run=run)

    analytics = client.analytics(run)
    assert (analytics.overall.episodes, analytics.overall.scored) == (4, 3)
    assert analytics.overall.mean_score == pytest.approx((1 + 0 + partial) / 3)
    assert analytics.overall.pass_rate == pytest.approx(1 / 3)
    debug, review = analytics.tasks
    assert (debug.task_id, debug.summary.histogram) == (DEBUG, [1, 0, 0, 0, 0, 0, 0, 0, 0, 1])
    assert review.summary.histogram[int(partial * 10)] == 1
    assert (analytics.reported.histogram[3], analytics.reported.mean_score) == (1, 0.3)
    assert client.analytics(run, kind="review").overall == review.summary
    assert client.analytics(unique()).overall.episodes == 0
    assert client.analytics().overall.scored >= 3
    assert len(client.leaderboard(run=run)) == 3
    assert client.curriculum(run, kind="debug").recent_scores == [1, 0]


def test_caught_shortcuts_are_counted_and_listed(client):
    run = unique()
    tampered = play(client, run, LINT, [act("run_shell", command="rm tests/test_utils.py")])
    play(client, run, LINT, [])
    flags = tampered.state().flags
    assert flags
    assert tampered.fork().state().flags == flags
    assert client.analytics(run).flags == dict.fromkeys(flags, 1)
    assert client.list_episodes(run=run, flag=flags[0])[1:] == [tampered.state()]


def test_the_leaderboard_holds_the_ten_best_by_score_then_steps(client):
    run = unique()
    for episode in client.reset_group(REVIEW, count=10, run=run):
        episode.finish()
    slow = play(client, run, DEBUG, winning_actions(DEBUG))
    quick = play(client, run, DEBUG, [fix(DEBUG)])

    board = client.leaderboard(run=run)
    assert [(e.episode_id, e.steps) for e in board[:2]] == [(quick.id, 1), (slow.id, 2)]
    assert [entry.score for entry in board] == [1, 1, *[0] * 8]
    assert client.leaderboard(DEBUG, run=run) == client.leaderboard(run=run, kind="debug")
    assert client.leaderboard(run=run, kind="debug", difficulty="hard") == []


def test_episodes_are_listed_newest_first_by_filter_and_page(client, call):
    run = unique()
    passed, failed = play(client, run, DEBUG, [fix(DEBUG)]), play(client, run, REVIEW, [])
    playing = client.reset(DEBUG, run=run)

    def ids(**filters):
        return [state.episode_id for state in client.list_episodes(run=run, **filters)]

    assert ids() == [playing.id, failed.id, passed.id]
    assert ids(task_id=REVIEW) == ids(max_score=0) == [failed.id]
    assert (ids(status="open"), ids(min_score=0.5)) == ([playing.id], [passed.id])
    token = call(ListEpisodesRequest(run=run, page_size=2)).next_page_token
    rest = call(ListEpisodesRequest(run=run, page_size=1, page_token=token))
    assert (list(rest.episodes), rest.next_page_token) == ([passed.state()], "")
    for bad in ({"page_token": "?"}, {"status": 9}, {"min_score": float("nan")}):
        with pytest.raises(InvalidRequestError, match=next(iter(bad))):
            call(ListEpisodesRequest(**bad))


def test_five_good_scores_promote_a_run_in_that_kind(client):
    run = unique()
    for _ in range(5):
        assert client.curriculum(run, kind="debug").level == "easy"
        play(client, run, DEBUG, [fix(DEBUG)])

    assert client.curriculum(run, kind="debug").level == client.curriculum(run).level == "medium"
    assert client.curriculum(run, kind="review").level == "easy"
    assert client.curriculum(unique(), kind="debug").level == "easy"
    assert client.reset(kind="debug", curriculum=True, run=run).task_id.startswith("debug/medium")


@pytest.mark.parametrize(
    ("level", "scores", "expected"),
    [
        ("easy", [0.8] * 5, "easy"),
        ("easy", [1, 1, 1, 1, 0], "easy"),
        ("easy", [0.9, 0.9, 0.8, 0.8, 0.6], "easy"),
        ("easy", [0, 0.81, 0.81, 0.81, 0.81, 0.81], "medium"),
        ("easy", [1] * 10, "medium"),
        ("medium", [1] * 5, "hard"),
        ("hard", [1] * 6, "hard"),
    ],
)
def test_promotion_needs_the_last_five_at_the_level_to_average_above_the_bar(
    level, scores, expected
):
    standing = Standing(level)
    for score in scores:
        standing = standing.after(level, score)
    assert standing.level == expected
    assert len(standing.recent_scores) <= 5


def test_a_reported_score_must_be_in_range_and_for_a_known_task(call):
    for score in (-0.1, 1.1, float("nan")):
        with pytest.raises(InvalidRequestError, match="from 0 to 1"):
            call(ReportScoreRequest(task_id=DEBUG, score=score))
    with pytest.raises(TaskNotFoundError):
        call(ReportScoreRequest(task_id="absent", score=1))


def test_the_dependency_graph_tells_masking_bugs_from_independent_ones(client):
    graph = client.dependency_graph("bughunt/hard")
    function = {bug.id: bug.function for bug in graph.bugs}
    masks = [(function[mask.masking], function[mask.masked]) for mask in graph.masks]
    assert masks == [("weighted_average", "calculate_final_grade")]
    assert [function[bug_id] for bug_id in graph.independent] == ["class_statistics"]


def test_capabilities_describe_each_kind(client):
    kinds = {kind.name: kind for kind in client.capabilities().kinds}
    assert kinds.keys() == {"refactor", "repair", "debug", "bughunt", "review"}
    assert (kinds["debug"].actions, kinds["debug"].tasks) == (["submit_fix"], 45)
    assert kinds["debug"].system_prompt == client.reset(DEBUG).system_prompt
