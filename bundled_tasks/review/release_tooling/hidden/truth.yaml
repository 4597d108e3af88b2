labelled_by: model
pull_requests:
  PR-441:
    roles: [devops]
    findings: []
  PR-442:
    roles: [security, devops]
    findings:
    - file: preview/publish.go
      line: 23
      categories: [command_injection]
      severity: critical
      explanation: The contributor's branch name, which may contain ; or $(), is placed in a shell command.
    - file: preview/unpack.go
      line: 21
      categories: [path_traversal]
      severity: critical
      explanation: Entry names are not checked, so one that contains ../ is written outside the directory.
  PR-443:
    roles: [devops]
    findings:
    - file: tools/deploy.ts
      line: 19
      categories: [hardcoded_secret]
      severity: high
      explanation: The registry password is committed in the source.
    - file: tools/deploy.ts
      line: 32
      categories: [logic_error, type_error]
      severity: medium
      explanation: Versions are compared and sorted as strings, so 2.9.0 ranks above 2.14.0 and the wrong release
        can be deployed.
  PR-444:
    roles: [security, devops]
    findings:
    - file: coordinator/settings.py
      line: 17
      categories: [insecure_deserialization]
      severity: critical
      explanation: yaml.Loader builds arbitrary Python objects, so a fork's pipeline.yaml runs code on the coordinator.
