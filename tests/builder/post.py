"""A project of several modules, whose helpers can be moved, reshaped and rewritten."""

TEXT = '''\
"""Small jobs on text."""

import re

_SPACES = re.compile(r" +")
_FILLER = "."


def _squeezed(text):
    return _SPACES.sub(" ", text).strip()


def fitted(text, width, upper=False):
    """The text with single spaces, cut or filled with dots to the width."""
    text = _squeezed(text)
    if upper:
        text = text.upper()
    if len(text) > width:
        return text[: width - 1] + "~"
    return text + _FILLER * (width - len(text))


def _digits(number):
    return [int(digit) for digit in str(number)]


def check_digit(number):
    return sum(_digits(number)) % 7


def rule(width):
    return "-" * width
'''
LABELS = """\
from post import text


def heading(town, width):
    return text.fitted(town, width + 2, True) + text.rule(2)


def code(number):
    return f"{number}/{text.check_digit(number)}"
"""
RECEIPTS = """\
from post.text import fitted, rule


def line(item, price):
    return fitted(item, 8) + str(price)


def footer(shop, width):
    return rule(3) + fitted(shop.title(), width)
"""
_CASES = {
    "labels.heading": [
        "('ely', 3) == 'ELY..--'",
        "('st  ives', 2) == 'ST ~--'",
        "(' bath ', 2) == 'BATH--'",
        "('rye', 4) == 'RYE...--'",
    ],
    "labels.code": ["(18) == '18/2'", "(255) == '255/5'"],
    "receipts.line": [
        "('tea', 3) == 'tea.....3'",
        "('green  lentils', 12) == 'green l~12'",
        "('red  wine', 9) == 'red wine9'",
        "(' jam', 2) == 'jam.....2'",
    ],
    "receipts.footer": ["('my  shop', 9) == '---My Shop..'", "('emporium', 4) == '---Emp~'"],
}
POST = {
    "tests/test_digits.py": "from post.text import check_digit, rule\n\n\n"
    "def test_check_digit():\n    assert check_digit(19) == len(rule(3))\n",
    "post/__init__.py": "",
    "post/text.py": TEXT,
    "post/labels.py": LABELS,
    "post/receipts.py": RECEIPTS,
    "tests/test_post.py": "from post import labels, receipts\n"
    + "".join(
        f"\n\ndef test_{name.partition('.')[2]}_{number}():\n    assert {name}{case}\n"
        for name, cases in _CASES.items()
        for number, case in enumerate(cases)
    ),
}
