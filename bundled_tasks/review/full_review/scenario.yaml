format: 2
slug: review/full_review
kind: review
name: Job queue and tenancy
description: Review two pull requests for a multi-tenant platform. Flag each bug or vulnerability at its line, assign
  a suitable reviewer, then approve the pull request or request changes.
difficulty: hard
split: train
max_steps: 60
classic_weights:
  bug_recall: 0.25
  vuln_recall: 0.25
  precision: 0.1
  reviewer_correct: 0.1
  final_action: 0.1
  comment_quality: 0.2
pull_requests:
- pr_id: PR-301
  title: Add a job queue with a result cache
  description: Partners submit serialized jobs through the public API and a pool of threads runs them. Jobs are
    expensive, so a key should be computed once until its result is evicted. The service stops and starts the pool
    at every configuration reload, and reports worker_count as a metric. The API answers with an error when submit
    raises.
  author: platform-team
  base_branch: main
  language: python
- pr_id: PR-302
  title: Add tenant middleware and a scoped project store
  description: Each request is bound to the tenant of its signed-in user, and may read and change only that tenant's
    projects. Every member of a tenant can call these routes. Earlier middleware parses JSON and sets res.locals.user;
    Express 5 forwards rejected handlers to the error page.
  author: tenancy-team
  base_branch: main
  language: typescript
