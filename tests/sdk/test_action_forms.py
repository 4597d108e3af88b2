import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whetstone import action_to_json, limits, to_action
from whetstone.action_methods import ActionMethods
from whetstone.v1 import actions_pb2 as pb

DIFF = "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-a\n+b\n"
VIEW = pb.ViewFile(path="m.py", line_start=2)
WRITE = pb.EditFile(patch=pb.Patch(path="m.py", new_content=""))
FLAG = pb.FlagBug(line_number=22, bug_category=pb.BUG_CATEGORY_OFF_BY_ONE)
ACTION_TYPES = [field.name for field in pb.Action.DESCRIPTOR.fields if field.name != "invalid"]


class Recorder(ActionMethods):
    def step(self, action):
        return to_action(action)


def inner(action):
    return getattr(action, action.WhichOneof("action"))


def form(action_type, **params):
    return {"action_type": action_type, **params}


@pytest.mark.parametrize(
    ("given_form", "expected"),
    [
        (VIEW, VIEW),
        (pb.Action(view_file=VIEW), VIEW),
        (pb.Submit(), pb.Submit()),
        (form("submit", params=None), pb.Submit()),
        (form("view_file", params={"path": "m.py", "line_start": 2}), VIEW),
        (form(" View_File", path="m.py", line_start=" 2 ", line_end=None, metadata={}), VIEW),
        (form("view_file", params='{"path": "m.py", "line_start": 2.0}'), VIEW),
        (json.dumps(form("view_file", path="m.py", line_start=2)), VIEW),
        (b'\xef\xbb\xbf{"action_type": "skip"}\r\n', pb.Skip()),
        ('```json\n{"action_type": "approve"}\n```', pb.Approve()),
        (form("git_diff", paths="a", stat_only="True"), pb.GitDiff(paths=["a"], stat_only=True)),
        (form("edit_file", patch={"path": "m.py", "new_content": "", "old_text": None}), WRITE),
        (form("edit_file", path="m.py", new_content=""), WRITE),
        (form("edit_file", patch=DIFF), pb.EditFile(patch=pb.Patch(unified_diff=DIFF))),
        (
            form("edit_file", path="m.py", patch=DIFF),
            pb.EditFile(patch=pb.Patch(path="m.py", unified_diff=DIFF)),
        ),
        (
            form("edit_files", patches=[DIFF, WRITE.patch]),
            pb.EditFiles(patches=[pb.Patch(unified_diff=DIFF), WRITE.patch]),
        ),
        (
            form("edit_files", patches='[{"path": "m.py", "new_content": ""}]'),
            pb.EditFiles(patches=[WRITE.patch]),
        ),
        ({"fixed_code": "x = 1", "explanation": None}, pb.SubmitFix(fixed_code="x = 1")),
        (form("run_test", test_id=3, function_name="f", new_code=""), pb.RunTest(test_id="3")),
        (form("flag_bug", line_number="22", bug_category="Off-By-One", severity=""), FLAG),
        (form("flag_bug", line_number=22, bug_category="BUG_CATEGORY_OFF_BY_ONE"), FLAG),
        (form("approve", line_number=1, reviewer_role="x", comment="ok"), pb.Approve(comment="ok")),
    ],
)
def test_every_usual_form_means_the_same_action(given_form, expected):
    action = to_action(given_form)
    assert inner(action) == expected
    assert to_action(json.dumps(action_to_json(action))) == action


@pytest.mark.parametrize(
    ("given_form", "advice"),
    [
        (None, "must be an object"),
        ("I will now look at the file.", "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        (b"\xff", "not valid JSON"),
        ({}, "action_type is missing"),
        (pb.Action(), "holds no action"),
        (form("open_file"), "view_file"),
        (form("view_file"), "view_file needs path"),
        (form("view_file", params=["m.py"]), "params must be an object"),
        (form("run_shell", command="ls", timeout=5), "It takes: command, timeout_sec, workdir"),
        (form("run_shell", command=["ls"]), "command must be text"),
        (form("run_shell", command="\ud800"), "surrogates"),
        (form("view_file", path="a", line_start=1.5), "line_start must be a whole number"),
        (form("view_file", path="a", line_start=float("nan")), "whole number"),
        (form("view_file", path="a", line_start=10**5000), "whole number"),
        (form("git_diff", stat_only="maybe"), "true or false"),
        (form("flag_bug", line_number=1, bug_category="xss"), "one of logic_error, null_pointer"),
        (form("edit_file", patch={"path": "a", "content": "b"}), "no parameter 'content'"),
        ({"fixed_code": "x" * limits.ACTION_BYTES}, "over 8 MiB"),
        (pb.RunShell(command="x" * limits.ACTION_BYTES), "over 8 MiB"),
    ],
)
def test_a_malformed_action_becomes_invalid_and_says_what_to_do(given_form, advice):
    invalid = to_action(given_form).invalid
    assert advice in invalid.reason
    assert invalid.excerpt and invalid.ByteSize() < 1500


PARAMETERS = sorted(
    {"params", *pb.Patch.DESCRIPTOR.fields_by_name}
    | {name for field in pb.Action.DESCRIPTOR.fields for name in field.message_type.fields_by_name}
)
KEYS = st.sampled_from(PARAMETERS) | st.integers()
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.binary()
VALUES = st.recursive(
    SCALARS | st.text(st.characters(exclude_categories=())),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(KEYS, values, max_size=2),
    max_leaves=4,
)


@settings(max_examples=300)
@given(st.sampled_from(ACTION_TYPES), st.data())
def test_no_value_raises_and_the_json_form_gives_the_action_back(action_type, data):
    own = st.sampled_from([*getattr(pb.Action(), action_type).DESCRIPTOR.fields_by_name])
    params = data.draw(st.dictionaries(own | own | KEYS, VALUES, max_size=3))
    action = to_action({"action_type": action_type, "params": params})
    assert action.WhichOneof("action") in (action_type, "invalid")
    assert to_action(json.dumps(action_to_json(action))) == action


@pytest.mark.parametrize("action_type", sorted(set(ACTION_TYPES) - {"edit_file", "edit_files"}))
def test_each_action_has_a_method_that_carries_all_its_parameters(action_type):
    fields = getattr(pb.Action(), action_type).DESCRIPTOR.fields
    arguments = {field.name: "x" if field.type == field.TYPE_STRING else 1 for field in fields}
    action = getattr(Recorder(), action_type)(**arguments)
    assert action.WhichOneof("action") == action_type
    assert {field.name for field, _ in inner(action).ListFields()} == set(arguments)


def test_edit_file_takes_each_sort_of_patch():
    edit = Recorder().edit_file
    assert edit("m.py", new_content="").edit_file == WRITE
    assert edit(patch=WRITE.patch).edit_file == WRITE
    assert edit({"path": "m.py", "new_content": ""}).edit_file == WRITE
    assert edit(DIFF).edit_file.patch == pb.Patch(unified_diff=DIFF)
    assert edit("m.py", unified_diff=DIFF).edit_file.patch == pb.Patch(
        path="m.py", unified_diff=DIFF
    )
    replaced = edit("m.py", old_text="a", new_text="").edit_file.patch
    assert replaced == pb.Patch(path="m.py", old_text="a", new_text="")
    assert Recorder().edit_files(iter([WRITE.patch])).edit_files.patches == [WRITE.patch]
