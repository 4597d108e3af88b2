"""Replicas behind one name, as with a headless service, and how they come and go."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from dnslib import QTYPE, RR, A
from dnslib.server import DNSLogger, DNSServer

from tests.cluster.secured import metric
from tests.env.playing import LINT
from tests.support.commands import eventually
from tests.support.services import Service, free_port
from whetstone import Client

pytestmark = pytest.mark.slow


@contextmanager
def one_name_for(hosts, port):
    """Yields a gRPC target that a name server on loopback resolves to whatever `hosts` holds."""

    class Resolver:
        def resolve(self, request, handler):
            reply = request.reply()
            if request.q.qtype == QTYPE.A:
                reply.add_answer(*(RR(request.q.qname, rdata=A(host)) for host in hosts))
            return reply

    quiet = DNSLogger(logf=lambda line: None)
    server = DNSServer(Resolver(), address="127.0.0.1", port=0, logger=quiet)
    server.start_thread()
    try:
        yield f"dns://127.0.0.1:{server.server.server_address[1]}/replicas.test:{port}"
    finally:
        server.stop()
        server.server.server_close()


def calls(service, rpc):
    return metric(service, "whetstone_rpc_seconds_count", rpc=rpc, code="OK")


def watched():
    return {"metrics_host": "127.0.0.1", "metrics_port": free_port(), "connection_seconds": 2}


@pytest.mark.parametrize("name", ["env", "sandbox"])
def test_a_new_replica_gets_calls_and_an_old_one_leaves_without_a_failure(
    name, start_env, tmp_path
):
    hosts, port = ["127.0.0.2"], free_port()
    rpc = {"env": "Step", "sandbox": "Run"}[name]

    def replica(host):
        if name == "env":
            return start_env(host=host, port=port, data=tmp_path, **watched())
        return Service("sandbox", host=host, port=port, **watched())

    with ExitStack() as running:
        target = running.enter_context(one_name_for(hosts, port))
        old = running.enter_context(replica(hosts[0]))
        if name == "sandbox":
            target = running.enter_context(start_env(sandbox_address=target)).address
        episode = running.enter_context(Client(target)).reset(LINT, max_steps=1000)

        def step():
            result = episode.run_shell("echo >> count; sleep 0.1; wc -l < count")
            assert int(result.observation.execution.stdout) == result.step

        step()
        new = running.enter_context(replica("127.0.0.3"))
        hosts.append("127.0.0.3")
        eventually(lambda: step() or calls(new, rpc))
        assert calls(old, rpc)
        old.stop()
        step()


@pytest.mark.parametrize("name", ["env", "sandbox"])
def test_sigterm_lets_a_step_in_flight_end(name, start_env):
    with (
        Service("sandbox", drain_seconds=120, **watched()) as sandbox,
        start_env(sandbox_address=sandbox.address, drain_seconds=120) as env,
        Client(env.address, timeout=120) as client,
        ThreadPoolExecutor() as threads,
    ):
        episode = client.reset(LINT)
        step = threads.submit(episode.run_shell, "sleep 4; echo drained", timeout_sec=100)
        eventually(lambda: step.done() or metric(sandbox, "whetstone_slots_busy"))
        leaving = {"env": env, "sandbox": sandbox}[name].process
        leaving.terminate()
        assert step.result().observation.execution.stdout == "drained\n"
        assert leaving.wait(120) == 0
