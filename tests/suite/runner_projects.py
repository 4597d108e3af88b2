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


_PYTHON_OUTCOMES = """
import unittest

class Tests(unittest.TestCase):
    def test_passes(self): pass
    def test_fails(self): self.assertEqual(1, 2)
    def test_skips(self): self.skipTest("no")
    @unittest.expectedFailure
    def test_is_excused(self): 1 / 0
    def test_fails_in_part(self):
        for n in (0, 1):
            with self.subTest(n): self.assertTrue(n)
"""
_JS_OUTCOMES = """
describe("a", () => {
  describe("b", () => { it("passes", () => {}); it("passes", () => {}); });
  it("fails", () => { throw new Error("no"); });
  it.skip("skips", () => {});
});
it("comes after a failure", () => {});
"""
_GO_OUTCOMES = """
package shop
import "testing"
func TestPasses(t *testing.T) {}
func TestSkips(t *testing.T) { t.Skip() }
func TestParts(t *testing.T) { t.Run("a b", func(t *testing.T) { t.Fail() }) }
"""


def _outcomes(path, text, broken_path, broken, unloaded=None, **names):
    expected = {f"{path}::{test}": outcome for outcome, tests in names.items() for test in tests}
    return {path: text, broken_path: broken}, expected, unloaded or broken_path


def _js_outcomes(suffix, imports=""):
    return _outcomes(
        f"test/a{suffix}",
        imports + _JS_OUTCOMES,
        f"test/b{suffix}",
        'throw new Error("absent"); it("never runs", () => {});',
        passed=["a::b::passes", "a::b::passes #2", "comes after a failure"],
        failed=["a::fails"],
        skipped=["a::skips"],
    )


# Files to add to a project, the outcome of each test in them, and what fails to load.
EVERY_OUTCOME = {
    **dict.fromkeys(
        ("pytest", "unittest"),
        _outcomes(
            "test_a.py",
            _PYTHON_OUTCOMES,
            "test_b.py",
            "import absent",
            passed=["Tests::test_passes"],
            failed=["Tests::test_fails", "Tests::test_fails_in_part"],
            skipped=["Tests::test_skips", "Tests::test_is_excused"],
        ),
    ),
    "jest": _js_outcomes(".test.js"),
    "vitest": _js_outcomes(".test.ts", 'import { describe, it } from "vitest";'),
    "mocha": _js_outcomes(".js"),
    "node": _js_outcomes(".test.js", 'const { describe, it } = require("node:test");'),
    "go": _outcomes(
        "a_test.go",
        _GO_OUTCOMES,
        "b/b_test.go",
        "package b\nvar _ = absent",
        "b",
        passed=["TestPasses"],
        failed=["TestParts", "TestParts::a_b"],
        skipped=["TestSkips"],
    ),
}
GO_WITH_A_HELPER = {
    "check/check.go": """
        package check

        import "testing"

        func Equal(t *testing.T, got, want int) {
        \tif got != want {
        \t\tt.Errorf("got %d", got)
        \t}
        }
        """,
    "total_test.go": _go("total", [1, 2])
    .replace('"testing"', '(\n\t"shop.test/shop/check"\n\t"testing"\n)')
    .replace("if got := Total", "check.Equal(t, Total")
    .replace('; got != 3 {\n\t\tt.Errorf("got %d", got)\n\t}', ", 3)"),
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
