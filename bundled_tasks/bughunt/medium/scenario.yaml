format: 2
slug: bughunt/medium
kind: bughunt
name: Article previews
description: Editors say that the article cards on the front page come out wrong in more than one way. Repair the module
  so that every function does what its docstring says, then submit.
context: 'The module prepares the text of an article card: a word count, keywords, a short teaser and the address of the
  article.'
difficulty: medium
split: train
max_steps: 15
cases:
  - id: M1
    description: Words with punctuation
    function: split_words
    args: ['It''s late, isn''t it?']
    expected: [it's, late, isn't, it]
    hint: An apostrophe inside a word belongs to it.
  - id: M2
    description: Keywords with a clear winner
    function: most_common_words
    args: ['Rain, rain and more RAIN', 1]
    expected: [[rain, 3]]
    hint: Letter case does not make a different word.
  - id: M3
    description: Keywords of a short sentence
    function: most_common_words
    args: [the storm hit the coast at dawn, 3]
    expected: [[the, 2], [at, 1], [coast, 1]]
    hint: The same words in another order should give the same keywords.
  - id: M4
    description: A teaser that fits
    function: truncate
    args: [Short news, 10]
    expected: Short news
    hint: Text that fits is shown whole.
  - id: M5
    description: A long teaser
    function: truncate
    args: [Council approves new harbour bridge, 20]
    expected: Council approves...
    hint: The card has no room for this teaser.
  - id: M6
    description: A narrow card
    function: truncate
    args: [Weather, 6]
    expected: Wea...
    hint: Compare the teaser with the space on the card.
  - id: M7
    description: Address of an article
    function: slugify
    args: [Mayor's 5 Big Plans!]
    expected: mayors-5-big-plans
    hint: An address holds only letters, digits and hyphens.
