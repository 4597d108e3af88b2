cases:
  - {args: [a b, ''], expected: [0, 0]}
  - {args: ['', x], expected: null}
  - {args: [go stop go, go go], expected: [0, 3]}
  - {args: [go stop, go go], expected: null}
  - {args: ['', ''], expected: [0, 0]}
  - {args: [disk disk node disk retry disk on full full disk, disk full], expected: [8, 10]}
  - {args: [node node disk disk full full disk, node full full], expected: [1, 6]}
  - {args: [full disk node retry disk full disk node retry full, full node node], expected: [2, 8]}
  - {args: [node full full full node on node disk, full disk node], expected: [3, 8]}
  - {args: [disk disk full full on on retry on full, full disk], expected: [1, 3]}
  - {args: [node full disk disk node on retry retry full node on, full node full], expected: [1, 9]}
  - {args: [full disk on node on disk disk retry, disk full node], expected: [0, 4]}
  - {args: [retry node disk node node retry, disk node node], expected: [1, 4]}
  - {args: [node full disk retry disk, full disk disk], expected: [1, 5]}
  - {args: [retry disk on full node on on on, node full], expected: [3, 5]}
bugs:
  - id: surplus-forgotten
    function: shortest_snippet
    description: Surplus copies of a query word are not counted, so shrinking the window past one copy treats the word as gone.
    fixed: needed[word] -= 1
    faulty: needed[word] = max(needed[word] - 1, 0)
concepts:
  - [surplus, extra cop, extra occurrence, excess, duplicate, negative, below zero, clamp, spare]
  - [shrink, left edge, left pointer, leaves the window, leaving the window, contract the window, slid]
