cases:
  - {args: [bytes=-, 10], raises: ValueError}
  - {args: [items=0-4, 10], raises: ValueError}
  - {args: [bytes=-0, 10], raises: ValueError}
  - {args: [bytes=10-, 10], raises: ValueError}
  - {args: [bytes=0-0, 1], expected: [0, 0]}
  - {args: [bytes=-5, 0], raises: ValueError}
  - {args: [bytes=7-3, 50], raises: ValueError}
  - {args: ['bytes=0-1,4-5', 50], raises: ValueError}
  - {args: [bytes=-79, 64], expected: [0, 63]}
  - {args: [bytes=-172, 128], expected: [0, 127]}
  - {args: [bytes=-181, 100], expected: [0, 99]}
  - {args: [bytes=1-32, 100], expected: [1, 32]}
  - {args: [bytes=6-102, 128], expected: [6, 102]}
  - {args: [bytes=26-58, 100], expected: [26, 58]}
  - {args: [bytes=-24, 128], expected: [104, 127]}
  - {args: [bytes=-61, 64], expected: [3, 63]}
  - {args: [bytes=35-116, 64], expected: [35, 63]}
  - {args: [bytes=-31, 64], expected: [33, 63]}
  - {args: [bytes=-93, 100], expected: [7, 99]}
  - {args: [bytes=60-, 128], expected: [60, 127]}
  - {args: [bytes=13-113, 100], expected: [13, 99]}
  - {args: [bytes=3-, 100], expected: [3, 99]}
  - {args: [bytes=11-141, 128], expected: [11, 127]}
bugs:
  - id: long-suffix
    function: resolve_range
    description: A suffix longer than the file gives a negative first offset.
    fixed: first = max(size - int(right), 0)
    faulty: first = size - int(right)
  - id: exclusive-end
    function: resolve_range
    description: Treats an explicit last offset as excluded.
    fixed: last = min(int(right), size - 1)
    faulty: last = min(int(right), size) - 1
