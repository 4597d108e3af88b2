format: 2
slug: debug/easy_002
kind: debug
name: Slugs from titles
description: '`slugify` must turn a title into a URL slug of at most max_length characters. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: slugify
cases:
  - {args: ['Hello, World!', 40], expected: hello-world}
  - {args: [Release notes for May, 14], expected: release-notes}
  - {args: [Crème brûlée, 20], expected: creme-brulee}
