format: 2
slug: review/background_work
kind: review
name: Background work
description: Review four pull requests for the services that run background jobs. Flag each bug or vulnerability
  at its line, assign a suitable reviewer, then approve the pull request or request changes.
difficulty: hard
split: train
max_steps: 40
pull_requests:
- pr_id: PR-431
  title: Stream job progress to the browser
  description: Adds a server-sent event stream of the signed-in user's job progress, with a heartbeat to keep proxies
    from closing it. Slow clients may miss updates, and browsers reconnect many times an hour. Earlier middleware
    sets res.locals.userId.
  author: jobs-team
  base_branch: main
  language: typescript
- pr_id: PR-432
  title: Send digests in parallel
  description: SendAll now sends up to eight digests at once. As before, one failure does not stop the others and
    all errors are returned together. Sender implementations are safe for concurrent use and return promptly once
    the context is cancelled.
  author: jobs-team
  base_branch: main
  language: go
- pr_id: PR-433
  title: Keep scheduled backups from overlapping
  description: A slow backup could still be running when cron started the next. The second run now exits quietly,
    and a dump is cut off after an hour. The job runs on one Linux host, in a directory that only its user can write
    to.
  author: infra-team
  base_branch: main
  language: python
- pr_id: PR-434
  title: Retry webhook deliveries
  description: A delivery is tried at most five times, whatever the failure, and then recorded as failed. enqueue
    returns at once. The client's post rejects on network errors, and the store's methods reject while the database
    is unreachable. The service runs on Node 20.
  author: integrations-team
  base_branch: main
  language: javascript
