"""A reply gives the action that the model meant, whole, or else an invalid one."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whetstone import to_action
from whetstone.tools import (
    action_from_call,
    find_action,
    find_actions,
    opens_thinking,
    parse_action,
)

SUBMIT = '{"action_type": "submit"}'
XML_SUBMIT = "<function=submit>\n</function>"
PATCH = "*** Begin Patch\n*** Update File: m.py\n@@\n-b = 2\n+b = 3\n*** End Patch"


def writing(content):
    return to_action({"action_type": "edit_file", "path": "m.py", "new_content": content})


def as_xml(content, end="\n"):
    values = {"path": "m.py", "new_content": content}
    rows = [f"<parameter={key}>{end}{value}{end}</parameter>" for key, value in values.items()]
    return end.join(["<function=edit_file>", *rows, "</function>"])


def as_json(content):
    return json.dumps({"name": "edit_file", "arguments": {"path": "m.py", "new_content": content}})


def tagged(call):
    return f"<tool_call>\n{call}\n</tool_call>"


@pytest.mark.parametrize(
    "content",
    [
        'END = "</parameter>"\nrest = 1\n',
        "</parameter>\n</function>\n</tool_call>\nrest",
        f"a = '{SUBMIT}'",
        "tags = '</think>', '<tool_call>'",
        PATCH,
    ],
)
@pytest.mark.parametrize("form", [as_xml, as_json, lambda content: as_xml(content, "\r\n")])
@pytest.mark.parametrize("reply", ["{}", "I will write it. {} Then I test.", tagged("{}")])
def test_a_value_may_quote_tags_and_calls(reply, form, content):
    assert parse_action(reply.format(form(content))) == writing(content)


@pytest.mark.parametrize(
    "reply",
    [
        as_xml("a = 1").rpartition(" 1")[0],
        as_xml("a = 1").removesuffix("</function>"),
        tagged(as_xml(f"{SUBMIT} and")).partition(" and")[0],
        as_xml(f"Send {XML_SUBMIT} to end."),
        as_xml("</parameter><parameter=path>b.py"),
        as_xml("a").replace("</parameter>", "", 1),
        f"Perhaps {SUBMIT}? No: {as_json('a = 1')[:-6]}",
        as_json("Send <function=submit></function> to end.")[:-6],
        f"{SUBMIT} comes later.\n{PATCH.removesuffix('*** End Patch')}",
    ],
)
def test_a_call_that_is_not_whole_is_invalid(reply):
    assert find_action(reply).HasField("invalid")


def test_a_program_whose_fence_never_closes_is_no_attempt():
    assert "not closed" in parse_action("```python\ndef f():\n    ret", "debug").invalid.reason


def test_data_with_a_name_is_no_call():
    assert parse_action('```python\nUSER = {"name": "Ada"}\n```', "debug").HasField("submit_fix")
    assert parse_action(f'{SUBMIT} for {{"name": "Ada"}}').HasField("submit")


def test_of_calls_in_a_row_the_first_is_the_action():
    reply = f"Not {XML_SUBMIT} yet, and no <function=x> tag. {as_xml('a')}\n{XML_SUBMIT}"
    assert find_actions(reply) == [writing("a"), to_action(SUBMIT)]
    assert parse_action(reply) == writing("a")


def test_a_function_tag_may_hold_json():
    reply = '<function=view_file>{"path": "m.py"}</function>'
    assert parse_action(reply).view_file.path == "m.py"


def test_the_parser_can_be_told_of_open_thoughts_and_of_a_cut():
    musing = f"I could send {SUBMIT} but no"
    assert find_action(musing, thinking=True) is None
    assert "cut off" in parse_action(musing, cut=True).invalid.reason
    assert "cut off" in parse_action(tagged(SUBMIT), thinking=True, cut=True).invalid.reason
    assert parse_action(f"{SUBMIT}?</think>{as_json('a')}", thinking=True) == writing("a")
    assert parse_action(f"{tagged(as_xml('a'))}<tool_call><func", cut=True) == writing("a")
    assert "cut off" in action_from_call("submit", {}, cut=True).invalid.reason
    assert opens_thinking("assistant\n<think>\n") and not opens_thinking("<think>\n\n</think>\n\n")


@pytest.mark.parametrize(
    "reply",
    [
        PATCH,
        f"Here it is:\n```diff\n{PATCH}\n```",
        json.dumps({"name": "apply_patch", "arguments": {"input": PATCH}}),
        json.dumps({"name": "apply_patch", "input": PATCH}),
        f"<function=apply_patch><parameter=patch>\n{PATCH}\n</parameter></function>",
    ],
)
def test_a_begin_patch_is_an_edit(reply):
    assert parse_action(reply, "repair").edit_file.patch.unified_diff == PATCH


def test_every_patch_of_a_reply_is_kept():
    assert len(parse_action(f"{PATCH}\nAnd:\n{PATCH}").edit_files.patches) == 2


CLOSERS = ["</parameter>", "</function>", "</tool_call>", "</think>"]
PIECES = [*'a \n"\\{}', "```", "<tool_call>", "<think>", SUBMIT, PATCH, *CLOSERS]
OPENERS = ["<parameter=path>", "<parameter=x>", "<function=submit>", XML_SUBMIT]
PROSE = st.sampled_from(["", "I will write it.\n", f"Not {SUBMIT} yet. ", "A {set}, then: "])
FORMS = st.sampled_from([as_xml, as_json])


def contents(pieces):
    return st.lists(st.sampled_from(pieces), max_size=6).map("".join)


def reply_of(prose, form, tag, thinking, content):
    thoughts = f"Try {tagged(SUBMIT)}? No.</think>" * thinking
    return thoughts + prose + (tagged(form(content)) if tag else form(content))


@settings(max_examples=300)
@given(PROSE, FORMS, st.booleans(), st.booleans(), contents(PIECES))
def test_any_value_without_an_opening_tag_arrives_whole(prose, form, tag, thinking, content):
    reply = reply_of(prose, form, tag, thinking, content)
    assert parse_action(reply, thinking=thinking) == writing(content)


def ends_its_own_call(content):
    """Such a value is spelled as a whole call and then more, so no reader could tell."""
    return "</parameter>" in content and ("</function>" in content or "</tool_call>" in content)


@settings(max_examples=150)
@given(PROSE, FORMS, st.booleans(), st.booleans(), contents(PIECES + OPENERS))
def test_a_reply_cut_anywhere_gives_its_action_or_none(prose, form, tag, thinking, content):
    if form is as_xml and (ends_its_own_call(content) or "</parameter><parameter=x>" in content):
        content = content.replace("</parameter>", "")
    reply = reply_of(prose, form, tag, thinking, content)
    # Once the call has begun, the parser needs no telling.
    begun = len(reply) - len(form(content)) + len('{"name": "edit_file", "arguments"')
    for length in range(len(reply) + 1):
        for cut in (True, False) if length > begun else (True,):
            action = parse_action(reply[:length], thinking=thinking, cut=cut)
            assert action == writing(content) or action.HasField("invalid"), reply[:length]
