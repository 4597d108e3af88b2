"""Applies the manifests to a real API server of its own. Run by `make check-kubernetes`."""

import json
import secrets
import shutil
import subprocess
import time
from contextlib import ExitStack

import pytest
import yaml

from tests.deploy.agreements import Agreements
from tests.deploy.manifests import KUBERNETES, ROOT, Manifests
from tests.support.services import free_port

PROFILES = ("user-namespaces", "privileged")


def eventually(check, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(1)
    return result


class Cluster:
    """etcd, the API server and controllers. With no kubelet, pods are made but stay Pending."""

    def __init__(self, folder, cleanup):
        self.folder, self._cleanup = folder, cleanup
        etcd, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        port, token = free_port(), secrets.token_hex()
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", folder / "key"], check=True)
        self._start(
            *("etcd", "--data-dir=etcd", "--unsafe-no-fsync", f"--listen-peer-urls={peers}"),
            *(f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
            *(f"--initial-advertise-peer-urls={peers}", f"--initial-cluster=default={peers}"),
        )
        self._start(
            *("kube-apiserver", f"--etcd-servers={etcd}", "--cert-dir=.", f"--secure-port={port}"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
            *("--endpoint-reconciler-type=none", "--allow-privileged=true"),
            *("--token-auth-file=tokens.csv", "--service-account-issuer=checks"),
            *("--service-account-key-file=key", "--service-account-signing-key-file=key"),
        )
        server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
        config = {
            "clusters": [{"name": "own", "cluster": server}],
            "users": [{"name": "own", "user": {"token": token}}],
            "contexts": [{"name": "own", "context": {"cluster": "own", "user": "own"}}],
            "current-context": "own",
        }
        (folder / "config").write_text(json.dumps(config))
        eventually(lambda: self.attempt("get", "--raw=/readyz").returncode == 0)
        self._start(
            *("kube-controller-manager", "--kubeconfig=config", "--secure-port=0"),
            "--leader-elect=false",
            "--controllers=deployment,replicaset,statefulset,serviceaccount,disruption,"
            "horizontalpodautoscaling",
        )

    def _start(self, *command):
        with (self.folder / f"{command[0]}.log").open("w") as log:
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)

    def attempt(self, *arguments):
        command = ["kubectl", "--kubeconfig=config", "--cache-dir=cache", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def kubectl(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def objects(self, kind, namespace):
        return json.loads(self.kubectl("get", kind, "-n", namespace, "-o=json"))["items"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as cleanup:
        yield Cluster(tmp_path_factory.mktemp("cluster"), cleanup)


@pytest.fixture(scope="module", params=PROFILES)
def installation(request, tmp_path_factory):
    """A copy of the example, with one jail profile, in a namespace named after it. One has TLS."""
    folder = shutil.copytree(KUBERNETES, tmp_path_factory.mktemp("copy") / "kubernetes") / "example"
    example = yaml.safe_load((folder / "kustomization.yaml").read_text())
    example |= {"namespace": request.param, "resources": [f"../{request.param}"]}
    if request.param == "privileged":
        example["components"].append("../tls")
    (folder / "kustomization.yaml").write_text(yaml.safe_dump(example))
    return request.param, folder


@pytest.fixture(scope="module")
def manifests(installation):
    rendered = subprocess.check_output(["kubectl", "kustomize", installation[1]])
    return Manifests(yaml.safe_load_all(rendered))


@pytest.fixture(scope="module")
def namespace(cluster, installation):
    """Installed by the commands in docs/guides/running-a-cluster.md."""
    name, folder = installation
    cluster.kubectl("create", "namespace", name)
    subprocess.run(ROOT / "deploy/make-secrets", cwd=cluster.folder, check=True)
    for secret, files in {
        "whetstone-callers": {"tokens": "tokens"},
        "whetstone-service": {"token": "service-token"},
        "whetstone-database": {"url": "database-url", "password": "database-password"},
    }.items():
        sources = (f"--from-file={key}=.whetstone-secrets/{file}" for key, file in files.items())
        cluster.kubectl("-n", name, "create", "secret", "generic", secret, *sources)
    for service in ("env", "gateway", "grader", "sandbox"):
        keys = (f"--from-literal={key}=unread" for key in ("tls.crt", "tls.key", "ca.crt"))
        cluster.kubectl(
            "-n", name, "create", "secret", "generic", f"whetstone-tls-{service}", *keys
        )
    cluster.kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", folder)
    return name


class TestRendered(Agreements):
    pass


def test_the_controllers_make_every_pod_and_the_budgets_cover_them(cluster, namespace):
    def expected_pods():
        budgets = cluster.objects("poddisruptionbudgets", namespace)
        return {each["metadata"]["name"]: each["status"]["expectedPods"] for each in budgets}

    # Sandboxes and graders reach two only if their autoscalers have found them.
    eventually(lambda: expected_pods() == {"env": 2, "gateway": 2, "grader": 2, "sandbox": 2})
    eventually(lambda: len(cluster.objects("pods", namespace)) == 10)


def test_the_server_keeps_the_fields_that_the_jail_needs(cluster, namespace):
    """It silently drops those of features that it has turned off."""
    stored = Manifests(cluster.objects("deployments", namespace))
    for workload in (stored.workloads["sandbox"], stored.workloads["grader"]):
        rights = workload.containers["sandbox"]["securityContext"]
        if namespace == "privileged":
            assert (rights["privileged"], rights["runAsUser"]) == (True, 0)
            assert workload.pod["nodeSelector"] == {"whetstone/jails": "true"}
        else:
            assert (workload.pod["hostUsers"], rights["procMount"]) == (False, "Unmasked")
            assert rights["capabilities"] == {"drop": ["ALL"]}


def test_the_documented_secrets_hold_every_key_that_a_pod_reads(cluster, namespace, manifests):
    held = {s["metadata"]["name"]: s["data"] for s in cluster.objects("secrets", namespace)}
    for workload in manifests.workloads.values():
        volumes = {v["name"]: v.get("secret") for v in workload.pod.get("volumes", ())}
        for variable in (v for c in workload.containers.values() for v in c["env"]):
            if reference := variable.get("valueFrom", {}).get("secretKeyRef"):
                assert reference["key"] in held[reference["name"]]
            elif variable["value"].startswith("/secrets/"):
                volume, key = variable["value"].split("/")[2:]
                assert key in held[volumes[volume]["secretName"]]


def test_pods_without_a_jail_meet_the_restricted_standard(cluster, namespace):
    eventually(lambda: len(cluster.objects("pods", namespace)) == 10)
    label = "pod-security.kubernetes.io/enforce=restricted"
    warnings = cluster.attempt("label", "--dry-run=server", "namespace", namespace, label).stderr
    # After a heading, there is a line for each set of faults, which names the first pod with them.
    lines = warnings.splitlines()[1:]
    assert lines and all(line.split()[1].startswith(("grader-", "sandbox-")) for line in lines)
    assert sum(4 if "3 other pods" in line else 2 for line in lines) == 4
