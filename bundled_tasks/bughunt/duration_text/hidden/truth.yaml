cases:
  - function: parse_duration
    args: [1h30m]
    expected: 5400
  - function: parse_duration
    args: [1d 1s]
    expected: 86401
  - function: parse_duration
    args: [2M 5S]
    expected: 125
  - function: parse_duration
    args: [30m 2h]
    expected: 9000
  - function: parse_duration
    args: [10m 10m]
    expected: 1200
  - function: parse_duration
    args: [1d 2h 3m 4s]
    expected: 93784
  - function: parse_duration
    args: [4h 0m]
    expected: 14400
  - function: parse_duration
    args: [90s]
    expected: 90
  - function: parse_duration
    args: [' 2 H ']
    expected: 7200
  - function: parse_duration
    args: [3d]
    expected: 259200
  - function: parse_duration
    args: [0m]
    expected: 0
  - function: parse_duration
    args: [0h 7m]
    expected: 420
  - function: parse_duration
    args: ['']
    raises: ValueError
  - function: parse_duration
    args: ['12']
    raises: ValueError
  - function: parse_duration
    args: [1.5h]
    raises: ValueError
  - function: parse_duration
    args: [-3m]
    raises: ValueError
  - function: format_duration
    args: [0]
    expected: 0s
  - function: format_duration
    args: [59]
    expected: 59s
  - function: format_duration
    args: [3600]
    expected: 1h
  - function: format_duration
    args: [93784]
    expected: 1d 2h 3m 4s
  - function: format_duration
    args: [-1]
    raises: ValueError
  - function: round_to_minutes
    args: [0, 5]
    expected: 0
  - function: round_to_minutes
    args: [149, 5]
    expected: 0
  - function: round_to_minutes
    args: [150, 5]
    expected: 300
  - function: round_to_minutes
    args: [3700, 30]
    expected: 3600
  - function: total_duration
    args: [[]]
    expected: 0s
  - function: total_duration
    args: [[30m, 30m]]
    expected: 1h
  - function: total_duration
    args: [[20h, 5h]]
    expected: 1d 1h
  - function: total_duration
    args: [[45s]]
    expected: 45s
  - function: total_duration
    args: [[1h, soon]]
    raises: ValueError
  - function: total_duration
    args: [[1h 5m]]
    expected: 1h 5m
  - function: total_duration
    args: [[7h 45m, 8h 15m]]
    expected: 16h
  - function: total_duration
    args: [[1m 30s, 1m 45s, 1h]]
    expected: 1h 3m 15s
bugs:
  - id: last-part-only
    function: parse_duration
    description: Each part replaces the running total.
    fixed: seconds += int(amount)
    faulty: seconds = int(amount)
