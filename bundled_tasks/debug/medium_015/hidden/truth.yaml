cases:
  - {args: [''], expected: .}
  - {args: [/], expected: /}
  - {args: [/../..], expected: /}
  - {args: [./], expected: .}
  - {args: [//etc], expected: /etc}
  - {args: ['.../a'], expected: '.../a'}
  - {args: [./..//../.], expected: ../..}
  - {args: [../../../../.git/.], expected: ../../../../.git}
  - {args: [.././.git/../../.git], expected: ../../.git}
  - {args: [../../../../lib], expected: ../../../../lib}
  - {args: [src//././..], expected: .}
  - {args: [./.git/..], expected: .}
  - {args: [/src/lib/.git/.//.], expected: /src/lib/.git}
  - {args: [../lib/lib], expected: ../lib/lib}
  - {args: [/./.git/.git/lib/./.], expected: /.git/.git/lib}
  - {args: [/./.git/], expected: /.git}
  - {args: [src///lib], expected: src/lib}
bugs:
  - id: parent-cancels-parent
    function: normalise_path
    description: A parent segment cancels an earlier parent segment.
    fixed: 'elif kept and kept[-1] != "..":'
    faulty: 'elif kept:'
  - id: empty-result
    function: normalise_path
    description: A relative path that cancels out gives an empty string.
    fixed: "return \"/\" + joined if absolute else joined or \".\"\n"
    faulty: "return \"/\" + joined if absolute else joined\n"
