OPENENV := .venv/openenv/.installed
OPENENV_PACKAGE ?= build/openenv

.PHONY: openenv-package

# OpenEnv brings over a hundred packages, so it stays out of the main environment.
$(OPENENV):
	$(PYTHON) -m venv .venv/openenv
	.venv/openenv/bin/pip install --quiet openenv==0.10.0
	touch $@

# The folder to give to `openenv push`.
openenv-package: install
	mkdir -p $(OPENENV_PACKAGE)
	rm -f $(OPENENV_PACKAGE)/wheels/whetstone_rl-*.whl
	cp -r deploy/openenv/. constraints.txt $(OPENENV_PACKAGE)
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir $(OPENENV_PACKAGE)/wheels .
