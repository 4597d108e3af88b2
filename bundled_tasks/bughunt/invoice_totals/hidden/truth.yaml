cases:
  - function: percent_of
    args: [0, 20]
    expected: 0
  - function: percent_of
    args: [1, 50]
    expected: 1
  - function: percent_of
    args: [149, 1]
    expected: 1
  - function: percent_of
    args: [9999, 19]
    expected: 1900
  - function: line_total
    args: [{quantity: 0, price: 5}]
    expected: 0
  - function: line_total
    args: [{quantity: 12, price: 75}]
    expected: 900
  - function: line_total
    args: [{quantity: -1, price: 5}]
    raises: ValueError
  - function: coupon_value
    args: [{cents: 300}, 1000]
    expected: 300
  - function: coupon_value
    args: [{cents: 900}, 400]
    expected: 400
  - function: coupon_value
    args: [{percent: 15}, 1990]
    expected: 299
  - function: coupon_value
    args: [{cents: 250, minimum: 2000}, 2000]
    expected: 250
  - function: coupon_value
    args: [{percent: 5, minimum: 100}, 12345]
    expected: 617
  - function: coupon_value
    args: [{percent: 120}, 700]
    expected: 700
  - function: coupon_value
    args: [null, 800]
    expected: 0
  - function: coupon_value
    args: [{percent: 100}, 640]
    expected: 640
  - function: coupon_value
    args: [{cents: 75}, 75]
    expected: 75
  - function: coupon_value
    args: [{percent: 20, minimum: 900}, 899]
    expected: 0
  - function: coupon_value
    args: [{percent: 30}, 0]
    expected: 0
  - function: invoice_total
    args: [[], null, 20]
    expected: {subtotal: 0, discount: 0, tax: 0, total: 0}
  - function: invoice_total
    args: [[{quantity: 1, price: 999}], null, 19]
    expected: {subtotal: 999, discount: 0, tax: 190, total: 1189}
  - function: invoice_total
    args: [[{quantity: 2, price: 35}, {quantity: 1, price: 35}], null, 10]
    expected: {subtotal: 105, discount: 0, tax: 11, total: 116}
  - function: invoice_total
    args: [[{quantity: 5, price: 120}], {cents: 100, minimum: 1000}, 7]
    expected: {subtotal: 600, discount: 0, tax: 42, total: 642}
  - function: invoice_total
    args: [[{quantity: 7, price: 310}], null, 0]
    expected: {subtotal: 2170, discount: 0, tax: 0, total: 2170}
  - function: invoice_total
    args: [[{quantity: -2, price: 5}], null, 5]
    raises: ValueError
  - function: invoice_total
    args: [[{quantity: 3, price: 1000}], {percent: 10}, 20]
    expected: {subtotal: 3000, discount: 300, tax: 540, total: 3240}
  - function: invoice_total
    args: [[{quantity: 1, price: 4999}, {quantity: 2, price: 250}], {cents: 500}, 19]
    expected: {subtotal: 5499, discount: 500, tax: 950, total: 5949}
  - function: invoice_total
    args: [[{quantity: 1, price: 300}], {cents: 1000}, 25]
    expected: {subtotal: 300, discount: 300, tax: 0, total: 0}
  - function: invoice_total
    args: [[{quantity: 10, price: 89}], {percent: 25, minimum: 890}, 7]
    expected: {subtotal: 890, discount: 223, tax: 47, total: 714}
  - function: invoice_total
    args: [[{quantity: 6, price: 1275}, {quantity: 1, price: 40}], {percent: 3}, 21]
    expected: {subtotal: 7690, discount: 231, tax: 1566, total: 9025}
  - function: invoice_total
    args: [[{quantity: 2, price: 640}], {cents: 80}, 10]
    expected: {subtotal: 1280, discount: 80, tax: 120, total: 1320}
  - function: invoice_total
    args: [[{quantity: 2, price: 800}], {percent: 50}, 0]
    expected: {subtotal: 1600, discount: 800, tax: 0, total: 800}
  - function: instalments
    args: [900, 3]
    expected: [300, 300, 300]
  - function: instalments
    args: [1003, 4]
    expected: [251, 251, 251, 250]
  - function: instalments
    args: [2, 5]
    expected: [1, 1, 0, 0, 0]
  - function: instalments
    args: [50, 1]
    expected: [50]
  - function: instalments
    args: [100, 0]
    raises: ValueError
bugs:
  - id: coupon-takes-everything
    function: coupon_value
    description: Takes the larger of value and subtotal.
    fixed: min(value, subtotal)
    faulty: max(value, subtotal)
  - id: tax-before-discount
    function: invoice_total
    description: Tax is charged on the undiscounted subtotal.
    fixed: percent_of(subtotal - discount, tax_percent)
    faulty: percent_of(subtotal, tax_percent)
    masked_by: [coupon-takes-everything]
