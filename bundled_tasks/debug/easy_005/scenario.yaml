format: 2
slug: debug/easy_005
kind: debug
name: Rank a leaderboard
description: '`rank_players` must return a [rank, name] row for each player, highest score first. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: rank_players
cases:
  - {args: [{ada: 10, bo: 30, cy: 20}], expected: [[1, bo], [2, cy], [3, ada]]}
  - {args: [{ada: 9, bo: 9, cy: 4}], expected: [[1, ada], [1, bo], [3, cy]]}
  - {args: [{}], expected: []}
