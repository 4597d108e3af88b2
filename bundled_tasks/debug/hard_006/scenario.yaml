format: 2
slug: debug/hard_006
kind: debug
name: Accept the best bookings
description: '`best_booking_income` must return the most income that one room can earn from bookings that do not clash. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: best_booking_income
cases:
  - {args: [[[1, 3, 50], [3, 6, 40], [2, 5, 70]]], expected: 90}
  - {args: [[[0, 10, 50], [1, 3, 40], [4, 6, 40], [2, 12, 10]]], expected: 80}
  - {args: [[[4, 4, 10]]], raises: ValueError}
