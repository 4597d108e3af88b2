cases:
  - {args: [[], []], expected: []}
  - {args: [[], [[1, x]]], expected: []}
  - {args: [[[1, x]], []], expected: []}
  - {args: [[[0, z], [0, a]], [[0, y], [0, b]]], expected: [[0, z, y], [0, z, b], [0, a, y], [0, a, b]]}
  - {args: [[[4, o1], [5, o2], [5, o3]], [[6, p1], [2, p2], [4, p3], [5, p4], [6, p5]]], expected: [[4, o1, p3], [5, o2, p4], [5, o3, p4]]}
  - {args: [[[4, o1], [6, o2], [4, o3]], [[4, p1], [2, p2], [3, p3]]], expected: [[4, o1, p1], [4, o3, p1]]}
  - {args: [[[2, o1], [1, o2], [6, o3], [6, o4]], [[6, p1], [1, p2], [3, p3], [6, p4], [6, p5]]], expected: [[1, o2, p2], [6, o3, p1], [6, o3, p4], [6, o3, p5], [6, o4, p1], [6, o4, p4], [6, o4, p5]]}
  - {args: [[[1, o1], [1, o2]], [[6, p1], [1, p2], [2, p3]]], expected: [[1, o1, p2], [1, o2, p2]]}
  - {args: [[[3, o1], [6, o2], [6, o3], [4, o4]], [[3, p1], [1, p2], [6, p3], [1, p4], [5, p5]]], expected: [[3, o1, p1], [6, o2, p3], [6, o3, p3]]}
  - {args: [[[5, o1]], [[5, p1], [5, p2], [2, p3]]], expected: [[5, o1, p1], [5, o1, p2]]}
  - {args: [[[5, o1], [2, o2], [4, o3], [1, o4]], [[3, p1], [2, p2]]], expected: [[2, o2, p2]]}
  - {args: [[[4, o1], [3, o2], [1, o3], [3, o4]], [[4, p1], [5, p2], [5, p3]]], expected: [[4, o1, p1]]}
  - {args: [[[1, o1], [6, o2], [3, o3]], [[2, p1], [6, p2], [6, p3], [3, p4], [5, p5]]], expected: [[3, o3, p4], [6, o2, p2], [6, o2, p3]]}
  - {args: [[[4, o1], [5, o2], [1, o3]], [[4, p1], [4, p2], [1, p3], [4, p4], [5, p5]]], expected: [[1, o3, p3], [4, o1, p1], [4, o1, p2], [4, o1, p4], [5, o2, p5]]}
  - {args: [[[1, o1], [1, o2], [3, o3]], [[3, p1], [2, p2], [3, p3], [4, p4], [5, p5]]], expected: [[3, o3, p1], [3, o3, p3]]}
bugs:
  - id: consumed-run
    function: join_rows
    description: Matching rows on the right are consumed and the cursor never rewinds, so a duplicate key on the left finds none.
    fixed: "match = cursor\n        while match < len(right) and right[match][0] == key:\n            joined.append([key, value, right[match][1]])\n            match += 1"
    faulty: "while cursor < len(right) and right[cursor][0] == key:\n            joined.append([key, value, right[cursor][1]])\n            cursor += 1"
concepts:
  - [duplicate, repeated, same key, equal keys, many-to-many, many to many, identical key]
  - [consum, rewind, reset, advances past, advanced past, moves past, moved past, skips past, exhaust, go back]
