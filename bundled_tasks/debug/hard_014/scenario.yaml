format: 2
slug: debug/hard_014
kind: debug
name: Least ragged paragraph
description: '`least_raggedness` must return the lowest raggedness of any way to set a text in lines of a given width. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: eval
max_steps: 5
function: least_raggedness
cases:
  - {args: [ship it today, 8], expected: 1}
  - {args: [all is ok again, 6], expected: 10}
  - {args: [internationalisation, 10], raises: ValueError}
