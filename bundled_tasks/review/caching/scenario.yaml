format: 2
slug: review/caching
kind: review
name: Caching
description: Review four pull requests that add or change caches. Flag each bug or vulnerability at its line, assign
  a suitable reviewer, then approve the pull request or request changes.
difficulty: hard
split: eval
max_steps: 40
pull_requests:
- pr_id: PR-461
  title: Keep recently viewed products in a cookie
  description: Recently viewed products move from the database to a cookie, which saves a write on every page. Product
    cards are cached, up to 512 of them, since a product's card never changes. Workers are single-threaded and run
    for weeks.
  author: discovery-team
  base_branch: main
  language: python
- pr_id: PR-462
  title: Share concurrent exchange-rate lookups
  description: Callers that ask for the same currency now share one upstream request, and a rate is reused for a
    minute after it arrives. Failures are not cached. fetchRate is an async function that applies its own timeout.
  author: pricing-team
  base_branch: main
  language: typescript
- pr_id: PR-463
  title: Expire cached feature flags
  description: Flag values were cached for ever. They now expire after the number of seconds given in the configuration,
    so that a change reaches running servers. Every request handler reads from one shared cache, and the set of
    flag names is small and fixed.
  author: edge-team
  base_branch: main
  language: go
- pr_id: PR-464
  title: Cache rendered help pages on disk
  description: Rendered pages are kept on disk under a key made from the request's slug and locale. Several processes
    share the directory, which each deployment creates afresh. render rejects for unknown slugs and locales, and
    its output is the same for all users.
  author: docs-team
  base_branch: main
  language: javascript
