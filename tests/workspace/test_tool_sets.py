"""A reset chooses the tools, and everything that names tools follows."""

import json
import re

import pytest

from whetstone import InvalidRequestError
from whetstone.adapters import Options, Rollout, task_rows
from whetstone.exporting import trajectory
from whetstone.tool_sets import TOOL_SETS, action_names
from whetstone.tools import opening_messages, tool_schemas

EVERY_TOOL = {name for tools in TOOL_SETS for name in action_names("repair", tools)}


def tools_named(text):
    return EVERY_TOOL & set(re.findall(r"\w+", text))


@pytest.fixture
def editing(workspaces):
    options = {"reward_mode": "terminal", "max_text_chars": 1000}
    return workspaces.reset("plain", tool_set="shell_editor", **options)


@pytest.mark.parametrize(
    ("tool_set", "tools"),
    [
        ("shell", ["run_shell", "submit"]),
        ("shell_editor", ["run_shell", "str_replace_editor", "submit"]),
    ],
)
def test_only_the_chosen_tools_are_named_or_accepted(workspaces, tool_set, tools):
    episode = workspaces.reset("plain", reward_mode="terminal", tool_set=tool_set).fork()
    schemas = tool_schemas("refactor", tool_set=episode.tool_set)
    assert [tool["function"]["name"] for tool in schemas] == tools
    described = opening_messages(episode, text_actions=True)[0]["content"]
    assert tools_named(episode.system_prompt) == tools_named(described) == {*tools}
    assert tools_named(episode.view_file("m.py").text) == {"view_file", *tools}
    assert tools_named(episode.step({"action_type": "bash"}).text) == {*tools}
    assert "a = 1" in episode.run_shell("cat m.py").text
    episode.finish()
    row = trajectory(workspaces.get_episode(episode.id))
    assert (row["messages"][0]["content"], json.loads(row["tools"])) == (
        episode.system_prompt,
        schemas,
    )


def test_the_editor_is_not_standard_and_other_kinds_keep_their_own(workspaces, episode):
    assert "not an action" in episode.str_replace_editor("view", "m.py").text
    assert workspaces.reset("review/bug_detection", tool_set="Shell").tool_set == "standard"
    assert tool_schemas("review", tool_set="shell") == tool_schemas("review")
    with pytest.raises(InvalidRequestError, match="standard, shell, shell_editor, not 'bash'"):
        workspaces.reset("plain", tool_set="bash")


def test_a_trainers_rows_and_rollouts_follow(workspaces):
    rows = task_rows(workspaces, "train", kind="refactor", tool_set="shell")
    episode = Rollout(Options(workspaces.address, tool_set="shell"), "plain").episode
    assert {row["prompt"][0]["content"] for row in rows} == {episode.system_prompt}
    assert episode.tool_set == "shell"


def test_max_text_chars_governs_a_commands_output(workspaces):
    episode = workspaces.reset("plain", reward_mode="terminal", max_text_chars=120_000)
    whole = "".join(f"{n}\n" for n in range(1, 20_001))
    result = episode.run_shell("seq 20000")
    assert result.observation.execution.stdout == whole and whole in result.text
    cut = episode.run_shell("seq 90000").text
    assert 119_000 < len(cut) <= 120_000 and "\n90000\n" in cut


def test_the_editor_views_creates_and_replaces(editing):
    edit = editing.str_replace_editor
    assert "notes/old.txt" in edit("view", "/workspace").text
    assert "2| two\n   3| three" in edit("view", "notes/old.txt", [2, -1]).text
    edit("create", "/workspace/new/long.txt", file_text="line\n" * 500)
    assert "view with view_range=[" in edit("view", "new/long.txt").text
    edit("str_replace", "crlf.py", old_str="a = 1\n")
    assert editing.read_file("crlf.py") == b"b = 2\r\n"


def test_inserted_lines_are_whole_and_end_as_the_files_do(editing):
    for before, line, after in [
        ("a\nb\n", 0, "x\ny\na\nb\n"),
        ("a\nb\n", 2, "a\nb\nx\ny\n"),
        ("a\nb", 1, "a\nx\ny\nb"),
        ("a\nb", 2, "a\nb\nx\ny\n"),
        ("", 0, "x\ny\n"),
        ("\ufeffa\r\n", 0, "\ufeffx\r\ny\r\na\r\n"),
    ]:
        editing.str_replace_editor("create", "f.txt", file_text=before)
        editing.str_replace_editor("insert", "f.txt", insert_line=line, insert_text="x\ny")
        assert editing.read_file("f.txt").decode() == after


def test_the_editors_refusals_use_its_own_words_and_change_nothing(editing):
    editing.run_shell(r"printf 'caf\xe9\n' > latin.txt")
    for command, path, more, cause in [
        ("view", "absent", {}, "does not exist"),
        ("view", "../x", {}, ".."),
        ("view", "m.py", {"view_range": [1]}, "two numbers"),
        ("view", "m.py", {"view_range": [9, 10]}, "view_range's start"),
        ("create", "m.py", {}, "needs file_text"),
        ("str_replace", "m.py", {"new_str": "x"}, "needs old_str"),
        ("str_replace", "m.py", {"old_str": " = "}, "old_str occurs more than once"),
        ("str_replace", "m.py", {"old_str": "z"}, "old_str is not in the file"),
        ("insert", "m.py", {"insert_text": "x"}, "needs insert_line"),
        ("insert", "m.py", {"insert_line": 3, "new_str": "x"}, "from 0 to 2"),
        ("insert", "latin.txt", {"insert_line": 0, "new_str": "x"}, "not UTF-8"),
        ("undo_edit", "m.py", {}, "view, create, str_replace, insert"),
    ]:
        refusal = editing.str_replace_editor(command, path, **more).observation.execution.run_error
        assert cause in refusal and tools_named(refusal) <= {"run_shell"}
    assert len({step.files for step in editing.steps()[1:]}) == 1
