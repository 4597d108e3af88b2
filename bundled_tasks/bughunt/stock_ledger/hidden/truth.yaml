cases:
  - function: stock_value
    args: [[]]
    expected: 0
  - function: stock_value
    args: [[[4, 75]]]
    expected: 300
  - function: stock_value
    args: [[[1, 10], [2, 20], [3, 30]]]
    expected: 140
  - function: take_stock
    args: [[], 0]
    expected: {cost: 0, lots: []}
  - function: take_stock
    args: [[[3, 50]], 4]
    raises: ValueError
  - function: take_stock
    args: [[[3, 50]], -1]
    raises: ValueError
  - function: take_stock
    args: [[[2, 10], [3, 20]], 5]
    expected: {cost: 80, lots: []}
  - function: take_stock
    args: [[[2, 10], [3, 20]], 0]
    expected: {cost: 0, lots: [[2, 10], [3, 20]]}
  - function: take_stock
    args: [[[4, 10], [6, 20]], 4]
    expected: {cost: 40, lots: [[6, 20]]}
  - function: take_stock
    args: [[[6, 275], [3, 200], [7, 250]], 14]
    expected: {cost: 3500, lots: [[2, 250]]}
  - function: take_stock
    args: [[[5, 375], [5, 150]], 2]
    expected: {cost: 750, lots: [[3, 375], [5, 150]]}
  - function: take_stock
    args: [[[8, 350], [5, 225], [8, 125]], 9]
    expected: {cost: 3025, lots: [[4, 225], [8, 125]]}
  - function: take_stock
    args: [[[9, 275], [4, 300]], 6]
    expected: {cost: 1650, lots: [[3, 275], [4, 300]]}
  - function: take_stock
    args: [[[6, 250]], 1]
    expected: {cost: 250, lots: [[5, 250]]}
  - function: take_stock
    args: [[[4, 175]], 4]
    expected: {cost: 700, lots: []}
  - function: take_stock
    args: [[[3, 225]], 3]
    expected: {cost: 675, lots: []}
  - function: take_stock
    args: [[[4, 275]], 1]
    expected: {cost: 275, lots: [[3, 275]]}
  - function: close_period
    args: [[]]
    expected: {cost_of_sales: 0, closing_value: 0}
  - function: close_period
    args: [[[sell, 1]]]
    raises: ValueError
  - function: close_period
    args: [[[buy, 2, 50], [scrap, 1]]]
    raises: ValueError
  - function: close_period
    args: [[[buy, 2, 175], [buy, 2, 150], [sell, 1]]]
    expected: {cost_of_sales: 175, closing_value: 475}
  - function: close_period
    args: [[[buy, 5, 175], [buy, 5, 175], [buy, 9, 125], [sell, 3]]]
    expected: {cost_of_sales: 525, closing_value: 2350}
  - function: close_period
    args: [[[buy, 2, 150], [sell, 1], [buy, 5, 300], [sell, 3], [buy, 8, 350]]]
    expected: {cost_of_sales: 900, closing_value: 3700}
  - function: close_period
    args: [[[buy, 5, 350], [buy, 7, 225], [buy, 7, 150], [sell, 12], [buy, 8, 100]]]
    expected: {cost_of_sales: 3325, closing_value: 1850}
  - function: close_period
    args: [[[buy, 7, 350], [sell, 2], [buy, 6, 150], [buy, 2, 150], [sell, 12]]]
    expected: {cost_of_sales: 3500, closing_value: 150}
  - function: close_period
    args: [[[buy, 4, 350], [buy, 9, 275], [sell, 12], [sell, 1]]]
    expected: {cost_of_sales: 3875, closing_value: 0}
  - function: close_period
    args: [[[buy, 5, 375], [buy, 2, 125], [sell, 2], [sell, 2], [sell, 3]]]
    expected: {cost_of_sales: 2125, closing_value: 0}
  - function: close_period
    args: [[[buy, 9, 125], [buy, 3, 100], [sell, 9], [sell, 3], [buy, 9, 175]]]
    expected: {cost_of_sales: 1425, closing_value: 1575}
  - function: close_period
    args: [[[buy, 6, 200], [buy, 7, 375], [sell, 11], [sell, 2]]]
    expected: {cost_of_sales: 3825, closing_value: 0}
  - function: close_period
    args: [[[buy, 2, 350], [sell, 2], [buy, 7, 275], [sell, 4], [sell, 3]]]
    expected: {cost_of_sales: 2625, closing_value: 0}
  - function: close_period
    args: [[[buy, 4, 175], [sell, 3], [sell, 1], [buy, 8, 325], [sell, 5]]]
    expected: {cost_of_sales: 2325, closing_value: 975}
  - function: close_period
    args: [[[buy, 9, 300], [sell, 4], [sell, 2], [buy, 8, 325]]]
    expected: {cost_of_sales: 1800, closing_value: 3500}
  - function: close_period
    args: [[[buy, 9, 275], [sell, 9], [buy, 6, 300], [sell, 3], [buy, 3, 150]]]
    expected: {cost_of_sales: 3375, closing_value: 1350}
  - function: order_size
    args: [1, 12]
    expected: 12
  - function: order_size
    args: [13, 12]
    expected: 24
  - function: order_size
    args: [7, 5]
    expected: 10
  - function: order_size
    args: [99, 50]
    expected: 100
  - function: order_size
    args: [29, 4]
    expected: 32
  - function: order_size
    args: [0, 6]
    expected: 0
  - function: order_size
    args: [-7, 5]
    expected: 0
  - function: order_size
    args: [18, 6]
    expected: 18
  - function: order_size
    args: [9, 1]
    expected: 9
  - function: order_size
    args: [40, 10]
    expected: 40
  - function: order_size
    args: [5, 0]
    raises: ValueError
  - function: purchase_plan
    args: [{}]
    expected: {}
  - function: purchase_plan
    args: [{nails: {on_hand: 4, on_order: 0, minimum: 5, target: 30, pack: 6}}]
    expected: {nails: 30}
  - function: purchase_plan
    args: [{rope: {on_hand: 5, on_order: 0, minimum: 10, target: 48, pack: 5}}]
    expected: {rope: 45}
  - function: purchase_plan
    args: [{hinges: {on_hand: 9, on_order: 0, minimum: 15, target: 30, pack: 12}}]
    expected: {hinges: 24}
  - function: purchase_plan
    args: [{nails: {on_hand: 10, on_order: 0, minimum: 10, target: 20, pack: 12}}]
    expected: {nails: 12}
  - function: purchase_plan
    args:
      - rope: {on_hand: 9, on_order: 0, minimum: 15, target: 48, pack: 5}
        nails: {on_hand: 0, on_order: 6, minimum: 15, target: 20, pack: 6}
    expected: {rope: 40, nails: 18}
  - function: purchase_plan
    args:
      - paint: {on_hand: 4, on_order: 6, minimum: 15, target: 30, pack: 1}
        fuses: {on_hand: 2, on_order: 4, minimum: 15, target: 20, pack: 12}
    expected: {paint: 20, fuses: 24}
  - function: purchase_plan
    args:
      - fuses: {on_hand: 2, on_order: 6, minimum: 10, target: 30, pack: 5}
        paint: {on_hand: 4, on_order: 0, minimum: 15, target: 48, pack: 12}
    expected: {fuses: 25, paint: 48}
  - function: purchase_plan
    args:
      - fuses: {on_hand: 2, on_order: 6, minimum: 15, target: 20, pack: 5}
        hinges: {on_hand: 7, on_order: 0, minimum: 15, target: 30, pack: 5}
    expected: {fuses: 15, hinges: 25}
  - function: purchase_plan
    args:
      - fuses: {on_hand: 11, on_order: 4, minimum: 15, target: 48, pack: 1}
        rope: {on_hand: 8, on_order: 0, minimum: 15, target: 30, pack: 5}
    expected: {fuses: 33, rope: 25}
  - function: purchase_plan
    args: [{rope: {on_hand: 8, on_order: 4, minimum: 10, target: 30, pack: 12}}]
    expected: {}
  - function: purchase_plan
    args: [{fuses: {on_hand: 7, on_order: 0, minimum: 10, target: 48, pack: 1}}]
    expected: {fuses: 41}
  - function: purchase_plan
    args: [{paint: {on_hand: 9, on_order: 0, minimum: 15, target: 48, pack: 1}}]
    expected: {paint: 39}
  - function: purchase_plan
    args:
      - hinges: {on_hand: 11, on_order: 6, minimum: 10, target: 48, pack: 6}
        paint: {on_hand: 5, on_order: 0, minimum: 15, target: 20, pack: 5}
    expected: {paint: 15}
bugs:
  - id: full-quantity-per-lot
    function: take_stock
    description: Every lot gives up to the whole quantity, not just what is still wanted.
    fixed: min(held, wanted)
    faulty: min(held, quantity)
  - id: newest-first
    function: close_period
    description: A purchase goes to the front of the lots, so the newest stock is sold first.
    fixed: '[*lots, details]'
    faulty: '[details, *lots]'
    masked_by: [full-quantity-per-lot]
  - id: packs-rounded-down
    function: order_size
    description: A part pack is dropped.
    fixed: packs = -(-shortfall // pack)
    faulty: packs = shortfall // pack
  - id: open-orders-ignored
    function: purchase_plan
    description: The shortfall ignores the units already on order.
    fixed: item["target"] - position,
    faulty: item["target"] - item["on_hand"],
    masked_by: [packs-rounded-down]
