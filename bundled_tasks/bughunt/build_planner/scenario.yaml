format: 2
slug: bughunt/build_planner
kind: bughunt
name: Build planner
description: Incremental builds have shipped stale targets, and the estimated build times are often too short. Repair
  the module so that every function does what its docstring says, then submit.
context: 'The module plans builds in a repository of many targets: what a change affects, what can be built side by side
  and how long that takes.'
difficulty: hard
split: train
max_steps: 22
cases:
  - id: T1
    description: Dependents in a chain
    function: dependents
    args: [{core: [], db: [core], api: [db]}]
    expected: {core: [db], db: [api], api: []}
    hint: Only direct dependents are listed.
  - id: T2
    description: Dependents of a library
    function: dependents
    args: [{core: [], api: [core], cli: [core]}]
    expected: {core: [api, cli], api: [], cli: []}
    hint: The result does not describe the whole graph.
  - id: T3
    description: A change at the bottom of a chain
    function: affected_targets
    args: [{core: [], db: [core], api: [db]}, [core]]
    expected: [api, core, db]
    hint: A change reaches indirect dependents too.
  - id: T4
    description: A change in a larger project
    function: affected_targets
    args:
      - {core: [], db: [core], api: [core, db], worker: [db], web: [core]}
      - [core]
    expected: [api, core, db, web, worker]
    hint: Something would be left stale by this build.
  - id: T5
    description: Stages of a small project
    function: build_stages
    args: [{app: [db, log], db: [], log: []}]
    expected: [[db, log], [app]]
    hint: Independent targets share a stage.
  - id: T6
    description: A cycle
    function: build_stages
    args: [{a: [b], b: [a]}]
    raises: ValueError
    hint: Neither target can be built first.
  - id: T7
    description: Time for a chain
    function: build_time
    args: [{core: [], api: [core]}, {core: 30, api: 45}]
    expected: 75
    hint: A target waits for what it needs.
  - id: T8
    description: Time for a project with a manual
    function: build_time
    args: [{core: [], api: [core], manual: []}, {core: 10, api: 20, manual: 90}]
    expected: 90
    hint: The real build takes longer than this estimate.
  - id: T9
    description: Rebuilding one leaf
    function: rebuild_plan
    args: [{core: [], api: [core]}, [api]]
    expected: [[api]]
    hint: Unaffected targets are not built again.
