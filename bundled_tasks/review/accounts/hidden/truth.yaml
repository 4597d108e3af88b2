labelled_by: model
pull_requests:
  PR-411:
    roles: [security]
    findings: []
  PR-412:
    roles: [security]
    findings:
    - file: src/accounts/email.ts
      line: 17
      categories: [broken_auth, logic_error, type_error]
      severity: critical
      explanation: checkPassword is not awaited and a promise is always truthy, so any password is accepted.
    - file: src/accounts/email.ts
      line: 25
      categories: [sensitive_data_exposure]
      severity: high
      explanation: The request body, with the user's password in clear, is written to the log.
  PR-413:
    roles: [backend]
    findings:
    - file: devices/devices.go
      line: 38
      categories: [logic_error]
      severity: low
      explanation: The comparison puts the oldest device first, where the newest should lead.
    - file: devices/devices.go
      line: 46
      categories: [null_pointer, unhandled_exception]
      severity: high
      explanation: LastUsed is nil for a device that has never signed in, and calling In on it panics.
  PR-414:
    roles: [security]
    findings: []
