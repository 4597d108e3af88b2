cases:
  - {args: [''], raises: ValueError}
  - {args: [' - '], raises: ValueError}
  - {args: ['0'], expected: '00'}
  - {args: [١٢٣], raises: ValueError}
  - {args: [7037-92], expected: '7037922'}
  - {args: [1902 0263], expected: '190202630'}
  - {args: [856-86958], expected: '856869581'}
  - {args: [1141 6935], expected: '114169352'}
  - {args: [6802 99], expected: '6802995'}
  - {args: [580-555], expected: '5805551'}
  - {args: ['38474'], expected: '384743'}
  - {args: [3183-60054], expected: '3183600547'}
  - {args: [63690 8817], expected: '6369088171'}
  - {args: [74 280], expected: '742809'}
  - {args: [96651-56], expected: '96651567'}
  - {args: ['1549031'], expected: '15490311'}
  - {args: [50229-97], expected: '50229970'}
  - {args: [87-964], expected: '879643'}
bugs:
  - id: wrong-end
    function: add_check_digit
    description: Doubles digits counting from the left, which is wrong for numbers of even length.
    fixed: 'for position, char in enumerate(reversed(digits)):'
    faulty: 'for position, char in enumerate(digits):'
