format: 2
slug: review/accounts
kind: review
name: Accounts and sessions
description: Review four pull requests for an account service. Flag each bug or vulnerability at its line, assign
  a suitable reviewer, then approve the pull request or request changes.
difficulty: medium
split: train
max_steps: 40
pull_requests:
- pr_id: PR-411
  title: Add single-use sign-in links
  description: A link is valid for fifteen minutes and works once. The existing login_links table holds digest,
    user_id and expires_at. The routes that mail the link and open the session follow separately.
  author: identity-team
  base_branch: main
  language: python
- pr_id: PR-412
  title: Add the change-email route
  description: A signed-in user can ask for a new address after confirming their current password. requestEmailChange
    validates the address and mails the confirmation. Earlier middleware sets res.locals.userId and limits the rate;
    the app runs on Express 5.
  author: identity-team
  base_branch: main
  language: typescript
- pr_id: PR-413
  title: Show a summary of each device
  description: The settings page lists a user's devices that have not been revoked, with the most recently added
    first and the date on which each was last used.
  author: accounts-team
  base_branch: main
  language: go
- pr_id: PR-414
  title: Sign unsubscribe links
  description: Unsubscribe links carried a bare subscriber id; they now carry a signature too. They must keep working
    in old mail, so they do not expire. No mail has been sent with the earlier form. Ids are positive integers and
    the app runs on Express 5.
  author: growth-team
  base_branch: main
  language: javascript
