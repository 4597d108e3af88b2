labelled_by: model
pull_requests:
  PR-301:
    roles: [senior]
    findings:
    - file: jobs/pool.py
      line: 22
      categories: [insecure_deserialization]
      severity: critical
      explanation: Payloads from the public API are unpickled, which runs code of the sender's choosing.
    - file: jobs/pool.py
      line: 35
      categories: [memory_leak, logic_error]
      severity: medium
      explanation: stop() never clears _workers, so the list and worker_count grow with every reload.
    - file: jobs/pool.py
      line: 39
      categories: [memory_leak, logic_error, infinite_loop, race_condition]
      severity: high
      explanation: Idle workers block in get() and stop() neither wakes nor joins them, so every reload leaks the
        old threads.
    - file: jobs/pool.py
      line: 49
      categories: [race_condition]
      severity: high
      explanation: The cache is checked and read without a lock; an eviction in between raises KeyError and fails
        the job.
    - file: jobs/pool.py
      line: 53
      categories: [race_condition, logic_error]
      severity: medium
      explanation: Nothing marks a key as in flight, so every worker that misses at once runs the same expensive
        computation.
    - file: jobs/pool.py
      line: 60
      categories: [race_condition]
      severity: medium
      explanation: Eviction is unlocked, so two workers can pick the same oldest key and the second delete raises
        KeyError.
  PR-302:
    roles: [senior]
    findings:
    - file: src/tenancy.ts
      line: 23
      categories: [race_condition, broken_auth]
      severity: critical
      explanation: The tenant is kept in one variable shared by all requests, which another request overwrites during
        the await, so handlers act as the wrong tenant.
    - file: src/tenancy.ts
      line: 33
      categories: [sql_injection]
      severity: critical
      explanation: Query-string keys are placed in the SQL text; only their values are bound.
    - file: src/tenancy.ts
      line: 45
      categories: [broken_auth, logic_error]
      severity: critical
      explanation: The update has no tenant_id condition, so a user can rename any tenant's project.
    - file: src/tenancy.ts
      line: 51
      categories: [sensitive_data_exposure]
      severity: high
      explanation: The whole tenant row, with signing_secret and db_password, is returned to every member.
