"""A small project to build tasks from, and ways to make others."""

import zipfile

from task_builder.build.preparation.preparing import prepare
from task_builder.projects.releases import Source
from tests.support.commands import write_files

PRICES = """\
def subtotal(prices, counts):
    total = 0
    for price, count in zip(prices, counts):
        total += price * count
    return total


def discounted(amount, percent):
    if percent > 50:
        percent = 50
    return amount - amount * percent // 100


def shipping(weight):
    if weight <= 2:
        return 5
    return 5 + (weight - 2) * 3


def bill(prices, counts, percent, weight):
    goods = discounted(subtotal(prices, counts), percent)
    return goods + shipping(weight)


def instalments(amount, months):
    share = amount // months
    return [share] * (months - 1) + [amount - share * (months - 1)]


def label(name, width):
    name = name.strip().upper()
    return name.ljust(width, ".")
"""
_CASES = {
    "subtotal": ["([3, 4], [2, 5]) == 26", "([7, 1], [3, 3]) == 24", "([5, 6], [4, 1]) == 26"],
    "discounted": ["(200, 10) == 180", "(90, 20) == 72", "(100, 80) == 50", "(40, 70) == 20"],
    "shipping": ["(1) == 5", "(0) == 5", "(4) == 11", "(7) == 20"],
    "bill": ["([10, 20], [4, 3], 10, 5) == 104", "([50, 25], [2, 4], 25, 6) == 167"],
    "instalments": ["(10, 3) == [3, 3, 4]", "(9, 2) == [4, 5]", "(14, 4) == [3, 3, 3, 5]"],
    "label": ["(' ab ', 4) == 'AB..'", "(' c', 3) == 'C..'", "(' de', 5) == 'DE...'"],
}
SHOP = {
    "LICENSE": "Anyone may use this.\n",
    "shop/__init__.py": "",
    "shop/prices.py": PRICES,
    "tests/test_prices.py": "from shop import prices\n"
    + "".join(
        f"\n\ndef test_{name}_{number}():\n    assert prices.{name}{case}\n"
        for name, cases in _CASES.items()
        for number, case in enumerate(cases)
    ),
}


def source_of(folder, files, name="shop", **settings):
    return Source(name=name, path=str(write_files(folder / name, files)), **settings)


def prepared(folder, services, files, **settings):
    return prepare(source_of(folder, files, **settings), services)


def offer_wheel(folder, monkeypatch, name, files):
    """Makes it the only package that pip can find."""
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        for path, text in (files | {f"{name}-1.0.dist-info/{k}": about[k] for k in about}).items():
            wheel.writestr(path, text)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
