cases:
  - {args: ['', 5], expected: 0}
  - {args: [exact, 5], expected: 0}
  - {args: ["a  b\nc", 1], expected: 0}
  - {args: [go deploy, 5], raises: ValueError}
  - {args: [release it retry release cache deploy after it notes notes the, 11], expected: 111}
  - {args: [it on a notes build the for release retry failed miss, 9], expected: 69}
  - {args: [failed cache it for version retry the for retry, 10], expected: 67}
  - {args: [cache notes a version after deploy version, 13], expected: 21}
  - {args: [cache release a deploy failed miss retry retry miss retry, 11], expected: 61}
  - {args: [retry after a release on on the version release build, 10], expected: 62}
  - {args: [cache cache cache the retry miss build miss for, 18], expected: 17}
  - {args: [cache retry cache it on now notes miss on a, 13], expected: 24}
  - {args: [a after version deploy notes build miss the cache now, 14], expected: 58}
  - {args: [now failed cache build build, 10], expected: 50}
  - {args: [cache build now it build release it, 14], expected: 13}
  - {args: [it version cache on release, 10], expected: 4}
bugs:
  - id: greedy-line
    function: least_raggedness
    description: Picks each break greedily by the current line's penalty instead of the total cost with the remaining lines.
    fixed: costs[start] = min(map(sum, options))
    faulty: costs[start] = sum(min(options))
concepts:
  - [greed, local, lexicograph, first element, current line, fullest line]
  - [total cost, remaining lines, later lines, following lines, subsequent lines, rest of the, overall, global, combined, future]
