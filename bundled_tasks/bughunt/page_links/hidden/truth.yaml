cases:
  - function: page_count
    args: [0, 10]
    expected: 1
  - function: page_count
    args: [30, 10]
    expected: 3
  - function: page_count
    args: [31, 10]
    expected: 4
  - function: page_count
    args: [5, 0]
    raises: ValueError
  - function: page_items
    args: [[1, 2, 3], 1, 2]
    expected: [1, 2]
  - function: page_items
    args: [[1, 2, 3], 2, 2]
    expected: [3]
  - function: page_items
    args: [[1, 2, 3], 3, 2]
    expected: []
  - function: page_items
    args: [[1, 2, 3], 0, 2]
    expected: []
  - function: page_window
    args: [10, 10, 5]
    expected: [6, 7, 8, 9, 10]
  - function: page_window
    args: [7, 8, 3]
    expected: [6, 7, 8]
  - function: page_window
    args: [12, 12, 1]
    expected: [12]
  - function: page_window
    args: [5, 6, 4]
    expected: [3, 4, 5, 6]
  - function: page_window
    args: [48, 50, 7]
    expected: [44, 45, 46, 47, 48, 49, 50]
  - function: page_window
    args: [2, 2, 1]
    expected: [2]
  - function: page_window
    args: [4, 4, 3]
    expected: [2, 3, 4]
  - function: page_window
    args: [29, 30, 6]
    expected: [25, 26, 27, 28, 29, 30]
  - function: page_window
    args: [15, 15, 2]
    expected: [14, 15]
  - function: page_window
    args: [1, 10, 5]
    expected: [1, 2, 3, 4, 5]
  - function: page_window
    args: [2, 9, 3]
    expected: [1, 2, 3]
  - function: page_window
    args: [5, 12, 4]
    expected: [3, 4, 5, 6]
  - function: page_window
    args: [7, 10, 5]
    expected: [5, 6, 7, 8, 9]
  - function: page_window
    args: [3, 3, 7]
    expected: [1, 2, 3]
  - function: page_window
    args: [1, 1, 5]
    expected: [1]
  - function: page_window
    args: [4, 4, 4]
    expected: [1, 2, 3, 4]
  - function: page_window
    args: [0, 5, 3]
    raises: ValueError
  - function: page_window
    args: [6, 5, 3]
    raises: ValueError
  - function: page_caption
    args: [1, 10, 0]
    expected: No results
  - function: page_caption
    args: [1, 10, 4]
    expected: 1-4 of 4
  - function: page_caption
    args: [2, 25, 50]
    expected: 26-50 of 50
  - function: page_caption
    args: [3, 25, 50]
    expected: No results
bugs:
  - id: last-page-unlinked
    function: page_window
    description: The window stops sliding one page before the end.
    fixed: pages - shown + 1))
    faulty: pages - shown))
