import pytest
import utils

@pytest.mark.parametrize(('header', 'field'), [('Phone #2', 'phone_2'), ('__ZIP__', 'zip'), ('???', ''), ('a  /  b', 'a_b')])
def test_punctuation_in_headers_collapses(header, field):
    _calls.see(1838274186, _calls.call(3833030609, _calls.operators.Eq)(_calls.call(214953235, utils.normalize_header)(header), field))

@pytest.mark.parametrize(('cell', 'count'), [(' 42 ', 42), ('-1,000,000', -1000000), ('+3', 3), ('0', 0), ('1.5', 9), ('', 9)])
def test_only_whole_numbers_are_counts(cell, count):
    _calls.see(2354661947, _calls.call(96467808, _calls.operators.Eq)(_calls.call(2161164363, utils.parse_count)(cell, 9), count))

def test_settings_split_at_the_first_equals_sign_and_the_last_value_wins():
    text = 'filter = a=b\r\n  # note = 1\r\nmode=add\r\nmode = replace\r\nprefix ='
    _calls.withheld(342643863, _calls.call(2871120682, utils.parse_settings)(text))
    _calls.withheld(4050017511, _calls.call(2457063981, utils.parse_settings)(''))

def test_tags_do_not_carry_over_between_calls():
    _calls.withheld(3304925213, _calls.call(662633597, utils.merge_tags)('a;B;b'))
    _calls.withheld(4267793482, _calls.call(4022192522, utils.merge_tags)(' ; '))

def test_existing_tags_are_left_unchanged():
    existing = ['Staff', 'board', 'board']
    _calls.withheld(3972210696, _calls.call(642087847, utils.merge_tags)('staff', existing=existing))
    _calls.withheld(1684501309, existing)

def test_an_empty_cell_overrides_its_default():
    defaults = {'city': 'Oslo', 'source': 'fair'}
    record = _calls.call(2394095655, utils.build_record)({'City': '', 'Age': None}, defaults=defaults)
    _calls.withheld(2877083966, record)
    _calls.withheld(3958144152, defaults)

def test_records_do_not_carry_over_between_calls():
    _calls.withheld(2610167032, _calls.call(3510873674, utils.build_record)({'Job Title': 'cook\t'}))
    _calls.withheld(1904816194, _calls.call(860068435, utils.build_record)({}))

@pytest.mark.parametrize(('limit', 'short'), [(0, '...'), (6, 'met at...'), (11, 'met at expo'), (None, 'met at expo')])
def test_a_note_is_cut_only_past_its_limit(limit, short):
    _calls.see(189489849, _calls.call(2192430050, _calls.operators.Eq)(_calls.call(3198082364, utils.shorten)(' met at\texpo ', limit=limit), short))

def test_frequent_domains_come_first():
    contacts = [('A', 'a@x.test'), ('B', '"b@c"@y.test'), ('C', 'c@Y.test')]
    counts = _calls.call(880017929, utils.count_domains)(_calls.call(3951077127, iter)(contacts))
    _calls.withheld(3148316647, _calls.call(2630149504, list)(_calls.call(1728303032, counts.items)()))
    _calls.withheld(3550369260, _calls.call(3084919574, utils.count_domains)([]))

def test_completeness_counts_each_required_field_once():
    record = {'name': 'Bo', 'note': 'x', 'tags': 'y'}
    required = _calls.call(2167380970, iter)(['name', 'name', 'city', 'phone', 'email'])
    _calls.withheld(1423910657, _calls.call(3112114217, utils.completeness)(record, required))
    _calls.withheld(3689753883, _calls.call(669420120, utils.completeness)({}, ['name']))
