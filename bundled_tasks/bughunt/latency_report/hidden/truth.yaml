cases:
  - function: route_of
    args: [/]
    expected: /
  - function: route_of
    args: [/v2/items/9]
    expected: /v2/items/:id
  - function: route_of
    args: ['/a/1/b/22?x=3']
    expected: /a/:id/b/:id
  - function: route_of
    args: ['/search?q=/5']
    expected: /search
  - function: parse_line
    args: [GET / 200 0.5]
    expected: {method: GET, path: /, status: 200, ms: 500}
  - function: parse_line
    args: [PUT /users/3 204 0.25]
    expected: {method: PUT, path: /users/3, status: 204, ms: 250}
  - function: parse_line
    args: ['GET /a?b=1 404 12.04']
    expected: {method: GET, path: '/a?b=1', status: 404, ms: 12040}
  - function: parse_line
    args: [" DELETE /x 500 3.1\n"]
    expected: {method: DELETE, path: /x, status: 500, ms: 3100}
  - function: parse_line
    args: [GET /cart 200 0.10]
    expected: {method: GET, path: /cart, status: 200, ms: 100}
  - function: parse_line
    args: [GET /a 200 2]
    expected: {method: GET, path: /a, status: 200, ms: 2000}
  - function: parse_line
    args: [GET /b 301 0.007]
    expected: {method: GET, path: /b, status: 301, ms: 7}
  - function: parse_line
    args: [HEAD /c 200 1.250]
    expected: {method: HEAD, path: /c, status: 200, ms: 1250}
  - function: parse_line
    args: [GET /d 200 4.0]
    expected: {method: GET, path: /d, status: 200, ms: 4000}
  - function: parse_line
    args: ['']
    expected: null
  - function: parse_line
    args: [GET /a 200 0.1234]
    expected: null
  - function: parse_line
    args: [get /a 200 1]
    expected: null
  - function: percentile
    args: [[5], 1]
    expected: 5
  - function: percentile
    args: [[3, 1, 2], 100]
    expected: 3
  - function: percentile
    args: [[10, 20, 30, 40, 50], 90]
    expected: 50
  - function: percentile
    args: [[10, 20, 30, 40, 50], 40]
    expected: 20
  - function: percentile
    args: [[], 50]
    raises: ValueError
  - function: percentile
    args: [[1], 0]
    raises: ValueError
  - function: timings_by_route
    args: [[]]
    expected: {}
  - function: timings_by_route
    args: [[rotated at midnight, GET /cart 302 0.020]]
    expected: {GET /cart: [20]}
  - function: timings_by_route
    args: [[GET /cart 500 0.8, 'GET /search?q=tea 200 3']]
    expected: {GET /search: [3000]}
  - function: timings_by_route
    args: [[GET /users/7 200 0.125, GET /users/31 200 0.125]]
    expected: {'GET /users/:id': [125, 125]}
  - function: timings_by_route
    args: [[GET /cart 500 1.2, POST /users/31 500 1.2]]
    expected: {}
  - function: timings_by_route
    args:
      - - GET /search?q=tea 500 0.075
        - POST /users/31 200 3
        - GET /cart 500 0.5
        - GET /search?q=tea 200 1.050
    expected: {'POST /users/:id': [3000], GET /search: [1050]}
  - function: timings_by_route
    args: [[GET /users/7 404 0.5, GET /users/7 500 0.5, GET /cart 429 3]]
    expected: {'GET /users/:id': [500], GET /cart: [3000]}
  - function: timings_by_route
    args: [['POST /search?q=tea 500 0.125', GET /cart 429 0.5]]
    expected: {GET /cart: [500]}
  - function: timings_by_route
    args:
      - - POST /users/7 429 0.640
        - POST /users/7 200 0.640
        - GET /users/31 500 1.2
        - POST /search?q=tea 429 1.2
    expected: {'POST /users/:id': [640, 640], POST /search: [1200]}
  - function: timings_by_route
    args: [[GET /users/31 404 0.09, 'GET /search?q=tea 200 0.075', 'GET /search?q=tea 500 0.125']]
    expected: {'GET /users/:id': [90], GET /search: [75]}
  - function: timings_by_route
    args:
      - - GET /search?q=tea 404 0.5
        - GET /cart 200 0.075
        - GET /cart 200 0.125
        - GET /users/7 500 3
    expected: {GET /search: [500], GET /cart: [75, 125]}
  - function: timings_by_route
    args: [[GET /cart 200 1.2, POST /users/7 200 0.075]]
    expected: {GET /cart: [1200], 'POST /users/:id': [75]}
  - function: timings_by_route
    args: [[POST /users/7 200 0.09, GET /cart 200 0.5, POST /users/31 200 0.075]]
    expected: {'POST /users/:id': [90, 75], GET /cart: [500]}
  - function: timings_by_route
    args: [[GET /users/31 200 0.5, GET /users/7 200 0.25, GET /cart 200 2]]
    expected: {'GET /users/:id': [500, 250], GET /cart: [2000]}
  - function: timings_by_route
    args: [[GET /cart 200 1.050, GET /users/31 200 0.09]]
    expected: {GET /cart: [1050], 'GET /users/:id': [90]}
  - function: slow_routes
    args: [[], 95, 100]
    expected: []
  - function: slow_routes
    args: [[POST /cart 200 0.9, GET /cart 404 0.9, GET /users/4 200 1.5], 50, 100]
    expected: [['GET /users/:id', 1500], [GET /cart, 900], [POST /cart, 900]]
  - function: slow_routes
    args:
      - [GET /cart 500 0.25, GET /cart 500 0.640, GET /users/7 429 0.5, GET /cart 200 0.5]
      - 50
      - 100
    expected: [[GET /cart, 500], ['GET /users/:id', 500]]
  - function: slow_routes
    args:
      - - GET /users/7 429 1.2
        - GET /cart 500 0.25
        - GET /users/31 200 0.125
        - POST /users/31 500 0.125
        - GET /users/31 200 1.050
      - 90
      - 250
    expected: [['GET /users/:id', 1200]]
  - function: slow_routes
    args:
      - - POST /cart 200 0.5
        - POST /users/7 200 1.2
        - POST /users/7 200 0.09
        - POST /users/7 500 0.125
        - POST /cart 404 1.2
      - 99
      - 250
    expected: [[POST /cart, 1200], ['POST /users/:id', 1200]]
  - function: slow_routes
    args: [[GET /users/7 500 0.09, GET /users/31 404 0.5, 'GET /search?q=tea 404 0.5'], 99, 100]
    expected: [[GET /search, 500], ['GET /users/:id', 500]]
  - function: slow_routes
    args:
      - - POST /cart 500 1.2
        - GET /cart 200 0.075
        - GET /cart 429 0.8
        - GET /cart 429 0.640
        - GET /users/31 500 1.050
      - 90
      - 100
    expected: [[GET /cart, 800]]
  - function: slow_routes
    args:
      - [GET /cart 500 1.2, GET /cart 429 1.050, GET /cart 200 0.125, GET /cart 200 1.050]
      - 90
      - 100
    expected: [[GET /cart, 1050]]
  - function: slow_routes
    args:
      - - GET /users/31 200 1.050
        - GET /cart 429 0.075
        - GET /cart 429 0.5
        - GET /search?q=tea 404 0.09
      - 99
      - 600
    expected: [['GET /users/:id', 1050]]
  - function: slow_routes
    args: [['GET /search?q=tea 500 0.125', POST /users/7 500 1.2, GET /users/7 429 0.25], 99, 600]
    expected: []
  - function: slow_routes
    args: [[GET /cart 200 0.5, GET /users/7 500 3, 'GET /search?q=tea 200 2'], 50, 600]
    expected: [[GET /search, 2000]]
  - function: slow_routes
    args:
      - - GET /users/7 500 0.8
        - GET /users/7 200 0.8
        - POST /cart 200 0.075
        - GET /users/31 200 0.640
      - 90
      - 250
    expected: [['GET /users/:id', 800]]
  - function: slow_routes
    args: [[GET /users/31 500 0.640, 'GET /search?q=tea 200 0.09', GET /users/7 200 0.25], 90, 100]
    expected: [['GET /users/:id', 250]]
  - function: slow_routes
    args:
      - - GET /cart 200 0.25
        - GET /cart 200 0.640
        - GET /cart 200 0.8
        - GET /users/31 200 0.5
        - GET /users/31 500 0.5
      - 99
      - 600
    expected: [[GET /cart, 800]]
  - function: slow_routes
    args:
      - - GET /cart 200 0.5
        - GET /search?q=tea 200 0.8
        - GET /users/31 429 0.5
        - GET /search?q=tea 500 1.2
      - 90
      - 600
    expected: [[GET /search, 800]]
  - function: slow_routes
    args: [['GET /search?q=tea 200 1.050', GET /users/31 200 0.125, GET /cart 404 1.2], 99, 250]
    expected: [[GET /cart, 1200], [GET /search, 1050]]
  - function: slow_routes
    args: [[GET /users/7 200 0.5, GET /users/31 429 1.050, POST /cart 429 1.2], 50, 100]
    expected: [[POST /cart, 1200], ['GET /users/:id', 500]]
  - function: slow_routes
    args:
      - - GET /users/31 429 0.640
        - GET /cart 200 3
        - GET /users/7 500 2
        - GET /search?q=tea 429 1.2
      - 99
      - 250
    expected: [[GET /cart, 3000], [GET /search, 1200], ['GET /users/:id', 640]]
  - function: slow_routes
    args:
      - - GET /cart 200 2
        - POST /search?q=tea 429 0.8
        - GET /search?q=tea 200 3
        - POST /users/31 429 2
      - 99
      - 250
    expected: [[GET /search, 3000], [GET /cart, 2000], ['POST /users/:id', 2000], [POST /search, 800]]
  - function: slow_routes
    args:
      - - GET /users/7 429 3
        - GET /cart 200 2
        - GET /cart 404 0.075
        - GET /search?q=tea 200 1.050
        - GET /cart 200 0.8
      - 50
      - 100
    expected: [['GET /users/:id', 3000], [GET /search, 1050], [GET /cart, 800]]
bugs:
  - id: fraction-padded-left
    function: parse_line
    description: Decimals are padded on the wrong side, so 0.25 s is read as 25 ms.
    fixed: fraction.ljust(3, "0")
    faulty: fraction.rjust(3, "0")
  - id: client-errors-dropped
    function: timings_by_route
    description: Requests with a 4xx status are left out too.
    fixed: // 100 >= 5
    faulty: // 100 >= 4
    masked_by: [fraction-padded-left]
  - id: fastest-first
    function: slow_routes
    description: Routes are listed from fastest to slowest.
    fixed: (-row[1], row[0])
    faulty: (row[1], row[0])
    masked_by: [fraction-padded-left, client-errors-dropped]
