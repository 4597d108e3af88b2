cases:
  - {args: [{}], expected: []}
  - {args: [{a: [b], b: [a]}], raises: ValueError}
  - {args: [{a: [a], b: []}], raises: ValueError}
  - {args: [{a: [b, b], b: []}], expected: [[b], [a]]}
  - {args: [{auth: [db], core: [db]}], expected: [[db], [auth, core]]}
  - {args: [{cli: [api], log: []}], expected: [[api, log], [cli]]}
  - {args: [{log: [api], core: [auth], api: [], cli: [db, auth], auth: []}], expected: [[api, auth, db], [cli, core, log]]}
  - {args: [{core: [log, cli]}], expected: [[cli, log], [core]]}
  - {args: [{auth: [db], db: [], api: [core, db], log: [core], core: [db], cli: [db]}], expected: [[db], [auth, cli, core], [api, log]]}
  - {args: [{auth: [], log: [cli, auth], cli: [auth]}], expected: [[auth], [cli], [log]]}
  - {args: [{log: [cli, api], cli: [], api: [cli]}], expected: [[cli], [api], [log]]}
  - {args: [{auth: [log], cli: [log, core], core: [log], api: [], log: []}], expected: [[api, log], [auth, core], [cli]]}
  - {args: [{log: [core], core: [auth], cli: [db, core], db: [log]}], expected: [[auth], [core], [log], [db], [cli]]}
  - {args: [{cli: [], log: [], auth: [log], db: [log]}], expected: [[cli, log], [auth, db]]}
  - {args: [{core: [], log: [], auth: []}], expected: [[auth, core, log]]}
  - {args: [{cli: [api], db: [], log: [api], api: []}], expected: [[api, db], [cli, log]]}
  - {args: [{auth: [cli], api: [], cli: []}], expected: [[api, cli], [auth]]}
  - {args: [{api: [], log: [], auth: []}], expected: [[api, auth, log]]}
  - {args: [{core: [db], db: [], auth: [core]}], expected: [[db], [core], [auth]]}
  - {args: [{db: [api], api: [], core: []}], expected: [[api, core], [db]]}
bugs:
  - id: implicit-target
    function: build_stages
    description: Targets named only as requirements are never scheduled, which reads as a cycle.
    fixed: "waiting = {target: set(needs) for target, needs in requires.items()}\n    for needs in requires.values():\n        for name in needs:\n            waiting.setdefault(name, set())\n    built = set()"
    faulty: "waiting = {target: set(needs) for target, needs in requires.items()}\n    built = set()"
  - id: forgotten-stages
    function: build_stages
    description: Remembers only the latest stage as built.
    fixed: built |= set(stage)
    faulty: built = set(stage)
