import pytest

import utils


def test_headers_become_field_names():
    assert utils.normalize_header(" E-mail Address ") == "e_mail_address"


def test_counts_may_have_separators():
    assert utils.parse_count("12,500") == 12500


def test_unreadable_counts_take_the_default():
    assert utils.parse_count("n/a") == 0
    assert utils.parse_count(None, default=-1) == -1


def test_settings_skip_blanks_and_comments():
    text = "# profile\n\nsheet = Leads\ncountry=NZ\n"
    assert utils.parse_settings(text) == {"sheet": "Leads", "country": "NZ"}


def test_a_setting_needs_an_equals_sign():
    with pytest.raises(ValueError, match="expected key = value"):
        utils.parse_settings("sheet Leads")


def test_tags_are_merged_in_order():
    assert utils.merge_tags("Press; VIP;", ["vip"]) == ["vip", "press"]
    assert utils.merge_tags("donor") == ["donor"]


def test_lacking_cells_take_their_defaults():
    row = {"Full Name": " Ada ", "Country": None}
    assert utils.build_record(row) == {"full_name": "Ada"}
    assert utils.build_record(row, {"country": "NZ"}) == {
        "full_name": "Ada",
        "country": "NZ",
    }


def test_notes_are_flattened_and_cut():
    assert utils.shorten("call\n  back soon") == "call back soon"
    assert utils.shorten("call back soon", 5) == "call..."


def test_domains_are_counted():
    contacts = [("A", "a@one.test"), ("B", "b@ONE.test"), ("C", "unknown")]
    assert utils.count_domains(contacts) == {"one.test": 2}


def test_completeness_is_the_share_of_filled_fields():
    assert utils.completeness({"name": "Ada", "city": ""}, ["name", "city"]) == 0.5
    assert utils.completeness({}, []) == 1.0
