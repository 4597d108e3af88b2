import os

import pytest
import yaml

from runtimes import oci
from runtimes.registry import Repository
from runtimes.unpacked import UnpackedRuntimes
from task_builder.runtimes.building import build_runtime
from tests.deploy.manifests import ROOT, Manifests
from tests.runtimes.projects import assert_pays_only_for_the_mend, serving, write_shell_task
from tests.support.commands import whetstone
from tests.support.images import write_image
from tests.support.registry import running_registry
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.limits import MIB
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
PULL_ONLY = COMPOSE["services"]["registry"]["environment"]
# ann's password is "open/sesame".
PASSWORDS = "ann:$2b$04$abcdefghijklmnopqrstuu/rKlP.dijWpadO8zjQpYHKUXviSXx4O\n"


def empty_sandbox(folder, registry):
    owner = os.getuid(), os.getgid()
    return UnpackedRuntimes(folder / "nothing", registry, folder / "cache", 64 * MIB, owner)


def test_a_runtime_is_sent_once_and_fetched_once(tmp_path, store):
    first, second = (write_image(store.folder, {"a": text}) for text in "12")
    with running_registry(tmp_path / "registry") as address:
        repository = Repository.of_runtimes(address)
        assert repository.push(store, first) > MIB > repository.push(store, second)
        assert repository.push(store, first) == 0
        assert (empty_sandbox(tmp_path, address).hold(second).root / "a").read_text() == "2"
    assert (empty_sandbox(tmp_path, address).hold(second).root / "a").read_text() == "2"
    with pytest.raises(InfrastructureError, match="cannot be reached"):
        empty_sandbox(tmp_path, address).hold(first)


def test_a_registry_is_not_trusted(tmp_path, store):
    digest = write_image(store.folder, {"a": "right"}, programs=())
    with running_registry(tmp_path / "registry") as address:
        with pytest.raises(InfrastructureError, match=f"it is not in {address}/runtimes"):
            empty_sandbox(tmp_path, address).hold(digest)
        Repository.of_runtimes(address).push(store, digest)
        layer = oci.read_manifest(store, digest).layers[0].digest.removeprefix("sha256:")
        [stored] = (tmp_path / "registry").glob(f"images/**/blobs/*/*/{layer}/data")
        stored.write_bytes(stored.read_bytes().replace(b"right", b"wrong"))
        with pytest.raises(InfrastructureError, match="does not match its digest"):
            empty_sandbox(tmp_path, address).hold(digest)


def test_the_deployed_registry_takes_no_pushes(tmp_path, store):
    variables = Manifests.unrendered().workloads["registry"].containers["pull"]["env"]
    assert {each["name"]: each["value"] for each in variables} == PULL_ONLY
    with (
        running_registry(tmp_path / "registry", PULL_ONLY) as address,
        pytest.raises(InfrastructureError, match="405"),
    ):
        Repository.of_runtimes(address).push(store, write_image(store.folder, programs=()))


def test_a_password_is_used_and_never_shown(tmp_path, store):
    (passwords := tmp_path / "passwords").write_text(PASSWORDS)
    auth = {"htpasswd": {"realm": "runtimes", "path": str(passwords)}}
    digest = write_image(store.folder, {"a": ""}, programs=())
    with running_registry(tmp_path / "registry", auth=auth) as address:
        right, wrong = (address.replace("//", f"//ann:open%2F{p}@") for p in ("sesame", "barley"))
        Repository.of_runtimes(right).push(store, digest)
        with pytest.raises(InfrastructureError, match="401") as refusal:
            empty_sandbox(tmp_path, wrong).hold(digest)
        assert "barley" not in str(refusal.value)
        assert (empty_sandbox(tmp_path, right).hold(digest).root / "a").exists()


def test_a_recipe_may_name_an_image_in_a_registry(tmp_path, store):
    digest = write_image(store.folder, workdir="/app")
    with running_registry(tmp_path / "registry") as address:
        Repository(f"{address}/team/app").push(store, digest)
        for version in (f":runtime-{digest[7:]}", f"@{digest}"):
            recipe = Recipe(image=f"{address}/team/app{version}")
            assert build_runtime(recipe, Tree.of({}), store).workdir == "/app"
        with pytest.raises(InvalidRequestError, match="latest is not there"):
            build_runtime(Recipe(image=f"{address}/team/app"), Tree.of({}), store)


@pytest.mark.slow
def test_a_sandbox_with_an_empty_disk_gives_the_same_grades(tmp_path, store):
    task, kept = write_shell_task(tmp_path / "shell"), f"--runtimes={store}"
    assert whetstone("runtimes", "build", task, kept).returncode == 0
    with serving(task, tmp_path / "a", runtimes=store, runtime_cache=tmp_path / "a1") as client:
        assert_pays_only_for_the_mend(client, task)

    with running_registry(tmp_path / "registry") as address:
        pushed = whetstone("runtimes", "push", task, kept, f"--registry={address}")
        assert "Pushed 1 runtime" in pushed.stdout, pushed.stderr
    empty = {"runtimes": tmp_path / "nothing", "runtime_cache": tmp_path / "b1"}
    with (
        running_registry(tmp_path / "registry", PULL_ONLY) as address,
        serving(task, tmp_path / "b", runtime_registry=address, **empty) as client,
    ):
        assert_pays_only_for_the_mend(client, task)
        seen = client.reset("shell").run_shell("pwd; cat total.sh; ls").text
        assert "/testbed" in seen and "$1 - $2" in seen and "added_by_the_fix" not in seen
