cases:
  - {args: [{eli: 0}], expected: [[1, eli]]}
  - {args: [{gus: -1, bo: -1}], expected: [[1, bo], [1, gus]]}
  - {args: [{fay: 40, dee: 20, ada: 50, cy: -10, bo: -10, eli: 40}], expected: [[1, ada], [2, eli], [2, fay], [4, dee], [5, bo], [5, cy]]}
  - {args: [{bo: 50, gus: 10, dee: 30, fay: 0, eli: 0, cy: 50}], expected: [[1, bo], [1, cy], [3, dee], [4, gus], [5, eli], [5, fay]]}
  - {args: [{fay: 30, eli: 30, ada: 0, cy: 50, dee: 50, bo: 20}], expected: [[1, cy], [1, dee], [3, eli], [3, fay], [5, bo], [6, ada]]}
  - {args: [{dee: 40, fay: 40, eli: 10, cy: 20, ada: 30}], expected: [[1, dee], [1, fay], [3, ada], [4, cy], [5, eli]]}
  - {args: [{cy: 0, ada: 30, dee: 0, eli: 50, bo: 30}], expected: [[1, eli], [2, ada], [2, bo], [4, cy], [4, dee]]}
  - {args: [{dee: 0, ada: -10, gus: 10, bo: 40, cy: 0}], expected: [[1, bo], [2, gus], [3, cy], [3, dee], [5, ada]]}
  - {args: [{fay: 30, eli: 50, ada: 40, dee: 10}], expected: [[1, eli], [2, ada], [3, fay], [4, dee]]}
  - {args: [{fay: -10, bo: 50, eli: 30}], expected: [[1, bo], [2, eli], [3, fay]]}
  - {args: [{dee: 50, bo: 50}], expected: [[1, bo], [1, dee]]}
  - {args: [{eli: 30, gus: 10}], expected: [[1, eli], [2, gus]]}
  - {args: [{fay: -10, dee: 0}], expected: [[1, dee], [2, fay]]}
  - {args: [{ada: 20, dee: 20}], expected: [[1, ada], [1, dee]]}
  - {args: [{bo: 10, ada: 40}], expected: [[1, ada], [2, bo]]}
bugs:
  - id: dense-rank
    function: rank_players
    description: Does not skip ranks after a tie.
    fixed: rank = len(rows) + 1
    faulty: rank += 1
