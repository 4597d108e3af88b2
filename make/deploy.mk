CLUSTER_TOOLS := .venv/deploy
PROMETHEUS := .venv/prometheus
CONTAINERS := $(CURDIR)/.venv/containers
WITH_TOOLS := PATH="$(CURDIR)/$(CLUSTER_TOOLS)/bin:$$PATH"
# The checks' images and networks stay apart from the machine's own.
WITH_PODMAN := CONTAINERS_CONF="$(CURDIR)/tests/deploy/podman/containers.conf" \
	CONTAINERS_STORAGE_CONF="$(CONTAINERS)/storage.conf"

.PHONY: check-containers check-kubernetes check-monitoring chaos soak step-costs

$(CLUSTER_TOOLS)/.installed: | $(INSTALLED)
	@command -v micromamba > /dev/null || { echo 'This check needs micromamba on PATH.'; exit 1; }
	micromamba create --quiet --yes --prefix $(CURDIR)/$(CLUSTER_TOOLS) --channel conda-forge \
		docker-compose etcd kubernetes-client kubernetes-server
	touch $@

# Unpacked rather than installed, which would start a server.
$(PROMETHEUS)/usr/bin/promtool: | $(INSTALLED)
	mkdir -p $(PROMETHEUS)
	cd $(PROMETHEUS) && apt-get download prometheus && dpkg --extract *.deb . && rm *.deb

$(CONTAINERS)/storage.conf: | $(INSTALLED)
	apt-get install --yes --no-install-recommends \
		aardvark-dns debootstrap iproute2 iptables netavark podman runc
	mkdir -p $(CONTAINERS)
	printf '[storage]\ndriver = "overlay"\ngraphroot = "%s"\nrunroot = "%s"\n' \
		"$(CONTAINERS)/images" /run/whetstone-checks > $@

# As root, on Debian.
check-containers: install $(CLUSTER_TOOLS)/.installed $(CONTAINERS)/storage.conf
	$(WITH_PODMAN) tests/deploy/podman/build-images
	$(WITH_PODMAN) $(WITH_TOOLS) unshare --net sh -c \
		'ip link set lo up && $(BIN)/pytest -q tests/deploy/check_image.py tests/deploy/check_compose.py'

check-kubernetes: install $(CLUSTER_TOOLS)/.installed
	$(WITH_TOOLS) $(BIN)/pytest -q tests/deploy/check_kubernetes.py

check-monitoring: install $(PROMETHEUS)/usr/bin/promtool
	PATH="$(CURDIR)/$(PROMETHEUS)/usr/bin:$$PATH" $(BIN)/pytest -q tests/deploy/check_monitoring.py

chaos: install
	$(BIN)/python -m tests.chaos.chaos

soak: install
	$(BIN)/python -m tests.chaos.soak

step-costs: install
	$(BIN)/python -m tests.chaos.step_costs
