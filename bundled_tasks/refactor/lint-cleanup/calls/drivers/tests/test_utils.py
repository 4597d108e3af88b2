import pytest
import utils

def test_headers_become_field_names():
    _calls.withheld(354059320, _calls.call(4070129325, utils.normalize_header)(' E-mail Address '))

def test_counts_may_have_separators():
    _calls.withheld(1429797742, _calls.call(2197642553, utils.parse_count)('12,500'))

def test_unreadable_counts_take_the_default():
    _calls.withheld(1095845161, _calls.call(3043946105, utils.parse_count)('n/a'))
    _calls.withheld(1241207804, _calls.call(1643773002, utils.parse_count)(None, default=-1))

def test_settings_skip_blanks_and_comments():
    text = '# profile\n\nsheet = Leads\ncountry=NZ\n'
    _calls.withheld(65817392, _calls.call(636498194, utils.parse_settings)(text))

def test_a_setting_needs_an_equals_sign():
    with _calls.call(3686825220, pytest.raises)(ValueError, match='expected key = value'):
        _calls.call(1134119667, utils.parse_settings)('sheet Leads')

def test_tags_are_merged_in_order():
    _calls.withheld(1629437205, _calls.call(1056442537, utils.merge_tags)('Press; VIP;', ['vip']))
    _calls.withheld(3175744356, _calls.call(594006031, utils.merge_tags)('donor'))

def test_lacking_cells_take_their_defaults():
    row = {'Full Name': ' Ada ', 'Country': None}
    _calls.withheld(3320147698, _calls.call(1771645173, utils.build_record)(row))
    _calls.withheld(862950706, _calls.call(1946611795, utils.build_record)(row, {'country': 'NZ'}))

def test_notes_are_flattened_and_cut():
    _calls.withheld(4294127336, _calls.call(2278382339, utils.shorten)('call\n  back soon'))
    _calls.withheld(1590813916, _calls.call(3516819920, utils.shorten)('call back soon', 5))

def test_domains_are_counted():
    contacts = [('A', 'a@one.test'), ('B', 'b@ONE.test'), ('C', 'unknown')]
    _calls.withheld(827334143, _calls.call(1728819735, utils.count_domains)(contacts))

def test_completeness_is_the_share_of_filled_fields():
    _calls.withheld(2555334310, _calls.call(2972346053, utils.completeness)({'name': 'Ada', 'city': ''}, ['name', 'city']))
    _calls.withheld(3370003237, _calls.call(4184591755, utils.completeness)({}, []))
