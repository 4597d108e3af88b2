CLUSTER_TOOLS := $(CURDIR)/.venv/deploy
PROMETHEUS := $(CURDIR)/.venv/prometheus
CONTAINERS := $(CURDIR)/.venv/containers
VM := $(CURDIR)/.venv/vm
WITH_TOOLS := PATH="$(CLUSTER_TOOLS)/bin:$$PATH"
APART := tests/deploy/podman/apart "$(CONTAINERS)"

.PHONY: images check-cgroup-v2 check-containers check-kubernetes check-monitoring chaos soak step-costs

$(CLUSTER_TOOLS)/.installed: | $(INSTALLED)
	@command -v micromamba > /dev/null || { echo 'This check needs micromamba on PATH.'; exit 1; }
	micromamba create --quiet --yes --prefix $(CLUSTER_TOOLS) --override-channels --channel conda-forge \
		docker-compose etcd kubernetes-client kubernetes-server prometheus
	touch $@

# conda-forge's Prometheus lacks promtool, and Debian's lacks Kubernetes discovery.
$(PROMETHEUS)/usr/bin/promtool: | $(INSTALLED)
	mkdir -p $(PROMETHEUS)
	cd $(PROMETHEUS) && apt-get download prometheus && dpkg --extract *.deb . && rm *.deb

images:
	@command -v podman > /dev/null && command -v debootstrap > /dev/null || { echo \
		'This needs: apt-get install aardvark-dns debootstrap iproute2 iptables netavark podman runc'; exit 1; }
	$(APART) tests/deploy/podman/build-images

check-containers: install images $(CLUSTER_TOOLS)/.installed
	$(WITH_TOOLS) $(APART) --net $(BIN)/pytest -q tests/deploy/check_image.py tests/deploy/check_compose.py

check-kubernetes: install $(CLUSTER_TOOLS)/.installed
	$(WITH_TOOLS) $(BIN)/pytest -q tests/deploy/check_kubernetes.py

check-monitoring: install $(CLUSTER_TOOLS)/.installed $(PROMETHEUS)/usr/bin/promtool
	PATH="$(CLUSTER_TOOLS)/bin:$(PROMETHEUS)/usr/bin:$$PATH" $(BIN)/pytest -q tests/deploy/check_monitoring.py

$(VM)/initramfs: tests/sandbox/vm/build tests/sandbox/vm/init | $(INSTALLED)
	tests/sandbox/vm/build $(VM)

check-cgroup-v2: install $(VM)/initramfs
	tests/sandbox/vm/run $(VM) $(BIN)/pytest -v --tb=short tests/sandbox/check_cgroup_v2.py

chaos: install
	$(BIN)/python -m tests.chaos.chaos

soak: install
	$(BIN)/python -m tests.chaos.soak

step-costs: install
	$(BIN)/python -m tests.chaos.step_costs
