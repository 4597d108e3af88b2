cases:
  - {args: ['', [a]], expected: 1}
  - {args: ['', []], expected: 1}
  - {args: [gogo, [go, go]], expected: 1}
  - {args: [cat, [dog]], expected: 0}
  - {args: [x, []], expected: 0}
  - {args: [aaa, [a, aa, aaa]], expected: 4}
  - {args: [aaaa, [a, aaa, aaaa]], expected: 4}
  - {args: [abc, [a, b, c, ab, bc]], expected: 3}
  - {args: [stream, [s, st, str, stre, strea, tream, ream, eam, am, m]], expected: 5}
  - {args: [planet, [p, pl, pla, plan, lanet, anet, net, et]], expected: 4}
  - {args: [background, [b, ba, bac, back, backg, backgr, backgro, ackground, ckground, kground, ground, round, ound, und]], expected: 7}
  - {args: [keyboard, [k, ke, key, keyb, keybo, keyboa, keyboar, eyboard, yboard, board, oard, ard, rd, d]], expected: 7}
  - {args: [nanannanaana, []], expected: 0}
  - {args: [nanaana, []], expected: 0}
  - {args: [ananabanbanan, [an, b, nana, a, ban, n, na]], expected: 189}
  - {args: [nanaban, [an, b, n]], expected: 0}
  - {args: [anaanab, [a, na, ana, an]], expected: 0}
bugs:
  - id: empty-vocabulary
    function: count_readings
    description: An empty vocabulary raises ValueError.
    fixed: longest = max(map(len, words), default=0)
    faulty: longest = max(map(len, words))
  - id: capped-count
    function: count_readings
    description: Adds at most one reading for a prefix, however many it has.
    fixed: readings[end] += readings[start]
    faulty: readings[end] += min(readings[start], 1)
