cases:
  - {args: [{api: [api]}], expected: [[api]]}
  - {args: [{db: [], web: [db]}], expected: [[db], [web]]}
  - {args: [{db: [], auth: [db]}], expected: [[auth], [db]]}
  - {args: [{db: [], mail: [db], api: [db, mail], auth: [auth], web: []}], expected: [[api], [auth], [db], [mail], [web]]}
  - {args: [{db: [db], mail: [api, web], api: [api, db], web: [], jobs: [auth]}], expected: [[api], [auth], [db], [jobs], [mail], [web]]}
  - {args: [{web: [web, mail], api: [auth, web], mail: [auth, mail]}], expected: [[api], [auth], [mail], [web]]}
  - {args: [{auth: [mail, db], jobs: [], mail: [], api: [db], db: []}], expected: [[api], [auth], [db], [jobs], [mail]]}
  - {args: [{jobs: [], api: [auth]}], expected: [[api], [auth], [jobs]]}
  - {args: [{mail: [], db: [web], jobs: []}], expected: [[db], [jobs], [mail], [web]]}
  - {args: [{db: [web, db], api: [mail, auth], mail: [auth, api]}], expected: [[api, mail], [auth], [db], [web]]}
  - {args: [{jobs: [], auth: [web]}], expected: [[auth], [jobs], [web]]}
  - {args: [{mail: [db, web], db: [db]}], expected: [[db], [mail], [web]]}
  - {args: [{db: [web, api], web: [db, mail], api: [web, auth]}], expected: [[api, db, web], [auth], [mail]]}
  - {args: [{web: [db], api: [], jobs: [], db: [], auth: []}], expected: [[api], [auth], [db], [jobs], [web]]}
  - {args: [{api: [web, api], web: []}], expected: [[api], [web]]}
bugs:
  - id: cross-edge
    function: dependency_groups
    description: A cross edge into a finished component lowers the low-link, because nothing checks that the callee is still on the stack.
    fixed: 'elif callee in trail:'
    faulty: 'else:'
concepts:
  - [on the stack, on stack, on_stack, on-stack, in the stack, on the trail, in the trail, popped]
  - [cross edge, cross-edge, finished, completed, already assigned, already emitted, closed component]
  - [low-link, lowlink, low link, low value, lowers]
