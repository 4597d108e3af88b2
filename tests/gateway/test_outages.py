"""Services that die, and a gateway that is told to stop."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests
from mcp import Client
from mcp.shared.exceptions import MCPError
from websockets.exceptions import ConnectionClosed

from tests.env.playing import LINT, act, unique, wait_until
from tests.gateway.serving import PREFIXES, Gateway, ok, refusal, start
from tests.support.services import Service, free_port
from whetstone.compat import RefactoringEnv
from whetstone.errors import InfrastructureError

pytestmark = pytest.mark.slow

OUTAGE = (503, "InfrastructureError")


def figure(port, name):
    found = re.search(
        rf"^{name} (\S+)", requests.get(f"http://127.0.0.1:{port}/metrics").text, re.M
    )
    return float(found[1]) if found else 0


def has_resumed(hasty, episode_id):
    with suppress(InfrastructureError):  # A loaded machine may outlast its short timeout.
        hasty.reset(episode_id=episode_id)
    return hasty.episode_id


@pytest.mark.parametrize("victim", ["env", "sandbox"])
def test_an_outage_is_an_error_in_every_protocol_and_uses_no_step(start_env, tmp_path, victim):
    command, metrics = act("run_shell", command=f"echo {unique()}"), free_port()
    with (
        Service("sandbox") as sandbox,
        start_env(sandbox_address=sandbox.address) as env,
        Gateway(env.address, tmp_path / "log", retry_seconds=0, metrics_port=metrics) as gateway,
        gateway.socket() as link,
        RefactoringEnv(gateway.url, timeout=2) as familiar,
    ):
        episode_id = link.play("reset", {"task_id": LINT})["metadata"]["episode_id"]
        wait_until(lambda: has_resumed(familiar, episode_id))
        service = {"env": env, "sandbox": sandbox}[victim]
        service.kill()

        reply = link.ask("step", command)
        assert (reply["type"], reply["data"]["status"]) == ("error", "UNAVAILABLE")
        assert "reward" not in reply["data"]
        for prefix in ("", *PREFIXES):
            body = command if prefix.startswith("/code") else {"action": command}
            assert refusal(gateway.post(f"{prefix}/step", body, episode_id=episode_id)) == OUTAGE
        with pytest.raises(InfrastructureError):
            familiar.step(command)

        async def over_mcp():
            async with Client(f"{gateway.url}/mcp") as host:
                with pytest.raises(MCPError) as failure:
                    await host.call_tool(
                        "run_shell", {**command["params"], "episode_id": episode_id}
                    )
            return failure.value.error.data["code"]

        assert asyncio.run(over_mcp()) == "UNAVAILABLE"
        assert gateway.get("/health").status_code == 503
        assert figure(metrics, 'whetstone_infrastructure_errors_total{rpc="Step"}') >= 6
        assert f"gateway {episode_id}: Step" in (tmp_path / "log").read_text()

        service.start().wait_until_serving()
        wait_until(lambda: link.ask("step", command)["type"] == "observation")
        assert link.ask("state")["data"]["step_count"] == 1


def test_a_short_outage_is_ridden_out(start_env):
    with (
        start_env() as env,
        Gateway(env.address, retry_seconds=200) as gateway,
        gateway.socket() as link,
    ):
        link.play("reset", {"task_id": LINT})
        env.kill()
        link.send("step", act("list_directory"))
        env.start()
        assert link.receive()["data"]["metadata"]["step"] == 1


def test_sigterm_lets_steps_in_flight_end_and_another_gateway_carries_on(start_env):
    metrics = free_port()
    slow = [act("run_shell", command=f"sleep 3; echo {unique()}") for _ in range(2)]
    with (
        Service("sandbox", metrics_port=metrics) as sandbox,
        start_env(sandbox_address=sandbox.address) as env,
        Gateway(env.address) as other,
        Gateway(env.address, drain_seconds=200, enable_web_interface=False) as leaving,
        leaving.socket() as busy,
        leaving.socket() as idle,
        ThreadPoolExecutor(1) as pool,
    ):
        assert leaving.get("/web").status_code == 404
        episode_id = busy.play("reset", {"task_id": LINT})["metadata"]["episode_id"]
        body = {"episode_id": start(leaving, LINT), "action": slow[0]}
        over_http = pool.submit(leaving.post, "/step", body)
        busy.send("step", slow[1])
        wait_until(lambda: figure(metrics, r"whetstone_slots_busy\S*") == 2 or over_http.done())
        leaving.process.terminate()

        assert busy.receive()["data"]["metadata"]["step"] == 1
        assert ok(over_http.result())["metadata"]["step"] == 1
        for link in (busy, idle):
            with pytest.raises(ConnectionClosed) as closed:
                link.receive()
            assert closed.value.rcvd.code == 1012
        assert leaving.process.wait(120) == 0
        with other.socket() as link:
            link.play("reset", {"episode_id": episode_id})
            assert link.play("step", act("list_directory"))["metadata"]["step"] == 2
