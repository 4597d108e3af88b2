cases:
  - {args: [[], in, out], expected: 0}
  - {args: [[[in, out, 2], [in, out, 5]], in, out], expected: 7}
  - {args: [[[out, in, 4], [in, out, 0]], in, out], expected: 0}
  - {args: [[[a, b, 1]], a, a], raises: ValueError}
  - {args: [[[in, a, 3], [in, b, 2], [in, c, 5], [b, z, 2], [a, x, 5], [c, z, 6], [b, y, 4], [a, y, 7], [x, out, 4], [y, out, 3], [z, out, 6]], in, out], expected: 10}
  - {args: [[[in, b, 4], [in, c, 5], [b, z, 8], [b, y, 4], [c, z, 8], [y, out, 2], [z, out, 4]], in, out], expected: 6}
  - {args: [[[in, a, 2], [in, b, 6], [in, c, 4], [b, z, 5], [c, z, 9], [a, y, 9], [a, x, 9], [b, y, 7], [x, out, 3], [y, out, 4], [z, out, 2]], in, out], expected: 8}
  - {args: [[[in, a, 3], [in, b, 4], [in, c, 5], [a, y, 4], [b, y, 3], [c, z, 5], [a, x, 6], [b, z, 6], [x, out, 5], [y, out, 4], [z, out, 3]], in, out], expected: 9}
  - {args: [[[in, a, 4], [in, b, 3], [in, c, 4], [c, z, 3], [b, y, 8], [a, x, 8], [a, y, 5], [c, x, 6], [x, out, 3], [y, out, 5], [z, out, 6]], in, out], expected: 11}
  - {args: [[[in, a, 1], [in, b, 1], [in, c, 1], [a, z, 3], [b, y, 5], [a, y, 6], [a, x, 6], [c, z, 2], [x, out, 2], [y, out, 5], [z, out, 1]], in, out], expected: 3}
  - {args: [[[in, a, 3], [in, b, 1], [in, c, 1], [b, z, 9], [a, x, 9], [b, x, 6], [b, y, 6], [c, y, 5], [x, out, 2], [y, out, 2], [z, out, 1]], in, out], expected: 4}
  - {args: [[[in, a, 3], [in, b, 6], [in, c, 4], [b, y, 5], [c, x, 8], [b, x, 7], [a, x, 7], [c, z, 8], [x, out, 4], [y, out, 4], [z, out, 4]], in, out], expected: 12}
  - {args: [[[in, c, 1], [c, z, 2], [c, x, 9], [c, y, 3], [x, out, 6], [y, out, 2], [z, out, 5]], in, out], expected: 1}
  - {args: [[[in, a, 6], [in, b, 6], [in, c, 4], [b, z, 9], [c, x, 3], [a, y, 7], [b, x, 3], [c, z, 4], [x, out, 3], [y, out, 6], [z, out, 4]], in, out], expected: 13}
  - {args: [[[in, a, 6], [in, b, 6], [in, c, 5], [b, x, 6], [a, x, 5], [c, x, 3], [a, z, 7], [c, z, 8], [x, out, 5], [z, out, 1]], in, out], expected: 6}
  - {args: [[[in, b, 1], [in, c, 3], [b, x, 5], [c, x, 6], [c, z, 4], [b, y, 7], [x, out, 6], [y, out, 4], [z, out, 5]], in, out], expected: 4}
bugs:
  - id: no-residual
    function: max_throughput
    description: Sending flow adds no reverse capacity, so a later path cannot undo an earlier choice.
    fixed: "spare[start][end] -= amount\n            spare[end][start] += amount\n        total += amount"
    faulty: "spare[start][end] -= amount\n        total += amount"
concepts:
  - [residual, reverse, backward, back edge, back-edge, opposite direction]
  - [undo, cancel, reroute, re-route, redirect, push back, pushed back, greedy]
