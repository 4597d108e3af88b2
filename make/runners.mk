.PHONY: check-runners

# It downloads Node, Go, two Pythons and Django. Set WHETSTONE_RUNTIMES to keep their runtimes.
check-runners: install
	$(BIN)/pytest -q tests/suite/check_runners.py
