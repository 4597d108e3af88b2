format: 2
slug: debug/hard_005
kind: debug
name: Group mutually dependent services
description: '`dependency_groups` must partition services into groups whose members can all reach one another. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: dependency_groups
cases:
  - {args: [{api: [auth], auth: [api, db]}], expected: [[api, auth], [db]]}
  - {args: [{api: [db, auth], auth: [db]}], expected: [[api], [auth], [db]]}
  - {args: [{}], expected: []}
