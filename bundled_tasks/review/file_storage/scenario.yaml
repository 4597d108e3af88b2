format: 2
slug: review/file_storage
kind: review
name: File storage
description: Review four pull requests for a file-sharing service. Flag each bug or vulnerability at its line, assign
  a suitable reviewer, then approve the pull request or request changes.
difficulty: easy
split: train
max_steps: 40
pull_requests:
- pr_id: PR-401
  title: Let users rename their files
  description: Adds a rename route next to the listing. Each user has one flat folder, and a rename never replaces
    an existing file. The app's before_request hook signs the user in, sets g.user_id and checks the CSRF token.
  author: storage-team
  base_branch: main
  language: python
- pr_id: PR-402
  title: Serve blobs by digest
  description: Adds a download handler for public release assets, which are stored under their SHA-256 digest and
    never change. The digest comes from the query string.
  author: storage-team
  base_branch: main
  language: go
- pr_id: PR-403
  title: Generate thumbnails on request
  description: Adds a thumbnail route for the public gallery, whose pictures are PNG files named by a numeric id.
    The client picks a size such as 200x200. The app runs on Express 4.
  author: media-team
  base_branch: main
  language: javascript
- pr_id: PR-404
  title: Upload large files in parts
  description: The browser now sends a file in parts of 5 MiB, numbered from 1, and shows progress. The server joins
    whichever parts it has received when complete is called. It aborts and cleans up uploads that are never completed.
  author: web-team
  base_branch: main
  language: typescript
