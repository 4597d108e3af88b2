"""Tokens, owners and TLS."""

import asyncio
import subprocess

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass

from service_base.access import Access
from service_base.channels import open_channel
from service_base.sandbox_client import SandboxClient
from service_base.settings import ServiceSettings
from tests.cluster.secured import SERVICE_TOKEN, TOKENS, certificates, tokens_file
from tests.env.playing import DEBUG, LINT, fix, folder_of, raw_calls, unique
from tests.support.commands import WHETSTONE, eventually, whetstone
from whetstone import Client
from whetstone.credentials import bearer, channel_credentials
from whetstone.errors import (
    AccessDeniedError,
    EpisodeNotFoundError,
    InfrastructureError,
    InvalidRequestError,
    OverloadedError,
    UnauthenticatedError,
)
from whetstone.tasks import load_task
from whetstone.trees import Tree
from whetstone.v1 import env_pb2, grader_pb2, sandbox_pb2
from whetstone.v1.actions_pb2 import Patch
from whetstone.v1.env_pb2_grpc import EnvServiceStub
from whetstone.v1.groups_pb2 import GetGroupRequest, ListGroupsRequest


def status_of(secured, name, method, token):
    """How a service answers an empty request."""
    credentials = channel_credentials(secured.tls["tls_ca"])
    with grpc.secure_channel(secured.services[name].address, credentials) as channel:
        call = channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
        replies = call(iter([b""]), metadata=bearer(token), timeout=120)
        return replies.code() if replies.exception() else grpc.StatusCode.OK


@pytest.mark.parametrize(
    ("name", "contract", "tokens"),
    [
        ("env", env_pb2, ["", "not-a-token-of-this-server", SERVICE_TOKEN]),
        ("sandbox", sandbox_pb2, ["", TOKENS["ann"], TOKENS["boss"]]),
        ("grader", grader_pb2, ["", TOKENS["ann"], TOKENS["boss"]]),
    ],
)
def test_every_rpc_refuses_every_token_but_its_own_sort(secured, name, contract, tokens):
    [service] = contract.DESCRIPTOR.services_by_name.values()
    answers = {status_of(secured, name, m, token) for m in service.methods for token in tokens}
    assert answers == {grpc.StatusCode.UNAUTHENTICATED}


def test_a_missing_token_is_named_and_not_retried(secured):
    with pytest.raises(UnauthenticatedError, match="set WHETSTONE_TOKEN"):
        secured.client("ann").with_token(None).list_tasks()


def test_a_client_that_does_not_trust_the_certificate_gets_nowhere(secured, tmp_path):
    address = secured.services["env"].address
    for tls in (False, certificates(tmp_path)["tls_ca"]):
        client = Client(address, token=TOKENS["ann"], tls=tls, connect_timeout=0)
        with client, pytest.raises(InfrastructureError, match="agree about TLS"):
            client.list_tasks()


def test_every_rpc_that_names_an_episode_hides_another_tokens(secured):
    episode = secured.client("ann").reset(LINT)
    methods = env_pb2.DESCRIPTOR.services_by_name["EnvService"].methods
    naming = [method for method in methods if "episode_id" in method.input_type.fields_by_name]
    assert len(naming) >= 11
    for method in naming:
        with pytest.raises(EpisodeNotFoundError):
            secured.call("bob", GetMessageClass(method.input_type)(episode_id=episode.id))
    many = env_pb2.StepManyRequest(steps=[env_pb2.StepRequest(episode_id=episode.id)])
    credentials = channel_credentials(secured.tls["tls_ca"])
    with grpc.secure_channel(secured.services["env"].address, credentials) as channel:
        [reply] = EnvServiceStub(channel).StepMany(many, metadata=bearer(TOKENS["bob"]))
    assert reply.outcomes[0].failure.error == "EpisodeNotFoundError"
    assert episode.view_file("utils.py").step == 1


def test_lists_and_figures_are_a_tokens_own_and_an_admin_sees_all(secured):
    ann, bob, boss = map(secured.client, ("ann", "bob", "boss"))
    run = unique()
    episode = ann.reset(DEBUG, run=run)
    assert episode.step(fix(DEBUG)).score == 1

    def seen(client):
        return (
            len(client.list_episodes(run=run)),
            client.analytics(run).overall.scored,
            len(client.leaderboard(run=run)),
            [info.name for info in client.list_runs()].count(run),
            len(client.analytics(run).timeline) > 0,
        )

    assert seen(ann) == seen(boss) == (1, 1, 1, 1, True)
    assert seen(bob) == (0, 0, 0, 0, False)
    assert (len(ann.curriculum(run).recent_scores), len(bob.curriculum(run).recent_scores)) == (
        1,
        0,
    )
    assert boss.resume(episode.id).last.score == 1
    with pytest.raises(EpisodeNotFoundError):
        bob.resume(episode.id)


def test_owners_that_share_a_run_name_have_groups_of_their_own(secured):
    run = unique()
    for episode in secured.client("ann").reset_group(DEBUG, count=2, run=run):
        episode.step(fix(DEBUG))
    for episode in secured.client("bob").reset_group(DEBUG, count=2, run=run):
        episode.finish()
    listed = secured.call("boss", ListGroupsRequest(run=run)).groups
    assert [(g.owner, g.mean_reward, g.no_signal) for g in listed] == [
        ("ann", 1, True),
        ("bob", 0, True),
    ]
    assert secured.call("bob", ListGroupsRequest(run=run)).groups == listed[1:]
    bobs = GetGroupRequest(run=run, task_id=DEBUG, episode_id=episode.id)
    assert secured.call("boss", bobs).group == secured.call("bob", bobs).group == listed[1]
    with pytest.raises(EpisodeNotFoundError):
        secured.call("ann", bobs)
    search = env_pb2.ListEpisodesRequest(search=episode.id)
    assert [len(secured.call(name, search).episodes) for name in ("ann", "bob")] == [0, 1]


def test_a_request_id_does_not_fetch_another_tokens_reply(secured):
    request = env_pb2.ResetRequest(request_id=unique(), task_id=DEBUG)
    first, again, other = (secured.call(n, request).episode_ids for n in ("ann", "ann", "bob"))
    assert first == again != other


def test_open_episodes_are_capped_and_ending_one_makes_room(secured):
    client = secured.client("capped")
    first, second = client.reset_group(DEBUG, count=2)
    with pytest.raises(AccessDeniedError, match="only 3 open episodes"):
        client.reset_group(DEBUG, count=4)
    first.fork()
    for request in (env_pb2.ForkRequest(episode_id=first.id), env_pb2.ResetRequest(task_id=DEBUG)):
        with pytest.raises(OverloadedError, match="3 open episodes"):
            secured.call("capped", request)
    first.close()
    second.finish()
    assert len(client.reset_group(DEBUG, count=2)) == 2


def test_only_an_admin_adds_tasks(secured):
    tasks = [load_task(folder_of("debug/easy_002"))]
    with pytest.raises(AccessDeniedError, match="admin"):
        secured.client("ann").add_tasks(tasks)
    assert secured.client("boss").add_tasks(tasks) == 1


def test_a_token_is_replaced_without_a_restart_and_keeps_its_episodes(secured):
    old, new = "the-old-token-0123456789", "the-new-token-0123456789"
    client = secured.client("ann")

    def accepted(token):
        try:
            return client.with_token(token).capabilities()
        except UnauthenticatedError:
            return None

    secured.tokens_file.write_text(tokens_file({**TOKENS, "cy": old}))
    eventually(lambda: accepted(old))
    episode = client.with_token(old).reset(DEBUG)
    secured.tokens_file.write_text(tokens_file({**TOKENS, "cy": new}))
    eventually(lambda: accepted(new))
    assert not accepted(old)
    assert client.with_token(new).resume(episode.id).id == episode.id


def test_no_secret_reaches_a_jail_or_a_log(secured):
    episode = secured.client("ann").reset(LINT)
    shown = episode.run_shell("env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' '\\n'").text
    assert "PATH=" in shown
    logs = [service.log.read_text() for service in secured.services.values()]
    assert all(logs)
    for text in (shown, *logs):
        assert "secret-of-" not in text and "PRIVATE KEY" not in text


def test_services_that_disagree_on_their_token_are_an_outage(secured, start_env):
    inner = {f"{name}_address": secured.services[name].address for name in ("sandbox", "grader")}
    wrong = start_env(**inner, tls_ca=secured.tls["tls_ca"], service_token="x" * 20)
    outage = pytest.raises(InfrastructureError, match="WHETSTONE_SERVICE_TOKEN")
    with wrong, raw_calls(wrong.address) as call, outage:
        call(env_pb2.ResetRequest(task_id=DEBUG))


def test_a_wrong_service_token_is_named_even_to_a_caller_that_is_still_writing(secured):
    patches = [Patch(path="long.txt", new_content="x" * 4_000_000)]

    async def refusals():
        async with open_channel(secured.services["sandbox"].address, secured.tls["tls_ca"]) as link:
            sandbox = SandboxClient(link, token="x" * 20)
            calls = [sandbox.apply_patches(patches, Tree.of({})) for _ in range(20)]
            return await asyncio.gather(*calls, return_exceptions=True)

    for error in asyncio.run(refusals()):
        assert isinstance(error, InfrastructureError) and "WHETSTONE_SERVICE_TOKEN" in str(error)


@pytest.mark.parametrize("service", ["env", "sandbox", "grader", "gateway"])
def test_listening_beyond_loopback_needs_a_token(service, tmp_path):
    refused = whetstone("serve", service, "--host=0.0.0.0", "--port=0", cwd=tmp_path)
    assert refused.returncode == 1
    assert "WHETSTONE_ALLOW_OPEN_ACCESS" in refused.stderr


def test_open_access_can_be_allowed():
    settings = ServiceSettings(host="0.0.0.0", allow_open_access=True)
    assert Access.for_trainers(settings).caller("").admin


def test_a_tokens_file_from_windows_works(tmp_path):
    file = tmp_path / "tokens"
    file.write_bytes(tokens_file(TOKENS).replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert (
        Access.for_trainers(ServiceSettings(tokens_file=file)).caller(TOKENS["bob"]).name == "bob"
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (tokens_file({"ann": "hunter2"}), "16 to 1,024"),
        (tokens_file({"ann": "hunter2" * 3, "bob": "hunter2" * 3}), "no two tokens"),
        ("ann hunter2hunter2hunter2", "not valid TOML"),
        ("format = 2\n" + tokens_file({"ann": "hunter2" * 3}), "format"),
    ],
)
def test_a_bad_tokens_file_is_explained_without_its_tokens(tmp_path, text, complaint):
    (tmp_path / "tokens").write_text(text)
    with pytest.raises(InvalidRequestError, match=complaint) as raised:
        Access.for_trainers(ServiceSettings(tokens_file=tmp_path / "tokens"))
    assert "hunter2" not in str(raised.value)


def test_serve_with_a_token_and_a_certificate_plays_an_episode(tmp_path, monkeypatch):
    for name, value in {**certificates(tmp_path), "token": TOKENS["ann"]}.items():
        monkeypatch.setenv(f"WHETSTONE_{name.upper()}", str(value))
    command = [*WHETSTONE, "serve", "--port=0", "--http-port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        try:
            with Client(server.stdout.readline().split()[-1]) as client:
                assert client.reset(DEBUG).step(fix(DEBUG)).score == 1
                with pytest.raises(UnauthenticatedError):
                    client.with_token(None).list_tasks()
        finally:
            server.terminate()
