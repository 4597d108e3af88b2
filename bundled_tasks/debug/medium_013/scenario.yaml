format: 2
slug: debug/medium_013
kind: debug
name: Negotiate a language
description: '`acceptable_languages` must return the supported languages that an Accept-Language header allows, best first. Make it meet the whole contract in its docstring.'
difficulty: medium
split: eval
max_steps: 5
function: acceptable_languages
cases:
  - {args: ['de;q=0.5, FR', [en, de, fr]], expected: [fr, de]}
  - {args: ['en;q=0, *;q=0.3', [en, fr]], expected: [fr]}
  - {args: ['de, fr', [de, fr]], expected: [de, fr]}
