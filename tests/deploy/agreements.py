"""What an API server accepts unchecked: that the objects agree with each other and the code."""

import itertools
from pathlib import Path
from types import SimpleNamespace

from service_base.workspace_rules import bytes_in_a_service, job_bytes
from tests.deploy.manifests import in_bytes
from whetstone import limits

CALLS = {("gateway", "env"), ("env", "sandbox"), ("env", "grader"), ("env", "postgres")}
PULLS = {("sandbox", "registry"), ("grader", "registry")}
LOCKED_DOWN = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "readOnlyRootFilesystem": True,
}


def megabytes_needed(settings):
    """For a service's caches, and for every slot and the largest task at their worst."""
    task = SimpleNamespace(size=limits.TASK_BYTES, count=limits.TASK_ENTRIES)
    workspace = SimpleNamespace(size=limits.WORKSPACE_BYTES, count=limits.WORKSPACE_ENTRIES)
    tmp = SimpleNamespace(size=limits.TMP_BYTES, count=limits.TMP_ENTRIES)
    needed = 512 + settings.content_cache_mb + getattr(settings, "result_cache_mb", 0)
    if not hasattr(settings, "slots"):
        holds_files = hasattr(settings, "sandbox_address")
        return needed + holds_files * sum(map(bytes_in_a_service, (task, workspace))) // limits.MIB
    assert "slots" in settings.model_fields_set, "the default follows the node's cores"
    assert job_bytes([workspace, tmp], task) <= settings.workspace_memory_mb * limits.MIB
    read_back = (limits.WORK_BYTES + limits.TMP_BYTES) // limits.MIB
    slots = settings.slots * (settings.job_memory_mb + read_back)
    return needed + slots + settings.workspace_memory_mb


class Agreements:
    """Subclasses supply the `manifests` fixture."""

    def test_each_selector_picks_its_own_workload(self, manifests):
        for name, workload in manifests.workloads.items():
            spread = workload.pod.get("topologySpreadConstraints", ())
            selectors = [
                workload.document["spec"]["selector"]["matchLabels"],
                manifests.named("Service", name)["spec"]["selector"],
                manifests.named("NetworkPolicy", name)["spec"]["podSelector"]["matchLabels"],
                *(constraint["labelSelector"]["matchLabels"] for constraint in spread),
            ]
            if name not in ("postgres", "registry"):
                budget = manifests.named("PodDisruptionBudget", name)
                selectors.append(budget["spec"]["selector"]["matchLabels"])
            assert [manifests.selected(each) for each in selectors] == [[name]] * len(selectors)

    def test_services_lead_to_the_ports_that_the_code_listens_on(self, manifests):
        for workload, container, settings in manifests.services():
            if container["name"] == workload.name:
                [port] = manifests.named("Service", workload.name)["spec"]["ports"]
                # A headless service maps no ports, so the two numbers must be one.
                assert port["port"] == workload.ports[port["targetPort"]] == settings.port
                assert settings.host == "0.0.0.0"

    def test_containers_in_a_pod_use_different_ports(self, manifests):
        used = [
            (workload.name, port)
            for workload, _, settings in manifests.services()
            for port in (settings.port, settings.metrics_port)
        ]
        assert len(used) == len(set(used)) == 10

    def test_probes_ask_the_containers_own_metrics_port(self, manifests):
        paths = {"startup": "/readyz", "readiness": "/readyz", "liveness": "/healthz"}
        for _, container, settings in manifests.services():
            own = {port["name"]: port["containerPort"] for port in container["ports"]}
            assert (settings.metrics_host or settings.host) == "0.0.0.0"
            for probe, path in paths.items():
                request = container[f"{probe}Probe"]["httpGet"]
                assert (request["path"], own[request["port"]]) == (path, settings.metrics_port)

    def test_addresses_name_headless_services_or_the_sidecar(self, manifests):
        found = set()
        everyone = {(w.name, c["name"]): settings for w, c, settings in manifests.services()}
        for workload, container, settings in manifests.services():
            for field, address in settings:
                if not field.endswith("_address"):
                    continue
                callee = field.removesuffix("_address")
                found.add((container["name"], callee))
                if callee in workload.containers:
                    theirs = everyone[workload.name, callee]
                    assert address == f"127.0.0.1:{theirs.port}" and theirs.host == "127.0.0.1"
                else:
                    theirs = everyone[callee, callee]
                    assert address == f"dns:///{callee}:{theirs.port}"
                    assert manifests.named("Service", callee)["spec"]["clusterIP"] == "None"
                assert bool(settings.tls_ca) == bool(theirs.tls_cert) == bool(theirs.tls_key)
        assert found == CALLS - {("env", "postgres")} | {("grader", "sandbox")}

    def test_network_policies_allow_just_the_calls_that_services_make(self, manifests):
        allowed = {
            (caller, callee, port)
            for caller, callee in itertools.product(manifests.workloads, repeat=2)
            for port in {*manifests.workloads[callee].ports.values(), 50052, 5001}
            if manifests.allows(caller, callee, port)
        }
        assert allowed == {
            (caller, callee, manifests.named("Service", callee)["spec"]["ports"][0]["port"])
            for caller, callee in CALLS | PULLS
        }

    def test_a_sandbox_pulls_from_the_registry_into_a_volume_that_holds_its_cache(self, manifests):
        [port] = manifests.named("Service", "registry")["spec"]["ports"]
        for workload, container, settings in manifests.services():
            if container["name"] == "sandbox":
                assert settings.runtime_registry == f"http://registry:{port['port']}"
                mounts = {mount["mountPath"]: mount["name"] for mount in container["volumeMounts"]}
                volumes = {volume["name"]: volume for volume in workload.pod["volumes"]}
                room = volumes[mounts[str(settings.runtime_cache)]]["emptyDir"]["sizeLimit"]
                assert in_bytes(room) > settings.runtime_cache_mb * limits.MIB
                ways_out = manifests.named("NetworkPolicy", workload.name)["spec"]["egress"]
                assert all(rule["to"] and rule["ports"] for rule in ways_out)

    def test_every_metrics_port_may_be_scraped(self, manifests):
        policy = manifests.named("NetworkPolicy", "metrics-only")["spec"]
        assert manifests.selected(policy["podSelector"]["matchLabels"]) == [*manifests.workloads]
        opened = {port["port"] for port in policy["ingress"][0]["ports"]}
        assert opened == {settings.metrics_port for *_, settings in manifests.services()}

    def test_autoscalers_watch_containers_that_request_cpu(self, manifests):
        watched = set()
        for autoscaler in manifests.of_kind("HorizontalPodAutoscaler"):
            target = autoscaler["spec"]["scaleTargetRef"]
            # Otherwise each apply would undo the autoscaler's work.
            assert "replicas" not in manifests.named(target["kind"], target["name"])["spec"]
            for metric in (each["containerResource"] for each in autoscaler["spec"]["metrics"]):
                container = manifests.workloads[target["name"]].containers[metric["container"]]
                assert metric["name"] in container["resources"]["requests"]
                watched.add((target["name"], metric["container"]))
        assert watched == {("sandbox", "sandbox"), ("grader", "sandbox"), ("grader", "grader")}

    def test_a_pod_has_time_to_drain_its_containers_in_turn(self, manifests):
        for name, group in itertools.groupby(manifests.services(), lambda each: each[0].name):
            draining = sum(settings.drain_seconds for *_, settings in group)
            assert manifests.workloads[name].pod["terminationGracePeriodSeconds"] >= draining + 10
        sidecar = manifests.workloads["grader"].pod["initContainers"][0]
        assert (sidecar["name"], sidecar["restartPolicy"]) == ("sandbox", "Always")

    def test_memory_limits_hold_the_caches_and_every_slot_at_its_worst(self, manifests):
        for _, container, settings in manifests.services():
            limit = in_bytes(container["resources"]["limits"]["memory"])
            assert limit >= megabytes_needed(settings) * limits.MIB

    def test_secret_files_are_mounted_just_where_a_setting_reads_them(self, manifests):
        assert not manifests.of_kind("Secret")
        for workload, container, _ in manifests.services():
            secrets = {volume["name"] for volume in workload.pod["volumes"] if "secret" in volume}
            mounted = {m["mountPath"] for m in container["volumeMounts"] if m["name"] in secrets}
            values = manifests.variables(container).values()
            assert mounted == {str(Path(v).parent) for v in values if v.startswith("/secrets/")}
            assert mounted, "each service needs a token"

    def test_pods_with_jails_hold_no_callers_tokens_or_database_password(self, manifests):
        for name in ("sandbox", "grader"):
            pod = str(manifests.workloads[name].pod)
            assert "whetstone-callers" not in pod and "whetstone-database" not in pod

    def test_only_sandbox_containers_get_extra_rights(self, manifests):
        for workload, container, _ in manifests.services():
            assert workload.pod["automountServiceAccountToken"] is False
            # A service called whetstone would set WHETSTONE_PORT in every pod.
            assert workload.pod["enableServiceLinks"] is False
            assert workload.pod["securityContext"]["runAsNonRoot"]
            assert workload.pod["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
            assert not {"hostNetwork", "hostPID", "hostIPC"} & set(workload.pod)
            assert not any("hostPath" in volume for volume in workload.pod["volumes"])
            if container["name"] != "sandbox":
                assert container["securityContext"] == LOCKED_DOWN
