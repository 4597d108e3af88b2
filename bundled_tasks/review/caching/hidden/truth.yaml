labelled_by: model
pull_requests:
  PR-461:
    roles: [security, senior]
    findings:
    - file: discovery/cards.py
      line: 24
      categories: [memory_leak, logic_error]
      severity: medium
      explanation: Eviction drops the id from _last_used but leaves the card in _cards, which grows without bound.
    - file: discovery/recent.py
      line: 12
      categories: [insecure_deserialization]
      severity: critical
      explanation: An unsigned cookie is unpickled, so any visitor can run code on the server.
  PR-462:
    roles: [backend, senior]
    findings: []
  PR-463:
    roles: [backend, senior]
    findings:
    - file: flags/cache.go
      line: 20
      categories: [logic_error, type_error]
      severity: medium
      explanation: The seconds are converted without multiplying by time.Second, so entries expire after nanoseconds.
    - file: flags/cache.go
      line: 39
      categories: [race_condition]
      severity: high
      explanation: The map is changed under the read lock, so concurrent readers race and the runtime aborts.
  PR-464:
    roles: [backend]
    findings: []
