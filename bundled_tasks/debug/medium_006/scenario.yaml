format: 2
slug: debug/medium_006
kind: debug
name: Plan build stages
description: '`build_stages` must group build targets into stages that can each run in parallel. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: build_stages
cases:
  - {args: [{app: [lib], lib: [], docs: []}], expected: [[docs, lib], [app]]}
  - {args: [{app: [zlib]}], expected: [[zlib], [app]]}
  - {args: [{app: [lib, gen], lib: [gen], gen: []}], expected: [[gen], [lib], [app]]}
