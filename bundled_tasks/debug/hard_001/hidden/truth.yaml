cases:
  - {args: [[], a], expected: {a: 0}}
  - {args: [[[a, b, 0], [b, a, 0]], a], expected: {a: 0, b: 0}}
  - {args: [[[a, b, 9], [a, b, 2]], a], expected: {a: 0, b: 2}}
  - {args: [[[x, y, -3]], a], raises: ValueError}
  - {args: [[[a, b, 6], [a, c, 4], [b, d, 9], [c, d, 15], [d, e, 19]], a], expected: {a: 0, b: 6, c: 4, d: 15, e: 34}}
  - {args: [[[d, e, 6], [e, d, 18], [c, b, 14], [b, d, 15], [d, a, 17], [d, c, 6], [e, a, 7]], b], expected: {b: 0, d: 15, e: 21, a: 28, c: 21}}
  - {args: [[[c, a, 6], [c, e, 14], [a, d, 7], [b, a, 3], [e, b, 5], [a, e, 11], [d, b, 10], [b, d, 20]], b], expected: {b: 0, a: 3, d: 10, e: 14}}
  - {args: [[[b, c, 1], [c, a, 5], [b, d, 19], [a, d, 3], [a, c, 19], [e, d, 17], [d, a, 5], [c, b, 10]], b], expected: {b: 0, c: 1, d: 9, a: 6}}
  - {args: [[[a, c, 16], [c, b, 13], [c, d, 9], [e, b, 12], [e, c, 6], [b, c, 1], [b, e, 17], [a, b, 2]], a], expected: {a: 0, c: 3, b: 2, e: 19, d: 12}}
  - {args: [[[e, c, 18], [e, b, 19], [d, b, 15], [c, a, 6], [a, d, 18], [b, e, 12], [a, e, 14]], b], expected: {b: 0, e: 12, c: 30, a: 36, d: 54}}
  - {args: [[[c, e, 15], [c, d, 20], [e, a, 2], [d, e, 17], [d, c, 19], [e, b, 17], [a, e, 7]], b], expected: {b: 0}}
  - {args: [[[c, a, 3], [a, b, 8], [d, b, 4], [e, a, 19], [d, c, 14], [c, d, 19], [c, b, 15]], a], expected: {a: 0, b: 8}}
  - {args: [[[e, b, 8], [a, d, 1], [d, c, 6], [e, c, 13], [c, e, 15], [e, d, 6]], a], expected: {a: 0, d: 1, c: 7, e: 22, b: 30}}
  - {args: [[[a, d, 19], [b, a, 6], [d, e, 15], [a, c, 13], [c, b, 9], [e, d, 20], [c, e, 3], [d, c, 7]], a], expected: {a: 0, d: 19, c: 13, b: 22, e: 16}}
  - {args: [[[c, a, 19], [a, b, 18], [d, c, 15], [e, c, 4]], a], expected: {a: 0, b: 18}}
  - {args: [[[e, a, 2], [a, b, 12], [c, b, 10], [b, c, 6]], b], expected: {b: 0, c: 6}}
bugs:
  - id: no-relaxation
    function: delivery_times
    description: A place keeps the time from when it is first discovered; a shorter route found later never relaxes it.
    fixed: 'if destination not in times or arrival < times[destination]:'
    faulty: 'if destination not in times:'
concepts:
  - [relax, never updat, not updat, overwrit, decrease-key, decrease key, improv]
  - [first discover, first seen, first found, first reach, first visit, already visited, already seen, finaliz, finalis, too early]
  - [shorter, cheaper, faster, quicker, better]
