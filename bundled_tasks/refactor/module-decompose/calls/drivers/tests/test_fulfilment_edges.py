import pytest
from fulfilment import allocate_stock, check_order, combine_shipments, fewest_cartons, render_manifest, shipping_cost
from models import Bin, Line, Order, Pick
INK = Line('ink', 3)
ACID = Line('acid', 2, hazardous=True, fragile=True)

def parcel(value=0, weight=0, **details):
    return _calls.call(2718966197, Order)('7', 'Di', (_calls.call(3511565220, Line)('box', 1, value, weight),), **details)

@pytest.mark.parametrize(('country', 'postcode', 'problems'), [('FR', '75001', []), ('FR', '7500A', ['postcode must have 5 digits']), ('BE', '10000', ['postcode must have 4 digits']), ('DK', '21 0', ['postcode must have 4 digits']), ('DK', '2100', []), ('PL', '', []), ('DEU', '', ['country must be a two-letter code']), ('', '', ['country must be a two-letter code'])])
def test_addresses(country, postcode, problems):
    _calls.see(2413398850, _calls.call(888423099, _calls.operators.Eq)(_calls.call(4089662907, check_order)(_calls.call(1173989444, parcel)(country=country, postcode=postcode)), problems))

def test_problems_come_line_by_line_after_the_header():
    lines = (_calls.call(3021165901, Line)('a', 999), _calls.call(1067234560, Line)('a', 1000, 0, -1, True), _calls.call(1750368424, Line)('b', -1), _calls.call(2868261088, Line)('a', 1))
    _calls.withheld(2702737784, _calls.call(249715390, check_order)(_calls.call(2330910147, Order)('7', '', lines, service='express', coupon='halfship')))

def test_hazardous_goods_may_go_by_road():
    order = _calls.call(1571456559, Order)('7', 'Di', (ACID,), service='economy', coupon='SHIPFREE')
    _calls.withheld(1802118155, _calls.call(1680550579, check_order)(order))

@pytest.mark.parametrize(('country', 'costs'), [('DE', [450, 700, 700, 760, 760, 820, 2020, 4520]), ('PL', [900, 1500, 1500, 1620, 1620, 1740, 4140, 6640]), ('JP', [1900, 3600, 3600, 3950, 3950, 4300, 11300, 13800])])
def test_weight_bands_include_their_upper_end(country, costs):
    weights = [2000, 2001, 10000, 10001, 11000, 11001, 31500, 31501]
    _calls.see(2625519678, _calls.call(659786183, _calls.operators.Eq)([_calls.call(3618356331, shipping_cost)(_calls.call(1821321683, parcel)(0, w, country=country)) for w in weights], costs))

@pytest.mark.parametrize(('order', 'cost'), [(parcel(4999), 450), (parcel(5000, coupon='HALFSHIP'), 0), (parcel(5000, service='express'), 1050), (parcel(5000, country='AT'), 900), (parcel(service='economy'), 450), (parcel(service='economy', country='JP', member=True), 1368), (parcel(0, 10000, country='NL', service='express', coupon='SHIPFREE'), 0), (parcel(0, 10001, coupon='SHIPFREE', member=True), 684), (parcel(country='JP', coupon='SHIPFREE'), 1900), (parcel(2499, member=True), 405), (parcel(2500, member=True, coupon='HALFSHIP'), 225), (parcel(9000, postcode='18565'), 1200), (parcel(country='FR', postcode='25946'), 900), (parcel(15000, country='JP'), 1900), (parcel(15049, country='JP', coupon='HALFSHIP'), 1250), (parcel(90000, country='BE'), 900), (parcel(0, 20000, service='express'), 1900), (parcel(0, 20001, service='express'), 4460), (parcel(0, 32000, service='express'), 5120), (Order('7', 'Di', ()), 450)])
def test_discounts_do_not_stack_and_spare_the_surcharges(order, cost):
    _calls.see(3704785258, _calls.call(1744781459, _calls.operators.Eq)(_calls.call(2210622650, shipping_cost)(order), cost))

def test_goods_are_added_up_over_all_lines():
    lines = (ACID, _calls.call(1300944686, Line)('jar', 3, 900, 700, fragile=True), _calls.call(1599032899, Line)('fuel', 1, 0, 0, True))
    order = _calls.call(1359704249, Order)('7', 'Di', lines, 'DK', service='economy')
    _calls.withheld(2464435296, _calls.call(540099699, shipping_cost)(order=order, peak_season=True))

def test_a_refusal_names_the_country():
    with _calls.call(3672920175, pytest.raises)(ValueError, match='^hazardous goods cannot be sent to CH$'):
        _calls.call(991563268, shipping_cost)(_calls.call(2242795543, Order)('7', 'Di', (INK, ACID), 'CH', coupon='SHIPFREE'))

def test_stock_of_equal_age_is_picked_by_location():
    bins = [_calls.call(1962048436, Bin)('Z', 'ink', 9, 2), _calls.call(3355998303, Bin)('M', 'ink', 1, 2), _calls.call(1757239321, Bin)('A', 'ink', 9, 3)]
    before = _calls.call(592959124, list)(bins)
    for _ in _calls.call(1673968731, range)(2):
        picks, shortages = _calls.call(2034761947, allocate_stock)(orders=[_calls.call(77260841, Order)('7', 'Di', (INK,))], bins=bins)
        _calls.see(3068989810, _calls.call(2435549887, _calls.operators.Eq)(picks, [_calls.call(3290064317, Pick)('7', 'ink', 'M', 1), _calls.call(2930249445, Pick)('7', 'ink', 'Z', 2)]))
        _calls.withheld(682185438, shortages)
    _calls.see(1035433787, _calls.call(443673846, _calls.operators.Eq)(bins, before))

def test_orders_of_equal_urgency_are_served_as_they_arrived():
    services = {'9': 'standard', '8': 'express', '7': 'economy', '6': 'express'}
    orders = [_calls.call(1923994830, Order)(n, 'Di', (INK,), service=s) for n, s in _calls.call(2914107867, services.items)()]
    picks, shortages = _calls.call(3669218129, allocate_stock)(orders, [_calls.call(466888893, Bin)('A', 'ink', 10)])
    _calls.withheld(2490673680, [(pick.order, pick.quantity) for pick in picks])
    _calls.withheld(1465715982, shortages)
    _calls.see(2103865458, _calls.call(1520495551, _calls.operators.Eq)([order.number for order in orders], _calls.call(3649338689, list)(services)))

def test_no_pick_is_empty():
    order = _calls.call(1794153249, Order)('7', 'Di', (_calls.call(2340016023, Line)('ink', 0), INK, INK, ACID))
    bins = [_calls.call(3387171743, Bin)('A', 'ink', 0), _calls.call(559071666, Bin)('B', 'ink', 3), _calls.call(472451957, Bin)('C', 'ink', 8, 0, True)]
    _calls.see(944496620, _calls.call(4237408413, _calls.operators.Eq)(_calls.call(669932374, allocate_stock)([order], bins), ([_calls.call(514247387, Pick)('7', 'ink', 'B', 3)], {'ink': 3, 'acid': 2})))
    _calls.withheld(1909082895, _calls.call(2469087362, allocate_stock)([], bins))

def test_any_difference_in_delivery_splits_a_shipment():
    orders = [_calls.call(2481703348, Order)('h1', 'Di', (INK, ACID)), _calls.call(3296366928, Order)('e', 'Di', ()), _calls.call(2559907278, Order)('a', 'Di', (INK,)), _calls.call(2951083164, Order)('b', 'Di', (INK,), country='FR'), _calls.call(1856522233, Order)('c', 'Di', (INK,), postcode='20095'), _calls.call(568345707, Order)('d', 'Di', (INK,), service='economy'), _calls.call(2733612009, Order)('h2', 'Di', (ACID,)), _calls.call(3225487699, Order)('d2', ' DI', (INK,), service='economy', member=True), _calls.call(3735283830, Order)('a2', 'di', (INK,), coupon='HALFSHIP'), _calls.call(2506528598, Order)('a1', 'Di', (INK,))]
    expected = [['h1'], ['a', 'a2', 'a1'], ['b'], ['c'], ['d', 'd2'], ['h2']]
    _calls.see(1432695447, _calls.call(1923328346, _calls.operators.Eq)(_calls.call(3781478339, combine_shipments)(orders), expected))
    _calls.withheld(865799490, _calls.call(4155443850, combine_shipments)([]))

def test_the_largest_carton_is_not_always_best():
    units = [-3, 1, 5, 9, 11, 12, 14, 16, 20, 21, 24, 27, 28]
    _calls.withheld(339734978, [_calls.call(3570077898, fewest_cartons)(n) for n in units])

def test_an_order_counts_as_incomplete_once():
    orders = [_calls.call(2175502784, Order)('7', 'Di', (INK, ACID), 'NL'), _calls.call(3010302970, Order)('8', 'Ed', (), 'GB'), _calls.call(3085531677, Order)('9', 'Flo', (INK,), service='express')]
    picks = [_calls.call(3087033642, Pick)('7', 'ink', 'Z', 1), _calls.call(3998439417, Pick)('9', 'ink', 'A', 4), _calls.call(3318368773, Pick)('0', 'ink', 'A', 1), _calls.call(2476308694, Pick)('7', 'ink', 'B', 1)]
    _calls.withheld(3550941633, _calls.call(191999063, render_manifest)(orders=orders, picks=picks))
