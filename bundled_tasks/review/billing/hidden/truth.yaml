labelled_by: model
pull_requests:
  PR-421:
    roles: [backend, senior]
    findings:
    - file: giftcard/store.go
      line: 40
      categories: [race_condition]
      severity: high
      explanation: The balance is read without a row lock and written back as an absolute value, so two concurrent
        payments both pass and one deduction is lost.
  PR-422:
    roles: [backend]
    findings:
    - file: invoicing/invoice.py
      line: 32
      categories: [type_error, unhandled_exception]
      severity: high
      explanation: A Decimal is multiplied by a float, which raises TypeError on every call.
    - file: invoicing/proration.py
      line: 10
      categories: [off_by_one, logic_error]
      severity: medium
      explanation: The start day is left out, so every first month is one day short and a start on the last day
        is free.
  PR-423:
    roles: [backend, security]
    findings:
    - file: payments/charge.js
      line: 4
      categories: [hardcoded_secret]
      severity: high
      explanation: The gateway's bearer token is committed in the source.
    - file: payments/charge.js
      line: 35
      categories: [type_error, logic_error]
      severity: critical
      explanation: 'The tip is a string, so + concatenates: 1200 with a tip of 200 charges 1200200 cents.'
  PR-424:
    roles: [backend]
    findings: []
