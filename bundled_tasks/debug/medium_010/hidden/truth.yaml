cases:
  - {args: [[], [age]], expected: []}
  - {args: [[{id: 2}, {id: 1}], []], expected: [2, 1]}
  - {args: [[{id: 1, age: 4}, {id: 2, age: 0}], [age]], expected: [2, 1]}
  - {args: [[{id: 4, team: a, age: 0}, {id: 3, team: c, age: 0}, {id: 7, team: b}], [team, -age]], expected: [4, 7, 3]}
  - {args: [[{id: 2, team: c, age: 30}, {id: 9, team: b}, {id: 5, team: a, age: 20}], [-age, -team]], expected: [2, 5, 9]}
  - {args: [[{id: 6, team: a, age: 30}, {id: 4, team: b, age: 10}, {id: 9, team: c, age: 0}, {id: 8, team: c, age: 0}], [-team, -age]], expected: [9, 8, 4, 6]}
  - {args: [[{id: 9, team: a}, {id: 7, team: c, age: 20}, {id: 1, team: a, age: 0}], [-team, age]], expected: [7, 1, 9]}
  - {args: [[{id: 3, team: b, age: 30}, {id: 1, team: c, age: null}, {id: 2, team: a, age: 10}], [-age]], expected: [3, 2, 1]}
  - {args: [[{id: 1, team: b, age: null}, {id: 9, team: c, age: 30}, {id: 2, team: a}], [age]], expected: [9, 1, 2]}
  - {args: [[{id: 6, team: a, age: 10}, {id: 7, team: a, age: null}, {id: 1, team: c, age: 0}, {id: 9, team: c, age: 0}], [age]], expected: [1, 9, 6, 7]}
  - {args: [[{id: 1, team: a, age: null}, {id: 3, team: b, age: 0}, {id: 5, team: b, age: 30}], [age, -team]], expected: [3, 5, 1]}
  - {args: [[{id: 5, team: c, age: 30}, {id: 1, team: a, age: null}, {id: 8, team: b, age: 30}, {id: 4, team: c, age: 10}], [-age, team]], expected: [8, 5, 4, 1]}
  - {args: [[{id: 6, team: b, age: 10}, {id: 2, team: c}, {id: 7, team: b, age: 10}, {id: 3, team: a, age: 0}], [team]], expected: [3, 6, 7, 2]}
  - {args: [[{id: 5, team: c, age: 20}, {id: 4, team: a, age: 20}, {id: 2, team: b, age: null}, {id: 6, team: b, age: 0}], [team]], expected: [4, 2, 6, 5]}
  - {args: [[{id: 1, team: b, age: 0}, {id: 5, team: a, age: 10}, {id: 4, team: a, age: 20}], [-team]], expected: [1, 5, 4]}
  - {args: [[{id: 7, team: b, age: 20}, {id: 1, team: b}, {id: 4, team: c, age: 30}], [-age, -team]], expected: [4, 7, 1]}
  - {args: [[{id: 3, team: b, age: 0}, {id: 8, team: b, age: 10}, {id: 4, team: c, age: 0}, {id: 6, team: b, age: 30}], [-age]], expected: [6, 8, 3, 4]}
  - {args: [[{id: 9, team: a, age: 30}, {id: 7, team: c, age: null}, {id: 4, team: b, age: 30}], [team]], expected: [9, 4, 7]}
bugs:
  - id: pass-order
    function: order_records
    description: Sorts by the most significant field first, so the last field dominates.
    fixed: 'for term in reversed(order_by):'
    faulty: 'for term in order_by:'
  - id: null-field
    function: order_records
    description: Treats a field that holds None as sortable.
    fixed: 'if row.get(field) is None:'
    faulty: 'if field not in row:'
