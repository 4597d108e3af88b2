cases:
  - function: zone_for
    args: [de]
    expected: home
  - function: zone_for
    args: [PL]
    expected: near
  - function: zone_for
    args: [US]
    expected: world
  - function: zone_for
    args: ['']
    expected: world
  - function: volume_weight
    args: [[10, 10, 10]]
    expected: 200
  - function: volume_weight
    args: [[3, 3, 3]]
    expected: 6
  - function: volume_weight
    args: [[1, 1, 1]]
    expected: 1
  - function: volume_weight
    args: [[40, 30, 20]]
    expected: 4800
  - function: billable_weight
    args: [500, [5, 5, 5]]
    expected: 500
  - function: billable_weight
    args: [2000, [10, 10, 10]]
    expected: 2000
  - function: billable_weight
    args: [100, [25, 20, 15]]
    expected: 1500
  - function: billable_weight
    args: [7500, [30, 20, 10]]
    expected: 7500
  - function: billable_weight
    args: [20, [50, 40, 30]]
    expected: 12000
  - function: billable_weight
    args: [3000, [25, 20, 30]]
    expected: 3000
  - function: billable_weight
    args: [1, [1, 1, 1]]
    expected: 500
  - function: billable_weight
    args: [499, [5, 5, 5]]
    expected: 500
  - function: billable_weight
    args: [501, [5, 5, 5]]
    expected: 1000
  - function: billable_weight
    args: [1000, [20, 20, 13]]
    expected: 1500
  - function: billable_weight
    args: [4321, [10, 10, 10]]
    expected: 4500
  - function: billable_weight
    args: [0, [5, 5, 5]]
    raises: ValueError
  - function: billable_weight
    args: [-5, [5, 5, 5]]
    raises: ValueError
  - function: quote
    args: [500, [10, 10, 5], DE]
    expected: 390
  - function: quote
    args: [1500, [10, 10, 10], at]
    expected: 970
  - function: quote
    args: [200, [50, 20, 10], JP]
    expected: 2540
  - function: quote
    args: [10000, [30, 30, 30], US]
    expected: 6700
  - function: quote
    args: [499, [10, 10, 5], DE]
    expected: 390
  - function: quote
    args: [1200, [10, 10, 10], BE]
    expected: 970
  - function: quote
    args: [2600, [20, 20, 20], BR]
    expected: 3060
  - function: quote
    args: [50, [33, 21, 9], dk]
    expected: 970
  - function: quote
    args: [0, [1, 1, 1], DE]
    raises: ValueError
bugs:
  - id: extra-step
    function: billable_weight
    description: A weight that is already a multiple of 500 g is raised by a step.
    fixed: math.ceil(heavier / STEP_GRAMS)
    faulty: heavier // STEP_GRAMS + 1
