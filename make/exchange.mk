# The real `swebench` and `harbor` are large, and these checks need podman, so CI leaves them out.
EXCHANGE_PACKAGES_swebench := 'swebench==5.0.*'
EXCHANGE_PACKAGES_harbor := 'harbor==0.26.*' podman-compose
EXCHANGE_PYTHON ?= python3.12

.PHONY: check-swebench check-harbor

.venv/swebench/.installed .venv/harbor/.installed: .venv/%/.installed: make/exchange.mk | $(INSTALLED)
	$(EXCHANGE_PYTHON) -m venv --without-pip .venv/$*
	$(BIN)/pip --python .venv/$*/bin/python install --quiet --no-compile $(EXCHANGE_PACKAGES_$*)
	touch $@

check-swebench check-harbor: check-%: .venv/%/.installed
	@command -v podman > /dev/null || { echo 'This needs: apt-get install iproute2 netavark podman runc'; exit 1; }
	PATH="$(CURDIR)/.venv/$*/bin:$$PATH" $(APART) --net $(BIN)/pytest -q tests/exchange/check_$*.py
