format: 2
slug: bughunt/version_ranges
kind: bughunt
name: Version ranges
description: The plug-in installer refuses some valid requirements, and its maintainers no longer trust the versions it
  picks. Repair the module so that every function does what its docstring says, then submit.
context: The module decides which release of a plug-in to install, given the published versions and a requirement written
  by the user.
difficulty: medium
split: eval
max_steps: 15
cases:
  - id: T1
    description: Reading a version
    function: parse_version
    args: [2.10.3]
    expected: [2, 10, 3]
    hint: Each part is a number.
  - id: T2
    description: A clause with a strict bound
    function: parse_clause
    args: [< 3]
    expected: [<, [3]]
    hint: A space may follow the operator.
  - id: T3
    description: A clause with a lower bound
    function: parse_clause
    args: ['>=1.4']
    expected: ['>=', [1, 4]]
    hint: This clause is valid.
  - id: T4
    description: A patch release within a range
    function: satisfies
    args: [1.4.7, ~1.4.2]
    expected: true
    hint: Later patches of the same release are allowed.
  - id: T5
    description: A later release within a range
    function: satisfies
    args: [2.7.0, ~> 2.3]
    expected: true
    hint: The user expects this release to be accepted.
  - id: T6
    description: Best release below a bound
    function: best_match
    args: [[1.9.0, 1.10.0, 2.0.0], <2]
    expected: 1.10.0
    hint: Versions are ordered by their numbers.
  - id: T7
    description: Best release for two clauses
    function: best_match
    args: [[3.1.0, 3.4.2, 3.5.0, 4.0.0], '~>3.1, !=3.5']
    expected: 3.4.2
    hint: A newer release meets this requirement.
