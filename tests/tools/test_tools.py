import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whetstone import InvalidRequestError, action_to_json, to_action
from whetstone.tools import (
    action_from_call,
    describe_actions,
    find_action,
    parse_action,
    tool_schemas,
)

VIEW = to_action({"action_type": "view_file", "params": {"path": "a.py", "line_start": 2}})
ARGUMENTS = '{"path": "a.py", "line_start": 2}'
FORM = f'{{"action_type": "view_file", "params": {ARGUMENTS}}}'


def example(schema):
    if schema["type"] == "object":
        return {name: example(field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [example(schema["items"])]
    return schema.get("enum", [{"string": "x", "integer": 1, "boolean": True}[schema["type"]]])[0]


@pytest.mark.parametrize(
    ("kind", "count"), [("refactor", 8), ("repair", 8), ("debug", 1), ("bughunt", 4), ("review", 7)]
)
def test_a_call_that_fits_its_schema_is_that_action(kind, count):
    tools = tool_schemas(kind, "anthropic")
    assert len(tools) == count
    for tool, twin in zip(tools, tool_schemas(kind), strict=True):
        assert twin["function"]["parameters"] == tool["input_schema"]
        assert all(field["description"] for field in tool["input_schema"]["properties"].values())
        arguments = example(tool["input_schema"])
        action = action_from_call(tool["name"], json.dumps(arguments))
        assert action_to_json(action) == {"action_type": tool["name"], "params": arguments}


def test_an_unknown_kind_is_refused_with_the_known_ones():
    with pytest.raises(InvalidRequestError, match="bughunt, debug, refactor"):
        tool_schemas("poetry")


@pytest.mark.parametrize(
    "text",
    [
        FORM,
        f"I will look {{first}}.\r\n```json\r\n{FORM}\r\n```\r\nThen edit.",
        f'<think>Perhaps {{"action_type": "submit"}}?</think>{FORM}',
        f'Perhaps {{"action_type": "submit"}}? No: {FORM}, given {{"a": 1}}',
        f'<tool_call>\n{{"name": "view_file", "arguments": {ARGUMENTS}}}\n</tool_call>'
        '<tool_call>{"name": "submit", "arguments": {}}</tool_call>',
        f'{{"name": "view_file", "parameters": {ARGUMENTS}}}',
        f'{{"type": "tool_use", "name": "view_file", "input": {ARGUMENTS}}}',
        json.dumps({"function": {"name": "view_file", "arguments": ARGUMENTS}}),
        "<tool_call>\n<function=view_file>\n<parameter=path>\na.py\n</parameter>\n"
        "<parameter=line_start>\n2\n</parameter>\n</function>\n</tool_call>",
    ],
)
def test_the_usual_ways_of_writing_a_call_are_read(text):
    assert parse_action(text) == VIEW


def test_tags_quoted_inside_an_action_stay_text():
    command = "echo '</think><tool_call>'"
    text = json.dumps({"action_type": "run_shell", "params": {"command": command}})
    assert parse_action(text).run_shell.command == command


def test_a_fenced_program_is_an_attempt_only_in_a_debug_task():
    text = 'The bound was wrong.\n```python\ndef f():\n    return {"a": 1}\n```'
    assert "def f()" in parse_action(text, "debug").submit_fix.fixed_code
    assert parse_action(text, "debug").submit_fix.explanation.strip() == "The bound was wrong."
    assert parse_action(text).HasField("invalid")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I am done.", "holds no action"),
        (f"<think>never closed {FORM}", "holds no action"),
        (FORM[:-8], "not valid"),
        ('{"name": "open_file", "arguments": {}}', "no action_type 'open_file'"),
        ('{"name": "view_file", "arguments": "{broken"}', "not valid JSON"),
        ('{"a":' * 500_000, "holds no action"),
        ("x" * 9_000_000, "over 8 MiB"),
    ],
    ids=range(7),
)
def test_a_malformed_reply_becomes_an_action_that_says_what_is_wrong(text, reason):
    assert reason in parse_action(text).invalid.reason


PIECES = [*'{}[]":,\\\ud800', "<tool_call>", "</think>", "<function=x>", "<parameter=a>", FORM]


@given(st.lists(st.sampled_from([*PIECES, '"name"', '"arguments"', "```"])).map("".join))
def test_any_text_gives_an_action_that_can_be_sent(text):
    assert parse_action(text, "debug").SerializeToString()


def test_prose_is_no_attempt_at_an_action_but_a_broken_call_is():
    assert find_action('Done: I changed {"a": 1}.') is None
    assert find_action("<tool_call>view it").HasField("invalid")


def test_the_description_names_nested_and_enumerated_parameters():
    assert "    - unified_diff (string)" in describe_actions("repair")
    assert "patches (list of object, required)" in describe_actions("repair")
    assert "sql_injection | xss" in describe_actions("review")
