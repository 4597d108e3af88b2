cases:
  - function: calculate_average
    args: [[1, 2]]
    expected: 1.5
  - function: calculate_average
    args: [[5]]
    expected: 5.0
  - function: calculate_average
    args: [[2, 4, 6, 8]]
    expected: 5.0
  - function: calculate_average
    args: [[-4, -8]]
    expected: -6.0
  - function: calculate_average
    args: [[0.5, 1.5, 4.75]]
    expected: 2.25
  - function: calculate_average
    args: [[100, 0, 0, 0]]
    expected: 25.0
  - function: calculate_average
    args: [[3, 3, 3]]
    expected: 3.0
  - function: calculate_average
    args: [[1, 2, 4]]
    expected: 2.3333333333333335
  - function: calculate_average
    args: [[-10, 5, 2]]
    expected: -1.0
  - function: calculate_average
    args: [[18.5, 19.25, 21, 20.25, 17]]
    expected: 19.2
  - function: calculate_average
    args: [[0]]
    expected: 0.0
  - function: calculate_average
    args: [[-5, 5]]
    expected: 0.0
  - function: calculate_average
    args: [[0, 0, 0]]
    expected: 0.0
  - function: calculate_average
    args: [[-1, -2, 3]]
    expected: 0.0
  - function: calculate_median
    args: [[]]
    expected: 0
  - function: calculate_median
    args: [[3]]
    expected: 3.0
  - function: calculate_median
    args: [[5, 1, 9]]
    expected: 5.0
  - function: calculate_median
    args: [[1, 2]]
    expected: 1.5
  - function: calculate_median
    args: [[8, -2, 4, 10]]
    expected: 6.0
  - function: calculate_spread
    args: [[]]
    expected: 0
  - function: calculate_spread
    args: [[4]]
    expected: 0
  - function: calculate_spread
    args: [[1, 9, 5]]
    expected: 8
  - function: calculate_spread
    args: [[-7, -2]]
    expected: 5
  - function: count_outside
    args: [[], 0, 1]
    expected: 0
  - function: count_outside
    args: [[1, 5, 10], 1, 10]
    expected: 0
  - function: count_outside
    args: [[0, 5, 11], 1, 10]
    expected: 2
  - function: count_outside
    args: [[-1.5, 2], 0, 3]
    expected: 1
bugs:
  - id: wrong-count
    function: calculate_average
    description: Divides by one more than the number of values.
    fixed: "count = len(numbers)\n"
    faulty: "count = len(numbers) + 1\n"
