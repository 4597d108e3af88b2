cases:
  - {args: ['', 5], expected: ''}
  - {args: ['?!', 9], expected: ''}
  - {args: ['  (Draft) plan', 5], expected: draft}
  - {args: [Café à la carte, 30], expected: cafe-a-la-carte}
  - {args: [snake_case 2, 20], expected: snake-case-2}
  - {args: [Release now q&a, 12], expected: release-now}
  - {args: [For retry deploy version, 17], expected: for-retry-deploy}
  - {args: [Build the notes release, 6], expected: build}
  - {args: [After notes über über 2.0, 6], expected: after}
  - {args: [On 2.0 cache for, 5], expected: on-2}
  - {args: [Q&a cache notes 2.0 the, 4], expected: q-a}
  - {args: [Q&a the über failed, 10], expected: q-a-the-ub}
  - {args: [Failed retry it a the, 17], expected: failed-retry-it-a}
  - {args: ['Now failed api: deploy', 7], expected: now-fai}
  - {args: [Cache for version, 19], expected: cache-for-version}
bugs:
  - id: hyphen-after-cut
    function: slugify
    description: Trims hyphens before cutting, so a cut just after a word leaves a trailing hyphen.
    fixed: return slug.lstrip("-")[:max_length].rstrip("-")
    faulty: return slug.strip("-")[:max_length]
