OPENENV := .venv/openenv/.installed
OPENENV_PACKAGE ?= build/openenv

.PHONY: test-openenv openenv-package bench-websocket

# OpenEnv brings over a hundred packages, so it stays out of the main environment.
$(OPENENV): | $(INSTALLED)
	$(PYTHON) -m venv .venv/openenv
	.venv/openenv/bin/pip install --quiet --no-compile openenv==0.10.0 pytest --editable .
	touch $@

test-openenv: $(OPENENV)
	HF_HUB_DISABLE_TELEMETRY=1 GRADIO_ANALYTICS_ENABLED=False .venv/openenv/bin/pytest -q \
		--confcutdir tests/gateway/openenv tests/gateway/openenv/check_*.py

bench-websocket: $(OPENENV)
	$(BIN)/python -m benchmarks.websocket

# The folder to give to `openenv push`.
openenv-package: install
	mkdir -p $(OPENENV_PACKAGE)
	rm -f $(OPENENV_PACKAGE)/wheels/whetstone_rl-*.whl
	cp -r deploy/openenv/. constraints.txt $(OPENENV_PACKAGE)
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir $(OPENENV_PACKAGE)/wheels .
