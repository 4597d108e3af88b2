cases:
  - {args: [[], 3], expected: []}
  - {args: [[5], 4], expected: [5.0]}
  - {args: [[3], -1], raises: ValueError}
  - {args: [[1.5, 2.5, -4], 2], expected: [1.5, 2.0, -0.75]}
  - {args: [[28, 13, 18, 12], 2], expected: [28.0, 20.5, 15.5, 15.0]}
  - {args: [[0, 16, 6], 4], expected: [0.0, 8.0, 7.333333333333333]}
  - {args: [[19, 20], 4], expected: [19.0, 19.5]}
  - {args: [[15, 28, 10], 4], expected: [15.0, 21.5, 17.666666666666668]}
  - {args: [[0, 0, 0, 26, 23], 4], expected: [0.0, 0.0, 0.0, 6.5, 12.25]}
  - {args: [[0, 0, 0, 6, -2, 1], 1], expected: [0.0, 0.0, 0.0, 6.0, -2.0, 1.0]}
  - {args: [[0, 0, 0, 25, 10, 26, -5], 2], expected: [0.0, 0.0, 0.0, 12.5, 17.5, 18.0, 10.5]}
  - {args: [[0, 0, 0, 8, 22], 1], expected: [0.0, 0.0, 0.0, 8.0, 22.0]}
  - {args: [[0, 0, 0, 5, 19, 15, 27], 1], expected: [0.0, 0.0, 0.0, 5.0, 19.0, 15.0, 27.0]}
  - {args: [[0, 0, 0, 15, 18], 2], expected: [0.0, 0.0, 0.0, 7.5, 16.5]}
  - {args: [[16, -1], 1], expected: [16.0, -1.0]}
  - {args: [[0, 0, 0, 12, 8, -3, 8], 2], expected: [0.0, 0.0, 0.0, 6.0, 10.0, 2.5, 2.5]}
bugs:
  - id: partial-window
    function: moving_average
    description: Divides by the full window size while the window is still filling.
    fixed: means.append(total / len(window))
    faulty: means.append(total / size)
