format: 2
slug: review/storefront
kind: review
name: Storefront
description: Review four pull requests for a shop's customer pages. Flag each bug or vulnerability at its line,
  assign a suitable reviewer, then approve the pull request or request changes.
difficulty: medium
split: train
max_steps: 40
pull_requests:
- pr_id: PR-451
  title: Show customer reviews on the product page
  description: Renders the reviews that the API returns, exactly as customers typed them. Each has an integer rating
    from 1 to 5, an author and a body; reply is null until the seller answers.
  author: web-team
  base_branch: main
  language: javascript
- pr_id: PR-452
  title: Let shoppers sort a category
  description: The new category page, which will be the first caller, passes its sort query parameter (such as name
    or price_cents) unchanged to InCategory. Without one, products are still sorted by name.
  author: search-team
  base_branch: main
  language: go
- pr_id: PR-453
  title: Highlight the search term in suggestions
  description: Suggestions now mark every occurrence of what the shopper typed, in any letter case. Product names
    come from sellers and the term comes straight from the search box.
  author: search-team
  base_branch: main
  language: typescript
- pr_id: PR-454
  title: Add a printable receipt
  description: Customers can open a printable receipt for one of their orders. It shows the delivery address and
    the gift note, which for gift-list orders is written by the person who sent the gift.
  author: orders-team
  base_branch: main
  language: python
