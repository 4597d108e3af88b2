format: 2
slug: debug/hard_011
kind: debug
name: Match a request to a route
description: '`match_route` must return the route that serves a request path, with its parameters. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: match_route
cases:
  - {args: [['/users/:id', /users/me], /users/me], expected: {route: /users/me, params: {}}}
  - {args: [[/users/me, '/users/:id/posts'], /users/me/posts], expected: {route: '/users/:id/posts', params: {id: me}}}
  - {args: [['/users/:id'], /teams/7], expected: null}
