format: 2
slug: debug/hard_008
kind: debug
name: Cheapest fare with few flights
description: '`cheapest_fare` must return the lowest total fare between two airports using at most max_flights flights. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: cheapest_fare
cases:
  - {args: [[[AMS, BER, 60], [BER, CDG, 50], [AMS, CDG, 200]], AMS, CDG, 2], expected: 110}
  - {args: [[[DUB, EDI, 30], [EDI, AMS, 40], [DUB, AMS, 150]], DUB, AMS, 1], expected: 150}
  - {args: [[[AMS, BER, 60]], BER, AMS, 3], expected: null}
