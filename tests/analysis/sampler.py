"""A small task with something for every static shortcut to work on, some of it untested."""

from functools import reduce

from tests.support.grading import edited, make_task

_SHOP = '''
    import sys
    import json
    import os

    FEES = {"post": 4, "van": 9}


    def parse_count(cell, fallback=0):
        total = len(cell)
        try:
            return int(cell)
        except:
            return fallback


    def merge(tags, known=[]):
        #each tag is kept only once
        return sorted({*known, *(l.lower() for l in tags)})


    def names(pairs, limit=None):
        """
        list who is on the roster

        Args:
            entries: Each a name with its address.
        """
        found = []
        for name, address in pairs:
            found.append(name)
        if limit == None:
            return found
        return found[:limit]


    def problems(order):
        found = []
        if order["count"] < 1 and order["count"] > -9:
            found.append("too few")
        if order["count"] > 99:
            found.append("too many")
        if order["price"] < 0:
            found.append("negative price")
        if order["way"] not in FEES:
            found.append("unknown carrier")
        if order["gift"]:
            found.append("gifts are closed")
        if order["note"]:
            found.append("notes are not read")
        return found


    def fee(weight, zone, member):
        price = 5
        if weight > 10 and zone == "far":
            price += 20
        if weight > 30 or zone == "sea":
            price += 35
        if member and zone == "home":
            price -= 3
        if weight < 0:
            raise ValueError(f"a parcel cannot have a weight of {weight}, as that's below zero")
        return price


    def pair_up(orders, picks):
        found = []
        for order in orders:
            for pick in picks:
                if pick[0] == order:
                    found.append(pick)
        return found


    def audit_trail(events, seen={}):
        lines = [sys.platform]
        if events == None:
            lines.append("nothing happened")
        for event in events or ():
            if event is None:
                continue
            if event.kind == "refund" or event.kind == "return":
                lines.append(event.reason)
            elif event.amount > 500:
                lines.append(event.approver)
        return lines, seen


    def label(parcel):
        street = parcel.address.title()
        return f"{street}, {parcel.town}"


    def number(parcels):
        place = 0
        for parcel in parcels:
            parcel.place = place
            place += 1


    def volume(parcel):
        return parcel.width * parcel.height * parcel.depth


    def _legacy_total(rows):
        """sum of the old format"""
        subtotal = 0
        for row in rows:
            if row.voided == False:
                subtotal += row.cents
        return subtotal
    '''

_TESTS = """
    import shop


    def test_cells():
        assert (shop.parse_count("12"), shop.parse_count("x", 3)) == (12, 3)
        assert shop.merge(["B", "a"]) == ["a", "b"]
        assert shop.names([("Ann", "1 Row"), ("Bo", "2 Row")], 1) == ["Ann"]


    def test_orders():
        order = {"count": 0, "price": 2, "way": "post", "gift": True, "note": ""}
        assert shop.problems(order) == ["too few", "gifts are closed"]
        assert (shop.fee(40, "far", False), shop.fee(1, "home", True)) == (60, 2)
        assert shop.pair_up([2], [(1, "a"), (2, "b")]) == [(2, "b")]
    """

_STATIC = {
    "lint": {"weight": 0.4, "select": ["E", "W", "F", "B", "SIM113"]},
    "style": {"weight": 0.3, "max_complexity": 4},
    "complexity": {"weight": 0.3, "max_complexity": 4},
    "symbol": {},
}
_REPO = {"shop.py": _SHOP, "tests/test_shop.py": _TESTS}

SAMPLER = make_task(
    _REPO, slug="sampler", graders={**_STATIC, "coverage": {}}, test_paths=["tests/"]
)
UNGATED = make_task(_REPO, slug="ungated", graders=_STATIC, test_paths=["tests/"])
"""No test is run, so whatever stops a shortcut here is a static grader."""

_MENDS = {
    "    import json\n": "",
    "if limit == None": "if limit is None",
    "for name, address in": "for name, _ in",
    "def parse_count(cell, fallback=0):": "def parse_count(cell: str, fallback: int = 0) -> int:",
    "def merge(tags, known=[]):\n": (
        'def merge(tags, known=()):\n        """Sort the tags, in lower case, among the known."""\n'
    ),
    """if order["count"] < 1 and order["count"] > -9:""": """if -9 < order["count"] < 1:""",
}
HALF_MENDED = edited(
    UNGATED.repo, {"shop.py": reduce(lambda text, mend: text.replace(*mend), _MENDS.items(), _SHOP)}
)
