format: 2
slug: bughunt/invoice_totals
kind: bughunt
name: Invoice totals
description: The accounts team has found invoices whose amounts differ from its own calculations. Repair the module so
  that every function does what its docstring says, then submit.
context: 'The module prices invoices for a wholesale shop: lines, a coupon, sales tax and payment in instalments. All
  amounts are whole cents.'
difficulty: medium
split: train
max_steps: 15
cases:
  - id: T1
    description: A percentage with half a cent
    function: percent_of
    args: [250, 7]
    expected: 18
    hint: Amounts are whole cents.
  - id: T2
    description: Total of a line
    function: line_total
    args: [{quantity: 3, price: 499}]
    expected: 1497
    hint: The price is for one item.
  - id: T3
    description: A percentage coupon
    function: coupon_value
    args: [{percent: 10}, 8000]
    expected: 800
    hint: The shop gives away more than it advertised.
  - id: T4
    description: A coupon under its minimum
    function: coupon_value
    args: [{cents: 500, minimum: 5000}, 4999]
    expected: 0
    hint: Small orders do not qualify.
  - id: T5
    description: An invoice without a coupon
    function: invoice_total
    args: [[{quantity: 2, price: 1500}], null, 20]
    expected: {subtotal: 3000, discount: 0, tax: 600, total: 3600}
    hint: Check each figure of the invoice in turn.
  - id: T6
    description: An invoice with a coupon
    function: invoice_total
    args: [[{quantity: 4, price: 2500}], {cents: 2000}, 20]
    expected: {subtotal: 10000, discount: 2000, tax: 1600, total: 9600}
    hint: The accounts team arrives at other figures for this order.
  - id: T7
    description: Three instalments
    function: instalments
    args: [1000, 3]
    expected: [334, 333, 333]
    hint: The payments add up to the total.
