format: 2
slug: debug/easy_012
kind: debug
name: Modules to retest
description: '`affected_modules` must return the sorted names of the modules to retest after a change. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: affected_modules
cases:
  - {args: [{web: [api], api: [db]}, [db]], expected: [api, db, web]}
  - {args: [{web: [log], cli: [log]}, [log]], expected: [cli, log, web]}
  - {args: [{web: [api]}, []], expected: []}
