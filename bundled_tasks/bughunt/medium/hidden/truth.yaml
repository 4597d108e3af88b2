cases:
  - function: split_words
    args: ['']
    expected: []
  - function: split_words
    args: ["One  two\tthree"]
    expected: [one, two, three]
  - function: split_words
    args: ['''quoted'' rock''n''roll']
    expected: [quoted, rock'n'roll]
  - function: split_words
    args: [A4-size]
    expected: [a4, size]
  - function: count_words
    args: ['']
    expected: 0
  - function: count_words
    args: [go go go]
    expected: 3
  - function: count_words
    args: [well... that's it]
    expected: 3
  - function: count_words
    args: ['?!']
    expected: 0
  - function: most_common_words
    args: [pear apple, 2]
    expected: [[apple, 1], [pear, 1]]
  - function: most_common_words
    args: [z y x z y x, 2]
    expected: [[x, 2], [y, 2]]
  - function: most_common_words
    args: [b a c a, 3]
    expected: [[a, 2], [b, 1], [c, 1]]
  - function: most_common_words
    args: ['Vote today, vote early', 2]
    expected: [[vote, 2], [early, 1]]
  - function: most_common_words
    args: [north south east west, 1]
    expected: [[east, 1]]
  - function: most_common_words
    args: [tea or coffee or milk, 10]
    expected: [[or, 2], [coffee, 1], [milk, 1], [tea, 1]]
  - function: most_common_words
    args: ['we won, they lost, we left', 4]
    expected: [[we, 2], [left, 1], [lost, 1], [they, 1]]
  - function: most_common_words
    args: ['', 3]
    expected: []
  - function: most_common_words
    args: [a a b, 2]
    expected: [[a, 2], [b, 1]]
  - function: most_common_words
    args: [b b b a, 5]
    expected: [[b, 3], [a, 1]]
  - function: most_common_words
    args: [one two two, 1]
    expected: [[two, 2]]
  - function: most_common_words
    args: [some words, 0]
    expected: []
  - function: most_common_words
    args: [Ant bee cat, 3]
    expected: [[ant, 1], [bee, 1], [cat, 1]]
  - function: most_common_words
    args: [x Y y z Z z, 3]
    expected: [[z, 3], [y, 2], [x, 1]]
  - function: truncate
    args: [abcdefghij, 9]
    expected: abcdef...
  - function: truncate
    args: [Markets close higher, 11]
    expected: Markets...
  - function: truncate
    args: [Hello world, 3]
    expected: '...'
  - function: truncate
    args: [Trains delayed by snow, 14]
    expected: Trains dela...
  - function: truncate
    args: [Election results, 15]
    expected: Election res...
  - function: truncate
    args: [one two three, 4]
    expected: o...
  - function: truncate
    args: [Library reopens on Monday, 18]
    expected: Library reopens...
  - function: truncate
    args: ['', 3]
    expected: ''
  - function: truncate
    args: [abc, 3]
    expected: abc
  - function: truncate
    args: [Fits well, 40]
    expected: Fits well
  - function: truncate
    args: ['ends with space ', 16]
    expected: 'ends with space '
  - function: truncate
    args: [Exactly, 7]
    expected: Exactly
  - function: truncate
    args: [abc, 2]
    raises: ValueError
  - function: truncate
    args: ['', 0]
    raises: ValueError
  - function: slugify
    args: ['']
    expected: ''
  - function: slugify
    args: ['Hello, World']
    expected: hello-world
  - function: slugify
    args: ['  Don''t   Panic ']
    expected: dont-panic
  - function: slugify
    args: ['Top 10: 2024']
    expected: top-10-2024
bugs:
  - id: tie-order
    function: most_common_words
    description: Words of equal count stay in order of appearance.
    fixed: 'key=lambda pair: (-pair[1], pair[0]))'
    faulty: 'key=lambda pair: pair[1], reverse=True)'
  - id: no-room-for-ellipsis
    function: truncate
    description: The ellipsis is not counted towards the width.
    fixed: 'text[: width - len(ELLIPSIS)]'
    faulty: text[:width]
