labelled_by: model
pull_requests:
  PR-201:
    roles: [security]
    findings:
    - file: reports/export.py
      line: 12
      categories: [hardcoded_secret]
      severity: high
      explanation: The database password is committed in the source.
    - file: reports/export.py
      line: 26
      categories: [sql_injection]
      severity: critical
      explanation: The region form field is formatted into the SQL text with %, not bound as a parameter.
    - file: reports/export.py
      line: 36
      categories: [path_traversal]
      severity: high
      explanation: The name is joined to the export directory unchecked, so ../ or an absolute path downloads any
        readable file.
    - file: reports/export.py
      line: 46
      categories: [command_injection]
      severity: critical
      explanation: The label form field is placed in a shell command.
    - file: reports/export.py
      line: 55
      categories: [xss, command_injection]
      severity: critical
      explanation: The heading becomes part of the template source, which allows both Jinja expressions on the server
        and script in the page.
    - file: reports/export.py
      line: 62
      categories: [hardcoded_secret]
      severity: high
      explanation: The archive access token is committed in the source.
  PR-202:
    roles: [security]
    findings:
    - file: auth/jwt.go
      line: 24
      categories: [broken_auth]
      severity: high
      explanation: Tokens are signed with MD5 of the key and body, which is no secure MAC, instead of an HMAC.
    - file: auth/jwt.go
      line: 30
      categories: [broken_auth, sensitive_data_exposure]
      severity: high
      explanation: Passwords are stored as unsalted MD5, which is quickly cracked.
    - file: auth/jwt.go
      line: 36
      categories: [sql_injection]
      severity: critical
      explanation: The login name is concatenated into the query, so a caller can supply a row with any id and hash.
    - file: auth/jwt.go
      line: 65
      categories: [broken_auth]
      severity: critical
      explanation: The signature only has to be non-empty and is never compared with sign(), so anyone can forge
        a token.
    - file: auth/jwt.go
      line: 68
      categories: [broken_auth, logic_error]
      severity: high
      explanation: Expires is never compared with the clock, so tokens stay valid for ever.
