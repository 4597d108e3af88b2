cases:
  - {args: [[], 50], raises: ValueError}
  - {args: [[null], 10], raises: ValueError}
  - {args: [[4], 101], raises: ValueError}
  - {args: [[4], -1], raises: ValueError}
  - {args: [[0, 0], 90], expected: 0.0}
  - {args: [[7], 100], expected: 7.0}
  - {args: [[9, 3, 5], 0], expected: 3.0}
  - {args: [[0, 63], 50], expected: 31.5}
  - {args: [[null, 17, 6, 29, 38, 0], 50], expected: 17.0}
  - {args: [[79, 0, 35, null, 71, 76, 25], 50], expected: 53.0}
  - {args: [[35, 25, 15, 69], 75], expected: 43.5}
  - {args: [[27, 53], 25], expected: 33.5}
  - {args: [[23, 4, 72, 18, 67, 21], 75], expected: 56.0}
  - {args: [[29, 18, 54, 22, 8, 50], 25], expected: 19.0}
  - {args: [[62, 0, 22, null, 1, null], 75], expected: 32.0}
  - {args: [[0, 55, 58, 35, 50, 0], 100], expected: 58.0}
  - {args: [[16, 74, 61, 72, 5], 75], expected: 72.0}
  - {args: [[70, 0, 74], 100], expected: 74.0}
  - {args: [[29, 0, 0, 73, 0, 50, 22], 100], expected: 73.0}
  - {args: [[41, 62, 84, 16, 64, null], 100], expected: 84.0}
  - {args: [[68, 10], 100], expected: 68.0}
  - {args: [[80, 48, null, 32], 75], expected: 64.0}
bugs:
  - id: zero-dropped
    function: percentile
    description: Drops samples of zero along with the missing ones.
    fixed: values = sorted(sample for sample in samples if sample is not None)
    faulty: values = sorted(sample for sample in samples if sample)
  - id: inverted-weight
    function: percentile
    description: Measures the interpolation weight from the upper sample.
    fixed: weight = position - lower
    faulty: weight = upper - position
