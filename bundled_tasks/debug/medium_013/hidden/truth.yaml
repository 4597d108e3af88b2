cases:
  - {args: ['', [en]], expected: []}
  - {args: ['*', []], expected: []}
  - {args: [pt-br ; q=0.8, [pt, pt-BR]], expected: [pt-BR]}
  - {args: [en;q=0, [en]], expected: []}
  - {args: ['fr;q=0, en;q=0.9, *;q=0.9, ja', [pt-BR, fr, de, ja]], expected: [ja, pt-BR, de]}
  - {args: ['fr;q=0, ja;q=0.2, en;q=0, *;q=0.5', [ja, fr]], expected: [ja]}
  - {args: ['de;q=0.9, *;q=0.5, en;q=0, fr;q=0.9', [fr, en, ja]], expected: [fr, ja]}
  - {args: ['fr;q=0, *;q=0.2, de;q=0.5', [ja, fr, en]], expected: [ja, en]}
  - {args: ['en, fr;q=0.2, de;q=0.9, *', [de, ja, fr, pt-BR]], expected: [ja, pt-BR, de, fr]}
  - {args: ['en;q=0.2, de;q=0.2, fr;q=0.5', [de, en, fr]], expected: [fr, de, en]}
  - {args: ['*;q=0.2, ja;q=0', [de, pt-BR, en, fr]], expected: [de, pt-BR, en, fr]}
  - {args: ['*;q=0.2, fr;q=0.2', [de, ja, fr, pt-BR]], expected: [de, ja, fr, pt-BR]}
  - {args: ['de;q=0, ja;q=0.2, *;q=0.2, fr', [de, ja, pt-BR, en]], expected: [ja, pt-BR, en]}
  - {args: ['en;q=0.9, fr, de;q=0.2, ja;q=0.9', [en, de, pt-BR]], expected: [en, de]}
  - {args: ['*;q=0.5, en;q=0.5, de;q=0.2, fr', [pt-BR, de, en]], expected: [pt-BR, en, de]}
  - {args: ['de;q=0.2, *, en;q=0.2', [en, ja, fr, de]], expected: [ja, fr, en, de]}
  - {args: ['fr;q=0.5, de;q=0.2, en;q=0.2', [fr, ja, en, pt-BR]], expected: [fr, en]}
  - {args: ['*;q=0.5, en;q=0.2, de;q=0.2', [ja, fr]], expected: [ja, fr]}
bugs:
  - id: refusal-ignored
    function: acceptable_languages
    description: A language refused with quality 0 takes the wildcard's quality.
    fixed: quality = qualities.get(language.lower(), wildcard)
    faulty: quality = qualities.get(language.lower()) or wildcard
  - id: tie-order
    function: acceptable_languages
    description: Breaks ties by reverse name instead of the supported order.
    fixed: 'ranked.sort(key=lambda pair: pair[0], reverse=True)'
    faulty: ranked.sort(reverse=True)
