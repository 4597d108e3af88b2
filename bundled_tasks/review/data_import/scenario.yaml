format: 2
slug: review/data_import
kind: review
name: Data import
description: Review four pull requests for tools that import customers' data. Flag each bug or vulnerability at
  its line, assign a suitable reviewer, then approve the pull request or request changes.
difficulty: hard
split: train
max_steps: 40
pull_requests:
- pr_id: PR-471
  title: Insert imported tags in batches
  description: Tags from an uploaded file were inserted one at a time. They now go in batches of 500, still in one
    transaction and still ignoring tags that the account already has.
  author: imports-team
  base_branch: main
  language: go
- pr_id: PR-472
  title: Import contacts from the CRM
  description: Pulls every page of a customer's contacts and upserts them. listContacts takes an optional cursor
    and returns contacts and nextCursor, which is null on the last page. A page may be empty while more follow.
    Every contact has a name and an email, which may be null.
  author: integrations-team
  base_branch: main
  language: javascript
- pr_id: PR-473
  title: Accept zipped price lists
  description: Suppliers may now upload a zip archive of CSV files. read_archive returns the contents by name for
    the existing parser, and refuses archives that are too large once unpacked. The route limits the upload to 10
    MiB and answers 400 to any exception from this function.
  author: imports-team
  base_branch: main
  language: python
- pr_id: PR-474
  title: Report rejected rows of a stock import
  description: 'A bad row no longer aborts the import: it is skipped and reported with its row number as a spreadsheet
    shows it, where the header is row 1. The upload route, which will be the first caller, passes every row, header
    included. A quantity of zero marks a product as sold out.'
  author: imports-team
  base_branch: main
  language: typescript
