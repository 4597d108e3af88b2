cases:
  - {args: [['']], expected: 0}
  - {args: [[.]], expected: 1}
  - {args: [['#']], expected: 0}
  - {args: [[.., .#]], expected: 0}
  - {args: [[.#.]], expected: 0}
  - {args: [['.....', '#....', ..##., ..#.., '...#.']], expected: 4}
  - {args: [['...#.', '...#.', .#..., '.....']], expected: 10}
  - {args: [['....', '....', '....', '##..', ..#.]], expected: 16}
  - {args: [['...#', '....', '#...']], expected: 8}
  - {args: [[.#..., '...#.', '.....']], expected: 3}
  - {args: [['.....', '.....']], expected: 5}
  - {args: [['.....', '.....', '.....']], expected: 15}
  - {args: [['....#', '.....', '.....']], expected: 14}
  - {args: [['....', '....', '....', '....']], expected: 20}
  - {args: [[..#..., '......', '......', '......']], expected: 36}
bugs:
  - id: shelf-keeps-count
    function: count_routes
    description: Skips a shelf without clearing its count, so routes pass down through it.
    fixed: "routes[column] = 0\n            elif column > 0:"
    faulty: "continue\n            if column > 0:"
