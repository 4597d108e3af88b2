labelled_by: model
pull_requests:
  PR-401:
    roles: [security]
    findings:
    - file: drive/files.py
      line: 33
      categories: [path_traversal]
      severity: critical
      explanation: Only the new name is validated; a from value such as ../7/tax.pdf moves another user's file into
        the caller's folder.
  PR-402:
    roles: [backend, security]
    findings: []
  PR-403:
    roles: [security, backend]
    findings:
    - file: media/routes.js
      line: 20
      categories: [unhandled_exception]
      severity: high
      explanation: stat rejects for an unknown id outside the try block; Express 4 does not catch it, so the rejection
        ends the process.
    - file: media/thumbnail.js
      line: 9
      categories: [command_injection]
      severity: critical
      explanation: The size comes unchecked from the query string and is placed in a shell command.
  PR-404:
    roles: [frontend]
    findings:
    - file: src/upload.ts
      line: 7
      categories: [off_by_one, logic_error]
      severity: high
      explanation: The end of Blob.slice is exclusive, so every full part loses its last byte and the joined file
        is corrupt.
