.PHONY: check-runtimes

check-runtimes: install
	$(BIN)/pytest -q tests/runtimes/check_projects.py tests/runtimes/check_warm.py
