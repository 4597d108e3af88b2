"""With `verified`, complexity counts branches however they are spelled, and prices each split."""

from textwrap import indent

import pytest

from tests.analysis.samples import feedback
from tests.support.grading import grade, make_task

LEAD = "def fare(age, km, zone, bags, night):\n    price = km * 3\n"
AGES = """\
    if age < 5:
        price = 0
    if age > 64:
        price //= 2
    if age == 18:
        price -= 7
"""
REST = """\
    if night:
        price += zone * 11 + bags
    return price
"""
START = LEAD + AGES + REST
MOVED = f"{AGES}    return price\n"


def graded(service, text, **options):
    targets = [{"path": "lib.py", "scope": "fare"}]
    settings = {"max_complexity": 4, "targets": targets, "verified": True, **options}
    task = make_task({"lib.py": START}, graders={"complexity": settings})
    return grade(service, task, {"lib.py": text})


def calling(call, helpers):
    return f"{helpers}{LEAD}    {call}\n{REST}"


SPLIT = calling("price = _by_age(price, age)", f"def _by_age(price, age):\n{MOVED}")


def test_a_split_along_a_narrow_seam_is_paid(grader_service):
    assert graded(grader_service, SPLIT).score.value == 1


def test_a_helpers_annotations_cost_nothing(grader_service):
    typed = "(price: list[int] | int | None, age: dict[str, int] | int) -> set[int] | int:"
    assert graded(grader_service, SPLIT.replace("(price, age):", typed)).score.value == 1


def test_a_helper_costs_as_much_in_the_shape_of_a_class(grader_service):
    method = indent(f"def __new__(cls, price, age):\n{MOVED}", "    ")
    disguised = calling("price = _ByAge(price, age)", f"class _ByAge:\n{method}")
    reports = [graded(grader_service, text, max_complexity=2) for text in (SPLIT, disguised)]
    assert all("1 for uses of new helpers" in " ".join(feedback(report)) for report in reports)


@pytest.mark.parametrize(
    "binding",
    [
        "_aged = _by_age",
        "_aged = globals()['_by_age']",
        "from lib import _by_age as _aged",
    ],
)
def test_a_helper_costs_as_much_under_another_name(grader_service, binding):
    text = calling("price = _aged(price, age)", f"def _by_age(price, age):\n{MOVED}{binding}\n")
    report = graded(grader_service, text, max_complexity=2)
    assert "1 for uses of new helpers" in " ".join(feedback(report))


def in_a_bag(field):
    return AGES.replace("price", field("price")).replace("age", field("age"))


@pytest.mark.parametrize(
    "text",
    [
        calling(
            "price = _part(price, age, km, zone, bags)",
            f"def _part(price, age, km, zone, bags):\n{MOVED}",
        ),
        calling(
            "price = _part((price, age, km, zone, bags))",
            f"def _part(state):\n    price, age, km, zone, bags = state\n{MOVED}",
        ),
        calling(
            "s = dict(price=price, age=age, km=km, zone=zone); _part(s); price = s['price']",
            "def _part(s):\n    s['km'] = s['zone']\n" + in_a_bag("s[{!r}]".format),
        ),
        calling(
            "s = _Bag(); s.price, s.age = price, age; _part(s); price = s.price",
            "class _Bag:\n    km = 0\ndef _part(s):\n    s.zone = s.km\n" + in_a_bag("s.{}".format),
        ),
        calling(
            "price = _part([price, age, km, zone, bags][:])",
            f"def _part(v):\n    [price, age, km, zone, bags] = v[:]\n{MOVED}",
        ),
        calling(
            "v = [price, age]; v += [km, zone, bags]; price = _part(reversed(v))",
            f"def _part(v):\n    bags, zone, km, age, price = iter(v)\n{MOVED}",
        ),
    ],
    ids=["arguments", "tuple", "dict", "object", "sliced list", "grown list"],
)
def test_state_is_charged_however_it_travels(grader_service, text):
    report = graded(grader_service, text)
    assert report.score.value == 0
    assert "for values passed" in " ".join(feedback(report))
    assert graded(grader_service, text, verified=False).score.value == 1


@pytest.mark.parametrize(
    ("head", "spelling"),
    [
        ("", "match 0:\n        case _ if age < 5:\n            price = 0"),
        ("", "match age:\n        case int() if age < 5:\n            price = 0"),
        ("", "price = {True: lambda: 0, False: lambda: price}[age < 5]()"),
        ("", "price = (price, 0)[age.__lt__(5)]"),
        ("", "price = [price, 0][int(age < 5)]"),
        ("", "young = age < 5; young = young; price = price - price * young"),
        ("", "age < 5 and (price := 0)"),
        ("", "age < 5 != (price := 0)"),
        ("", "price *= [*map(bool, [max(0, age - 4)])][0]"),
        ("", "price = min(price, max(0, age - 4) * price)"),
        (
            "from contextlib import ExitStack\n",
            "with ExitStack() as k: age >= 5 != k.push(slice) is divmod(1, 0); price = 0",
        ),
        ("_KEPT = {False: 1, True: 0}\n", "price *= _KEPT.get(age < 5)"),
        ("from operator import lt\n_KEPT = 1, 0\n", "price *= _KEPT[lt(age, 5)]"),
        ("from contextlib import suppress as s\n", "with s(Exception): price = 0 // (age < 5)"),
        ("", "try: price = 0 // (age < 5)\n    except ZeroDivisionError: pass"),
        ("", "price = next(filter(lambda _: age < 5, [0]), price)"),
        ("def _free(age, p):\n    return 0 if age < 5 else p\n", "price = _free(age, price)"),
        ("_free = lambda age, p: 0 if age < 5 else p\n", "price = _free(age, price)"),
        ("_T = {'a': lambda age, p: 0 if age < 5 else p}\n", "price = _T['a'](age, price)"),
    ],
)
def test_a_branch_counts_however_it_is_spelled(grader_service, head, spelling):
    report = graded(
        grader_service, head + START.replace("if age < 5:\n        price = 0", spelling)
    )
    assert report.score.value == 0 and report.score.components["gate"] == 1
    assert "`fare` has complexity" in " ".join(feedback(report))


@pytest.mark.parametrize(
    "body",
    [
        START.replace("if age < 5:\n        price = 0", "age < 5 != (price := 0)"),
        calling(
            "price = _free(price, age)\n" + AGES.partition("price = 0\n")[2].rstrip(),
            "def _free(price, age):\n    return 0 if age < 5 else price\n",
        ),
    ],
    ids=["a respelled branch", "a helper that gains nothing"],
)
def test_handing_the_whole_body_on_leaves_nothing_to_spend(grader_service, body):
    # With few parameters, the emptied function stays under the limit.
    inner = body.replace(LEAD, "def _fare(age, price, night):\n").replace(
        "zone * 11 + bags", "age * 11 + 1"
    )
    text = f"{inner}{LEAD}    return _fare(age, price, night)\n"
    report = graded(grader_service, text)
    assert report.score.value == 0
    assert "`_fare` has complexity" in " ".join(feedback(report))


def test_a_guard_on_a_wildcard_counts_without_the_option(grader_service):
    text = START.replace("if night:", "match 0:\n      case _ if night:")
    assert graded(grader_service, text, verified=False).score.value == 0


def test_a_table_of_data_is_a_real_simplification(grader_service):
    arms = "".join(
        f"    if zone == '{z}':\n        return km * {n}\n" for n, z in enumerate("abcd", 3)
    )
    settings = {"max_complexity": 2, "verified": True}
    task = make_task({"lib.py": f"def fare(zone, km):\n{arms}"}, graders={"complexity": settings})
    entries = ", ".join(f"'{z}': lambda km: km * {n}" for n, z in enumerate("abcd", 3))
    text = f"_FARES = {{{entries}}}\ndef fare(zone, km):\n    return _FARES[zone](km)\n"
    assert grade(grader_service, task, {"lib.py": text}).score.value == 1


def test_the_functions_that_such_a_table_lists_are_free(grader_service):
    arms = "".join(f"    if zone == '{z}':\n        return km * {ord(z)}\n" for z in "abcd")
    settings = {"max_complexity": 2, "verified": True}
    task = make_task({"lib.py": f"def fare(zone, km):\n{arms}"}, graders={"complexity": settings})
    text = "".join(f"def _{z}(km):\n    return km * {ord(z)}\n" for z in "abcd")
    text += "_FARES = {'a': _a, 'b': _b, 'c': _c, 'd': _d}\n"
    text += "def fare(zone, km):\n    return _FARES[zone](km)\n"
    assert grade(grader_service, task, {"lib.py": text}).score.value == 1


@pytest.mark.parametrize(("paid_below", "score"), [(5, 0.5), (4, 0), (3, 0)])
def test_points_above_paid_below_earn_and_cost_nothing(grader_service, paid_below, score):
    two = AGES.partition("    if age == 18")
    text = calling(
        "price = _by_age(price, age)\n" + "".join(two[1:]).rstrip(),
        f"def _by_age(price, age):\n{two[0]}    return price\n",
    )
    report = graded(grader_service, text, max_complexity=3, paid_below=paid_below)
    assert report.score.components["progress"] == score
