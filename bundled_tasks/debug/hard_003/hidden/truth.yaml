cases:
  - {args: ['', a], expected: []}
  - {args: [ac, acg], expected: []}
  - {args: [aaaa, a], expected: [0, 1, 2, 3]}
  - {args: ['', ''], raises: ValueError}
  - {args: [abababaababaabab, abaabab], expected: [4, 9]}
  - {args: [aaabaaabaaaaabaaa, aabaaa], expected: [1, 5, 11]}
  - {args: [gaggagaggaga, gaggaga], expected: [0, 5]}
  - {args: [aaaabaaaaabaaabaaa, aabaaa], expected: [2, 8, 12]}
  - {args: [ccgcccgcccccgccc, ccgccc], expected: [0, 4, 10]}
  - {args: [aabaaaaabaaabaaa, aabaaa], expected: [0, 6, 10]}
  - {args: [ttt, tt], expected: [0, 1]}
  - {args: [ccgcccccgcc, ccgccc], expected: [0]}
  - {args: [aabaabbaabaabaaabaab, aabaab], expected: [0, 7, 14]}
  - {args: [aaaataaata, aata], expected: [2, 6]}
  - {args: [bababaabab, abaabab], expected: [3]}
  - {args: [ttatatct, tatatc], expected: [1]}
bugs:
  - id: border-reset
    function: border_lengths
    description: On a mismatch the prefix table resets to zero instead of falling back to the next shorter border.
    fixed: "length = borders[length - 1]\n        if motif[index] == motif[length]:"
    faulty: "length = 0\n        if motif[index] == motif[length]:"
concepts:
  - [prefix table, prefix function, failure function, failure table, failure link, lps array, lps table, border table, kmp table, proper prefix, suffix]
  - [fall back, falls back, falling back, fallback, reset, restart, shorter border, previous border]
