cases:
  - {args: [''], expected: []}
  - {args: ["  \t"], expected: []}
  - {args: [echo "oops], raises: ValueError}
  - {args: [''''''], expected: ['']}
  - {args: [say 'a"], raises: ValueError}
  - {args: ["a\tb  c"], expected: [a, b, c]}
  - {args: [set 'say "hi"'], expected: [set, say "hi"]}
  - {args: [run "don't" out.log 'say "hi"'], expected: [run, don't, out.log, say "hi"]}
  - {args: [run 'say "hi"' "don't"], expected: [run, say "hi", don't]}
  - {args: [set '' x''y], expected: [set, '', xy]}
  - {args: [run "" x''y], expected: [run, '', xy]}
  - {args: [set "" --name='a b' x''y], expected: [set, '', --name=a b, xy]}
  - {args: [grep "" 'say "hi"'], expected: [grep, '', say "hi"]}
  - {args: [set out.log "two words"], expected: [set, out.log, two words]}
  - {args: [run out.log -v --name='a b'], expected: [run, out.log, -v, --name=a b]}
  - {args: [grep --name='a b'], expected: [grep, --name=a b]}
  - {args: [grep "two words"], expected: [grep, two words]}
  - {args: [grep x''y], expected: [grep, xy]}
  - {args: [grep -v], expected: [grep, -v]}
bugs:
  - id: mixed-quotes
    function: split_arguments
    description: Either kind of quote closes a quoted section.
    fixed: "if char == quote:\n                quote = None"
    faulty: "if char in QUOTES:\n                quote = None"
  - id: empty-argument
    function: split_arguments
    description: Drops an empty quoted argument.
    fixed: 'if current is not None:'
    faulty: 'if current:'
