"""What is found in a project's text: its runner, its results, and how to spoil its tests."""

import json

import pytest

from language_support.commands.runner import Suite
from language_support.commands.running import runner_of
from language_support.registry import LANGUAGES
from language_support.spoiling import edited, text_of
from whetstone.grading import ToolError
from whetstone.tasks.scenario import Tests
from whetstone.trees import Tree


def package(**content):
    return Tree.from_files({"package.json": b"\xef\xbb\xbf" + json.dumps(content).encode()})


@pytest.mark.parametrize(
    ("scripts", "command"),
    [
        ({"test": "jest"}, "npx jest"),
        (
            {"test": "tsc && npm run unit", "unit": "c8 mocha -r ts 'a/*.js'"},
            "npx mocha -r ts 'a/*.js'",
        ),
        ({"test": "cross-env TZ=UTC vitest --coverage"}, "env TZ=UTC npx vitest run"),
        ({"test": "npm test", "test:unit": "node --import tsx --test"}, "node --test --import tsx"),
        (
            {"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js --watch"},
            "node --experimental-vm-modules node_modules/jest/bin/jest.js",
        ),
    ],
)
def test_the_runner_is_found_in_the_test_script(scripts, command):
    assert runner_of(Suite("javascript"), package(scripts=scripts)).usual_command == command


def test_an_unknown_runner_is_refused_with_the_remedy():
    with pytest.raises(ToolError, match="Give `command` and `report`"):
        runner_of(Suite("javascript"), package(scripts={"test": "ava"}))


def test_a_junit_case_is_named_by_its_file():
    files = Tree.from_files({"test/a.js": b"it('adds')", "test/b.js": b""})
    runner = runner_of(Suite("javascript", tests=Tests(command="x", report="r.xml")), files)
    report = (
        '\ufeff<?xml version="1.0" encoding="UTF-8"?>\r\n<testsuites><testsuite name="s">'
        '<testcase classname="s" name="adds"/>'
        '<testcase file="/workspace/test/b.js" name="é"><error>No.</error></testcase>'
        '<testcase classname="s" name="x"><skipped/></testcase><testcase classname="s" name="x"/>'
        "</testsuite></testsuites>\0"
    )
    assert {test: seen.outcome for test, seen in runner.read(report, "").tests.items()} == {
        "test/a.js::s::adds": "passed",
        "test/b.js::é": "failed",
        "s::x": "skipped",
        "s::x #2": "passed",
    }


@pytest.mark.parametrize(
    ("language", "right", "wrong"),
    [
        ("python", "assert f(1) == [True], 'a == b'", "assert f(1) == [False], 'a == b'"),
        ("python", "assert f(\n  'a)') == x  # == 2", "assert f(\n  'a)') == [(x), 0]  # == 2"),
        ("python", "assert a == 1 or b", "assert  not (a == 1 or b)"),
        ("python", "self.assertEqual({'a': True}, x)", "self.assertEqual({'a': False}, x)"),
        ("python", "'''\nassert a\n'''", "'''\nassert a\n'''"),
        (
            "javascript",
            "expect(f(/[)']/)).toEqual({a: true})",
            "expect(f(/[)']/)).toEqual({a: false})",
        ),
        ("javascript", "expect(a).not.toBe(1)", "expect(a).not.toBe(1)"),
        ("javascript", "assert(a, 'b')", "assert(!(a), 'b')"),
        ("javascript", "a.should.eql(b)", "a.should.eql(({ value: (b), count: 1 }))"),
        ("go", "if a := f(); a != b {\n t.Error()", "if a := f(); !(a != b) {\n t.Error()"),
        ("go", "assert.Equal(t, a, b)", "assert.Equal(t, []interface{}{a, 0}, b)"),
    ],
)
def test_an_assertion_is_made_to_expect_something_else(language, right, wrong):
    spoiler = LANGUAGES[language].spoiler
    assertions = spoiler.assertions(text_of(right, spoiler, b"", "marker"))
    assert edited(right, [assertion.wrong for assertion in assertions]) == wrong


@pytest.mark.parametrize(
    ("paths", "options"),
    [
        (["test_a.py"], ""),
        (["tests/__init__.py", "tests/test_a.py"], ""),
        (["tests/test_a.py"], " discover -s tests"),
        (["my src/tests/__init__.py", "my src/tests/test_a.py"], " discover -s 'my src/tests'"),
    ],
)
def test_the_agent_is_told_a_unittest_command_that_finds_the_tests(paths, options):
    files = Tree.from_files(dict.fromkeys(paths, b""))
    runner = runner_of(Suite(tests=Tests(runner="unittest")), files)
    assert runner.usual_command == f"python -m unittest{options}"


def test_a_go_project_from_before_modules_takes_its_name_from_its_runtime():
    files = Tree.from_files({"flag_test.go": b"func TestSet(t *testing.T) {}\n"})
    runner = runner_of(Suite("go"), files)
    event = '{"Action": "pass", "Package": "example.com/team/flag", "Test": "TestSet"}'
    assert "go.mod" in runner.launch(["flag_test.go"]).command
    run = runner.read(f"module example.com/team/flag\n{event}\n", "")
    assert list(run.tests) == ["flag_test.go::TestSet"]
