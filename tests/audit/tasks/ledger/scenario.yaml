slug: ledger
kind: repair
description: Balances and shares come out wrong. Find the faults in ledger.py and fix them.
max_steps: 12
test_cpu_seconds: 3
