import stat
import subprocess

import pytest

from tests.deploy.agreements import megabytes_needed
from tests.deploy.manifests import ROOT, image_variables, read_yaml, settings_of

[COMPOSE] = read_yaml(ROOT / "docker-compose.yml")
OURS = {name: each for name, each in COMPOSE["services"].items() if each["image"] == "whetstone"}


def settings(name):
    return settings_of(OURS[name]["command"][1], image_variables() | OURS[name]["environment"])


@pytest.mark.parametrize("name", OURS)
def test_ports_and_addresses_agree_with_the_settings(name):
    service, own = OURS[name], settings(name)
    assert f"127.0.0.1:{own.metrics_port}/readyz" in service["healthcheck"]["test"]
    for published in service.get("ports", ()):
        assert published.startswith("127.0.0.1:") and published.endswith(f":{own.port}")
    for field, address in own:
        if field.endswith("_address"):
            callee, port = address.removeprefix("dns:///").split(":")
            assert f"{OURS[callee]['command'][1]}_address" == field
            assert settings(callee).port == int(port)
            assert set(OURS[callee]["networks"]) & set(service["networks"])


@pytest.mark.parametrize("name", OURS)
def test_a_service_gets_just_the_secrets_that_it_reads(name):
    read = {value for key, value in OURS[name]["environment"].items() if key.endswith("_FILE")}
    assert read == {f"/run/secrets/{secret}" for secret in OURS[name]["secrets"]}


def test_only_sandboxes_get_extra_rights_and_they_have_no_way_out():
    for service in OURS.values():
        assert service["cap_drop"] == ["ALL"] and not {"privileged", "cap_add"} & set(service)
        if service["command"][1] == "sandbox":
            assert all(COMPOSE["networks"][name]["internal"] for name in service["networks"])
        else:
            assert service["security_opt"] == ["no-new-privileges"]


@pytest.mark.parametrize("name", ["sandbox", "grader-sandbox"])
def test_a_sandboxs_memory_limit_holds_every_slot_at_its_worst(name):
    assert 1024 * int(OURS[name]["mem_limit"].removesuffix("g")) >= megabytes_needed(settings(name))


def test_hidden_tests_never_reach_the_sandbox_that_runs_the_shell():
    assert settings("env").sandbox_address != settings("grader").sandbox_address
    assert not set(OURS["sandbox"]["networks"]) & set(OURS["grader"]["networks"])


def test_make_secrets_writes_each_file_once_in_a_private_folder(tmp_path):
    def make():
        subprocess.run(ROOT / "deploy/make-secrets", cwd=tmp_path, check=True, capture_output=True)
        return {path: path.read_text() for path in tmp_path.glob("*/*")}

    first = make()
    assert make() == first
    needed = [*(each["file"] for each in COMPOSE["secrets"].values()), *OURS["env"]["env_file"]]
    assert len({first[tmp_path / name] for name in needed}) == len(needed)
    assert stat.S_IMODE((tmp_path / ".whetstone-secrets").stat().st_mode) == 0o700
    ignored = subprocess.run(["git", "check-ignore", *needed], cwd=ROOT, capture_output=True)
    assert ignored.stdout.decode().split() == needed


def test_sandboxes_reach_only_the_registry_that_takes_no_pushes():
    reader, writer = (COMPOSE["services"][name] for name in ("registry", "registry-push"))
    assert [f"{volume}:ro" for volume in writer["volumes"]] == reader["volumes"]
    assert not any(set(writer["networks"]) & set(each["networks"]) for each in OURS.values())
    for name in ("sandbox", "grader-sandbox"):
        assert settings(name).runtime_registry == "http://registry:5000"
        assert set(OURS[name]["networks"]) <= set(reader["networks"])
        [volume] = OURS[name]["volumes"]
        assert settings(name).runtime_cache.is_relative_to(volume.partition(":")[2])
    assert OURS["sandbox"]["volumes"] != OURS["grader-sandbox"]["volumes"]
