cases:
  - {args: [{}, [db, db]], expected: [db]}
  - {args: [{api: [db], db: [api]}, [api]], expected: [api, db]}
  - {args: [{log: [], db: [core], auth: [web, db], web: [db, auth], api: [auth]}, [cli, auth]], expected: [api, auth, cli, web]}
  - {args: [{web: [], log: [auth, api], cli: [core, db], core: [auth]}, [web, auth]], expected: [auth, cli, core, log, web]}
  - {args: [{core: [], api: [], auth: [api], log: [db, api]}, [api, db]], expected: [api, auth, db, log]}
  - {args: [{web: [], db: [web], log: [web], api: [], cli: [core, log]}, [web]], expected: [cli, db, log, web]}
  - {args: [{web: [auth, cli], log: [db, auth], core: [cli], api: [], db: [log, cli]}, [auth]], expected: [auth, db, log, web]}
  - {args: [{core: [web, cli], web: [api], auth: [core, api], api: []}, [api, auth]], expected: [api, auth, core, web]}
  - {args: [{auth: [log], api: [cli, core], web: []}, [api]], expected: [api]}
  - {args: [{cli: [], db: [], auth: [], web: [db]}, [web]], expected: [web]}
  - {args: [{web: [], log: [api], api: [], auth: [core], db: [web, core]}, [db, log]], expected: [db, log]}
  - {args: [{web: [], db: [web, core], core: [], api: [], auth: []}, [cli, auth]], expected: [auth, cli]}
  - {args: [{web: [], core: [], log: [api, auth], auth: [], cli: [api, log]}, [db, log]], expected: [cli, db, log]}
  - {args: [{api: [], cli: [], db: [log, web], web: [log]}, [db, log]], expected: [db, log, web]}
  - {args: [{auth: [db], cli: [auth, web], db: [], log: []}, [log, core]], expected: [core, log]}
bugs:
  - id: overwritten-importers
    function: affected_modules
    description: Remembers only the last importer of each module.
    fixed: importers[dependency].add(module)
    faulty: importers[dependency] = {module}
