cases:
  - {args: [[1.0.0, v1.0.0, 3.0.0]], expected: [3.0.0, 1.0.0, v1.0.0]}
  - {args: [[9.0.0, 10.0.0]], expected: [10.0.0, 9.0.0]}
  - {args: [[0.1.9, 0.1.12]], expected: [0.1.12, 0.1.9]}
  - {args: [[v2.0.0, v1.9.0, 1.2.3, v1.2.11]], expected: [v2.0.0, v1.9.0, v1.2.11, 1.2.3]}
  - {args: [[v1.9.3, v1.9.0, 2.21.3, 2.9.0, v2.9.11]], expected: [2.21.3, v2.9.11, 2.9.0, v1.9.3, v1.9.0]}
  - {args: [[v1.2.0, v1.2.3, v2.10.3, 1.10.3]], expected: [v2.10.3, 1.10.3, v1.2.3, v1.2.0]}
  - {args: [[1.10.3, 1.9.0, v2.10.0, 1.10.0, v2.10.0]], expected: [v2.10.0, v2.10.0, 1.10.3, 1.10.0, 1.9.0]}
  - {args: [[v1.9.3, v2.9.0, v2.9.11, 2.10.0]], expected: [2.10.0, v2.9.11, v2.9.0, v1.9.3]}
  - {args: [[v1.21.11, v1.2.3, 2.2.3]], expected: [2.2.3, v1.21.11, v1.2.3]}
  - {args: [[v2.10.3, v2.0.3, v1.21.0]], expected: [v2.10.3, v2.0.3, v1.21.0]}
  - {args: [[v2.0.3, 1.21.3, v1.21.0, v2.0.0]], expected: [v2.0.3, v2.0.0, 1.21.3, v1.21.0]}
  - {args: [[v2.0.0, v1.9.11, 2.9.0]], expected: [2.9.0, v2.0.0, v1.9.11]}
  - {args: [[v1.10.0, v1.0.3, v2.10.11, v2.0.3]], expected: [v2.10.11, v2.0.3, v1.10.0, v1.0.3]}
  - {args: [[v1.21.0, 2.9.0, v1.2.3]], expected: [2.9.0, v1.21.0, v1.2.3]}
  - {args: [[v2.21.11, 2.0.0, v2.2.0]], expected: [v2.21.11, v2.2.0, 2.0.0]}
bugs:
  - id: text-comparison
    function: version_key
    description: Compares the minor and patch numbers as text, so 9 outranks 10.
    fixed: return int(major), int(minor), int(patch)
    faulty: return int(major), minor, patch
