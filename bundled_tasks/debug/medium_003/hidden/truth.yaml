cases:
  - {args: ['', 5], expected: []}
  - {args: [" \n ", 3], expected: []}
  - {args: [a, 0], raises: ValueError}
  - {args: ["one\ttwo\n three", 20], expected: [one two three]}
  - {args: [a b, 1], expected: [a, b]}
  - {args: [ok, -2], raises: ValueError}
  - {args: [dependencies it the it failed, 9], expected: [dependencies, it the it, failed]}
  - {args: [authentication build now, 7], expected: [authentication, build, now]}
  - {args: [dependencies release, 9], expected: [dependencies, release]}
  - {args: [authentication retry, 7], expected: [authentication, retry]}
  - {args: [release version a deploy cache notes, 10], expected: [release, version a, deploy, cache, notes]}
  - {args: [deploy the a, 11], expected: [deploy the, a]}
  - {args: [the version now now now on, 9], expected: [the, version, now now, now on]}
  - {args: [notes retry the it on authentication, 8], expected: [notes, retry, the it, 'on', authentication]}
  - {args: [dependencies release on the now retry, 5], expected: [dependencies, release, 'on', the, now, retry]}
  - {args: [build deploy release, 8], expected: [build, deploy, release]}
  - {args: [the release the for the on, 8], expected: [the, release, the for, the on]}
  - {args: [it retry a, 13], expected: [it retry a]}
  - {args: [version release it a, 8], expected: [version, release, it a]}
  - {args: [miss deploy failed now, 13], expected: [miss deploy, failed now]}
  - {args: [release cache, 13], expected: [release cache]}
bugs:
  - id: long-first-word
    function: wrap_text
    description: A first word longer than the width produces an empty line.
    fixed: 'if current and used + len(word) > width:'
    faulty: 'if used + len(word) > width:'
  - id: uncounted-spaces
    function: wrap_text
    description: Does not count the spaces between words.
    fixed: "used += len(word) + 1\n    if current:"
    faulty: "used += len(word)\n    if current:"
