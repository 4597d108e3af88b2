.PHONY: check-runtimes

check-runtimes: install
	$(BIN)/pytest -q tests/runtimes/check_projects.py
