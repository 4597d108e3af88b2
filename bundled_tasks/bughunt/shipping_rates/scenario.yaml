format: 2
slug: bughunt/shipping_rates
kind: bughunt
name: Parcel shipping rates
description: Some customers were quoted more for a parcel than the carrier's price list says. Repair the module so that
  every function does what its docstring says, then submit.
context: The module quotes postage at a web shop's checkout. Weights are whole grams, sizes whole centimetres and prices
  whole cents.
difficulty: easy
split: train
max_steps: 10
cases:
  - id: T1
    description: Zone of a typed country code
    function: zone_for
    args: [' nl ']
    expected: near
    hint: Customers type codes in many ways.
  - id: T2
    description: A light, bulky parcel
    function: billable_weight
    args: [300, [30, 20, 12]]
    expected: 1500
    hint: A large box can cost more than its weight suggests.
  - id: T3
    description: A bag of flour
    function: billable_weight
    args: [1000, [15, 10, 8]]
    expected: 1000
    hint: The carrier bills this parcel at a different weight.
  - id: T4
    description: Quote for a book
    function: quote
    args: [640, [24, 17, 4], DE]
    expected: 430
    hint: A price has a fixed part and a part by weight.
  - id: T5
    description: Quote for a boxed lamp
    function: quote
    args: [900, [25, 20, 20], FR]
    expected: 1060
    hint: This quote is above the carrier's price.
