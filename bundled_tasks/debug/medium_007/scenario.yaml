format: 2
slug: debug/medium_007
kind: debug
name: Apply a merge patch
description: '`merge_patch` must return the result of applying a JSON merge patch to a document. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: merge_patch
cases:
  - {args: [{port: 80, tls: true}, {port: 443, tls: null}], expected: {port: 443}}
  - {args: [{port: 80}, {debug: null}], expected: {port: 80}}
  - {args: [{db: {host: a, pool: 5}}, {db: {pool: 9}}], expected: {db: {host: a, pool: 9}}}
