cases:
  - {args: [[], /], expected: null}
  - {args: [[/], /], expected: {route: /, params: {}}}
  - {args: [['/a/:x', '/a/:y'], //a/1/], expected: {route: '/a/:x', params: {x: '1'}}}
  - {args: [['/:a/b', '/a/:b'], /a/b], expected: {route: '/a/:b', params: {b: b}}}
  - {args: [['/users/:id/posts/:post', '/:org', /docs/latest, '/users/:id/posts'], /docs], expected: {route: '/:org', params: {org: docs}}}
  - {args: [['/:org/:repo/tags', '/users/:id/posts/:post'], /users/me/tags], expected: {route: '/:org/:repo/tags', params: {org: users, repo: me}}}
  - {args: [[/users/me, '/:org/:repo/tags', '/users/:id/posts', '/:org'], /users], expected: {route: '/:org', params: {org: users}}}
  - {args: [['/:org/repos', /docs/latest], /docs/repos], expected: {route: '/:org/repos', params: {org: docs}}}
  - {args: [['/:org/repos', /users/me/keys, '/users/:id/posts/:post'], /users/me/posts/docs], expected: {route: '/users/:id/posts/:post', params: {id: me, post: docs}}}
  - {args: [['/users/:id', /users/me/keys, '/users/:id/posts/:post'], /users/me], expected: {route: '/users/:id', params: {id: me}}}
  - {args: [['/users/:id', '/users/:id/posts/:post'], /users/users], expected: {route: '/users/:id', params: {id: users}}}
  - {args: [['/docs/:version/index', '/users/:id/posts', '/users/:id', /users/me/keys], /users/me/keys], expected: {route: /users/me/keys, params: {}}}
  - {args: [['/users/:id/posts/:post', /users/me/keys, '/:org/:repo/tags', '/:org'], /acme/42/tags], expected: {route: '/:org/:repo/tags', params: {org: acme, repo: '42'}}}
  - {args: [['/users/:id/posts/:post', '/users/:id', /docs/latest], /users/latest/posts/users], expected: {route: '/users/:id/posts/:post', params: {id: latest, post: users}}}
  - {args: [[/users/me, '/users/:id/posts'], /users/latest/posts], expected: {route: '/users/:id/posts', params: {id: latest}}}
bugs:
  - id: no-backtracking
    function: descend
    description: The search commits to the literal branch and does not backtrack to the parameter branch at a dead end.
    fixed: "found = descend(node[\"children\"][key], parts[1:])\n            if found is not None:\n                return found"
    faulty: return descend(node["children"][key], parts[1:])
concepts:
  - [backtrack, back-track, fall back, falls back, fallback, never tries, dead end, dead-end, greedy, commits]
  - [literal, static, exact branch, exact child, fixed branch, fixed child, wildcard, parameter branch, parameter child]
