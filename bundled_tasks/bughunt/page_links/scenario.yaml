format: 2
slug: bughunt/page_links
kind: bughunt
name: Page links
description: Shoppers report that the numbered links under the search results sometimes do not take them where they want
  to go. Repair the module so that every function does what its docstring says, then submit.
context: The module splits search results into pages and works out the navigation under them. Pages and results are numbered
  from 1.
difficulty: easy
split: train
max_steps: 10
cases:
  - id: T1
    description: Counting pages
    function: page_count
    args: [43, 10]
    expected: 5
    hint: Leftover results need a page too.
  - id: T2
    description: Items on the second page
    function: page_items
    args: [[a, b, c, d, e], 2, 2]
    expected: [c, d]
    hint: Pages are numbered from 1.
  - id: T3
    description: Links from page 6 of 20
    function: page_window
    args: [6, 20, 5]
    expected: [4, 5, 6, 7, 8]
    hint: The current page sits in the middle where it can.
  - id: T4
    description: Links from page 19 of 20
    function: page_window
    args: [19, 20, 5]
    expected: [16, 17, 18, 19, 20]
    hint: A shopper cannot reach every neighbouring page from here.
  - id: T5
    description: Caption of a part-filled page
    function: page_caption
    args: [5, 10, 43]
    expected: 41-43 of 43
    hint: A caption counts only results that exist.
