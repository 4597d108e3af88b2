cases:
  - function: weighted_average
    args: [[50], [4]]
    expected: 50.0
  - function: weighted_average
    args: [[70, 80, 90], [1, 2, 3]]
    expected: 83.33333333333333
  - function: weighted_average
    args: [[100, 0], [0.25, 0.75]]
    expected: 25.0
  - function: weighted_average
    args: [[88, 92], [0, 5]]
    expected: 92.0
  - function: weighted_average
    args: [[10, 20, 60], [2, 2, 2]]
    expected: 30.0
  - function: weighted_average
    args: [[65.5, 71], [30, 70]]
    expected: 69.35
  - function: weighted_average
    args: [[0, 0], [1, 3]]
    expected: 0.0
  - function: weighted_average
    args: [[], []]
    expected: 0
  - function: weighted_average
    args: [[5, 6], [0, 0]]
    expected: 0
  - function: weighted_average
    args: [[1, 2], [1]]
    raises: ValueError
  - function: weighted_average
    args: [[], [1]]
    raises: ValueError
  - function: weighted_average
    args: [[2], [2]]
    expected: 2.0
  - function: weighted_average
    args: [[90], [1, 2]]
    raises: ValueError
  - function: weighted_average
    args: [[3, 3], [1.5, 1.5]]
    expected: 3.0
  - function: letter_grade
    args: [100]
    expected: A
  - function: letter_grade
    args: [90]
    expected: A
  - function: letter_grade
    args: [89.99]
    expected: B
  - function: letter_grade
    args: [70]
    expected: C
  - function: letter_grade
    args: [60]
    expected: D
  - function: letter_grade
    args: [59.9]
    expected: F
  - function: drop_lowest
    args: [[], 1]
    expected: []
  - function: drop_lowest
    args: [[3, 1, 2], 0]
    expected: [1, 2, 3]
  - function: drop_lowest
    args: [[5, 5, 9], 1]
    expected: [5, 9]
  - function: drop_lowest
    args: [[4, 8], 3]
    expected: []
  - function: calculate_final_grade
    args: [{exam: 73}, {exam: 1}]
    expected: {score: 73.0, letter: C}
  - function: calculate_final_grade
    args: [{lab: 100, exam: 50}, {lab: 0.2, exam: 0.8}]
    expected: {score: 60.0, letter: D}
  - function: calculate_final_grade
    args: [{exam: 81, essay: 92}, {essay: 1, exam: 2}]
    expected: {score: 84.67, letter: B}
  - function: calculate_final_grade
    args: [{exam: 90}, {lab: 50, exam: 50}]
    expected: {score: 45.0, letter: F}
  - function: calculate_final_grade
    args: [{quiz: 77, lab: 84, exam: 69}, {quiz: 20, lab: 30, exam: 50}]
    expected: {score: 75.1, letter: C}
  - function: calculate_final_grade
    args: [{oral: 96, exam: 88}, {oral: 1, exam: 3}]
    expected: {score: 90.0, letter: A}
  - function: calculate_final_grade
    args: [{lab: 12, exam: 98}, {lab: 0, exam: 5}]
    expected: {score: 98.0, letter: A}
  - function: calculate_final_grade
    args: [{}, {}]
    expected: {score: 0, letter: F}
  - function: calculate_final_grade
    args: [{art: 50}, {exam: 1}]
    raises: ValueError
  - function: calculate_final_grade
    args: [{exam: 70, bonus: 5}, {exam: 1}]
    raises: ValueError
  - function: calculate_final_grade
    args: [{exam: 70}, {}]
    raises: ValueError
  - function: class_statistics
    args: [[60], 60]
    expected: {lowest: 60, highest: 60, passed: 1, failed: 0}
  - function: class_statistics
    args: [[50, 50, 49], 50]
    expected: {lowest: 49, highest: 50, passed: 2, failed: 1}
  - function: class_statistics
    args: [[100, 70, 30, 70], 70]
    expected: {lowest: 30, highest: 100, passed: 3, failed: 1}
  - function: class_statistics
    args: [[0, 10], 0]
    expected: {lowest: 0, highest: 10, passed: 2, failed: 0}
  - function: class_statistics
    args: [[64.5, 64.4, 90], 64.5]
    expected: {lowest: 64.4, highest: 90, passed: 2, failed: 1}
  - function: class_statistics
    args: [[100, 99], 100]
    expected: {lowest: 99, highest: 100, passed: 1, failed: 1}
  - function: class_statistics
    args: [[], 60]
    expected: {lowest: null, highest: null, passed: 0, failed: 0}
  - function: class_statistics
    args: [[10, 20], 60]
    expected: {lowest: 10, highest: 20, passed: 0, failed: 2}
  - function: class_statistics
    args: [[61, 99], 60]
    expected: {lowest: 61, highest: 99, passed: 2, failed: 0}
  - function: class_statistics
    args: [[59.9, 60.1], 60]
    expected: {lowest: 59.9, highest: 60.1, passed: 1, failed: 1}
  - function: class_statistics
    args: [[75], 40]
    expected: {lowest: 75, highest: 75, passed: 1, failed: 0}
  - function: class_statistics
    args: [[82, 35, 67, 58], 65]
    expected: {lowest: 35, highest: 82, passed: 2, failed: 2}
bugs:
  - id: adds-weight
    function: weighted_average
    description: Adds each weight to its value instead of multiplying.
    fixed: value * weight for
    faulty: value + weight for
  - id: swapped-arguments
    function: calculate_final_grade
    description: Passes the weights as values and the marks as weights.
    fixed: weighted_average(earned, credits)
    faulty: weighted_average(credits, earned)
    masked_by: [adds-weight]
  - id: pass-mark-excluded
    function: class_statistics
    description: A score equal to the pass mark counts as failed.
    fixed: score >= pass_mark
    faulty: score > pass_mark
