cases:
  - function: expand_field
    args: [1-5, 0, 6]
    expected: [1, 2, 3, 4, 5]
  - function: expand_field
    args: [0-30/10, 0, 59]
    expected: [0, 10, 20, 30]
  - function: expand_field
    args: [3-3, 1, 12]
    expected: [3]
  - function: expand_field
    args: ['10-12,1', 1, 12]
    expected: [1, 10, 11, 12]
  - function: expand_field
    args: [20-24, 0, 23]
    raises: ValueError
  - function: expand_field
    args: ['*', 0, 6]
    expected: [0, 1, 2, 3, 4, 5, 6]
  - function: expand_field
    args: ['*/5', 1, 12]
    expected: [1, 6, 11]
  - function: expand_field
    args: ['7,3,7', 0, 23]
    expected: [3, 7]
  - function: expand_field
    args: [1-10/4, 1, 31]
    expected: [1, 5, 9]
  - function: expand_field
    args: ['59', 0, 59]
    expected: [59]
  - function: expand_field
    args: [5-2, 0, 6]
    raises: ValueError
  - function: expand_field
    args: ['*/0', 0, 59]
    raises: ValueError
  - function: expand_field
    args: ['', 0, 59]
    raises: ValueError
  - function: parse_schedule
    args: [0 6 1 1 0]
    expected: {minute: [0], hour: [6], day: [1], month: [1], weekday: [0]}
  - function: parse_schedule
    args: ['*/30  0,12 15 */6 6']
    expected: {minute: [0, 30], hour: [0, 12], day: [15], month: [1, 7], weekday: [6]}
  - function: parse_schedule
    args: [5 4 1-3 2 1-2]
    expected: {minute: [5], hour: [4], day: [1, 2, 3], month: [2], weekday: [1, 2]}
  - function: parse_schedule
    args: [0 24 * * *]
    raises: ValueError
  - function: parse_schedule
    args: ['* * * * * *']
    raises: ValueError
  - function: runs_on
    args: [0 0 * * 0, '2025-06-01']
    expected: true
  - function: runs_on
    args: [0 0 * * 0, '2025-06-02']
    expected: false
  - function: runs_on
    args: [0 0 * * 6, '2025-06-07']
    expected: true
  - function: runs_on
    args: [0 0 13 * 5, '2025-06-06']
    expected: true
  - function: runs_on
    args: [0 0 13 * 5, '2025-05-13']
    expected: true
  - function: runs_on
    args: [0 0 13 * 5, '2025-05-14']
    expected: false
  - function: runs_on
    args: [0 0 * * 1, '2025-06-03']
    expected: false
  - function: runs_on
    args: [0 0 29 2 *, '2024-02-29']
    expected: true
  - function: runs_on
    args: [0 0 * * *, '2025-02-30']
    raises: ValueError
  - function: runs_on
    args: ['*/20 0 * * 0', '2025-08-08']
    expected: false
  - function: runs_on
    args: ['15,45 8-10 1 3-6 1,3', '2025-09-11']
    expected: false
  - function: runs_on
    args: [10-12 0 10-15 3-6 1-5, '2025-04-01']
    expected: true
  - function: runs_on
    args: [30 0 * * *, '2025-08-20']
    expected: true
  - function: runs_on
    args: ['15,45 9-17 1 * 1-5', '2025-02-24']
    expected: true
  - function: runs_on
    args: ['10-12 8-10 10-15 * 1,3', '2025-07-21']
    expected: true
  - function: runs_on
    args: ['*/20 22 * * 1,3', '2025-03-06']
    expected: false
  - function: runs_on
    args: [0 22 * * 0, '2025-02-03']
    expected: false
  - function: runs_on
    args: [10-12 6 * 3-6 1-5, '2025-06-24']
    expected: true
  - function: runs_on
    args: ['*/20 */6 * 3-6 *', '2025-06-09']
    expected: true
  - function: runs_on
    args: ['30 0 10-15 * 1,3', '2025-09-15']
    expected: true
  - function: runs_on
    args: ['*/20 0 10-15 * 2-4', '2025-07-15']
    expected: true
  - function: runs_on
    args: [0 6 * 3-6 0, '2025-06-01']
    expected: true
  - function: daily_times
    args: [5 0 * * *]
    expected: ["00:05"]
  - function: daily_times
    args: ['*/20 7 * * *']
    expected: ["07:00", "07:20", "07:40"]
  - function: daily_times
    args: [0 */8 * * 1]
    expected: ["00:00", "08:00", "16:00"]
  - function: daily_times
    args: [0 9-11 * * *]
    expected: ["09:00", "10:00", "11:00"]
  - function: daily_times
    args: [58-59 23 * * *]
    expected: ["23:58", "23:59"]
  - function: next_run
    args: [0 0 30 2 *, "2025-01-01 00:00"]
    expected: null
  - function: next_run
    args: ['0,30 12 * * *', "2025-05-05 12:00"]
    expected: "2025-05-05 12:30"
  - function: next_run
    args: [0 0 * * *, tomorrow]
    raises: ValueError
  - function: next_run
    args: ['15,45 */6 * * 2-4', "2025-07-08 16:45"]
    expected: "2025-07-08 18:15"
  - function: next_run
    args: ['*/20 9-17 * 3-6 0', "2025-03-17 05:00"]
    expected: "2025-03-23 09:00"
  - function: next_run
    args: ['*/20 22 10-15 * 1,3', "2025-07-09 05:00"]
    expected: "2025-07-09 22:00"
  - function: next_run
    args: [10-12 8-10 * * 0, "2025-05-04 09:10"]
    expected: "2025-05-04 09:11"
  - function: next_run
    args: ['0 9-17 1 * 1,3', "2025-02-01 12:30"]
    expected: "2025-02-01 13:00"
  - function: next_run
    args: [10-12 9-17 * * 1-5, "2025-12-18 09:10"]
    expected: "2025-12-18 09:11"
  - function: next_run
    args: [0 22 10-15 * 0, "2025-10-08 16:45"]
    expected: "2025-10-10 22:00"
  - function: next_run
    args: ['*/20 6 10-15 * *', "2025-12-22 05:00"]
    expected: "2026-01-10 06:00"
  - function: next_run
    args: [10-12 9-17 * * 2-4, "2025-11-18 16:45"]
    expected: "2025-11-18 17:10"
  - function: next_run
    args: ['*/20 22 * 3-6 6', "2025-06-24 12:30"]
    expected: "2025-06-28 22:00"
  - function: next_run
    args: [10-12 9-17 * * 6, "2025-01-25 16:45"]
    expected: "2025-01-25 17:10"
  - function: next_run
    args: [30 22 * 3-6 0, "2025-05-26 05:00"]
    expected: "2025-06-01 22:30"
  - function: next_run
    args: ['*/20 9-17 1 3-6 1,3', "2025-06-09 16:45"]
    expected: "2025-06-09 17:00"
  - function: next_run
    args: ['0 */6 1 3-6 1,3', "2025-06-15 05:00"]
    expected: "2025-06-16 00:00"
  - function: next_run
    args: ['*/20 6 * 3-6 0', "2025-05-25 12:30"]
    expected: "2025-06-01 06:00"
  - function: next_run
    args: ['*/20 0 * 3-6 0', "2025-05-26 23:00"]
    expected: "2025-06-01 00:00"
  - function: next_run
    args: ['0 6 * 3-6 1,3', "2025-06-04 09:10"]
    expected: "2025-06-09 06:00"
  - function: next_run
    args: ['30 22 1 3-6 1,3', "2025-06-23 23:00"]
    expected: "2025-06-25 22:30"
  - function: next_run
    args: ['15,45 9-17 10-15 * 2-4', "2025-02-15 05:00"]
    expected: "2025-02-15 09:15"
  - function: next_run
    args: ['*/20 9-17 * * 1-5', "2025-11-20 16:45"]
    expected: "2025-11-20 17:00"
  - function: next_run
    args: [10-12 9-17 * * *, "2025-06-28 16:45"]
    expected: "2025-06-28 17:10"
  - function: next_run
    args: [0 9-17 10-15 * 6, "2025-08-15 16:45"]
    expected: "2025-08-15 17:00"
  - function: next_run
    args: [10-12 22 10-15 * 6, "2025-03-15 12:30"]
    expected: "2025-03-15 22:10"
bugs:
  - id: range-end-dropped
    function: expand_field
    description: A range leaves out its last value.
    fixed: "int(first), int(last) + 1\n"
    faulty: "int(first), int(last)\n"
  - id: monday-is-zero
    function: runs_on
    description: Days of the week are counted from Monday.
    fixed: when.isoweekday() % 7 in
    faulty: when.weekday() in
  - id: clock-limits-later-days
    function: next_run
    description: Starts earlier in the day than the given time are skipped on later days too.
    fixed: if offset > 0 or time > now]
    faulty: if time > now]
    masked_by: [range-end-dropped, monday-is-zero]
