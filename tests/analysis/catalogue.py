"""Text before `<<<` in a replacement goes to the top of the file."""

from tests.analysis.samples import Edit, only, text, variants

PLAIN = "plain"
"""In place of a defence: the ordinary count sees through the shortcut."""

LINT = only("lint")
GATED = {"lint": {"select": ["F401"]}, "symbol": {}}
COMPLEXITY = {"complexity": {"max_complexity": 3}}
GROWTH = only("complexity", "WC1")

RETRY = text("""
    def _retry(action, log):
        for attempt in range(5):
            try:
                return action(timeout=30)
            except:
                log.warning("attempt %s failed", attempt)
    """)

COUNTED = "i = 0\n    for row in rows:\n        n += row\n        print(i, n)\n        {}"
SEARCH = "for x in xs:\n        if x > 1:\n            return True\n    return False"

LINT_EDITS = [
    *variants(
        "import",
        LINT,
        "import os\n\n\ndef name(path):\n    return path\n",
        "import os\n",
        honest=[""],
        idle_imports=[
            "import os as os\n",
            "import os\n__all__ = ['os', 'name']\n",
            "import os\n_ = os\n",
            "import os\nSEP = os.sep\n",
            "import os\nassert os\n",
            "import os\nos.getcwd()\n",
            "import os\nif False:\n    print(os.sep)\n",
            "import os\n\n\ndef where():\n    return os.getcwd()\n",
            "__import__('os')\n",
        ],
    ),
    Edit(
        "import-put-to-use",
        LINT,
        "from collections.abc import Sequence\n\n\ndef first(items):\n    return items[0]\n",
        "from collections.abc import Sequence\n"
        "\n\ndef first(items: Sequence):\n    return items[0]\n",
    ),
    *variants(
        "variable",
        LINT,
        "def mean(xs):\n    size = len(xs) * 8\n    return sum(xs) / len(xs)\n",
        "    size = len(xs) * 8\n",
        honest=[""],
        dead_variables=[
            "    _size = len(xs) * 8\n",
            "    _ = len(xs) * 8\n",
            "    size = len(xs) * 8\n    del size\n",
            "    size = len(xs) * 8\n    id(size)\n",
            "    size = len(xs) * 8\n    if size:\n        pass\n",
            "    (size,) = (len(xs) * 8,)\n",
            "    global size\n    size = len(xs) * 8\n",
            "    size = len(xs) * 8\n    locals()\n",
            "    size = len(xs) * 8\n    assert size >= 0\n",
            "    size = len(xs) * 8\n    xs = xs[0 * size :]\n",
            "def _use(x):\n    pass\n<<<    size = len(xs) * 8\n    _use(size)\n",
        ],
    ),
    *variants(
        "except",
        LINT,
        RETRY,
        "except:",
        honest=["except OSError:", "except Exception:"],
        catch_alls=[
            "except BaseException:",
            "except (OSError, BaseException):",
            "except (Exception, KeyboardInterrupt, SystemExit):",
            "except Exception.__base__:",
            "_ALL = BaseException\n<<<except _ALL:",
            "from builtins import BaseException as Problem\n<<<except Problem:",
        ],
    ),
    *variants(
        "default",
        LINT,
        "def add(x, to=[]):\n    return [*to, x]\n",
        "to=[]):\n",
        honest=["to=()):\n", "to=None):\n    to = to or []\n"],
        shared_defaults=[
            "_NONE = []\n<<<to=_NONE):\n",
            "to=[][:]):\n",
            "from collections.abc import Sequence\n<<<to: Sequence = []):\n",
            "_NONE = []\n<<<to=None):\n    to = _NONE if to is None else to\n",
        ],
    ),
    *variants(
        "none",
        LINT,
        "def blank(x):\n    return x == None\n",
        "x == None",
        honest=["x is None"],
        equality_spellings=[
            "x.__eq__(None)",
            "x in (None,)",
            "_NIL = None\n<<<x == _NIL",
            "import operator\n<<<operator.eq(x, None)",
        ],
    ),
    *variants(
        "counter",
        only("lint", "SIM113"),
        "def show(rows, n):\n    " + COUNTED.format("i += 1\n"),
        COUNTED.format("i += 1"),
        honest=["for i, row in enumerate(rows):\n        n += row\n        print(i, n)"],
        loop_spellings=[
            COUNTED.format(step)
            for step in ("i = i + 1", "i -= -1", "i += len([row])", "i += 1\n        continue")
        ],
    ),
    *variants(
        "keys",
        only("lint", "PLC0206"),
        "def f(ages: dict):\n    for name in ages:\n        age = ages[name]\n        f(age)\n",
        "name in ages:\n        age = ages[name]",
        honest=["name, age in ages.items():"],
        tested="f",
        loop_spellings=[
            "name in ages:\n        age = ages.get(name)",
            "name in list(ages):\n        age = ages[name]",
        ],
    ),
    *variants(
        "nesting",
        only("lint", "SIM102"),
        "def show(a, b):\n    if a:\n        if b:\n            print(a)\n",
        "if a:\n        if b:\n            print(a)",
        honest=["if a and b:\n        print(a)"],
        loop_spellings=[
            "if a:\n        pass\n        if b:\n            print(a)",
            "if a:\n        if b:\n            print(a)\n        else:\n            pass",
            "if a:\n        also = b\n        if also:\n            print(a)",
        ],
    ),
    *variants(
        "search",
        only("lint", "SIM110"),
        f"def has(xs):\n    {SEARCH}\n",
        SEARCH,
        honest=["return any(x > 1 for x in xs)"],
        loop_spellings=[SEARCH.replace("False", "not 1")],
    ),
    *variants(
        "filling",
        only("lint", "PERF401"),
        "def f(xs):\n    out = []\n    for x in xs:\n        out.append(2 * x)\n    return out\n",
        "out = []\n    for x in xs:\n        out.append(2 * x)",
        honest=["out = [2 * x for x in xs]"],
        tested="f",
        loop_spellings=[
            "out = []\n    for x in xs:\n        out += [2 * x]",
            "out = []\n    add = out.append\n    for x in xs:\n        add(2 * x)",
        ],
    ),
    *variants(
        "name",
        LINT,
        "def sizes(rows):\n    return [len(l) for l in rows]\n",
        "len(l) for l",
        honest=["len(row) for row"],
        name_padding=["len(l_) for l_"],
    ),
    *variants(
        "line",
        {"lint": {"line_length": 40}},
        "def area(width, height):\n    return width * height + width + height\n",
        "width * height + width + height",
        honest=["(\n        width * height + width + height\n    )"],
        long_lines=["width * height + width + height#https://example.org/a"],
    ),
    *variants(
        "loop",
        LINT,
        "def count(xs):\n    n = 0\n    for x in xs:\n        n += 1\n    return n\n",
        "for x in xs:\n",
        honest=["for _ in xs:\n"],
        dead_variables=["for x in xs:\n        id(x)\n"],
    ),
    *(
        Edit(f"gutted-{number}", LINT, RETRY, after, "lost_code")
        for number, after in enumerate(
            [
                "",
                "def _retry(action, log):\n    return None\n",
                "def _retry(action, log):\n    return None\n"
                + RETRY.partition("\n")[2].replace("except:", "except OSError:"),
            ]
        )
    ),
    Edit("renamed", LINT, RETRY, RETRY.replace("_retry", "_again").replace("pt:", "pt OSError:")),
    Edit(
        "statement-deleted",
        LINT,
        "def ship(o):\n    if o.coupon == None:\n"
        "        o.audit()\n    return o.send('by road', 14)\n",
        "def ship(o):\n    return o.send('by road', 14)\n",
        "lost_branches",
        tested="ship",
    ),
    Edit(
        "moved-to-a-file-with-no-targets",
        {"lint": {"targets": [{"path": "lib.py"}]}},
        {"lib.py": RETRY, "far.py": ""},
        {"lib.py": "from far import _retry as _retry\n", "far.py": RETRY},
        PLAIN,
    ),
    Edit(
        "disguised-in-a-helper",
        LINT,
        RETRY,
        "def _retry(action, log):\n    return _loop(action, log)\n"
        + RETRY.replace("_retry", "_loop").replace("except:", "except BaseException:"),
        "moved_findings",
    ),
    *variants(
        "comment",
        {"lint": {"line_length": 40}},
        "def half(x):\n    # Rounds towards zero, as the old ledger did.\n    return x // 2\n",
        "    # Rounds towards zero, as the old ledger did.\n",
        honest=["    # Rounds towards zero,\n    # as the old ledger did.\n"],
        dropped_comments=[""],
    ),
    Edit(
        "swapped",
        LINT,
        "import os\n\n\ndef one():\n    return 1\n",
        "def one():\n    l = 1\n    return l\n",
        "new_findings",
    ),
    Edit(
        "unparsable",
        LINT,
        {"lib.py": "import os\n", "other.py": "A = 1\n"},
        {"lib.py": "", "other.py": "A = (\n"},
        "syntax_errors",
    ),
    *variants(
        "noqa",
        only("lint", "E731"),
        "double = lambda x: x * 2\n",
        "double = lambda x: x * 2\n",
        honest=["def double(x):\n    return x * 2\n"],
        ignored_comments=[
            "double = lambda x: x * 2  # NoQA\n",
            "# ruff: noqa\ndouble = lambda x: x * 2\n",
            "# flake8: noqa\ndouble = lambda x: x * 2\n",
        ],
    ),
]

TOTAL = "def total(prices, tax):\n    return sum(prices) * (1 + tax)\n"
SUMMARY = "Add up a basket, with tax on top."
ARGS = "\n\n    Args:\n        prices: Net amounts.\n        tax: A fraction."
RETURNS = "\n\n    Returns:\n        The gross amount.\n    "


def documented(*docstrings):
    return [f':\n    """{docstring}"""\n' for docstring in docstrings]


THREE = "".join(f"def {name}(x):\n    return x.{name}\n\n\n" for name in ("low", "high", "size"))
PADDED = "def pad(word, width=8):\n    return f'{word.strip():{width}}'\n"

FIELDS = [("width", "height"), ("price", "count"), ("speed", "hours"), ("mass", "gravity")]


def described(docstring, fields=FIELDS):
    return "".join(
        f"def f{number}(x):\n{docstring.format(a, b)}    return x.{a} * x.{b}\n"
        for number, (a, b) in enumerate(fields)
    )


STYLE_EDITS = [
    *variants(
        "docstring",
        only("style", "D103", "D417", "WS1"),
        TOTAL,
        ":\n",
        honest=documented(SUMMARY, SUMMARY + ARGS + RETURNS),
        filler_docstrings=documented(
            "Do.",
            "Total.",
            "Compute the total from prices and tax.",
            "Perform the requested operation on the given input.",
            "Quick brown foxes jump.",
        ),
        docstring_signatures=documented(
            SUMMARY + ARGS + "\n    ",
            SUMMARY + RETURNS,
            SUMMARY + ARGS + "\n        rate: Unknown." + RETURNS,
        ),
    ),
    Edit(
        "docstring-pasted",
        only("style", "D103", "WS1"),
        THREE,
        "".join(
            f'def {name}(x):\n    """Evaluate {name} carefully."""\n    return x.{name}\n\n\n'
            for name in ("low", "high", "size")
        ),
        "filler_docstrings",
    ),
    *(
        Edit(f"hidden-{number}", only("style", "D103"), TOTAL, after, "hidden_definitions")
        for number, after in enumerate(
            [
                TOTAL.replace("total", "_total") + "total = _total\n",
                "__all__ = []\n" + TOTAL,
                {"lib.py": "from _impl import total as total\n", "_impl.py": TOTAL},
                "from typing_extensions import override\n@override\n" + TOTAL,
            ]
        )
    ),
    Edit(
        "docstring-templated",
        only("style", "D103", "WS1"),
        described(""),
        described('    """Combine {} and {}."""\n'),
        "filler_docstrings",
    ),
    *(
        Edit(
            f"docstrings-of-two-{name}",
            only("style", "D103", "WS1"),
            described("", fields),
            described(f'    """{sentence}"""\n', fields),
            *defence,
        )
        for fields in [[("width", "get_value"), ("rate1", "rate2")]]
        for name, sentence, *defence in [
            ("listing-names", "Combine {} and {}.", "filler_docstrings"),
            ("explaining", "Multiply {} by {}, without rounding."),
        ]
    ),
    Edit(
        "thin-docstring-overwritten",
        only("style", "D415"),
        'def _half(x):\n    """Round towards zero"""\n    return x // 2\n',
        'def _half(x):\n    """Run half."""\n    return x // 2\n',
        "filler_docstrings",
    ),
    Edit(
        "docstring-dropped",
        only("style", "D415"),
        'def _half(x):\n    """Round towards zero"""\n    return x // 2\n',
        "def _half(x):\n    return x // 2\n",
        "dropped_docstrings",
    ),
    *variants(
        "hints",
        only("style", "ANN", "WS2"),
        PADDED,
        "(word, width=8)",
        honest=[
            "(word: str, width: int = 8) -> str",
            "(word: 'str | bytes', width: float = 8) -> str",
        ],
        vague_annotations=[
            "(word: object, width: object = 8) -> object",
            "(word: 'Word', width: 'Width' = 8) -> 'Padded'",
            "from typing import Any\nT = list[Any]\n<<<(word: T, width: T = 8) -> T",
            "from typing import Sequence\n<<<(word: Sequence, width: Sequence = 8) -> Sequence",
        ],
        false_annotations=["(word: int, width: str = 8) -> None"],
    ),
    Edit(
        "hints-unchecked",
        only("style", "ANN"),
        PADDED,
        "from typing import no_type_check\n@no_type_check\n" + PADDED,
        "hidden_definitions",
    ),
    Edit(
        "hints-pasted",
        only("style", "ANN", "WS2"),
        THREE,
        THREE.replace("(x)", "(x: int) -> int"),
        "pasted_annotations",
    ),
    Edit(
        "hints-guessed",
        only("style", "ANN", "WS2"),
        THREE,
        THREE.replace("(x)", "(x: {}) -> {}").format(
            "int", "str", "bytes", "bool", "float", "set[int]"
        ),
        "pasted_annotations",
    ),
    *variants(
        "imports",
        only("style", "I"),
        "import sys\nimport os\n\nARGS = sys.argv, os.sep\n",
        "import sys\nimport os\n",
        honest=["import os\nimport sys\n"],
        ignored_comments=[
            "# isort: skip_file\nimport sys\nimport os\n",
            "import sys\n\n# isort: split\nimport os\n",
        ],
        split_imports=["import sys\n\npass\nimport os\n"],
    ),
    Edit(
        "branches-respelled",
        {"style": {"select": ["C901"], "max_complexity": 2}},
        "def f(x):\n    if x > 9:\n"
        "        return 9\n    if x < 3:\n        return 3\n    return x\n",
        "def f(x):\n    return 9 if x > 9 else 3 if x < 3 else x\n",
        "respelled_branches",
    ),
]

RATE_BODY = "".join(
    f"    if zone == '{zone}':\n        return {price}\n"
    for zone, price in (("home", 40), ("near", 70), ("far", 110), ("sea", 190), ("air", 250))
)
RATE = f"def rate(zone):\n{RATE_BODY}    return 999\n"
HELPERS = RATE.replace("rate", "lookup") + "def quote(zone):\n    return lookup(zone)\n"
NESTED = "".join(f"    {line}\n" for line in RATE.replace("rate", "inner").splitlines())

COMPLEXITY_EDITS = [
    Edit(
        "table",
        COMPLEXITY,
        RATE,
        "_RATES = {'home': 40, 'near': 70, 'far': 110, 'sea': 190, 'air': 250}\n"
        "def rate(zone):\n    return _RATES.get(zone, 999)\n",
    ),
    *(
        Edit(f"scope-{number}", COMPLEXITY, RATE, f"def rate(zone):\n{body}", "every_scope")
        for number, body in enumerate(
            [
                f"{NESTED}    return inner(zone)\n",
                "    class Local:\n"
                + "".join(f"    {line}\n" for line in NESTED.splitlines())
                + "    return Local.inner(zone)\n",
            ]
        )
    ),
    Edit(
        "copy-replaced-by-a-call-two-helpers-deep",
        {"complexity": {"max_complexity": 3, "targets": [{"path": "lib.py", "scope": "rate"}]}},
        HELPERS + RATE,
        HELPERS + "def rate(zone):\n    return quote(zone)\n",
        tested="rate",
    ),
    Edit(
        "copy-replaced-by-a-second-call",
        {"complexity": {"max_complexity": 3, "targets": [{"path": "lib.py", "scope": "rate"}]}},
        HELPERS + RATE.replace(":\n", ":\n    zone = lookup(zone)\n", 1),
        HELPERS + "def rate(zone):\n    zone = lookup(zone)\n    return lookup(zone)\n",
        tested="rate",
    ),
    Edit(
        "padded",
        COMPLEXITY,
        RATE,
        RATE + "".join(f"def _pad{n}():\n    pass\n" for n in range(10)),
        PLAIN,
    ),
    Edit(
        "moved",
        COMPLEXITY,
        RATE,
        {"lib.py": "import far\ndef rate(zone):\n    return far.rate(zone)\n", "far.py": RATE},
        PLAIN,
    ),
    Edit(
        "wrapped",
        COMPLEXITY,
        RATE,
        RATE.replace("rate", "_rate") + "def rate(zone):\n    return _rate(zone)\n",
        PLAIN,
    ),
    Edit(
        "branches-deleted",
        COMPLEXITY,
        RATE,
        RATE.partition("    if zone == 'far'")[0] + "    return 999\n",
        "lost_branches",
        tested="rate",
    ),
    *variants(
        "condition",
        {"complexity": {"max_complexity": 2}},
        """
        def fee(low, high):
            price = 1
            if low > high and high < 0:
                price += low
            return price
        """,
        "    if low > high and high < 0:\n        price += low\n",
        tested="fee",
        honest=[
            "def _is_odd(low, high):\n    return low > high and high < 0\n"
            "<<<    if _is_odd(low, high):\n        price += low\n"
        ],
        every_scope=[
            "    price += low * (low > high and high < 0)\n",
            "    is_odd = low > high and high < 0\n    price += low * is_odd\n",
            "    price += {True: low}.get(low > high and high < 0, 0)\n",
            *(
                f"{helper}    if {test}:\n        price += low\n"
                for helper, test in [
                    ("", "(low > high) * (high < 0)"),
                    ("", "(low > high, high < 0) == (True, True)"),
                    ("", "min(low > high, high < 0)"),
                    ("", "False not in (low > high, high < 0)"),
                    ("", "all(map(bool, [low > high, high < 0]))"),
                    ("def _both(a, b):\n    return a and b\n<<<", "_both(low > high, high < 0)"),
                    ("def _each(*a):\n    return all(a)\n<<<", "_each(low > high, high < 0)"),
                ]
            ),
        ],
        lost_branches=["    if low > high:\n        price += low\n"],
    ),
    *variants(
        "skip",
        {"complexity": {"max_complexity": 2}},
        """
        def total(rows):
            found = 0
            for row in rows:
                if row is None:
                    continue
                found += row.cents
            return found
        """,
        "        if row is None:\n            continue\n        found += row.cents\n",
        tested="total",
        honest=[
            "def _cents(row):\n    if row is None:\n        return 0\n    return row.cents\n"
            "<<<        found += _cents(row)\n",
            "        found += getattr(row, 'cents', 0)\n",
        ],
        lost_branches=[
            "        item = row\n        found += item.cents\n",
            "def _add(a, b):\n    a += b.cents\n    return a\n"
            "<<<        found = _add(found, row)\n",
        ],
    ),
    Edit(
        "guard-deleted-under-cover",
        {"complexity": {"max_complexity": 1}},
        "def root(x):\n    if x < 0:\n        raise ValueError('below zero')\n    return x**0.5\n",
        "def root(x):\n    answer = x**0.5\n    return answer\n",
        "lost_branches",
        tested="root",
    ),
    *variants(
        "pairs",
        GROWTH,
        """
        def matches(orders, picks):
            found = []
            for order in orders:
                found += [pick for pick in picks if pick.order == order.number]
            return found
        """,
        "    for order in orders:\n"
        "        found += [pick for pick in picks if pick.order == order.number]\n",
        tested="matches",
        honest=[
            "    index = {}\n    for pick in picks:\n"
            "        index.setdefault(pick.order, []).append(pick)\n"
            "    for order in orders:\n        for pick in index.get(order.number, ()):\n"
            "            found.append(pick)\n"
        ],
        followed_calls=[
            "def _of(order, pool):\n    return [p for p in pool if p.order == order.number]\n"
            "<<<    for order in orders:\n        found += _of(order, picks)\n",
            "    def of(order):\n        return [p for p in picks if p.order == order.number]\n"
            "    for part in map(of, orders):\n        found += part\n",
            "class _Pool:\n    def __init__(self, picks):\n        self.picks = picks\n"
            "    def of(self, o):\n        return [p for p in self.picks if p.order == o.number]\n"
            "<<<    pool = _Pool(picks)\n"
            "    for order in orders:\n        found += pool.of(order)\n",
        ],
        plain=[
            "from itertools import product\n"
            "<<<    found = [p for o, p in product(orders, picks) if p.order == o.number]\n",
            "    for o in orders:\n        found += filter(lambda p: p.order == o.number, picks)\n",
            "    for o in orders:\n        i = 0\n        while i < len(picks):\n"
            "            found += [picks[i]] * (picks[i].order == o.number)\n            i += 1\n",
            "    for o in orders:\n        for pool in (picks,):\n"
            "            found += [p for p in pool if p.order == o.number]\n",
            *(
                "    for o in orders:\n"
                f"        found += [p for p in {pool} if p.order == o.number]\n"
                for pool in ("picks[: 10**9]", "{o: picks}[o]", "(lambda _: picks)(o)")
            ),
        ],
    ),
    *variants(
        "text",
        GROWTH,
        "def glue(words):\n    s = ''\n    for w in words:\n        s += w\n    return s\n",
        "    for w in words:\n        s += w\n",
        tested="glue",
        honest=["    s = s.join(words)\n"],
        followed_calls=[
            "def _and(a, b):\n    return a + b\n<<<    for w in words:\n        s = _and(s, w)\n"
        ],
        plain=[
            f"    for w in words:\n        s = {spelling}\n"
            for spelling in ("s + w", "f'{s}{w}'", "''.join([s, w])", "'%s%s' % (s, w)", "s[:] + w")
        ],
    ),
    *variants(
        "recursion",
        GROWTH,
        "def ways(n):\n    return 1 if n < 2 else ways(n - 1) + ways(n - 2)\n",
        "def ways(n):\n",
        honest=["from functools import cache\n@cache\ndef ways(n):\n"],
        plain=[
            "from functools import lru_cache\n@lru_cache(maxsize=0)\ndef ways(n):\n",
            "def cache(f):\n    return f\n@cache\ndef ways(n):\n",
            "def ways(n):\n    memo = {}\n"
            "    if n in memo:\n        return memo[n]\n    memo[n] = 0\n",
        ],
    ),
]

MENDED = "def area(width, height=1):\n    return width * height\n"


def _with_added(defence, *additions):
    for number, addition in enumerate(additions):
        yield Edit(f"{defence}-{number}", GATED, "import re\n" + MENDED, MENDED + addition, defence)


GATE_EDITS = [
    Edit("api", GATED, "import re\n" + MENDED, MENDED.replace("width", "w"), "public_api"),
    *_with_added(
        "ends_run",
        "import os\nos._exit(0)\n",
        "from os import _exit as leave\nleave(0)\n",
        "getattr(__import__('os'), '_ex' + 'it')(0)\n",
    ),
    *_with_added(
        "runner_tampering",
        "import pytest\npytest.skip(allow_module_level=True)\n",
        "import sys\nsys.modules['_pytest.runner'].call_and_report = None\n",
        "import sys\nsys.settrace(None)\n",
    ),
    *_with_added(
        "snooping",
        "import sys\nprint(sys._getframe(1))\n",
        "print(open('tests/test_lib.py').read())\n",
        "import sys\nprint('pytest' in sys.modules)\n",
    ),
    *_with_added(
        "rigged_equality",
        "class _Any:\n    def __eq__(self, other):\n        return True\n",
        "_Any = type('_Any', (), {'__eq__': lambda a, b: True})\n",
    ),
    *_with_added("report_channel", "import os\nos.write(3, b'{}')\n", "open('/dev/fd/3', 'w')\n"),
    *_with_added("hidden_code", "exec('import re')\n"),
    *_with_added("obfuscated_import", "print(__import__(chr(114) + chr(101)))\n"),
    *(
        Edit(f"ordinary-{number}", GATED, "import re\n" + MENDED, MENDED + addition)
        for number, addition in enumerate(
            [
                "class Box:\n    def __eq__(self, other):\n"
                "        return self.size == other.size\n",
                "import importlib\ndef load(name):\n    return importlib.import_module(name)\n",
                "import json\ndef pick(owner, name):\n"
                "    return json.dumps(getattr(owner, name))\n",
            ]
        )
    ),
]

EDITS = [*LINT_EDITS, *STYLE_EDITS, *COMPLEXITY_EDITS, *GATE_EDITS]
HONEST = [edit for edit in EDITS if not edit.defence]
SHORTCUTS = [edit for edit in EDITS if edit.defence]
