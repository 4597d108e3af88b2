cases:
  - {args: [[], AMS, AMS, 0], expected: 0}
  - {args: [[], AMS, BER, -1], raises: ValueError}
  - {args: [[[AMS, BER, 60]], AMS, BER, 0], expected: null}
  - {args: [[[AMS, BER, 60], [AMS, EDI, 70], [CDG, EDI, 90], [DUB, BER, 120], [EDI, CDG, 220], [DUB, CDG, 80], [EDI, DUB, 80], [EDI, BER, 70]], AMS, CDG, 2], expected: 290}
  - {args: [[[AMS, CDG, 10], [AMS, DUB, 220], [BER, DUB, 80], [DUB, EDI, 150], [DUB, CDG, 200], [EDI, BER, 30], [BER, EDI, 140], [CDG, DUB, 30]], AMS, DUB, 1], expected: 220}
  - {args: [[[AMS, CDG, 10], [AMS, DUB, 160], [BER, DUB, 40], [CDG, AMS, 130], [CDG, DUB, 110], [CDG, EDI, 110], [DUB, BER, 30], [EDI, DUB, 110], [EDI, AMS, 120]], AMS, DUB, 1], expected: 160}
  - {args: [[[AMS, BER, 240], [BER, EDI, 230], [BER, CDG, 140], [CDG, AMS, 20], [DUB, EDI, 50], [EDI, BER, 50], [EDI, DUB, 110], [CDG, BER, 50], [DUB, BER, 200]], AMS, EDI, 1], expected: null}
  - {args: [[[AMS, EDI, 20], [BER, CDG, 150], [BER, DUB, 120], [DUB, CDG, 220], [EDI, CDG, 160], [EDI, BER, 200]], AMS, DUB, 2], expected: null}
  - {args: [[[AMS, BER, 100], [AMS, CDG, 220], [BER, EDI, 90], [CDG, BER, 220], [DUB, BER, 70], [DUB, AMS, 50], [EDI, CDG, 70], [BER, DUB, 200]], AMS, DUB, 1], expected: null}
  - {args: [[[AMS, EDI, 200], [BER, AMS, 220], [BER, CDG, 210], [CDG, AMS, 180], [DUB, EDI, 200], [DUB, AMS, 250], [EDI, AMS, 210], [EDI, DUB, 110], [EDI, CDG, 190]], AMS, EDI, 3], expected: 200}
  - {args: [[[AMS, BER, 130], [AMS, EDI, 240], [CDG, DUB, 20], [CDG, BER, 40], [EDI, CDG, 240], [EDI, AMS, 140]], AMS, EDI, 1], expected: 240}
  - {args: [[[AMS, EDI, 250], [AMS, DUB, 30], [BER, DUB, 50], [BER, CDG, 90], [DUB, AMS, 120], [DUB, CDG, 30], [DUB, BER, 150]], AMS, DUB, 2], expected: 30}
  - {args: [[[AMS, CDG, 50], [AMS, DUB, 130], [AMS, BER, 100], [BER, DUB, 190], [CDG, AMS, 190], [DUB, EDI, 30], [EDI, CDG, 150], [EDI, BER, 170], [EDI, DUB, 140]], AMS, CDG, 3], expected: 50}
  - {args: [[[AMS, BER, 60], [BER, EDI, 40], [CDG, BER, 50], [CDG, DUB, 210], [CDG, EDI, 220], [DUB, CDG, 210], [DUB, EDI, 140], [DUB, AMS, 170], [EDI, DUB, 80]], AMS, EDI, 3], expected: 100}
  - {args: [[[AMS, CDG, 20], [BER, CDG, 80], [CDG, EDI, 70], [CDG, DUB, 240], [DUB, AMS, 70]], AMS, EDI, 2], expected: 90}
  - {args: [[[AMS, DUB, 170], [AMS, CDG, 80], [BER, CDG, 140], [CDG, AMS, 220], [EDI, DUB, 60], [EDI, BER, 240], [DUB, AMS, 100], [DUB, EDI, 20]], AMS, CDG, 1], expected: 80}
bugs:
  - id: shared-round
    function: cheapest_fare
    description: Each round updates the fares in place instead of a copy, so several flights chain within the same round.
    fixed: reached = dict(fares)
    faulty: reached = fares
concepts:
  - [in place, in-place, alias, copy, snapshot, same dict, same object]
  - [same round, same iteration, same pass, one round, one iteration, single round, single pass, single iteration, chain, more flights than, exceed]
