format: 2
slug: bughunt/latency_report
kind: bughunt
name: Latency report
description: The weekly list of slow routes does not match what the operations team sees in the raw access log. Repair
  the module so that every function does what its docstring says, then submit.
context: The module reads a web server's access log, groups the requests by route and lists the routes that miss their
  latency budget.
difficulty: hard
split: train
max_steps: 22
cases:
  - id: T1
    description: Route of a path
    function: route_of
    args: ['/users/42/orders?page=2']
    expected: /users/:id/orders
    hint: Requests for different users share a route.
  - id: T2
    description: A quick request
    function: parse_line
    args: [GET /cart 200 0.125]
    expected: {method: GET, path: /cart, status: 200, ms: 125}
    hint: The log is in seconds and the report in milliseconds.
  - id: T3
    description: A slower request
    function: parse_line
    args: [POST /orders 201 1.5]
    expected: {method: POST, path: /orders, status: 201, ms: 1500}
    hint: One field disagrees with the log line.
  - id: T4
    description: A line that is cut off
    function: parse_line
    args: [GET /cart 200]
    expected: null
    hint: A log can end in the middle of a line.
  - id: T5
    description: Median of four timings
    function: percentile
    args: [[40, 10, 30, 20], 50]
    expected: 20
    hint: The result is always one of the values.
  - id: T6
    description: Timings during an outage
    function: timings_by_route
    args: [[GET /cart 200 0.110, GET /cart 503 9.000]]
    expected: {GET /cart: [110]}
    hint: Server errors say nothing about normal latency.
  - id: T7
    description: Timings of user pages
    function: timings_by_route
    args: [[GET /users/1 200 0.3, GET /users/2 404 0.045, GET /users/3 200 0.210]]
    expected: {'GET /users/:id': [300, 45, 210]}
    hint: Compare the timings with the log, line by line.
  - id: T8
    description: Nothing over budget
    function: slow_routes
    args: [[GET /cart 200 0.200], 95, 200]
    expected: []
    hint: A route that just meets its budget is not slow.
  - id: T9
    description: The weekly report
    function: slow_routes
    args:
      - [GET /cart 200 0.75, POST /login 401 2.4, POST /login 200 0.6, GET /health 200 0.002]
      - 95
      - 500
    expected: [[POST /login, 2400], [GET /cart, 750]]
    hint: The operations team reads this log differently.
