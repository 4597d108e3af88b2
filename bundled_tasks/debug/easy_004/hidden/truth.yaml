cases:
  - {args: [{}], expected: [age, username]}
  - {args: [{username: aaaaaaaaaaaaaaaaa, age: 13}], expected: [username]}
  - {args: [{username: aaaaaaaaaaaaaaaa, age: 120}], expected: []}
  - {args: [{username: cyd, age: 13, plan: enterprise}], expected: []}
  - {args: [{username: cyd, age: 121, plan: null}], expected: [age, plan]}
  - {args: [{username: "dee\n", age: 40}], expected: [username]}
  - {args: [{username: eli@home, age: '30', plan: gold}], expected: [age, plan, username]}
  - {args: [{username: fay-b, age: 13, plan: gold}], expected: [plan, username]}
  - {args: [{username: fay-b, age: null, admin: true}], expected: [admin, age, username]}
  - {args: [{username: samT, age: 25, admin: true}], expected: [admin, username]}
  - {args: [{username: maria, age: 25, admin: true}], expected: [admin]}
  - {args: [{username: eli99, age: null, admin: true}], expected: [admin, age]}
  - {args: [{username: eli99, age: 25, plan: gold}], expected: [plan]}
  - {args: [{username: eli99, age: 0, plan: free}], expected: [age]}
  - {args: [{username: Gus, age: 64, plan: free}], expected: [username]}
bugs:
  - id: prefix-match
    function: validate_signup
    description: Checks only a prefix of the username, so long names and trailing illegal characters pass.
    fixed: 'if not isinstance(username, str) or not pattern.fullmatch(username):'
    faulty: 'if not isinstance(username, str) or not pattern.match(username):'
