cases:
  - {args: ['2024-03-04', '2024-03-04', []], expected: 1}
  - {args: ['2024-03-09', '2024-03-10', ['2024-03-09']], expected: 0}
  - {args: ['2025-01-01', '2024-01-01', []], raises: ValueError}
  - {args: ['2023-12-29', '2024-01-02', ['2024-01-01', '2024-01-01']], expected: 2}
  - {args: ['2024-02-21', '2024-03-17', ['2024-03-11']], expected: 17}
  - {args: ['2024-02-25', '2024-03-22', ['2024-03-05']], expected: 19}
  - {args: ['2024-02-25', '2024-03-28', ['2024-03-05']], expected: 23}
  - {args: ['2024-02-22', '2024-03-17', ['2024-04-04', '2024-02-27']], expected: 16}
  - {args: ['2024-02-19', '2024-03-26', ['2024-03-14', '2024-02-24']], expected: 26}
  - {args: ['2024-02-22', '2024-03-05', []], expected: 9}
  - {args: ['2024-02-28', '2024-03-18', ['2024-03-22']], expected: 14}
  - {args: ['2024-02-19', '2024-03-29', []], expected: 30}
  - {args: ['2024-02-23', '2024-03-19', ['2024-03-20']], expected: 18}
  - {args: ['2024-02-19', '2024-03-10', ['2024-03-25']], expected: 15}
  - {args: ['2024-02-26', '2024-03-22', ['2024-02-20', '2024-02-25']], expected: 20}
  - {args: ['2024-02-19', '2024-03-28', ['2024-03-02', '2024-03-24']], expected: 29}
bugs:
  - id: unparsed-holidays
    function: working_days
    description: Looks for date objects among holiday strings, so no holiday ever matches.
    fixed: closed = {date.fromisoformat(holiday) for holiday in holidays}
    faulty: closed = set(holidays)
