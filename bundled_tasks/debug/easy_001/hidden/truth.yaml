cases:
  - {args: [[], 1, 10], expected: {items: [], pages: 0, has_next: false}}
  - {args: [[7], 1, 0], raises: ValueError}
  - {args: [[7, 8], -1, 3], raises: ValueError}
  - {args: [[4, 5, 6], 9, 2], expected: {items: [], pages: 2, has_next: false}}
  - {args: [[54, 53, 67], 3, 3], expected: {items: [], pages: 1, has_next: false}}
  - {args: [[41, 49, 13], 1, 3], expected: {items: [41, 49, 13], pages: 1, has_next: false}}
  - {args: [[42, 82, 61, 38, 40, 81, 60, 69], 3, 1], expected: {items: [61], pages: 8, has_next: true}}
  - {args: [[9, 38, 19, 40, 47], 3, 1], expected: {items: [19], pages: 5, has_next: true}}
  - {args: [[60, 6, 59], 3, 1], expected: {items: [59], pages: 3, has_next: false}}
  - {args: [[61, 86, 87, 53, 31, 22, 62], 2, 4], expected: {items: [31, 22, 62], pages: 2, has_next: false}}
  - {args: [[53, 96, 65, 73, 57], 2, 4], expected: {items: [57], pages: 2, has_next: false}}
  - {args: [[29, 4, 37, 78], 1, 3], expected: {items: [29, 4, 37], pages: 2, has_next: true}}
  - {args: [[13, 40, 31, 27, 23, 99, 86], 3, 2], expected: {items: [23, 99], pages: 4, has_next: true}}
  - {args: [[85, 85, 29, 29], 2, 3], expected: {items: [29], pages: 2, has_next: false}}
  - {args: [[84], 1, 3], expected: {items: [84], pages: 1, has_next: false}}
  - {args: [[52, 14], 1, 4], expected: {items: [52, 14], pages: 1, has_next: false}}
  - {args: [[80, 49], 1, 3], expected: {items: [80, 49], pages: 1, has_next: false}}
bugs:
  - id: page-count
    function: paginate
    description: Counts an extra empty page when the items fill the last page exactly.
    fixed: pages = (len(items) + per_page - 1) // per_page
    faulty: pages = len(items) // per_page + 1
