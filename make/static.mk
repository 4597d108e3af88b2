.PHONY: false-alarms

false-alarms: install
	$(BIN)/python -m benchmarks.false_alarms $(ONLY)
