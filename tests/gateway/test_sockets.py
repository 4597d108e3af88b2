"""OpenEnv's WebSocket protocol, on the wire."""

import socket
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from tests.env.playing import BUGHUNT, LINT, REVIEW, act, rewrite, unique, wait_until
from tests.gateway.serving import ok
from whetstone import limits

LIST = act("list_directory")


def test_a_dropped_socket_resumes_by_id_and_never_starts_afresh(gateway, sdk):
    with gateway.socket() as first:
        episode_id = first.play("reset", {"task_id": LINT})["metadata"]["episode_id"]
        edited = first.play("step", rewrite("solution"))
        first.link.socket.shutdown(socket.SHUT_RDWR)
    with gateway.socket() as second:
        lost = second.ask("step", act("submit"))
        assert lost["type"] == "error"
        assert "reset(episode_id=" in lost["data"]["message"]
        resumed = second.play("reset", {"episode_id": episode_id})
        assert resumed["observation"] == edited["observation"]
        assert resumed["metadata"]["total_reward"] == edited["reward"] > 0
        last = second.play("step", act("submit"))
    assert edited["reward"] + last["reward"] == pytest.approx(sdk.resume(episode_id).last.score)


def test_a_step_whose_socket_drops_is_kept_and_found_on_resuming(gateway, sdk):
    mark = unique()
    with gateway.socket() as first:
        episode_id = first.play("reset", {"task_id": LINT})["metadata"]["episode_id"]
        first.send("step", act("run_shell", command=f"sleep 0.3; echo {mark}"))
        first.link.socket.shutdown(socket.SHUT_WR)
    wait_until(lambda: sdk.resume(episode_id).last.step == 1)
    with gateway.socket() as second:
        resumed = second.play("reset", {"episode_id": episode_id})
        assert mark in resumed["observation"]["text"]
        assert second.play("step", LIST)["metadata"]["step"] == 2


def test_a_socket_that_has_fallen_behind_is_told_so(gateway):
    with gateway.socket() as link:
        named = {"episode_id": link.play("reset", {"task_id": LINT})["metadata"]["episode_id"]}
        ok(gateway.post("/step", {**named, "action": LIST}))
        assert link.ask("step", LIST)["data"]["error_type"] == "StaleStepError"
        link.play("reset", named)
        assert link.play("step", LIST)["metadata"]["step"] == 2


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        ("{", "INVALID_JSON"),
        ("", "INVALID_JSON"),
        (b"\xff", "INVALID_JSON"),
        ("[" * 100_000, "INVALID_JSON"),
        ("[]", "VALIDATION_ERROR"),
        ('{"type": "dance"}', "UNKNOWN_TYPE"),
        ('{"type": {}}', "UNKNOWN_TYPE"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_wrong_message_keeps_the_connection_and_its_episode(gateway, frame, code):
    with gateway.socket() as link:
        link.play("reset", {"task_id": LINT})
        link.link.send(frame)
        reply = link.receive()
        assert (reply["type"], reply["data"]["code"]) == ("error", code)
        assert link.play("step", LIST)["metadata"]["step"] == 1


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"task_id": "nothing"}, "EXECUTION_ERROR"),
        ({"seed": "x"}, "VALIDATION_ERROR"),
        ({"\ud800": 1}, "VALIDATION_ERROR"),
        ("lint-cleanup", "VALIDATION_ERROR"),
    ],
    ids=ascii,
)
def test_after_a_failed_reset_no_step_falls_to_the_episode_before(gateway, options, code):
    with gateway.socket() as link:
        link.play("reset", {"task_id": LINT})
        assert link.ask("reset", options)["data"]["code"] == code
        assert link.ask("step", LIST)["type"] == "error"


def test_state_mcp_finish_and_close(gateway):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_directory"}}
    with gateway.socket() as link:
        assert link.ask("state") == {"type": "state", "data": {"episode_id": None, "step_count": 0}}
        link.play("reset", {"task_id": LINT, "episode_id": "a label of the trainer's"})
        assert "utils.py" in link.ask("mcp", call)["data"]["result"]["content"][0]["text"]
        assert link.ask("mcp", {**call, "id": "\ud800", "method": "ping"})["data"]["error"]
        link.play("step", LIST)
        assert link.play("step", {"finish": True, "metadata": {}})["done"]
        assert link.ask("state")["data"]["step_count"] == 2
        with pytest.raises(ConnectionClosed) as closed:
            link.ask("close")
        assert closed.value.rcvd.code == 1000


def test_a_message_over_the_limit_closes_the_socket_and_spares_the_episode(gateway, sdk):
    with gateway.socket() as link:
        episode_id = link.play("reset", {"task_id": LINT})["metadata"]["episode_id"]
        with pytest.raises(ConnectionClosed):
            link.ask("step", act("edit_file", path="a", new_content="x" * limits.MESSAGE_BYTES))
    assert sdk.resume(episode_id).list_directory().step == 1


def test_many_sockets_keep_to_their_own_episodes(gateway):
    with ExitStack() as stack:
        links = [stack.enter_context(gateway.socket()) for _ in range(32)]
        ids = [link.play("reset", {"task_id": REVIEW})["metadata"]["episode_id"] for link in links]
        for link in links:
            link.send("step", act("skip"))
        facts = [link.receive()["data"]["metadata"] for link in links]
    assert len(set(ids)) == len(links)
    assert [(told["episode_id"], told["step"]) for told in facts] == [(one, 1) for one in ids]


@pytest.mark.parametrize(("prefix", "task_id"), [("/refactoring", LINT), ("/bughunt", BUGHUNT)])
def test_a_prefixs_socket_has_that_prefixs_defaults(gateway, sdk, prefix, task_id):
    with gateway.socket(f"{prefix}/ws") as link:
        episode_id = link.play("reset")["metadata"]["episode_id"]
        assert link.ask("state")["data"]["reward_mode"] == "classic"
    assert sdk.resume(episode_id).task_id == task_id
