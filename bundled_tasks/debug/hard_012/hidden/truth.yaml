cases:
  - {args: [[], 0], expected: 0}
  - {args: [[0, 0, 0], 0], expected: 3}
  - {args: [[-3], -3], expected: 1}
  - {args: [[2, 0, -3, 5, 4, 1, -3, -2], -3], expected: 2}
  - {args: [[2, -2, 0, 3, 6, 3], 12], expected: 6}
  - {args: [[-2, -1, 3, 6, 3, 6, -1, -2], 12], expected: 8}
  - {args: [[4, -2, -2, -2, -2, 2, -2, 4, 4, -3], 4], expected: 9}
  - {args: [[1, -3, 4, -2, 0, -4, 4, 4, 2, -1], 5], expected: 10}
  - {args: [[-1, -2, 6, 4, -1, -2, 6, -3, 3, 4, 5], 13], expected: 7}
  - {args: [[4, 1, -2, 6, -4, 5], 5], expected: 5}
  - {args: [[4, 3, 2, -3, -1, -4, 1, 6, -2, -1, -4], 1], expected: 11}
  - {args: [[-3, 0, 0, 3], 0], expected: 4}
  - {args: [[-3, -1, 1, 1], -2], expected: 4}
  - {args: [[6, -1, 1, 6], 0], expected: 2}
  - {args: [[1, 5, 6, 4, 3, 1], 20], expected: 6}
bugs:
  - id: latest-prefix
    function: longest_period
    description: A prefix sum that recurs overwrites its earliest index, so runs are measured from the latest one.
    fixed: days.setdefault(balance, day)
    faulty: days[balance] = day
concepts:
  - [overwrit, overwrot, replac, clobber, latest, most recent]
  - [earliest, first occurrence, first index, first day, first time, first seen, leftmost]
