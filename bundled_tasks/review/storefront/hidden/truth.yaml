labelled_by: model
pull_requests:
  PR-451:
    roles: [frontend]
    findings:
    - file: web/reviews.js
      line: 13
      categories: [xss]
      severity: high
      explanation: The customer's text is assigned to innerHTML unescaped, so a review can run script for every
        visitor.
    - file: web/reviews.js
      line: 33
      categories: [null_pointer, unhandled_exception, type_error]
      severity: medium
      explanation: reply is null for an unanswered review, so rendering throws and the remaining reviews never appear.
  PR-452:
    roles: [backend, security]
    findings:
    - file: catalog/products.go
      line: 26
      categories: [sql_injection]
      severity: high
      explanation: The sort parameter goes into ORDER BY without being checked against a list of columns.
  PR-453:
    roles: [frontend]
    findings: []
  PR-454:
    roles: [security]
    findings:
    - file: shop/orders/views.py
      line: 26
      categories: [broken_auth, sensitive_data_exposure]
      severity: high
      explanation: The lookup is not limited to the signed-in customer, so anyone with an account can read any receipt
        and address.
    - file: shop/orders/views.py
      line: 41
      categories: [xss]
      severity: high
      explanation: The gift note is marked safe without escaping, so its sender can run script in the customer's
        session.
