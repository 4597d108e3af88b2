cases:
  - function: parse_version
    args: ['7']
    expected: [7]
  - function: parse_version
    args: [' 0.12 ']
    expected: [0, 12]
  - function: parse_version
    args: [1.2.3.4]
    raises: ValueError
  - function: parse_version
    args: [v1]
    raises: ValueError
  - function: parse_version
    args: ['']
    raises: ValueError
  - function: pad
    args: [[1]]
    expected: [1, 0, 0]
  - function: pad
    args: [[1, 2]]
    expected: [1, 2, 0]
  - function: pad
    args: [[4, 5, 6]]
    expected: [4, 5, 6]
  - function: parse_clause
    args: [<=2]
    expected: [<=, [2]]
  - function: parse_clause
    args: ['>= 0.9.1']
    expected: ['>=', [0, 9, 1]]
  - function: parse_clause
    args: [~>1.2]
    expected: [~>, [1, 2]]
  - function: parse_clause
    args: [' ~> 4.0.3 ']
    expected: [~>, [4, 0, 3]]
  - function: parse_clause
    args: [<= 10.1]
    expected: [<=, [10, 1]]
  - function: parse_clause
    args: ['1.5']
    expected: [==, [1, 5]]
  - function: parse_clause
    args: [==2.0]
    expected: [==, [2, 0]]
  - function: parse_clause
    args: ['!= 3.1.4']
    expected: ['!=', [3, 1, 4]]
  - function: parse_clause
    args: ['>8']
    expected: ['>', [8]]
  - function: parse_clause
    args: [~0.3]
    expected: ['~', [0, 3]]
  - function: parse_clause
    args: [=>1]
    raises: ValueError
  - function: parse_clause
    args: ['>=']
    raises: ValueError
  - function: satisfies
    args: ['1.2', '>=1.2.0']
    expected: true
  - function: satisfies
    args: [1.1.9, '>=1.2']
    expected: false
  - function: satisfies
    args: [3.0.1, <=3]
    expected: false
  - function: satisfies
    args: ['2.9', <=3]
    expected: true
  - function: satisfies
    args: [1.9.4, ~>1.2]
    expected: true
  - function: satisfies
    args: ['5', ~>3]
    expected: true
  - function: satisfies
    args: ['0.10', ~>0.9]
    expected: true
  - function: satisfies
    args: ['3.2', ~>3]
    expected: true
  - function: satisfies
    args: ['2.0', ~>1.2]
    expected: false
  - function: satisfies
    args: [1.3.0, ~>1.2.5]
    expected: false
  - function: satisfies
    args: [1.2.9, ~>1.2.5]
    expected: true
  - function: satisfies
    args: ['1.1', ~>1.2]
    expected: false
  - function: satisfies
    args: ['1.0', '1']
    expected: true
  - function: satisfies
    args: ['1.10', '>1.9']
    expected: true
  - function: satisfies
    args: ['2', <2.0]
    expected: false
  - function: satisfies
    args: ['1.5', ~1.4]
    expected: false
  - function: satisfies
    args: [1.0.3, ~1]
    expected: true
  - function: satisfies
    args: ['1.1', ~1]
    expected: false
  - function: satisfies
    args: ['4.1', '!=4.1.0']
    expected: false
  - function: satisfies
    args: ['4.2', '!=4.1']
    expected: true
  - function: satisfies
    args: [x, '1']
    raises: ValueError
  - function: best_match
    args: [[], '>1']
    expected: null
  - function: best_match
    args: [['1.0', 1.0.0], '1']
    expected: '1.0'
  - function: best_match
    args: [['0.9', '0.11', '0.10'], '>0.1']
    expected: '0.11'
  - function: best_match
    args: [[1.4.1, 1.4.9, '1.5'], ~1.4]
    expected: 1.4.9
  - function: best_match
    args: [['2', '3'], <1]
    expected: null
  - function: best_match
    args: [['1.0', '2.5', '3.0'], '>1, <3']
    expected: '2.5'
  - function: best_match
    args: [['1.0', '1.6', '2.0'], '>=1, <2']
    expected: '1.6'
  - function: best_match
    args: [['6.1', '6.2', '6.3'], <=6.2]
    expected: '6.2'
  - function: best_match
    args: [[1.2.0, 1.8.1, 2.0.0], ~>1.2]
    expected: 1.8.1
  - function: best_match
    args: [['4.0', '4.12', '4.9'], '~>4.0, >4.1']
    expected: '4.12'
  - function: best_match
    args: [['2', '7.1'], ~>2]
    expected: '7.1'
bugs:
  - id: short-operator-first
    function: parse_clause
    description: One-character operators are tried first and swallow the start of longer ones.
    fixed: sorted(OPERATORS, key=len, reverse=True)
    faulty: sorted(OPERATORS, key=len)
  - id: padded-length
    function: satisfies
    description: The fixed part of a "~>" clause is measured on the padded version.
    fixed: else len(written) - 1
    faulty: else len(want) - 1
    masked_by: [short-operator-first]
