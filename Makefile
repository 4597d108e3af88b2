PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
GENERATOR := .venv/generator/.installed
# Three keep two cores busy, since tests often wait for a service.
PYTEST := $(BIN)/pytest -q -n 3 --dist loadfile

# The tests start hundreds of services, and each would compile the sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-slow test-long bench lint protos check-protos constraints

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Whetstone needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/python examples/demo.py

test: install
	$(PYTEST) -m 'not slow and not long'

test-slow: install
	$(PYTEST) -m 'slow and not long'

test-long: install
	$(PYTEST) -m long

bench: install
	$(BIN)/python -m benchmarks $(ONLY)

lint: install check-protos
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	for released in tests/released/*/protos.binpb; do $(BIN)/buf breaking protos --against $$released || exit; done

# Code from this generator runs on protobuf 5.29 to 7. The newest one's needs 7, which trainers lack.
$(GENERATOR): | $(INSTALLED)
	$(PYTHON) -m venv .venv/generator
	.venv/generator/bin/pip install --quiet grpcio-tools==1.71.2
	touch $@

protos: $(GENERATOR)
	scripts/generate-stubs sdk

check-protos: $(GENERATOR)
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && scripts/generate-stubs "$$fresh" \
		&& diff -r -x __pycache__ "$$fresh/whetstone/v1" sdk/whetstone/v1 \
		|| { echo 'The generated stubs have drifted from protos/: run `make protos`.'; exit 1; }

constraints:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

include $(wildcard make/*.mk)
