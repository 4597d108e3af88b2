"""The host changes under a running sandbox. Each test's host is a mount namespace of its own."""

import os
from pathlib import Path

import pytest
import requests
from nsjail import locate_nsjail

from tests.gateway.serving import Gateway
from tests.support.commands import eventually
from tests.support.jail import Jail
from tests.support.services import Service, free_port
from whetstone.errors import InfrastructureError


def covering(folder, stand_in):
    """A launcher whose service sees `stand_in` at `folder`."""
    as_root = () if os.geteuid() == 0 else ("--map-current-user", "--keep-caps")
    script = 'mount --bind "$0" "$1" && shift && exec "$@"'
    return ("unshare", "--mount", *as_root, "sh", "-c", script, stand_in, folder)


def test_jails_outlive_the_replacement_of_host_files_and_the_digest_shows_it(tmp_path):
    etc = tmp_path / "etc"

    def install(version):
        etc.mkdir(exist_ok=True)
        (etc / "new").write_bytes(Path("/etc/ld.so.cache").read_bytes() + b"-" * version)
        (etc / "new").replace(etc / "ld.so.cache")
        return f"{(etc / 'ld.so.cache').stat().st_size}\n"

    install(0)
    with Service("sandbox", launcher=covering("/etc", etc)) as service:
        warm, never_started = Jail(service), Jail(service, through_program=True)
        mounts, digests = [], set()
        for version in (1, 2, 3):
            size = install(version)
            for jail in (never_started, warm):
                ran = jail.bash("stat -c %s /etc/ld.so.cache")
                assert (ran.out, ran.result.exit_code) == (size, 0)
                digests.add(ran.result.runtime_digest)
            with open(f"/proc/{service.process.pid}/mountinfo") as table:
                mounts.append(table.read().count("/source "))
        assert mounts[0] == mounts[-1] > 0
        assert len(digests) == 3


class BreakableNsjail:
    def __init__(self, folder):
        self._link = folder / "nsjail"
        self.env = {"NSJAIL": str(self._link)}
        self.become(locate_nsjail())

    def become(self, program):
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(program)


def probe(port, path):
    return requests.get(f"http://127.0.0.1:{port}{path}").status_code


@pytest.mark.slow
def test_a_sandbox_that_cannot_start_jails_says_so_and_then_exits(tmp_path):
    nsjail, port = BreakableNsjail(tmp_path), free_port()
    with Service("sandbox", env=nsjail.env, metrics_port=port) as service:

        def break_jails():
            nsjail.become("/bin/false")
            with pytest.raises(InfrastructureError):
                Jail(service, through_program=True).bash("true")
            eventually(lambda: probe(port, "/healthz") == probe(port, "/readyz") == 503)

        break_jails()
        nsjail.become(locate_nsjail())
        eventually(lambda: probe(port, "/healthz") == probe(port, "/readyz") == 200)
        break_jails()
        assert service.process.wait(60) == 1


@pytest.mark.slow
@pytest.mark.parametrize("whose", ["the shell's", "the grader's"])
def test_the_gateways_health_shows_a_broken_sandbox(start_env, sandbox_service, tmp_path, whose):
    nsjail, port = BreakableNsjail(tmp_path), free_port()
    with Service("sandbox", env=nsjail.env) as broken:
        shell, tests = (broken, sandbox_service)[:: 1 if whose == "the shell's" else -1]
        with (
            Service("grader", sandbox_address=tests.address) as grader,
            start_env(sandbox_address=shell.address, grader_address=grader.address) as env,
            Gateway(env.address, metrics_port=port) as gateway,
        ):
            eventually(lambda: gateway.get("/health").ok)
            nsjail.become("/bin/false")
            with pytest.raises(InfrastructureError):
                Jail(broken, through_program=True).bash("true")
            eventually(lambda: gateway.get("/health").json() == {"status": "unhealthy"})
            assert broken.process.poll() is None
            assert probe(port, "/readyz") == 200
            nsjail.become(locate_nsjail())
            eventually(lambda: gateway.get("/health").ok)
