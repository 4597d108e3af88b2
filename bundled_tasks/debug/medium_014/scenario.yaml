format: 2
slug: debug/medium_014
kind: debug
name: Count hashtag readings
description: '`count_readings` must count the different ways to cut a hashtag into words from a vocabulary. Make it meet the whole contract in its docstring.'
difficulty: medium
split: eval
max_steps: 5
function: count_readings
cases:
  - {args: [nowhere, ['no', now, here, where]], expected: 2}
  - {args: [news, []], expected: 0}
  - {args: [sunsetbeach, [sun, set, sunset, beach]], expected: 2}
