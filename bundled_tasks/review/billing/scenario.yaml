format: 2
slug: review/billing
kind: review
name: Billing
description: Review four pull requests for a billing system. Flag each bug or vulnerability at its line, assign
  a suitable reviewer, then approve the pull request or request changes.
difficulty: medium
split: eval
max_steps: 40
pull_requests:
- pr_id: PR-421
  title: Pay with a gift card
  description: Adds Spend, which takes an amount from a gift card and refuses to overdraw it. Checkout calls it
    from several replicas against PostgreSQL at the default isolation level.
  author: payments-team
  base_branch: main
  language: go
- pr_id: PR-422
  title: Prorate the first month
  description: A subscription that starts mid-month pays for the days from its start date to the end of that month,
    both included. The invoice shows the net amount, tax at the standard rate and the total.
  author: invoicing-team
  base_branch: main
  language: python
- pr_id: PR-423
  title: Add tips to card payments
  description: The payment form has a new optional tip field in cents, posted URL-encoded. Payments move to the
    gateway's second API version, which needs a bearer token. Earlier middleware loads the caller's order with an
    integer totalCents; the app runs on Express 5.
  author: payments-team
  base_branch: main
  language: javascript
- pr_id: PR-424
  title: Filter and sort the invoice list
  description: The invoice list takes optional status and sort values from the query string and returns the first
    hundred matches. The route passes the account id from the session and turns a RangeError into a 400.
  author: invoicing-team
  base_branch: main
  language: typescript
