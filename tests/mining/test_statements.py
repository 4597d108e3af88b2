import pytest
from hypothesis import given
from hypothesis import strategies as st

from task_builder.mining.reading.code import Code
from task_builder.mining.rejection import RejectedError
from task_builder.mining.statements.model import Writer
from task_builder.mining.statements.prose import Censor, describe
from tests.evaluation.model_server import ModelServer, Raw, reply
from tests.mining.history import AUTHOR, brief_of
from whetstone.evaluation.endpoint import EndpointError

FIX = "return round(sum(prices) * (1 - _rate_of(coupon)), 2)"
CART = {
    "shop/cart.py": """\
        class Cart:
            def total(self, prices):
                return sum(prices)
        """
}
COUPONS = {
    "shop/cart.py": f'''\
        def _rate_of(coupon):
            if coupon not in (None, "TEN"):
                raise KeyError(
                    f"there is no coupon "
                    f"called {{coupon}}"
                )
            return 0.1 if coupon else 0


        class Cart:
            def total(self, prices, *, coupon=None):
                """The sum, less any discount."""
                self.last_coupon = coupon
                {FIX}
        ''',
    "tests/test_cart.py": """\
        def test_coupon_takes_a_tenth_off():
            cart = Cart()
            assert cart.total([10], coupon="TEN") == 9
            assert cart.last_coupon == "TEN"


        def test_unknown():
            with pytest.raises(KeyError, match="no coupon called X"):
                Cart().total([], coupon="X")
        """,
}
MENDED = [f"tests/test_cart.py::test_{name}" for name in ("coupon_takes_a_tenth_off", "unknown")]
ISSUE = "Totals ignore coupons\n\nA known coupon should lower the cart's total by one tenth."


@pytest.mark.parametrize(
    ("message", "prose"),
    [
        ("Round totals (#12)\n\nFixes #3, #4 and acme/shop#5.", "Round totals"),
        ("Round totals\n\nCo-authored-by: A B <a@b.org>\nSigned-off-by: C", "Round totals"),
        ("Round totals. Thanks @someone for the report.", "Round totals."),
        (f"Round totals, as {AUTHOR} asked", "Round totals, as asked"),
        ("Round totals, broken in 0f71fe7a.", "Round totals, broken."),
        ("Round totals, which stopped working with #12", "Round totals, which stopped working"),
        ("Round totals. See https://example.org/pull/1", "Round totals."),
        ("Round [totals](https://example.org) :issue:`12`", "Round totals"),
        ("Round totals {issue}`12` {pr}`13`", "Round totals"),
        ("Merge pull request #1 from a/b\r\n\r\nRound totals", "Round totals"),
        ("Round totals\n\n* fix lint\n\n* add tests\n\n* Round totals", "Round totals"),
        (f"Round totals\n\n    {FIX}", "Round totals"),
        ("Parse http://shop.test/a with `@cached`", "Parse http://shop.test/a with `@cached`"),
        ("Keep defaced, 1234567 and total()", "Keep defaced, 1234567 and total()"),
    ],
)
def test_prose_keeps_what_describes_the_change(message, prose):
    assert describe([message], "", Censor({AUTHOR}, "get('http://shop.test/a')", [FIX])) == prose


def test_the_changelog_entry_follows_the_subject():
    entry = "Version 2.1\n-----------\nUnreleased\n-   Halves now go\n    upwards. :pr:`9`"
    prose = describe(["Round totals\n\nBanks do otherwise."], entry, Censor((), "", ()))
    assert prose == "Round totals\n\nHalves now go\nupwards.\n\nBanks do otherwise."


def test_a_statement_has_what_the_tests_need_and_not_the_fix():
    text = brief_of("Take coupons", CART, COUPONS).statement(MENDED).text
    assert "def total(self, prices, *, coupon=None)" in text
    assert "`last_coupon`" in text
    assert "there is no coupon called {coupon}" in text
    assert "\n    TEN\n" in text
    assert "- KeyError" in text
    assert "_rate_of" not in text


def test_new_documentation_and_short_flags_are_stated():
    before = {"shop/cli.py": 'def run(args):\n    """Runs."""\n    return 0\n'}
    after = {
        "shop/cli.py": 'def run(args):\n    """Runs.\n\n    It can be quiet.\n    """\n'
        '    return "-q" in args\n',
        "tests/test_cli.py": 'def test_it():\n    assert run(["-q"])\n',
        "NEWS": "Try:\n\n```sh\nshop --hush\n\nshop --hush\n```\n",
    }
    text = brief_of("Offer silence", before, after).statement(["tests/test_cli.py::test_it"]).text
    assert "    def run(args)\n\n    It can be quiet.\n" in text
    assert "\n    -q\n" in text
    assert "```sh\nshop --hush\n\nshop --hush\n```" in text


def test_of_a_documented_list_only_the_new_item_is_stated():
    def cart(*items):
        listed = "".join(f"\n    - {item}" for item in items)
        return (
            f'def total(**options):\n    """Options:\n{listed}\n    """\n    return {len(items)}\n'
        )

    test = "def test_rounding():\n    assert total() == 2\n"
    after = {"cart.py": cart("tax: a rate", "round: to cents"), "test_cart.py": test}
    text = brief_of("Round", {"cart.py": cart("tax: a rate")}, after).around("")
    assert "- round: to cents" in text and "tax" not in text


def test_a_message_is_stated_if_a_test_checks_only_the_word_before_a_value():
    after = {
        "shop/cart.py": 'def check(tag):\n    fail(f"that is not allowed here; saw `{tag}`")\n',
        "tests/test_cart.py": 'def test_it():\n    assert "saw `odd`" in said(check, "odd")\n',
    }
    assert brief_of("Explain", CART, after).interface.messages == [
        "that is not allowed here; saw `{tag}`"
    ]


def test_a_poor_message_shows_some_tests_and_hides_the_rest():
    statement = brief_of("cart tests", CART, COUPONS).statement(MENDED)
    assert statement.quoted_tests == (MENDED[1],)
    assert "def test_unknown" in statement.text
    assert "== 9" not in statement.text


FULL = (
    "Accept coupons at checkout\n\nCustomers holding a valid voucher pay a tenth less, rounded"
    " to cents. Any unknown voucher is refused, and the basket remembers which was offered."
)


def test_a_full_message_shows_no_test():
    assert "def test" not in brief_of(FULL, CART, COUPONS).statement(MENDED).text


@pytest.mark.parametrize(("old_result", "shown"), [("0", 1), ("0, 'EUR'", 0)])
def test_a_test_that_replaces_a_private_function_is_shown_if_that_changes(old_result, shown):
    cart = "def _rate():\n    return {}\ndef total():\n    return {}\n"
    tests = """\
        def test_rate(monkeypatch):
            monkeypatch.setattr(cart, "_rate", lambda: (1, "USD"))
        def test_total():
            assert cart.total() == 2
        """
    after = {"cart.py": cart.format("0, 'EUR'", 2), "test_cart.py": tests}
    mended = ("test_cart.py::test_rate", "test_cart.py::test_total")
    statement = brief_of(FULL, {"cart.py": cart.format(old_result, 1)}, after).statement(mended)
    assert statement.quoted_tests == mended[:shown]
    assert statement.text.count('(1, "USD")') == shown


def test_a_poor_message_with_nothing_to_show_is_rejected():
    lone = {"tests/test_cart.py": "def test_it():\n    assert Cart().total([0.001]) == 0\n"}
    with pytest.raises(RejectedError, match="says too little"):
        brief_of("fix tests", CART, COUPONS | lone).statement(["tests/test_cart.py::test_it"])


def test_javascript_is_read_too():
    before = {"lib/cart.js": "class Cart {\n  size() {\n    return /'/.test('');\n  }\n}\n"}
    after = {
        "lib/cart.js": before["lib/cart.js"][:-2]
        + "  /**\n   * Empties it.\n   */\n  clear(options = {}) {\n"
        + "    if (!options.force) throw new Error(`cart ${this.id} is locked`);\n  }\n}\n",
        "lib/cart.test.js": """\
            describe('a cart', () => {
              test.each([[1], [2]])('refuses when locked %i times', () => {
                expect(() => new Cart().clear({ force: false })).toThrow(/is locked/);
              });
            });
            """,
    }
    mended = ["lib/cart.test.js::a cart::refuses when locked 1 times"]
    text = brief_of("Offer clearing", before, after).statement(mended).text
    assert "    clear(options = {})\n\n    Empties it.\n" in text
    assert "`force`" in text
    assert "cart ${this.id} is locked" in text
    assert "- a cart refuses when locked %i times" in text


def test_go_is_read_too():
    before = {"cart.go": "package shop\n\ntype Cart struct {\n\tItems int\n}\n"}
    after = {
        "cart.go": before["cart.go"].replace("int\n", "int\n\tLocked bool\n")
        + "\n// Clear empties an open cart.\nfunc (c *Cart) Clear(v interface{}) (int, error) {\n"
        + '\treturn 0, fmt.Errorf("cart %d is locked", 1)\n}\n',
        "cart_test.go": "package shop\n\nfunc TestClear(t *testing.T) {\n"
        '\t_, err := (&Cart{Locked: true}).Clear(nil)\n\tsame(err, "cart 1 is locked")\n}\n',
    }
    text = brief_of("Offer clearing", before, after).statement(["cart_test.go::TestClear"]).text
    assert "func (c *Cart) Clear(v interface{}) (int, error)\n\n    Clear empties" in text
    assert "`Locked` (`Cart` in cart.go)" in text
    assert "cart %d is locked" in text


PIECES = [*"\"'`\\/*#(){}\n :", '"""', "def f", "func F", "class C", "test(", ".each", "\t"]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["python", "javascript", "go"]))
def test_any_text_can_be_read(pieces, language):
    code = Code("".join(pieces), language)
    assert [*map(len, code.lines)] == [*map(len, code.masked_lines)] == [*map(len, code.bare_lines)]
    for definition in code.definitions:
        code.signature(definition), code.documentation(definition)
        assert definition.first in code.span(definition)


def written(*script):
    with ModelServer(*script) as server:
        writer = Writer(server.url, "scribe", "key", retries=0)
        return writer.statement(brief_of("cart tests", CART, COUPONS)), server.requests


def test_a_model_writes_the_issue_and_the_interface_is_still_added():
    statement, (request,) = written(reply(f"<think>{FIX}</think>{ISSUE} See #12."))
    assert (statement.model, statement.title) == ("scribe", "Totals ignore coupons")
    assert statement.text.startswith(f"{ISSUE}\n\n")
    assert "there is no coupon called {coupon}" in statement.text
    assert FIX in request["messages"][1]["content"]


@pytest.mark.parametrize(
    "leak",
    [
        f"Just `{FIX}`.",
        "Add a helper, _rate_of.",
        "Make test_unknown pass.",
        'assert cart.total([10], coupon="TEN") == 9\nassert cart.last_coupon == "TEN"',
    ],
)
def test_a_leak_is_sent_back_once_and_never_used(leak):
    statement, requests = written(reply(f"{ISSUE}\n{leak}"), reply(ISSUE))
    assert leak not in statement.text
    assert "cannot be used" in requests[1]["messages"][-1]["content"]
    assert written(*[reply(f"{ISSUE}\n{leak}")] * 2)[0] is None


def test_an_outage_of_the_endpoint_rejects_nothing():
    with pytest.raises(EndpointError):
        written(Raw(503))
