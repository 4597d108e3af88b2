"""The official MCP client, the rules of the specification, and OpenEnv's sessions."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client

from tests.env.playing import BUGHUNT, LINT
from tests.gateway.plays import winning_actions
from tests.gateway.serving import Gateway, ok, start
from tests.support.services import free_port

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
NOTICE = {"jsonrpc": "2.0", "method": "notifications/initialized"}
REPLY = {"jsonrpc": "2.0", "id": 1, "result": {}}


def speaking(revision):
    return {"MCP-Protocol-Version": revision} if revision else {}


def calling(name, arguments=None, number=1, **more):
    params = {"name": name, "arguments": arguments, **more}
    return {**PING, "id": number, "method": "tools/call", "params": params}


def test_a_model_starts_an_episode_and_plays_it(gateway, sdk):
    async def play():
        async with Client(f"{gateway.url}/mcp") as host:
            tools = {tool.name: tool for tool in (await host.list_tools()).tools}
            assert tools.keys() >= {"reset", "edit_file", "submit_fix", "flag_bug", "finish"}
            assert "episode_id" in tools["view_file"].input_schema["required"]
            assert (await host.call_tool("submit")).is_error
            assert (await host.call_tool("reset", {"task_id": "nothing"})).is_error
            first = await host.call_tool("reset", {"task_id": LINT})
            named = {"episode_id": first.content[0].text.split()[1]}
            for action in winning_actions(LINT):
                last = await host.call_tool(action["action_type"], action["params"] | named)
            return last

    last = asyncio.run(play())
    facts = last.meta["whetstone"]
    stored = sdk.resume(facts["episode_id"]).last
    assert [part.text for part in last.content] == [stored.text]
    assert facts["done"]
    assert facts["score"] == stored.score > 0.9


def test_bound_to_an_episode_the_tools_are_its_actions_alone(gateway):
    episode_id = start(gateway, BUGHUNT)

    async def play():
        async with Client(f"{gateway.url}/mcp?episode_id={episode_id}") as host:
            assert "calculate_average" in host.instructions
            names = [tool.name for tool in (await host.list_tools()).tools]
            assert names == ["inspect_function", "run_test", "propose_fix", "submit", "finish"]
            mistake = await host.call_tool("reset", {"task_id": LINT})
            assert mistake.meta["whetstone"]["step"] == 1
            assert mistake.is_error
            fix = winning_actions(BUGHUNT)[1]
            await host.call_tool("propose_fix", fix["params"])
            assert (await host.call_tool("finish")).meta["whetstone"]["score"] == 1
            assert (await host.call_tool("submit")).is_error

    asyncio.run(play())


def test_the_tools_are_those_that_the_reset_chose(gateway):
    async def play():
        async with Client(f"{gateway.url}/mcp") as host:
            first = await host.call_tool("reset", {"task_id": LINT, "tool_set": "shell_editor"})
        episode_id = first.content[0].text.split()[1]
        async with Client(f"{gateway.url}/mcp?episode_id={episode_id}") as host:
            names = [tool.name for tool in (await host.list_tools()).tools]
            assert names == ["run_shell", "str_replace_editor", "submit", "finish"]
            assert "view_file" not in host.instructions
            seen = await host.call_tool(names[1], {"command": "view", "path": "utils.py"})
            assert seen.content[0].text.startswith("utils.py (lines 1-")

    asyncio.run(play())


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({}, -32600),
        ({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"cursor": "2"}}, -32602),
        ({"jsonrpc": "2.0", "id": 1, "method": "resources/list"}, -32601),
        ({"jsonrpc": "2.0", "id": 1, "method": "tools/call"}, -32602),
    ],
)
def test_a_wrong_message_gets_json_rpcs_own_error(gateway, message, code):
    assert ok(gateway.post("/mcp", message))["error"]["code"] == code


@pytest.mark.parametrize(
    ("body", "revision", "status"),
    [
        *((PING, known, 200) for known in (None, "2025-03-26", "2025-06-18", "2025-11-25")),
        *((PING, other, 400) for other in ("2024-11-05", "2099-01-01", "latest")),
        (NOTICE, "2099-01-01", 400),
        (NOTICE, None, 202),
        (REPLY, None, 202),
        ([NOTICE, NOTICE], None, 202),
        ([REPLY], "2025-03-26", 202),
        ({"method": 5}, None, 400),
        ({**PING, "id": None}, None, 400),
        ([PING], "2025-06-18", 400),
        ([], None, 400),
        ([PING] * 256, None, 200),
        ([PING] * 257, None, 400),
        ([{**PING, "method": "initialize"}], None, 400),
    ],
)
def test_each_body_gets_the_status_that_the_specification_gives(gateway, body, revision, status):
    response = gateway.post("/mcp", body, speaking(revision))
    assert response.status_code == status
    if status == 400:
        assert response.json()["error"]["code"] == -32600
    assert bool(response.content) == (status != 202)


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_there_is_no_stream_to_open_or_session_to_end(gateway, method):
    assert gateway.request(method, "/mcp").status_code == 405


@pytest.mark.parametrize(
    ("asked", "agreed"), [("2025-03-26", "2025-03-26"), ("2099-01-01", "2025-11-25")]
)
def test_initialize_agrees_on_a_revision(gateway, asked, agreed):
    message = {**PING, "method": "initialize", "params": {"protocolVersion": asked}}
    assert ok(gateway.post("/mcp", message, speaking(asked)))["result"]["protocolVersion"] == agreed


def test_a_batch_is_played_in_order_and_each_request_gets_its_reply(gateway):
    fix = calling("propose_fix", winning_actions(BUGHUNT)[1]["params"], "fix")
    batch = [NOTICE, fix, 7, {**PING, "id": "bad", "params": 1}, calling("finish", number="end")]
    replies = ok(gateway.post("/mcp", batch, episode_id=start(gateway, BUGHUNT)))
    assert [reply["id"] for reply in replies] == ["fix", None, "bad", "end"]
    assert [reply["error"]["code"] for reply in replies[1:3]] == [-32600, -32600]
    assert replies[-1]["result"]["_meta"]["whetstone"]["score"] == 1


def test_an_outage_stops_the_rest_of_a_batch():
    with Gateway(f"127.0.0.1:{free_port()}", retry_seconds=0.1) as alone:
        batch = [{**PING, "id": 0}, calling("submit"), {**PING, "id": 2}]
        first, *rest = ok(alone.post("/mcp", batch, episode_id="0" * 32))
    assert first["result"] == {}
    assert [(reply["id"], reply["error"]["code"]) for reply in rest] == [(1, -32603), (2, -32603)]


def test_a_sessions_tools_act_on_the_episode_of_its_socket(gateway):
    session = ok(gateway.post("/mcp", {**PING, "method": "openenv/session/create"}))["result"]
    inspect = {"function_name": "calculate_average"}

    def call(headers=None):
        return ok(gateway.post("/mcp", calling("inspect_function", inspect, **session), headers))

    with gateway.socket(f"/ws?session_id={session['session_id']}") as link:
        assert "reset()" in call()["error"]["message"]
        link.play("reset", {"task_id": BUGHUNT})
        assert "error" in call({"X-Session-Id": "another caller"})
        with ThreadPoolExecutor() as together:
            results = [reply["result"] for reply in together.map(call, [None] * 3)]
        assert sorted(result["_meta"]["whetstone"]["step"] for result in results) == [1, 2, 3]
        assert all("def calculate_average" in result["data"] for result in results)
        last = link.play("step", {"type": "call_tool", "tool_name": "submit", "arguments": {}})
        assert (last["done"], last["metadata"]["step"]) == (True, 4)
        link.send("close")
        assert list(link.link) == []
    assert "error" in call()
