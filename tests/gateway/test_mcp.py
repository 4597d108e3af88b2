"""The official MCP client."""

import asyncio

import pytest
from mcp import Client

from tests.env.playing import BUGHUNT, LINT
from tests.gateway.plays import winning_actions
from tests.gateway.serving import ok, start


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
            fix = winning_actions(BUGHUNT)[1]
            await host.call_tool("propose_fix", fix["params"])
            assert (await host.call_tool("finish")).meta["whetstone"]["score"] == 1
            assert (await host.call_tool("submit")).is_error

    asyncio.run(play())


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({}, -32600),
        ([{"jsonrpc": "2.0", "id": 1, "method": "ping"}], -32600),
        ({"jsonrpc": "2.0", "id": 1, "method": "resources/list"}, -32601),
        ({"jsonrpc": "2.0", "id": 1, "method": "tools/call"}, -32602),
    ],
)
def test_a_wrong_message_gets_json_rpcs_own_error(gateway, message, code):
    assert ok(gateway.post("/mcp", message))["error"]["code"] == code
