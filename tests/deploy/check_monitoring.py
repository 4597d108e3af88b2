"""Checks the alerts and dashboard with a real Prometheus. Run by `make check-monitoring`."""

import asyncio
import json
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.chaos.scripts import play, script
from tests.deploy.test_monitoring import MONITORING, PANELS
from tests.support.services import Service, free_port
from whetstone import AsyncClient
from whetstone.errors import InfrastructureError


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "config", MONITORING / "prometheus.yml"),
        ("test", "rules", Path(__file__).with_name("alerts-test.yml")),
    ],
    ids=["config", "rules"],
)
def test_promtool_accepts(arguments):
    assert subprocess.run(["promtool", *arguments]).returncode == 0


def start_prometheus(folder, ports, cleanup):
    targets = [{"targets": [f"127.0.0.1:{p}"], "labels": {"service": s}} for s, p in ports.items()]
    job = {"job_name": "whetstone", "scrape_interval": "1s", "static_configs": targets}
    (folder / "config.json").write_text(json.dumps({"scrape_configs": [job]}))
    address = f"127.0.0.1:{free_port()}"
    options = ["--config.file=config.json", "--storage.tsdb.path=series", "--log.level=warn"]
    command = ["prometheus", *options, f"--web.listen-address={address}"]
    cleanup.callback(cleanup.enter_context(subprocess.Popen(command, cwd=folder)).kill)
    return f"http://{address}/api/v1/query"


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
        url = start_prometheus(tmp_path, ports, cleanup)
        settings, services = {"data": tmp_path / "data"}, {}
        for name, port in ports.items():
            services[name] = cleanup.enter_context(Service(name, metrics_port=port, **settings))
            settings[f"{name}_address"] = services[name].address
        asyncio.run(work_until_an_outage(services["env"], services["grader"]))
        time.sleep(2)
        for panel in PANELS:
            query = panel["targets"][0]["expr"].replace("$__rate_interval", "5m")
            found = httpx.get(url, params={"query": query}, trust_env=False, timeout=60).json()
            assert any(row["value"][1] != "NaN" for row in found["data"]["result"]), panel["title"]
