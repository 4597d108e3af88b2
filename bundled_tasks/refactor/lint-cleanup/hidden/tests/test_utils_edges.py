import pytest

import utils


@pytest.mark.parametrize(
    ("header", "field"),
    [("Phone #2", "phone_2"), ("__ZIP__", "zip"), ("???", ""), ("a  /  b", "a_b")],
)
def test_punctuation_in_headers_collapses(header, field):
    assert utils.normalize_header(header) == field


@pytest.mark.parametrize(
    ("cell", "count"),
    [(" 42 ", 42), ("-1,000,000", -1000000), ("+3", 3), ("0", 0), ("1.5", 9), ("", 9)],
)
def test_only_whole_numbers_are_counts(cell, count):
    assert utils.parse_count(cell, 9) == count


def test_settings_split_at_the_first_equals_sign_and_the_last_value_wins():
    text = "filter = a=b\r\n  # note = 1\r\nmode=add\r\nmode = replace\r\nprefix ="
    assert utils.parse_settings(text) == {
        "filter": "a=b",
        "mode": "replace",
        "prefix": "",
    }
    assert utils.parse_settings("") == {}


def test_a_bad_setting_is_quoted_in_full():
    with pytest.raises(ValueError) as caught:
        utils.parse_settings("a = 1\n  dry run  ")
    assert str(caught.value) == (
        "cannot read the profile line 'dry run': expected key = value"
    )


def test_tags_do_not_carry_over_between_calls():
    assert utils.merge_tags("a;B;b") == ["a", "b"]
    assert utils.merge_tags(" ; ") == []


def test_existing_tags_are_left_unchanged():
    existing = ["Staff", "board", "board"]
    assert utils.merge_tags("staff", existing=existing) == ["Staff", "board", "staff"]
    assert existing == ["Staff", "board", "board"]


def test_an_empty_cell_overrides_its_default():
    defaults = {"city": "Oslo", "source": "fair"}
    record = utils.build_record({"City": "", "Age": None}, defaults=defaults)
    assert record == {"city": "", "source": "fair"}
    assert defaults == {"city": "Oslo", "source": "fair"}


def test_records_do_not_carry_over_between_calls():
    assert utils.build_record({"Job Title": "cook\t"}) == {"job_title": "cook"}
    assert utils.build_record({}) == {}


@pytest.mark.parametrize(
    ("limit", "short"),
    [(0, "..."), (6, "met at..."), (11, "met at expo"), (None, "met at expo")],
)
def test_a_note_is_cut_only_past_its_limit(limit, short):
    assert utils.shorten(" met at\texpo ", limit=limit) == short


def test_frequent_domains_come_first():
    contacts = [("A", "a@x.test"), ("B", '"b@c"@y.test'), ("C", "c@Y.test")]
    counts = utils.count_domains(iter(contacts))
    assert list(counts.items()) == [("y.test", 2), ("x.test", 1)]
    assert utils.count_domains([]) == {}


def test_completeness_counts_each_required_field_once():
    record = {"name": "Bo", "note": "x", "tags": "y"}
    required = iter(["name", "name", "city", "phone", "email"])
    assert utils.completeness(record, required) == 0.25
    assert utils.completeness({}, ["name"]) == 0
