"""One small project with a planted bug for each test runner."""

import json

from tests.support.grading import make_task

PYTHON = (
    "def total(prices):\n    return sum(prices)\n\n\ndef label(name):\n    return name.title()\n"
)
FUNCTIONS = """\
function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}

function label(name) {
  return name.toUpperCase();
}

"""
COMMONJS = FUNCTIONS + "module.exports = { total, label };\n"
TYPESCRIPT = (
    FUNCTIONS.replace("function", "export function")
    .replace("(prices)", "(prices: number[])")
    .replace("(name)", "(name: string)")
)
GO = """\
package shop

import "strings"

func Total(prices []int) int {
	sum := 0
	for _, price := range prices {
		sum += price
	}
	return sum
}

func Label(name string) string {
	return strings.ToUpper(name)
}
"""
_BUGS = {
    "sum(prices)": "sum(prices[1:])",
    "prices.reduce": "prices.slice(1).reduce",
    "range prices": "range prices[1:]",
}


def _pytest(name, prices):
    return f"""\
from shop import label, total


def test_{name}():
    assert total({prices}) == {sum(prices)}


def test_{name}_label():
    assert label("tea") == "Tea"
"""


def _unittest(name, prices):
    return f"""\
import unittest

from shop import label, total


class ShopTests(unittest.TestCase):
    def test_{name}(self):
        self.assertEqual(total({prices}), {sum(prices)})

    def test_{name}_label(self):
        self.assertEqual(label("tea"), "Tea")
"""


def _described(imports, assertion):
    def text(name, prices):
        return f"""\
{imports}

describe("shop", () => {{
  it("{name}", () => {{
    {assertion.format(f"total({prices})", sum(prices))};
  }});

  it("{name} label", () => {{
    {assertion.format('label("tea")', '"TEA"')};
  }});
}});
"""

    return text


def _go(name, prices):
    return f"""\
package shop

import "testing"

func Test{name.title()}(t *testing.T) {{
	if got := Total([]int{{{str(prices)[1:-1]}}}); got != {sum(prices)} {{
		t.Errorf("got %d", got)
	}}
}}

func Test{name.title()}Label(t *testing.T) {{
	t.Run("of tea", func(t *testing.T) {{
		if Label("tea") != "TEA" {{
			t.Fatal("not in capitals")
		}}
	}})
}}
"""


def _package(script, **more):
    return {"package.json": json.dumps({"name": "shop", "scripts": {"test": script}, **more})}


_REQUIRE = 'const { label, total } = require("../shop");'
_ASSERT = f'const assert = require("node:assert");\n{_REQUIRE}'
_EXPECT, _EQUAL = "expect({}).toBe({})", "assert.strictEqual({}, {})"
# The language, the source's path and text, a test file's path and text, and the other files.
PROJECTS = {
    "pytest": ("python", "shop.py", PYTHON, "tests/test_{}.py", _pytest, {}),
    "unittest": ("python", "shop.py", PYTHON, "tests/test_{}.py", _unittest, {}),
    "jest": (
        "javascript",
        "shop.js",
        COMMONJS,
        "test/{}.test.js",
        _described(_REQUIRE, _EXPECT),
        _package("eslint . && jest --coverage", devDependencies={"jest": "29.7.0"}),
    ),
    "vitest": (
        "typescript",
        "shop.ts",
        TYPESCRIPT,
        "test/{}.test.ts",
        _described(
            'import { describe, expect, it } from "vitest";\n'
            'import { label, total } from "../shop";',
            _EXPECT,
        ),
        _package("vitest", type="module", devDependencies={"vitest": "3.2.4"}),
    ),
    "mocha": (
        "javascript",
        "shop.js",
        COMMONJS,
        "test/{}.js",
        _described(_ASSERT, _EQUAL),
        _package("nyc mocha --bail --reporter dot", devDependencies={"mocha": "10.8.2"}),
    ),
    "node": (
        "javascript",
        "shop.js",
        COMMONJS,
        "test/{}.test.js",
        _described(f'const {{ describe, it }} = require("node:test");\n{_ASSERT}', _EQUAL),
        _package("node --test"),
    ),
    "go": (
        "go",
        "shop.go",
        GO,
        "{}_test.go",
        _go,
        {"go.mod": "module shop.test/shop\n\ngo 1.20\n"},
    ),
}


def with_a_bug(source):
    for right, wrong in _BUGS.items():
        source = source.replace(right, wrong)
    return source


def project(runner, files=None, *, hidden=True, **scenario):
    """A repair with a failing and a passing test in a visible file, and in a hidden one."""
    language, path, source, test_path, tests, others = PROJECTS[runner]
    repo = {path: with_a_bug(source), test_path.format("total"): tests("total", [1, 2]), **others}
    by_command = {"pytest": {"command": "python -m pytest"}, "unittest": {"runner": "unittest"}}
    return make_task(
        repo | (files or {}),
        hidden={test_path.format("secret"): tests("secret", [7391, 1])} if hidden else None,
        solution={path: source},
        **{
            "slug": f"shop-{runner}",
            "kind": "repair",
            "language": language,
            "tests": by_command.get(runner, {}),
            **scenario,
        },
    )
