format: 2
slug: bughunt/hard
kind: bughunt
name: Gradebook
description: Students dispute their final grades, and the class report does not match the teacher's own records. Repair
  the module so that every function does what its docstring says, then submit.
context: The module turns marks out of 100 into final grades for a course and summarises a class for the end-of-term report.
difficulty: hard
split: train
max_steps: 20
cases:
  - id: H1
    description: Equal weights
    function: weighted_average
    args: [[80, 90], [1, 1]]
    expected: 85.0
    hint: Equal weights give the ordinary mean.
  - id: H2
    description: Unequal weights
    function: weighted_average
    args: [[60, 100], [3, 1]]
    expected: 70.0
    hint: The result should lie nearer the value that counts for more.
  - id: H3
    description: No weight at all
    function: weighted_average
    args: [[70], [0]]
    expected: 0
    hint: A course with nothing weighted yet still has a figure.
  - id: H4
    description: Letter for 80
    function: letter_grade
    args: [80]
    expected: B
    hint: Each letter covers a band of scores.
  - id: H5
    description: Final grade of a strong student
    function: calculate_final_grade
    args: [{homework: 95, exam: 90}, {homework: 40, exam: 60}]
    expected: {score: 92.0, letter: A}
    hint: A final score lies between the student's lowest and highest marks.
  - id: H6
    description: Final grade with missing work
    function: calculate_final_grade
    args: [{quiz: 80, exam: 85}, {quiz: 1, project: 1, exam: 3}]
    expected: {score: 67.0, letter: D}
    hint: Work the grade out from the syllabus and compare.
  - id: H7
    description: Dropping one quiz
    function: drop_lowest
    args: [[72, 40, 88], 1]
    expected: [72, 88]
    hint: Only the weakest result goes.
  - id: H8
    description: A class with mixed results
    function: class_statistics
    args: [[45, 72, 91], 60]
    expected: {lowest: 45, highest: 91, passed: 2, failed: 1}
    hint: Every student either passes or fails.
  - id: H9
    description: A class with close results
    function: class_statistics
    args: [[59, 60, 61, 84], 60]
    expected: {lowest: 59, highest: 84, passed: 3, failed: 1}
    hint: The teacher's list of passes differs from this report.
