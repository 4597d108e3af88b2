cases:
  - {args: [0], expected: 0s}
  - {args: [1], expected: 1s}
  - {args: [60], expected: 1m}
  - {args: [86400], expected: 1d}
  - {args: [-1], raises: ValueError}
  - {args: [59], expected: 59s}
  - {args: [90061], expected: 1d 1h 1m 1s}
  - {args: [86460], expected: 1d 1m}
  - {args: [1021], expected: 17m 1s}
  - {args: [90030], expected: 1d 1h 30s}
  - {args: [3540], expected: 59m}
  - {args: [83862], expected: 23h 17m 42s}
  - {args: [1040442], expected: 12d 1h 42s}
  - {args: [83820], expected: 23h 17m}
  - {args: [19050], expected: 5h 17m 30s}
  - {args: [18102], expected: 5h 1m 42s}
bugs:
  - id: exact-unit
    function: format_duration
    description: Skips a unit when the remainder equals it exactly.
    fixed: 'if seconds >= length:'
    faulty: 'if seconds > length:'
