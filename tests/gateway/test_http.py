"""OpenEnv's HTTP routes at the root, and the RPCs as JSON."""

import json

import jsonschema
import pytest

from tests.env.playing import LINT, REVIEW, act, unique
from tests.gateway.plays import EVERY_KIND, winning_actions
from tests.gateway.serving import ok, refusal, start
from whetstone import limits

LIST = act("list_directory")


@pytest.mark.parametrize("task_id", EVERY_KIND)
def test_every_kind_plays_as_it_does_over_grpc_and_fits_the_schemas(gateway, sdk, task_id):
    schemas, episode = ok(gateway.get("/schema")), sdk.reset(task_id)
    episode_id = start(gateway, task_id)
    for action in winning_actions(task_id):
        jsonschema.validate(action, schemas["action"])
        reply = ok(gateway.post("/step", {"episode_id": episode_id, "action": action}))
        jsonschema.validate(reply["observation"], schemas["observation"])
        direct = episode.step(action)
        assert (reply["reward"], reply["done"]) == (direct.reward, direct.done)
        assert reply["observation"]["text"] == direct.text
    assert reply["metadata"]["breakdown"]["value"] == direct.score > 0.9
    state = ok(gateway.get("/state", episode_id=episode_id))
    jsonschema.validate(state, schemas["state"])
    assert (state["status"], state["step_count"], state["done"]) == ("finished", direct.step, True)


def test_the_root_never_guesses_an_episode(gateway):
    start(gateway, LINT)
    assert refusal(gateway.post("/step", {"action": LIST})) == (400, "InvalidRequestError")
    assert ok(gateway.get("/state")) == {"episode_id": None, "step_count": 0}


def test_a_repeated_request_runs_once_and_a_stale_one_not_at_all(gateway):
    body = {"episode_id": start(gateway, LINT), "action": LIST, "request_id": "1"}
    assert ok(gateway.post("/step", body)) == ok(gateway.post("/step", body))
    stale = {**body, "request_id": "2", "after_step": 0}
    assert refusal(gateway.post("/step", stale)) == (409, "StaleStepError")
    assert ok(gateway.get("/state", episode_id=body["episode_id"]))["step_count"] == 1
    other = {**body, "episode_id": start(gateway, LINT)}
    assert ok(gateway.post("/step", other))["metadata"]["episode_id"] == other["episode_id"]


def test_finish_uses_no_step_and_ends_the_episode(gateway):
    named = {"episode_id": start(gateway, REVIEW)}
    reply = ok(gateway.post("/finish", named))
    assert (reply["done"], reply["metadata"]["step"]) == (True, 0)
    late = gateway.post("/step", {**named, "action": act("approve")})
    assert refusal(late) == (409, "EpisodeOverError")


@pytest.mark.parametrize(
    "action",
    [None, 7, "look around", {}, act("fly"), act("view_file", path="\ud800"), act("approve")],
    ids=ascii,
)
def test_a_malformed_action_is_an_observation_and_uses_a_step(gateway, action):
    reply = ok(gateway.post("/step", {"episode_id": start(gateway, LINT), "action": action}))
    assert reply["observation"]["execution"]["run_error"]
    assert (reply["metadata"]["step"], reply["reward"]) == (1, 0)


@pytest.mark.parametrize(
    ("options", "status", "says"),
    [
        ({"task_id": "lint-clenup"}, 404, "lint-cleanup"),
        ({"taskid": LINT}, 400, "no option 'taskid'"),
        ({"task_id": "\ud800"}, 400, "task_id"),
        ({"task_id": LINT, "seed": 2**64}, 400, "seed"),
        ({"task_id": LINT, "reward_mode": "best"}, 400, "progress, terminal, classic"),
        ({"episode_id": "0" * 32}, 404, "0" * 32),
        ([], 400, "body"),
    ],
    ids=ascii,
)
def test_a_wrong_reset_says_what_is_wrong(gateway, options, status, says):
    response = gateway.post("/reset", options)
    assert refusal(response)[0] == status
    assert says in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("utf-8", "application/x-www-form-urlencoded"), ("utf-8-sig", "text/plain"), ("utf-8", None)],
)
@pytest.mark.parametrize("path", ["/reset", "/api/v1/Reset"])
def test_a_body_is_json_however_it_is_saved_or_labelled(gateway, path, encoding, label):
    body = f'\r\n{{"task_id": "{REVIEW}"}}\r\n'.encode(encoding)
    assert REVIEW in str(
        ok(gateway.request("POST", path, data=body, headers={"Content-Type": label}))
    )


@pytest.mark.parametrize("path", ["/reset", "/code-debug/step", "/mcp", "/api/v1/Reset"])
@pytest.mark.parametrize("body", [b"{", b"\xff\xfe\xfd", b"[" * 100_000, b"9" * 5000], ids=len)
def test_a_body_that_cannot_be_read_is_refused(gateway, path, body):
    response = gateway.request("POST", path, data=body)
    assert response.status_code == 400
    assert response.json()["error"]["message"]


@pytest.mark.parametrize("path", ["/step", "/mcp", "/api/v1/Step"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(gateway, path, chunked):
    parts = [b" " * limits.MESSAGE_BYTES, b"{}"]
    response = gateway.request("POST", path, data=iter(parts) if chunked else b"".join(parts))
    assert refusal(response) == (413, "InvalidRequestError")
    assert "32 MiB" in response.json()["error"]["message"]


def test_an_action_over_its_own_limit_is_the_agents_mistake(gateway):
    action = act("edit_file", path="big", new_content="x" * limits.ACTION_BYTES)
    reply = ok(gateway.post("/step", {"episode_id": start(gateway, LINT), "action": action}))
    assert "over 8 MiB" in reply["observation"]["text"]


def test_rpcs_speak_protobufs_json_and_a_stream_is_a_list(gateway):
    run = unique()
    episode = ok(gateway.post("/api/v1/Reset", {"task_id": LINT, "run": run}))["episode"]
    named = {"episode_id": episode["state"]["episode_id"]}
    ok(gateway.post("/api/v1/Step", {**named, "action": {"view_file": {"path": "utils.py"}}}))
    log = ok(gateway.post("/api/v1/ListSteps", named))
    assert [entry["record"]["result"]["step"] for entry in log] == [0, 1]
    assert run in json.dumps(ok(gateway.post("/api/v1/ListRuns")))
    assert refusal(gateway.post("/api/v1/Reset", {"tusk": 1})) == (400, "InvalidRequestError")
    assert refusal(gateway.post("/api/v1/Explode"))[0] == 404


def test_the_api_describes_itself(gateway):
    assert "openapi.json" in gateway.get("/docs").text
    paths = ok(gateway.get("/openapi.json"))["paths"]
    assert paths.keys() >= {"/reset", "/mcp", "/code-review/grader", "/api/v1/Fork"}
    assert gateway.get("/").url == f"{gateway.url}/web"
