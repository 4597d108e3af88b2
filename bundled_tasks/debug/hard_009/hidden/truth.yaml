cases:
  - {args: [[]], expected: []}
  - {args: [[3, 3, 3]], expected: [3, 3.0, 3]}
  - {args: [[-1, -5, -9]], expected: [-1, -3.0, -5]}
  - {args: [[0.5, 2.5]], expected: [0.5, 1.5]}
  - {args: [[47, 13, 7, 27, 39, 20, 42]], expected: [47, 30.0, 13, 20.0, 27, 23.5, 27]}
  - {args: [[30, -4, 18, 48, 45]], expected: [30, 13.0, 18, 24.0, 30]}
  - {args: [[39, 21, 36, 27, 4, 12]], expected: [39, 30.0, 36, 31.5, 27, 24.0]}
  - {args: [[45, 29, 7, 35, 29]], expected: [45, 37.0, 29, 32.0, 29]}
  - {args: [[21, 38, 39, 0, 33, 35, 11, 13, 41]], expected: [21, 29.5, 38, 29.5, 33, 34.0, 33, 27.0, 33]}
  - {args: [[8, 12, 47, 49, 29, 30, 22, 48]], expected: [8, 10.0, 12, 29.5, 29, 29.5, 29, 29.5]}
  - {args: [[19, 5, 36, 25]], expected: [19, 12.0, 19, 22.0]}
  - {args: [[10, 10, 41, 31, 13, 13, 2]], expected: [10, 10.0, 10, 20.5, 13, 13.0, 13]}
  - {args: [[-1, 10, 21, 45, 37]], expected: [-1, 4.5, 10, 15.5, 21]}
  - {args: [[2, 8, 22, 17, 36, 42]], expected: [2, 5.0, 8, 12.5, 17, 19.5]}
  - {args: [[23, 10, 49, 33, 34]], expected: [23, 16.5, 23, 28.0, 33]}
bugs:
  - id: unpartitioned-heaps
    function: running_medians
    description: Every second reading goes straight into the upper heap even when it is smaller than the top of the lower one, which breaks the invariant between the halves.
    fixed: heapq.heappush(upper, -heapq.heappushpop(lower, -reading))
    faulty: heapq.heappush(upper, reading)
concepts:
  - [invariant, partition, wrong heap, wrong half, ordering between, smaller than, less than]
  - [straight into, directly, without compar, unconditional, through the lower, through lower, rebalanc, regardless]
