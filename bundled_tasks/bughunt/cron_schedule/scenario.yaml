format: 2
slug: bughunt/cron_schedule
kind: bughunt
name: Job schedules
description: Scheduled jobs have been starting at times their owners did not ask for, and some runs never happen. Repair
  the module so that every function does what its docstring says, then submit.
context: The module reads five-field cron expressions for a job runner and works out when a job is next due. All times
  are UTC.
difficulty: hard
split: eval
max_steps: 22
cases:
  - id: T1
    description: Every quarter of an hour
    function: expand_field
    args: ['*/15', 0, 59]
    expected: [0, 15, 30, 45]
    hint: A step starts from the lowest value.
  - id: T2
    description: Office hours
    function: expand_field
    args: ['9-12,15', 0, 23]
    expected: [9, 10, 11, 12, 15]
    hint: The owner expects the job in more hours than these.
  - id: T3
    description: A value out of bounds
    function: expand_field
    args: ['60', 0, 59]
    raises: ValueError
    hint: An hour has no such minute.
  - id: T4
    description: Too few fields
    function: parse_schedule
    args: [0 6 * *]
    raises: ValueError
    hint: An expression has five fields.
  - id: T5
    description: A monthly job
    function: runs_on
    args: [0 0 1 * *, '2025-07-01']
    expected: true
    hint: This job runs on the first of each month.
  - id: T6
    description: A weekly job
    function: runs_on
    args: [0 6 * * 3, '2025-03-12']
    expected: true
    hint: The owner expects a run on this day.
  - id: T7
    description: Start times of a day
    function: daily_times
    args: ['0,30 6,18 * * *']
    expected: ["06:00", "06:30", "18:00", "18:30"]
    hint: Every minute listed applies to every hour listed.
  - id: T8
    description: Next run on the same day
    function: next_run
    args: [45 14 * * *, "2025-03-12 09:00"]
    expected: "2025-03-12 14:45"
    hint: The job is still due today.
  - id: T9
    description: Next run of a seasonal job
    function: next_run
    args: ['0 8,16 * 3-6 1', "2025-05-26 17:00"]
    expected: "2025-06-02 08:00"
    hint: Look at a calendar and find the next start yourself.
