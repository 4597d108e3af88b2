format: 2
slug: review/release_tooling
kind: review
name: Release tooling
description: Review four pull requests for build and release tools. Flag each bug or vulnerability at its line,
  assign a suitable reviewer, then approve the pull request or request changes.
difficulty: easy
split: train
max_steps: 40
pull_requests:
- pr_id: PR-441
  title: Build release notes from the git log
  description: Adds a script that prints the subjects of the commits between two version tags. The tags are typed
    into the release form, and the output is saved as a plain text file.
  author: release-team
  base_branch: main
  language: javascript
- pr_id: PR-442
  title: Publish previews of contributors' branches
  description: Anyone who opens a pull request gets a preview of the static site that their build produced. Publish
    receives the branch name and the build's zip archive, whose unpacked size the upload service has already limited,
    and copies the files to the preview host.
  author: preview-team
  base_branch: main
  language: go
- pr_id: PR-443
  title: Roll back to the previous version
  description: Adds rollBack, which deploys the highest released version below the current one. Versions have the
    form major.minor.patch, and the registry lists them in no particular order; the newest today is 2.14.0.
  author: release-team
  base_branch: main
  language: typescript
- pr_id: PR-444
  title: Read pipeline settings from the repository
  description: The coordinator now reads pipeline.yaml from the branch being built, including branches of forks,
    so that projects can choose their runner and time limit. The caller limits the file to 16 KiB and reports a
    SettingsError on the pull request.
  author: ci-team
  base_branch: main
  language: python
