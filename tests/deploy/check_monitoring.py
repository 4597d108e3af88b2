"""Checks the alerts and dashboard with a real Prometheus. Run by `make check-monitoring`."""

import asyncio
import json
import shutil
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

from tests.chaos.scripts import play, script
from tests.deploy.test_monitoring import ALERTS, MONITORING, PANELS
from tests.support.commands import eventually
from tests.support.services import Service, free_port
from whetstone import AsyncClient
from whetstone.errors import InfrastructureError


def test_alerts_fire_for_a_sick_cluster_only():
    cases = Path(__file__).with_name("alerts-test.yml")
    assert subprocess.run(["promtool", "test", "rules", cases]).returncode == 0


def start_prometheus(config, folder, cleanup):
    """Returns a function that calls its API."""
    address = f"127.0.0.1:{free_port()}"
    options = [f"--config.file={config}", "--storage.tsdb.path=series", "--log.level=warn"]
    command = [shutil.which("prometheus"), *options, f"--web.listen-address={address}"]
    # With no variables, it cannot discover a cluster that this machine is in.
    process = cleanup.enter_context(subprocess.Popen(command, cwd=folder, env={}))
    cleanup.callback(process.kill)
    web = httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=60)
    cleanup.enter_context(web)

    def is_ready():
        assert process.poll() is None
        with suppress(httpx.ConnectError):
            return web.get("/-/ready").is_success

    eventually(is_ready)
    return lambda path, **params: web.get(f"/api/v1/{path}", params=params).json()["data"]


def test_prometheus_loads_the_configuration_and_its_rules(tmp_path):
    with ExitStack() as cleanup:
        ask = start_prometheus(MONITORING / "prometheus.yml", tmp_path, cleanup)
        [group] = ask("rules")["groups"]
        assert [rule["name"] for rule in group["rules"]] == [each["alert"] for each in ALERTS]


def write_config(path, ports):
    targets = [{"targets": [f"127.0.0.1:{p}"], "labels": {"service": s}} for s, p in ports.items()]
    job = {"job_name": "whetstone", "scrape_interval": "1s", "static_configs": targets}
    path.write_text(json.dumps({"scrape_configs": [job]}))
    return path


async def work_until_an_outage(env, grader):
    async with AsyncClient(env.address) as client:
        for number in range(20):
            await asyncio.gather(play(client, script(number), "panels"), asyncio.sleep(0.5))
        episode = await client.reset("debug/easy_001")
    grader.kill()
    async with AsyncClient(env.address, timeout=3) as client:
        with pytest.raises(InfrastructureError):
            await (await client.resume(episode.id)).submit_fix("pass")


def test_every_panel_has_data_from_real_services(tmp_path):
    ports = {name: free_port() for name in ("sandbox", "grader", "env")}
    with ExitStack() as cleanup:
        ask = start_prometheus(write_config(tmp_path / "config.json", ports), tmp_path, cleanup)
        settings, services = {"data": tmp_path / "data"}, {}
        for name, port in ports.items():
            services[name] = cleanup.enter_context(Service(name, metrics_port=port, **settings))
            settings[f"{name}_address"] = services[name].address
        asyncio.run(work_until_an_outage(services["env"], services["grader"]))
        time.sleep(2)
        for panel in PANELS:
            query = panel["targets"][0]["expr"].replace("$__rate_interval", "5m")
            rows = ask("query", query=query)["result"]
            assert any(row["value"][1] != "NaN" for row in rows), panel["title"]
