bugs:
  - {id: debit-adds, path: ledger.py, fixed: else -cents, faulty: else abs(cents)}
  - {id: one-cent-over, path: ledger.py, fixed: index < rest, faulty: index <= rest}
