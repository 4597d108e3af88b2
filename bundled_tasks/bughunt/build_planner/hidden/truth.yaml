cases:
  - function: dependents
    args: [{}]
    expected: {}
  - function: dependents
    args: [{solo: []}]
    expected: {solo: []}
  - function: dependents
    args: [{log: [], db: [log], auth: [], cli: [db, log], web: [auth, cli]}]
    expected: {log: [cli, db], db: [cli], auth: [web], cli: [web], web: []}
  - function: dependents
    args:
      - core: []
        log: [core]
        db: [core, log]
        auth: [core, db]
        api: [auth, log]
    expected:
      core: [auth, db, log]
      log: [api, db]
      db: [auth]
      auth: [api]
      api: []
  - function: dependents
    args: [{log: [], db: [log], api: [], cli: [api, log], web: [api, log]}]
    expected: {log: [cli, db, web], db: [], api: [cli, web], cli: [], web: []}
  - function: dependents
    args: [{log: [], auth: [log], api: [auth, log], cli: []}]
    expected: {log: [api, auth], auth: [api], api: [], cli: []}
  - function: dependents
    args: [{log: [], db: [], auth: [log], web: [auth, db]}]
    expected: {log: [auth], db: [web], auth: [web], web: []}
  - function: dependents
    args: [{core: [], log: [core], db: [log], web: [db]}]
    expected: {core: [log], log: [db], db: [web], web: []}
  - function: dependents
    args: [{core: [], log: [core], db: [], auth: [], cli: [auth], web: [log]}]
    expected: {core: [log], log: [web], db: [], auth: [cli], cli: [], web: []}
  - function: dependents
    args: [{core: [], log: [core], api: [log], cli: [], web: []}]
    expected: {core: [log], log: [api], api: [], cli: [], web: []}
  - function: affected_targets
    args: [{a: []}, []]
    expected: []
  - function: affected_targets
    args: [{a: []}, [b]]
    raises: ValueError
  - function: affected_targets
    args: [{a: [b], b: [a]}, [a]]
    expected: [a, b]
  - function: affected_targets
    args: [{core: [], log: [], auth: [core, log], api: [log]}, [log]]
    expected: [api, auth, log]
  - function: affected_targets
    args: [{log: [], db: [log], auth: [db, log], cli: [auth, db]}, [log, db]]
    expected: [auth, cli, db, log]
  - function: affected_targets
    args: [{core: [], auth: [core], cli: [auth, core], web: [auth, cli]}, [auth]]
    expected: [auth, cli, web]
  - function: affected_targets
    args:
      - {log: [], db: [log], auth: [], api: [auth, log], cli: [db], web: [auth]}
      - [web, log]
    expected: [api, cli, db, log, web]
  - function: affected_targets
    args: [{core: [], log: [core], api: [], cli: [api, core], web: [log]}, [api]]
    expected: [api, cli]
  - function: affected_targets
    args: [{core: [], db: [core], auth: [], cli: [], web: [db]}, [auth, cli]]
    expected: [auth, cli]
  - function: affected_targets
    args: [{log: [], auth: [log], cli: [auth], web: [cli]}, [auth]]
    expected: [auth, cli, web]
  - function: affected_targets
    args: [{log: [], db: [log], auth: [], web: [auth, db]}, [web, db]]
    expected: [db, web]
  - function: affected_targets
    args: [{core: [], log: [core], db: [log], auth: [db, log], cli: [db]}, [log]]
    expected: [auth, cli, db, log]
  - function: affected_targets
    args:
      - {core: [], log: [core], db: [], api: [core, db], cli: [core], web: []}
      - [db, core]
    expected: [api, cli, core, db, log]
  - function: affected_targets
    args:
      - core: []
        log: [core]
        db: [core]
        auth: [core, db]
        api: [auth, db]
        web: [api, log]
      - [core, auth]
    expected: [api, auth, core, db, log, web]
  - function: affected_targets
    args: [{core: [], log: [core], api: [core, log], cli: [core]}, [core, api]]
    expected: [api, cli, core, log]
  - function: affected_targets
    args:
      - core: []
        log: [core]
        db: [core, log]
        auth: [core, db]
        api: [core, log]
        cli: [api, log]
      - [cli, log]
    expected: [api, auth, cli, db, log]
  - function: build_stages
    args: [{}]
    expected: []
  - function: build_stages
    args: [{a: [a]}]
    raises: ValueError
  - function: build_stages
    args:
      - core: []
        log: [core]
        db: [core]
        auth: []
        api: [auth, core]
        web: [db]
    expected: [[auth, core], [api, db, log], [web]]
  - function: build_stages
    args: [{core: [], log: [], db: [core], api: [], cli: [api], web: [core]}]
    expected: [[api, core, log], [cli, db, web]]
  - function: build_stages
    args: [{core: [], log: [core], api: [], web: [api, core]}]
    expected: [[api, core], [log, web]]
  - function: build_stages
    args:
      - core: []
        log: [core]
        db: [core]
        auth: [db]
        api: [core, db]
        web: [core]
    expected: [[core], [db, log, web], [api, auth]]
  - function: subgraph
    args: [{a: [], b: [a]}, []]
    expected: {}
  - function: subgraph
    args: [{a: [], b: [a]}, [b]]
    expected: {b: []}
  - function: subgraph
    args: [{a: [], b: [], c: [b, a], d: [c]}, [a, b, c]]
    expected: {a: [], b: [], c: [b, a]}
  - function: build_time
    args: [{}, {}]
    expected: 0
  - function: build_time
    args: [{a: [b], b: [a]}, {a: 1, b: 1}]
    raises: ValueError
  - function: build_time
    args: [{a: [], b: [], c: [a]}, {a: 1, b: 50, c: 2}]
    expected: 50
  - function: build_time
    args: [{a: [], b: [a], c: [a], d: [b]}, {a: 5, b: 5, c: 60, d: 5}]
    expected: 65
  - function: build_time
    args:
      - {auth: [], api: [auth], cli: [api], web: [api]}
      - {auth: 5, api: 20, cli: 5, web: 120}
    expected: 145
  - function: build_time
    args:
      - {db: [], auth: [db], api: [auth, db], web: []}
      - {db: 120, auth: 120, api: 120, web: 10}
    expected: 360
  - function: build_time
    args:
      - {core: [], log: [core], db: [core, log], auth: [db], web: [core]}
      - {core: 5, log: 20, db: 120, auth: 5, web: 10}
    expected: 150
  - function: build_time
    args:
      - {log: [], db: [], api: [], cli: [], web: [log]}
      - {log: 5, db: 45, api: 45, cli: 5, web: 120}
    expected: 125
  - function: build_time
    args:
      - {core: [], log: [], db: [core, log], auth: [db], cli: [], web: []}
      - {core: 20, log: 45, db: 20, auth: 10, cli: 5, web: 120}
    expected: 120
  - function: build_time
    args:
      - core: []
        log: []
        db: [log]
        auth: [core, log]
        api: [auth, core]
        web: [auth]
      - {core: 120, log: 120, db: 120, auth: 20, api: 45, web: 5}
    expected: 240
  - function: build_time
    args:
      - {db: [], auth: [db], api: [auth, db], cli: [], web: [cli]}
      - {db: 5, auth: 10, api: 10, cli: 120, web: 20}
    expected: 140
  - function: build_time
    args:
      - {core: [], log: [], db: [log], cli: [db], web: [core, log]}
      - {core: 45, log: 45, db: 10, cli: 20, web: 120}
    expected: 165
  - function: rebuild_plan
    args: [{a: []}, []]
    expected: []
  - function: rebuild_plan
    args: [{a: []}, [z]]
    raises: ValueError
  - function: rebuild_plan
    args: [{log: [], db: [log], cli: [log], web: [db]}, [web, db]]
    expected: [[db], [web]]
  - function: rebuild_plan
    args:
      - {core: [], log: [core], auth: [core, log], cli: [auth, core], web: []}
      - [auth]
    expected: [[auth], [cli]]
  - function: rebuild_plan
    args:
      - core: []
        db: [core]
        auth: [db]
        api: [core, db]
        cli: [db]
        web: [api, db]
      - [api]
    expected: [[api], [web]]
  - function: rebuild_plan
    args: [{log: [], db: [log], auth: [db], web: [auth, log]}, [auth, web]]
    expected: [[auth], [web]]
  - function: rebuild_plan
    args: [{core: [], db: [core], auth: [db], cli: [core, db]}, [cli, core]]
    expected: [[core], [db], [auth, cli]]
  - function: rebuild_plan
    args:
      - {core: [], log: [core], db: [core, log], api: [log], cli: [], web: []}
      - [db, core]
    expected: [[core], [log], [api, db]]
  - function: rebuild_plan
    args: [{core: [], auth: [core], api: [core], web: [auth, core]}, [core, api]]
    expected: [[core], [api, auth], [web]]
  - function: rebuild_plan
    args:
      - core: []
        log: []
        db: [core, log]
        auth: [core, log]
        cli: [auth, db]
        web: [db]
      - [core, cli]
    expected: [[core], [auth, db], [cli, web]]
  - function: rebuild_plan
    args:
      - {log: [], auth: [log], api: [auth, log], cli: [auth, log], web: [auth]}
      - [log]
    expected: [[log], [auth], [api, cli, web]]
  - function: rebuild_plan
    args: [{log: [], auth: [log], cli: [auth, log], web: [auth]}, [auth]]
    expected: [[auth], [cli, web]]
  - function: rebuild_plan
    args: [{log: [], db: [log], auth: [db], cli: [auth, db]}, [db, cli]]
    expected: [[db], [auth], [cli]]
  - function: rebuild_plan
    args:
      - log: []
        db: [log]
        auth: [db, log]
        api: [auth, db]
        cli: [api, db]
        web: [auth]
      - [log, web]
    expected: [[log], [db], [auth], [api, web], [cli]]
  - function: rebuild_plan
    args: [{log: [], db: [], auth: [], cli: [log], web: [auth, log]}, [log, db]]
    expected: [[db, log], [cli, web]]
bugs:
  - id: one-dependent-kept
    function: dependents
    description: Each dependent replaces the ones found before it.
    fixed: users[need] += [target]
    faulty: users[need] = [target]
  - id: search-stops-early
    function: affected_targets
    description: Meeting a target already seen abandons the remaining dependents.
    fixed: "                continue\n"
    faulty: "                break\n"
    masked_by: [one-dependent-kept]
  - id: last-stage-only
    function: build_time
    description: Only the targets of the last stage decide the total.
    fixed: max(finish.values())
    faulty: max(finish[target] for target in stage)
