"""Several steps in one call, and the gateway's use of that."""

import asyncio

import pytest

from gateway.upstream import Upstream
from service_base.channels import open_channel
from tests.env.playing import DEBUG, LINT, act, fix, unique
from tests.support.services import free_port
from whetstone import limits
from whetstone.actions import to_action
from whetstone.errors import (
    EpisodeNotFoundError,
    EpisodeOverError,
    InfrastructureError,
    InvalidRequestError,
    StaleStepError,
    from_rpc_error,
)
from whetstone.v1.env_pb2 import StepManyRequest, StepRequest

VIEW = act("view_file", path="utils.py")


def step(episode_id, action=VIEW, after_step=0):
    return StepRequest(
        request_id=unique(), episode_id=episode_id, after_step=after_step, action=to_action(action)
    )


def outcomes(call, *steps):
    return [one for reply in call(StepManyRequest(steps=steps)) for one in reply.outcomes]


def through_a_gateway(address, steps):
    async def send():
        async with open_channel(address) as channel:
            upstream = Upstream(channel, retry_seconds=0)
            calls = (upstream.call((), "Step", one) for one in steps)
            return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(send())


def test_a_slow_step_holds_up_no_other(client, call):
    slow = step(client.reset(LINT).id, act("run_shell", command=f"sleep 3; echo {unique()}"))
    quick = [step(client.reset(LINT).id) for _ in range(3)]
    taken = outcomes(call, slow, *quick)
    assert [one.index for one in taken][-1] == 0
    assert [one.result.step for one in taken] == [1] * 4


def test_a_repeat_returns_the_same_results_together_or_alone(client, call):
    episodes = [client.reset(LINT) for _ in range(5)]
    steps = [step(episode.id) for episode in episodes]
    first, again = ({o.index: o.result for o in outcomes(call, *steps)} for _ in range(2))
    assert first == again == {index: call(one).result for index, one in enumerate(steps)}
    assert [episode.state().step_count for episode in episodes] == [1] * 5


def test_of_racing_steps_in_one_call_only_one_wins(client, call):
    contested, other = client.reset(LINT), client.reset(LINT)
    taken = outcomes(call, *(step(contested.id) for _ in range(20)), step(other.id))
    failures = [(one.failure.code, one.failure.error) for one in taken if one.failure.code]
    assert failures == [("ABORTED", "StaleStepError")] * 19
    assert contested.state().step_count == other.state().step_count == 1


def test_too_many_steps_are_refused_before_any_is_taken(client, call):
    episode = client.reset(LINT)
    stream = call(StepManyRequest(steps=[step(episode.id)] * (limits.STEPS_PER_CALL + 1)))
    with pytest.raises(InvalidRequestError, match="up to 256"):
        raise from_rpc_error(stream.exception())
    assert episode.state().step_count == 0


def test_a_gateway_gives_each_caller_its_own_result_or_error(client, env_service):
    closed, debug = client.reset(LINT), client.reset(DEBUG)
    closed.close()
    many = [client.reset(LINT) for _ in range(70)]
    steps = [
        step(closed.id),
        step(unique()),
        step(many[0].id, after_step=5),
        step(debug.id, fix(DEBUG)),
        *(
            step(episode.id, act("view_file", path="utils.py", line_start=1 + number % 9))
            for number, episode in enumerate(many)
        ),
    ]
    over, unknown, stale, solved, *views = through_a_gateway(env_service.address, steps)
    errors = EpisodeOverError, EpisodeNotFoundError, StaleStepError
    assert (type(over), type(unknown), type(stale)) == errors
    assert solved.result.reward == debug.state().final_score == 1
    shown = [view.result.observation.workspace.codebase.file_line_start for view in views]
    assert shown == [1 + number % 9 for number in range(70)]


def test_an_outage_reaches_every_step_of_a_batch():
    replies = through_a_gateway(f"127.0.0.1:{free_port()}", [step(unique()) for _ in range(3)])
    assert [type(reply) for reply in replies] == [InfrastructureError] * 3
