labelled_by: model
pull_requests:
  PR-431:
    roles: [backend]
    findings:
    - file: src/jobs/stream.ts
      line: 21
      categories: [memory_leak, logic_error]
      severity: high
      explanation: A wrapper is registered but send is removed, so every closed stream leaves its listener and response
        behind.
  PR-432:
    roles: [backend, senior]
    findings: []
  PR-433:
    roles: [devops]
    findings: []
  PR-434:
    roles: [backend]
    findings:
    - file: webhooks/deliver.js
      line: 16
      categories: [unhandled_exception]
      severity: high
      explanation: Nothing catches a rejection of store.record, so a database outage becomes an unhandled rejection
        that ends the process.
    - file: webhooks/deliver.js
      line: 36
      categories: [infinite_loop, logic_error]
      severity: medium
      explanation: A 429 skips the attempt counter, so an endpoint that keeps answering 429 is retried for ever.
