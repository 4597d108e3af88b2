cases:
  - {args: [[6]], expected: 6}
  - {args: [[0, 0]], expected: 0}
  - {args: [[3, 11]], expected: 11}
  - {args: [[11, 5, 0, 32, 33, 40, 11, 15]], expected: 98}
  - {args: [[33, 10, 4, 27, 5, 21, 39]], expected: 99}
  - {args: [[39, 2, 25, 36]], expected: 75}
  - {args: [[21, 33, 2, 32, 39, 4, 32]], expected: 104}
  - {args: [[12, 4, 1, 38, 18, 37, 25, 6, 10]], expected: 97}
  - {args: [[26, 38, 37, 23, 4, 24]], expected: 87}
  - {args: [[13, 8, 26, 35, 21, 30, 29]], expected: 89}
  - {args: [[2, 38, 10, 34, 5, 20]], expected: 92}
  - {args: [[7, 30, 34, 9, 21, 14, 32]], expected: 94}
  - {args: [[0, 6, 7, 4]], expected: 10}
  - {args: [[8, 37, 36, 37, 29]], expected: 74}
  - {args: [[8, 25, 33, 5, 25]], expected: 66}
bugs:
  - id: single-gap
    function: best_ad_revenue
    description: Leaving a slot unsold assumes that the previous one was sold, so longer gaps are never tried.
    fixed: sold, unsold = unsold + bid, max(sold, unsold)
    faulty: sold, unsold = unsold + bid, sold
