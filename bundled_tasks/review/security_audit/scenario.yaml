format: 2
slug: review/security_audit
kind: review
name: File export and login
description: Review two pull requests for a reporting service. Flag each bug or vulnerability at its line, assign
  a suitable reviewer, then approve the pull request or request changes.
difficulty: medium
split: train
max_steps: 40
classic_weights:
  bug_recall: 0.1
  vuln_recall: 0.45
  precision: 0.15
  reviewer_correct: 0.1
  final_action: 0.1
  comment_quality: 0.1
pull_requests:
- pr_id: PR-201
  title: Add file export endpoints
  description: Staff can export a region's orders as CSV, download or bundle finished exports and preview a cover
    page. Exports are shared among all staff, and the gateway admits only signed-in staff to these routes.
  author: reporting-team
  base_branch: main
  language: python
- pr_id: PR-202
  title: Add JWT login
  description: Login checks a name and password and returns a token that is valid for one hour. The middleware calls
    Authenticate on every request to learn who is calling. The signing key is loaded from the secret store at start-up.
  author: identity-team
  base_branch: main
  language: go
