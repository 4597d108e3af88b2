format: 2
slug: bughunt/stock_ledger
kind: bughunt
name: Stock ledger
description: An audit could not reproduce the warehouse's cost of sales, and the buyers keep correcting the suggested
  orders. Repair the module so that every function does what its docstring says, then submit.
context: The module values stock first in, first out, and suggests purchase orders. Quantities are whole units and costs
  whole cents.
difficulty: hard
split: train
max_steps: 25
cases:
  - id: T1
    description: Value of two lots
    function: stock_value
    args: [[[3, 200], [2, 250]]]
    expected: 1100
    hint: Each lot has its own unit cost.
  - id: T2
    description: Selling part of a lot
    function: take_stock
    args: [[[10, 150]], 4]
    expected: {cost: 600, lots: [[6, 150]]}
    hint: What is not sold stays in stock.
  - id: T3
    description: Selling from a fuller shelf
    function: take_stock
    args: [[[5, 100], [5, 120]], 7]
    expected: {cost: 740, lots: [[3, 120]]}
    hint: Count the units before and after the sale.
  - id: T4
    description: A period with one delivery
    function: close_period
    args: [[[buy, 8, 100], [sell, 3], [sell, 2]]]
    expected: {cost_of_sales: 500, closing_value: 300}
    hint: Every sale adds to the cost of sales.
  - id: T5
    description: A period with a price rise
    function: close_period
    args: [[[buy, 6, 100], [buy, 6, 150], [sell, 4]]]
    expected: {cost_of_sales: 400, closing_value: 1100}
    hint: The auditor arrives at other figures for these movements.
  - id: T6
    description: An order for two dozen
    function: order_size
    args: [24, 12]
    expected: 24
    hint: The result is in units.
  - id: T7
    description: An order for twenty
    function: order_size
    args: [20, 6]
    expected: 24
    hint: The shelf would still be short after this delivery.
  - id: T8
    description: A well-stocked item
    function: purchase_plan
    args: [{tape: {on_hand: 4, on_order: 12, minimum: 10, target: 30, pack: 6}}]
    expected: {}
    hint: Not every item needs an order.
  - id: T9
    description: Two items running low
    function: purchase_plan
    args:
      - bolts: {on_hand: 2, on_order: 0, minimum: 5, target: 20, pack: 5}
        glue: {on_hand: 1, on_order: 8, minimum: 10, target: 30, pack: 4}
    expected: {bolts: 20, glue: 24}
    hint: The buyers would order different amounts.
