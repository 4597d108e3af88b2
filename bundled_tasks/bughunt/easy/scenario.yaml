format: 2
slug: bughunt/easy
kind: bughunt
name: Sensor summaries
description: The daily summary on a sensor dashboard disagrees with the readings it was made from. Repair the module so
  that every function does what its docstring says, then submit.
context: The module condenses a list of numeric readings into the figures shown on a dashboard. A sensor that was offline
  all day reports an empty list.
difficulty: easy
split: train
max_steps: 10
cases:
  - id: E1
    description: Average of three readings
    function: calculate_average
    args: [[10, 20, 30]]
    expected: 20.0
    hint: The average of evenly spaced readings is the middle one.
  - id: E2
    description: Average of one reading
    function: calculate_average
    args: [[7]]
    expected: 7.0
    hint: A single reading is its own average.
  - id: E3
    description: Average of no readings
    function: calculate_average
    args: [[]]
    expected: 0
    hint: An offline sensor still gets a figure.
  - id: E4
    description: Median of four readings
    function: calculate_median
    args: [[9, 1, 4, 6]]
    expected: 5.0
    hint: Readings arrive in any order.
  - id: E5
    description: Spread across zero
    function: calculate_spread
    args: [[-3, 8, 2]]
    expected: 11
    hint: The spread is the distance between the extremes.
