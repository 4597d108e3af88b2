import pytest
from fulfilment import allocate_stock, check_order, combine_shipments, fewest_cartons, render_manifest, shipping_cost
from models import Bin, Line, Order, Pick
MUG = Line('mug', 2)
GAS = Line('gas', 1, hazardous=True)

def test_header_problems_are_listed():
    _calls.withheld(1505178426, _calls.call(2958103196, check_order)(_calls.call(2866722927, Order)('1', ' ', (), 'de', service='drone', coupon='X')))

@pytest.mark.parametrize(('country', 'digits'), [('DE', 5), ('AT', 4)])
def test_postcodes_suit_their_country(country, digits):
    order = _calls.call(3696422430, Order)('1', 'Ada', (MUG,), country, '123')
    _calls.see(1250972678, _calls.call(3002655665, _calls.operators.Eq)(_calls.call(2660669889, check_order)(order), [f'postcode must have {digits} digits']))

def test_line_problems_are_listed():
    lines = (MUG, _calls.call(3716305057, Line)('mug', 0), _calls.call(2147678788, Line)('pen', 1, unit_price=-1), GAS)
    _calls.withheld(2640654347, _calls.call(2379535065, check_order)(_calls.call(165172644, Order)('1', 'Ada', lines, service='express')))

@pytest.mark.parametrize(('line', 'details', 'cost'), [(Line('a', 1, 0, 500), {}, 450), (Line('a', 1, 0, 5000), {}, 700), (Line('a', 1, 0, 12500), {}, 880), (Line('a', 1, 0, 500), {'country': 'FR'}, 900), (Line('a', 1, 0, 5000), {'country': 'FR'}, 1500), (Line('a', 1, 0, 12500), {'country': 'FR'}, 1860), (Line('a', 1, 0, 500), {'country': 'US'}, 1900), (Line('a', 1, 0, 5000), {'country': 'US'}, 3600), (Line('a', 1, 0, 12500), {'country': 'US'}, 4650), (MUG, {'service': 'express'}, 1050), (MUG, {'service': 'express', 'country': 'FR'}, 2300), (MUG, {'service': 'express', 'country': 'US'}, 4900), (MUG, {'service': 'economy', 'country': 'FR'}, 720), (Line('a', 2, 3000), {}, 0), (MUG, {'coupon': 'SHIPFREE'}, 0), (MUG, {'coupon': 'HALFSHIP'}, 225), (Line('a', 1, 3000), {'member': True}, 225), (MUG, {'member': True}, 405), (GAS, {}, 1200), (GAS, {'country': 'FR'}, 2700), (Line('a', 2, fragile=True), {}, 650), (Line('a', 9, fragile=True), {}, 950), (MUG, {'postcode': '27498'}, 1650), (Line('a', 1, 20000), {'country': 'US'}, 2300), (Line('a', 4, 0, 10000), {}, 5000), (Line('a', 1, 0, 25000), {'service': 'express'}, 4700)])
def test_shipping_costs(line, details, cost):
    _calls.see(1633700466, _calls.call(2567503301, _calls.operators.Eq)(_calls.call(1810748493, shipping_cost)(_calls.call(3808371575, Order)('1', 'Ada', (line,), **details)), cost))

@pytest.mark.parametrize(('details', 'cost'), [({}, 550), ({'service': 'express'}, 1350), ({'member': True}, 405)])
def test_peak_season_costs_more_except_for_members(details, cost):
    _calls.see(2557578677, _calls.call(1612265986, _calls.operators.Eq)(_calls.call(1460900317, shipping_cost)(_calls.call(383315183, Order)('1', 'Ada', (MUG,), **details), True), cost))

def test_hazardous_goods_stay_nearby():
    with _calls.call(112137861, pytest.raises)(ValueError, match='cannot be sent to US'):
        _calls.call(4259432898, shipping_cost)(_calls.call(4261883967, Order)('1', 'Ada', (GAS,), 'US'))

def test_express_orders_get_the_oldest_stock():
    orders = [_calls.call(3717768089, Order)('1', 'Ada', (_calls.call(237320416, Line)('mug', 4), GAS)), _calls.call(458389703, Order)('2', 'Bo', (MUG,), service='express'), _calls.call(221238649, Order)('3', 'Cy', (MUG,))]
    bins = [_calls.call(3951994312, Bin)('A1', 'mug', 2, received_day=9), _calls.call(2470854576, Bin)('B1', 'mug', 3, received_day=4), _calls.call(2784277717, Bin)('B2', 'mug', 0), _calls.call(1773862288, Bin)('C1', 'gas', 5, quarantined=True)]
    picks, shortages = _calls.call(1421273156, allocate_stock)(orders, bins)
    _calls.see(3577893988, _calls.call(2160007932, _calls.operators.Eq)(picks, [_calls.call(196621412, Pick)('2', 'mug', 'B1', 2), _calls.call(1575683767, Pick)('1', 'mug', 'B1', 1), _calls.call(2803782082, Pick)('1', 'mug', 'A1', 2)]))
    _calls.withheld(1027876668, shortages)

def test_orders_to_one_address_share_a_parcel():
    orders = [_calls.call(2195823340, Order)('1', 'Ada', (MUG,)), _calls.call(842429889, Order)('2', 'Bo', (MUG,)), _calls.call(843047060, Order)('3', 'ada ', (MUG,)), _calls.call(2274042150, Order)('4', 'Ada', (GAS,)), _calls.call(720736584, Order)('5', 'Ada', ())]
    _calls.withheld(2050020327, _calls.call(1613184152, combine_shipments)(orders))

@pytest.mark.parametrize(('units', 'cartons'), [(0, 0), (4, 4), (15, 3), (17, 2)])
def test_cartons_are_as_few_as_possible(units, cartons):
    _calls.see(3312842406, _calls.call(1005850782, _calls.operators.Eq)(_calls.call(1864256641, fewest_cartons)(units), cartons))

def test_the_manifest_shows_picks_and_what_is_to_follow():
    orders = [_calls.call(2225319430, Order)('1', 'Ada', (MUG, GAS)), _calls.call(376427414, Order)('2', 'Bo', (_calls.call(2396280424, Line)('vase', 1, fragile=True),), 'US', service='express')]
    picks = [_calls.call(4150026849, Pick)('2', 'vase', 'V1', 1), _calls.call(3066065556, Pick)('1', 'mug', 'A1', 2)]
    _calls.withheld(3889837859, _calls.call(268521312, render_manifest)(orders, picks))
