format: 2
slug: review/bug_detection
kind: review
name: Pagination and cart
description: Review two pull requests for an online shop. Flag each bug or vulnerability at its line, assign a suitable
  reviewer, then approve the pull request or request changes.
difficulty: easy
split: train
max_steps: 30
classic_weights:
  bug_recall: 0.4
  vuln_recall: 0.15
  precision: 0.15
  reviewer_correct: 0.1
  final_action: 0.1
  comment_quality: 0.1
pull_requests:
- pr_id: PR-101
  title: Add pagination to the product listing
  description: GET /products passes its category, page and page_size query parameters to list_products, the last
    two as integers. The nightly import sometimes locks the database, so a read is tried three times in all before
    the error is raised.
  author: catalogue-team
  base_branch: main
  language: python
- pr_id: PR-102
  title: Add totals and checkout to the cart
  description: The browser cart now shows a total and can be checked out. The total is for display; the server prices
    the order itself. Completed checkouts are reported to the analytics vendor.
  author: checkout-team
  base_branch: main
  language: javascript
