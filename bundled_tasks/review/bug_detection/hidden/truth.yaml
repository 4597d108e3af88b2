labelled_by: model
pull_requests:
  PR-101:
    roles: [backend]
    findings:
    - file: app/pages.py
      line: 17
      categories: [sql_injection]
      severity: high
      explanation: The category comes from the query string and is formatted into the SQL text, so a caller can
        rewrite the query.
    - file: app/pages.py
      line: 22
      categories: [off_by_one, logic_error]
      severity: medium
      explanation: range(1, MAX_ATTEMPTS) makes two attempts where three are intended.
  PR-102:
    roles: [frontend, security]
    findings:
    - file: web/cart.js
      line: 30
      categories: [off_by_one, null_pointer, logic_error]
      severity: high
      explanation: The loop runs one past the last item and reads priceCents of undefined, so totalCents always
        throws.
    - file: web/cart.js
      line: 50
      categories: [sensitive_data_exposure]
      severity: critical
      explanation: The full card number and CVV are sent to the analytics vendor.
