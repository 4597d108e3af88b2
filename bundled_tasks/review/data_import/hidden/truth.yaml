labelled_by: model
pull_requests:
  PR-471:
    roles: [backend]
    findings: []
  PR-472:
    roles: [backend]
    findings:
    - file: crm/pages.js
      line: 7
      categories: [infinite_loop, logic_error]
      severity: high
      explanation: An empty page skips the cursor update, so the same page is requested for ever.
  PR-473:
    roles: [security, backend]
    findings: []
  PR-474:
    roles: [backend]
    findings:
    - file: src/stock/rows.ts
      line: 20
      categories: [logic_error, type_error]
      severity: medium
      explanation: Zero is falsy, so rows that mark a product as sold out are rejected and its stock stays as it
        was.
    - file: src/stock/rows.ts
      line: 34
      categories: [off_by_one, logic_error]
      severity: low
      explanation: The header has been sliced off, so the first data row is reported as row 1 instead of row 2.
