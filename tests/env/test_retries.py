"""Repeated and racing calls, on one replica and on two that share a database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.env.playing import LINT, REVIEW, raw_calls, unique
from whetstone.errors import EpisodeOverError, InvalidRequestError, StaleStepError
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.env_pb2 import (
    CloseRequest,
    FinishRequest,
    ForkRequest,
    GetStateRequest,
    ReportScoreRequest,
    ResetRequest,
    StepRequest,
)


@pytest.fixture(scope="module")
def other(store, start_env):
    with start_env(**store) as twin, raw_calls(twin.address) as send:
        yield send


@pytest.fixture
def episode_id(call):
    return call(ResetRequest(task_id=LINT, reward_mode="REWARD_MODE_TERMINAL")).episode_ids[0]


def shell(episode_id, command, after_step=None):
    action = Action(run_shell={"command": command})
    return StepRequest(
        request_id=unique(), episode_id=episode_id, after_step=after_step, action=action
    )


def stdout(reply):
    return reply.result.observation.workspace.execution.stdout


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        futures = [pool.submit(send, request) for send, request in calls]
    return [future.exception() or future.result() for future in futures]


@pytest.mark.parametrize("numbered", [True, False])
def test_every_step_id_gives_its_first_reply_again(call, other, episode_id, numbered):
    command = "echo $RANDOM$RANDOM >> log; cat log"
    requests = [shell(episode_id, command, n if numbered else None) for n in range(3)]
    replies = [call(request) for request in requests]
    assert [call(request) for request in requests] == replies
    call(FinishRequest(episode_id=episode_id))
    assert [other(request) for request in requests] == replies
    assert len(stdout(replies[-1]).split()) == 3
    assert call(GetStateRequest(episode_id=episode_id)).state.step_count == 3


def test_a_repeated_reset_or_fork_gives_its_first_reply_and_no_new_episode(client, call, other):
    reset = ResetRequest(request_id=unique(), filter={"kind": "review"}, count=3, run=unique())
    started = call(reset)
    fork = ForkRequest(request_id=unique(), episode_id=started.episode_ids[0])
    forked = call(fork)
    for state in (started.episode.state, forked.episode.state):
        client.resume(state.episode_id).skip()
        call(FinishRequest(episode_id=state.episode_id))

    assert call(reset) == other(reset) == started
    assert call(fork) == other(fork) == forked
    assert len(client.list_episodes(run=reset.run)) == 4


def test_a_repeated_report_counts_once(client, call, other):
    report = ReportScoreRequest(request_id=unique(), run=unique(), task_id=REVIEW, score=0.5)
    assert call(report) == call(report) == other(report)
    assert client.analytics(report.run).reported.scored == 1


def test_an_id_cannot_be_used_for_a_different_request(call, episode_id):
    first, second = shell(episode_id, "echo 1", 0), shell(episode_id, "echo 2", 1)
    call(first)
    second.request_id = first.request_id
    for request in (second, ResetRequest(request_id=first.request_id, task_id=LINT)):
        with pytest.raises(InvalidRequestError, match="already used"):
            call(request)
    assert call(GetStateRequest(episode_id=episode_id)).state.step_count == 1


def test_duplicates_in_flight_get_one_reply(call, other, episode_id):
    request = shell(episode_id, "sleep 0.3; echo $RANDOM$RANDOM")
    first, *rest = at_once(*[(call, request), (other, request)] * 3)
    assert first.result.step == 1
    assert rest == [first] * 5


def test_only_one_of_racing_steps_wins(call, other, episode_id):
    racers = [
        (send, shell(episode_id, f"sleep 0.1; echo {number} | tee -a log", 0))
        for number, send in enumerate([call, other] * 3)
    ]
    (won,) = [reply for reply in at_once(*racers) if not isinstance(reply, StaleStepError)]
    assert stdout(call(shell(episode_id, "cat log", 1))) == stdout(won)


def test_racing_finishes_agree(call, other, episode_id):
    first, *rest = at_once(
        *[(send, FinishRequest(episode_id=episode_id)) for send in (call, other)]
    )
    assert first.result.done
    assert rest == [first]


def test_replicas_may_take_turns_at_an_episode(call, other, episode_id):
    for number, send in enumerate([call, other, other, call, other, call]):
        reply = send(
            shell(episode_id, f"echo {number} >> log; cat log", number if number < 4 else None)
        )
    assert stdout(reply).split() == list("012345")


def test_a_replica_whose_memory_is_stale_refuses_what_the_other_would(call, other, episode_id):
    other(shell(episode_id, "true", 0))
    with pytest.raises(StaleStepError):
        call(shell(episode_id, "echo late", 0))
    with pytest.raises(StaleStepError, match="used 1 steps"):
        call(shell(episode_id, "echo early", 5))
    call(shell(episode_id, "true", 1))
    other(CloseRequest(episode_id=episode_id))
    with pytest.raises(EpisodeOverError):
        call(shell(episode_id, "true", 2))
