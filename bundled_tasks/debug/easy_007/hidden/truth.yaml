cases:
  - {args: [[[a, a], [b, c]], a], expected: {a: 0}}
  - {args: [[[d, g], [b, c], [a, b], [c, e], [c, d], [b, f], [e, f], [a, d]], a], expected: {a: 0, b: 1, d: 1, c: 2, f: 2, g: 2, e: 3}}
  - {args: [[[a, b], [b, f], [b, g], [a, f], [e, f], [a, d], [c, d], [d, e]], b], expected: {b: 0, a: 1, f: 1, g: 1, d: 2, e: 2, c: 3}}
  - {args: [[[c, f], [a, e], [a, f], [c, d], [a, b], [b, g], [b, d], [e, g]], b], expected: {b: 0, a: 1, g: 1, d: 1, e: 2, f: 2, c: 2}}
  - {args: [[[d, e], [c, f], [a, c], [c, g], [d, f], [e, g], [a, g], [b, g]], b], expected: {b: 0, g: 1, c: 2, e: 2, a: 2, f: 3, d: 3}}
  - {args: [[[e, f], [b, d], [a, b], [a, f], [d, f], [e, g], [b, g], [b, c]], b], expected: {b: 0, d: 1, a: 1, g: 1, c: 1, f: 2, e: 2}}
  - {args: [[[c, d], [e, f], [d, g], [d, e], [a, d], [a, c], [c, g], [f, g]], c], expected: {c: 0, d: 1, a: 1, g: 1, e: 2, f: 2}}
  - {args: [[[d, e], [c, d], [a, e], [c, g], [a, c], [e, f], [e, g]], c], expected: {c: 0, d: 1, g: 1, a: 1, e: 2, f: 3}}
  - {args: [[[c, f], [d, g], [d, f], [a, e], [e, f]], b], expected: {b: 0}}
  - {args: [[[b, g], [c, f], [b, f], [b, c], [c, g], [f, g], [b, d]], b], expected: {b: 0, g: 1, f: 1, c: 1, d: 1}}
  - {args: [[[a, g], [e, g], [a, c], [a, d], [b, f], [b, g], [b, d]], a], expected: {a: 0, g: 1, c: 1, d: 1, e: 2, b: 2, f: 3}}
  - {args: [[[d, e], [b, f], [b, d], [e, g], [e, f], [d, f], [a, c]], c], expected: {c: 0, a: 1}}
  - {args: [[[d, e], [a, g], [b, d], [e, f], [b, f], [c, g], [a, d]], b], expected: {b: 0, d: 1, f: 1, e: 2, a: 2, g: 3, c: 4}}
  - {args: [[[c, d], [a, g], [d, f], [a, d], [b, e], [b, f]], b], expected: {b: 0, e: 1, f: 1, d: 2, c: 3, a: 3, g: 4}}
  - {args: [[[b, e], [b, c], [e, g], [e, f], [a, c], [d, g]], c], expected: {c: 0, b: 1, a: 1, e: 2, g: 3, f: 3, d: 4}}
bugs:
  - id: stack-order
    function: hop_counts
    description: Takes the newest pending host, so hosts can be reached first by a longer route.
    fixed: host = pending.popleft()
    faulty: host = pending.pop()
