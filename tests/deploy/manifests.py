"""Reads Kubernetes objects, and the services' own idea of their settings."""

from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import ByteSize, TypeAdapter

from env_service.settings import EnvSettings
from gateway.settings import GatewaySettings
from grader_service.settings import GraderSettings
from sandbox_service.settings import SandboxSettings

ROOT = Path(__file__).parents[2]
KUBERNETES = ROOT / "deploy/kubernetes"
SETTINGS = {
    "env": EnvSettings,
    "gateway": GatewaySettings,
    "grader": GraderSettings,
    "sandbox": SandboxSettings,
}


def read_yaml(path):
    return list(yaml.safe_load_all(path.read_text()))


def settings_of(service, variables):
    """What the service would make of these variables. One that it does not read is an error."""
    fields = SETTINGS[service].model_fields
    values = {name.removeprefix("WHETSTONE_").lower(): value for name, value in variables.items()}
    assert not set(values) - set(fields), f"{service} has no such settings"
    for name, value in values.items():
        if "/secrets/" not in str(value):  # Such files exist only in a container.
            values[name] = TypeAdapter(fields[name].rebuild_annotation()).validate_python(
                str(value)
            )
    return SETTINGS[service].model_construct(**values)


def image_variables():
    lines = (ROOT / "deploy/Dockerfile").read_text().splitlines()
    pairs = (word for line in lines if line.startswith("ENV ") for word in line.split())
    return dict(pair.split("=") for pair in pairs if pair.startswith("WHETSTONE_"))


def in_bytes(quantity):
    return TypeAdapter(ByteSize).validate_python(quantity + "B")


@dataclass(frozen=True)
class Workload:
    document: dict

    @property
    def name(self):
        return self.document["metadata"]["name"]

    @property
    def pod(self):
        return self.document["spec"]["template"]["spec"]

    @property
    def containers(self):
        return {c["name"]: c for c in self.pod.get("initContainers", []) + self.pod["containers"]}

    @property
    def ports(self):
        declared = (port for c in self.containers.values() for port in c["ports"])
        return {port["name"]: port["containerPort"] for port in declared}

    def matches(self, labels):
        return labels.items() <= self.document["spec"]["template"]["metadata"]["labels"].items()


class Manifests:
    def __init__(self, documents):
        self.documents = list(documents)
        workloads = map(Workload, self.of_kind("Deployment") + self.of_kind("StatefulSet"))
        self.workloads = {workload.name: workload for workload in workloads}

    @staticmethod
    def unrendered():
        """The base and the database, read without kustomize."""
        documents = []
        for folder in (KUBERNETES / "base", KUBERNETES / "postgres"):
            [kustomization] = read_yaml(folder / "kustomization.yaml")
            for name in kustomization["resources"]:
                documents += read_yaml(folder / name)
            for made in kustomization.get("configMapGenerator", ()):
                lines = (folder / made["envs"][0]).read_text().split()
                data = dict(line.split("=") for line in lines)
                documents.append({"kind": "ConfigMap", "metadata": made, "data": data})
        return Manifests(documents)

    def of_kind(self, kind):
        return [document for document in self.documents if document["kind"] == kind]

    def named(self, kind, name):
        [found] = (each for each in self.of_kind(kind) if each["metadata"]["name"] == name)
        return found

    def selected(self, labels):
        return [name for name, workload in self.workloads.items() if workload.matches(labels)]

    def services(self):
        """Each container that runs our image, as (workload, container, its settings)."""
        for workload in self.workloads.values():
            for container in workload.containers.values():
                if container["image"].startswith("whetstone"):
                    command, service = container["args"]
                    assert (command, service) == ("serve", container["name"])
                    yield workload, container, settings_of(service, self.variables(container))

    def variables(self, container):
        variables = image_variables()
        for source in container["envFrom"]:
            variables |= self.named("ConfigMap", source["configMapRef"]["name"])["data"]
        return variables | {
            each["name"]: each.get("value", "postgresql://secret") for each in container["env"]
        }

    def allows(self, caller, callee, port):
        """Whether the network policies let one workload's pods call another's."""
        return self._lets(caller, "egress", "to", callee, port) and self._lets(
            callee, "ingress", "from", caller, port
        )

    def _lets(self, name, direction, side, other, port):
        policies = [
            policy["spec"]
            for policy in self.of_kind("NetworkPolicy")
            if name in self.selected(policy["spec"]["podSelector"]["matchLabels"])
            and direction.title() in policy["spec"]["policyTypes"]
        ]
        return not policies or any(
            self._covers(rule, side, other, port)
            for policy in policies
            for rule in policy.get(direction, ())
        )

    def _covers(self, rule, side, other, port):
        peers = [peer["podSelector"] for peer in rule.get(side, ()) if "podSelector" in peer]
        return ("ports" not in rule or {"port": port} in rule["ports"]) and (
            side not in rule or any(other in self.selected(p["matchLabels"]) for p in peers)
        )
