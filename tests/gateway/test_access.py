"""Tokens, TLS, and what the gateway tells its operator."""

import json
import ssl

import pytest
import requests
import trustme
from websockets.exceptions import InvalidStatus

from tests.env.playing import LINT, REVIEW, act
from tests.gateway.serving import Gateway, bearing, ok, refusal, start
from tests.support.services import free_port
from whetstone.compat import RefactoringEnv
from whetstone.errors import UnauthenticatedError

pytestmark = pytest.mark.slow

ANN, BOB, STRANGER = "ann-0123456789abcdef", "bob-0123456789abcdef", "eve-0123456789abcdef"
TOKENS = f"""
[[tokens]]
name = "ann"
token = "{ANN}"

[[tokens]]
name = "bob"
token = "{BOB}"
max_open_episodes = 1
"""
OPEN_TO_ALL = ("/health", "/metadata", "/schema")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made, authority = tmp_path_factory.mktemp("access"), trustme.CA()
    authority.cert_pem.write_to_path(made / "ca")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(made / "pair")
    (made / "tokens").write_text(TOKENS)
    return made


@pytest.fixture(scope="module")
def guarded(start_env, folder):
    """With TLS in front of it and behind it."""
    pair = folder / "pair"
    shared = {"tokens_file": folder / "tokens", "tls_cert": pair, "tls_key": pair}
    env = start_env(**shared, plain_port=free_port())
    behind, env.address = env.address, f"127.0.0.1:{env.env['WHETSTONE_PLAIN_PORT']}"
    watched = {"log_level": "DEBUG", "log_format": "json", "metrics_port": free_port()}
    files = {"log": folder / "log", "authority": folder / "ca", "tls_ca": folder / "ca"}
    with env, Gateway(behind, retry_seconds=2, **shared, **watched, **files) as gateway:
        yield gateway


def trusting(folder):
    return ssl.create_default_context(cafile=folder / "ca")


def test_every_route_wants_a_token_even_if_the_env_service_does_not(env):
    with Gateway(env.address, token=ANN, public_hosts="RL.example, b.example") as gateway:
        for path, methods in ok(gateway.get("/openapi.json"))["paths"].items():
            for method in methods:
                response = gateway.request(method, path, headers=bearing(STRANGER))
                if path.endswith(OPEN_TO_ALL):
                    ok(response)
                else:
                    assert refusal(response) == (401, "UnauthenticatedError"), path
        proxied = {**bearing(ANN), "Origin": "https://rl.example"}
        ok(gateway.post("/reset", {"task_id": REVIEW}, proxied))


def test_a_socket_wants_a_token(guarded, folder):
    with pytest.raises(InvalidStatus, match="401"), guarded.socket(ssl=trusting(folder)):
        pass
    with guarded.socket(ssl=trusting(folder), additional_headers=bearing(ANN)) as link:
        assert link.play("reset", {"task_id": REVIEW})["metadata"]["task_id"] == REVIEW


def test_each_token_keeps_its_own_episodes_and_its_own_cap(guarded):
    reset = ok(guarded.post("/code-review/reset", None, bearing(ANN)))
    theft = {"episode_id": reset["episode_id"], "action": act("approve")}
    assert refusal(guarded.post("/step", theft, bearing(BOB))) == (404, "EpisodeNotFoundError")
    assert ok(guarded.get("/code-review/state", bearing(BOB)))["episode_id"] is None
    assert refusal(guarded.post("/api/v1/AddTasks", {}, bearing(BOB)))[0] == 403
    start(guarded, REVIEW, bearing(BOB))
    full = guarded.post("/reset", {"task_id": REVIEW}, bearing(BOB))
    assert (*refusal(full), full.headers["Retry-After"]) == (429, "OverloadedError", "1")


def test_the_familiar_clients_take_a_token_and_an_authority(guarded, folder, monkeypatch):
    monkeypatch.setenv("WHETSTONE_TLS_CA", str(folder / "ca"))
    monkeypatch.setenv("WHETSTONE_TOKEN", ANN)
    with RefactoringEnv(guarded.url) as env:
        assert env.reset().task_id == LINT
    with RefactoringEnv(guarded.url, token=STRANGER) as env, pytest.raises(UnauthenticatedError):
        env.reset()


def test_no_token_reaches_the_log(guarded, folder):
    with guarded.socket(ssl=trusting(folder), additional_headers=bearing(ANN)) as link:
        link.play("reset", {"task_id": REVIEW})
    assert not guarded.post("/reset", {"task_id": REVIEW}, bearing(STRANGER)).ok
    assert not guarded.post("/reset", {"task_id": "nothing"}, bearing(ANN)).ok
    log = (folder / "log").read_text()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert {line["service"] for line in lines} == {"gateway"}
    assert "0123456789abcdef" not in log


def test_it_has_probes_and_metrics(guarded):
    def probe(path):
        return requests.get(f"http://127.0.0.1:{guarded.env['WHETSTONE_METRICS_PORT']}{path}")

    ok(guarded.post("/api/v1/ListRuns", None, bearing(ANN)))
    guarded.post("/api/v1/Close", {"episode_id": "0" * 32}, bearing(ANN))
    assert [probe(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    figures = probe("/metrics").text
    assert 'whetstone_rpc_seconds_count{code="OK",rpc="ListRuns"} 1' in figures
    assert 'whetstone_rpc_seconds_count{code="NOT_FOUND",rpc="Close"} 1' in figures


def refusal_to_start(env, log, **settings):
    gateway = Gateway(env.address, log=log, **settings).start()
    try:
        assert gateway.process.wait(120) == 1
    finally:
        gateway.kill()
    assert "Traceback" not in log.read_text()
    return log.read_text()


def test_it_will_not_listen_beyond_loopback_without_a_token(env, tmp_path):
    said = refusal_to_start(env, tmp_path / "log", host="0.0.0.0")
    assert "WHETSTONE_ALLOW_OPEN_ACCESS" in said


def test_it_names_a_certificate_that_is_not_one(env, folder, tmp_path):
    wrong = {"tls_cert": folder / "tokens", "tls_key": folder / "pair"}
    assert "PEM certificate" in refusal_to_start(env, tmp_path / "log", **wrong)
