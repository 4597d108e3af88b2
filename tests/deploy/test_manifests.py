import pytest

from tests.deploy.agreements import Agreements
from tests.deploy.manifests import KUBERNETES, Manifests, read_yaml


@pytest.fixture(scope="module")
def manifests():
    return Manifests.unrendered()


class TestBase(Agreements):
    pass


@pytest.mark.parametrize("profile", ["user-namespaces", "privileged"])
def test_a_jail_profile_patches_every_sandbox_and_no_other_container(manifests, profile):
    patched = {}
    for patch in read_yaml(KUBERNETES / profile / "jails.yaml"):
        name, pod = patch["metadata"]["name"], patch["spec"]["template"]["spec"]
        for place in {"containers", "initContainers"} & set(pod):
            for container in pod[place]:
                assert container["name"] in (
                    c["name"] for c in manifests.workloads[name].pod[place]
                )
                patched[name, container["name"]] = container["securityContext"]
    assert set(patched) == {("sandbox", "sandbox"), ("grader", "sandbox")}
    assert patched["sandbox", "sandbox"] == patched["grader", "sandbox"]
