format: 2
slug: bughunt/duration_text
kind: bughunt
name: Durations as text
description: Some timesheet totals are lower than the hours that people entered. Repair the module so that every function
  does what its docstring says, then submit.
context: The module reads and writes lengths of time such as "45m" for a time-tracking tool, which stores them as whole
  seconds.
difficulty: easy
split: eval
max_steps: 10
cases:
  - id: T1
    description: Reading minutes
    function: parse_duration
    args: [45m]
    expected: 2700
    hint: The result is in seconds.
  - id: T2
    description: Reading a morning's work
    function: parse_duration
    args: [3h 15m]
    expected: 11700
    hint: The entry stands for more time than this.
  - id: T3
    description: Writing a duration
    function: format_duration
    args: [3725]
    expected: 1h 2m 5s
    hint: Larger units come first.
  - id: T4
    description: Rounding to a quarter of an hour
    function: round_to_minutes
    args: [1400, 15]
    expected: 1800
    hint: The nearest block may be the later one.
  - id: T5
    description: Total of a day
    function: total_duration
    args: [[2h, 1h 30m, 20m]]
    expected: 3h 50m
    hint: Some of the time entered is missing from the total.
