.PHONY: audit warm-and-cold

audit: install
	$(BIN)/whetstone audit

warm-and-cold: install
	$(BIN)/pytest -q tests/audit/check_warm_and_cold.py
