"""view_file, list_directory and search_codebase."""

import re

import pytest

from tests.support.services import free_port
from whetstone import Client


def paths(result):
    return [entry.path for entry in result.observation.codebase.file_tree]


def test_a_view_gives_exact_content_and_numbered_text(episode):
    result = episode.view_file("/workspace/notes/old.txt", line_start=2, line_end=99)
    seen = result.observation.codebase
    assert (seen.active_file, seen.file_content) == ("notes/old.txt", "two\nthree\n")
    assert (seen.file_line_start, seen.file_line_end, seen.total_file_lines) == (2, 3, 3)
    assert result.text == (
        "notes/old.txt (lines 2-3 of 3)\n   2| two\n   3| three\n\n999 steps left."
    )
    assert "m.py" in paths(result)


def test_a_view_keeps_tabs_and_names_crlf(episode):
    assert "   2| \techo built" in episode.view_file("Makefile").text
    result = episode.view_file("crlf.py")
    assert result.observation.codebase.file_content == "a = 1\r\nb = 2\r\n"
    assert "CRLF" in result.text and "\r" not in result.text


def test_following_the_notes_pages_through_a_whole_file(workspaces):
    episode = workspaces.reset("plain", reward_mode="terminal", max_text_chars=1000)
    episode.run_shell("seq 400 | head -c -1 > numbers")
    content, start = "", 1
    while start:
        result = episode.view_file("numbers", line_start=start)
        assert len(result.text) <= 1000
        content += result.observation.codebase.file_content
        more = re.search(r"line_start=(\d+)", result.text)
        start = more and int(more[1])
    assert content == "\n".join(map(str, range(1, 401)))


def test_a_5_mb_file_is_paged_searched_and_diffed_within_bounds(episode):
    episode.run_shell("seq 800000 | tee big.txt > copy.log")
    page = episode.view_file("big.txt", line_start=654321)
    assert page.observation.codebase.file_content.startswith("654321\n654322\n")
    assert page.observation.codebase.total_file_lines == 800000
    found = episode.search_codebase("^799999$", file_glob="*.txt", context_lines=0)
    assert "big.txt\n799999:799999\n" in found.text
    diff = episode.git_diff()
    assert "+1\n+2\n" in diff.text and "stat_only" in diff.text
    assert episode.patch().endswith(b"+799999\n+800000\n")
    for result in (page, found, diff):
        assert len(result.text) <= 8000 and result.message.ByteSize() < 30_000


def test_one_huge_line_is_cut_with_a_command_that_shows_more(episode):
    episode.run_shell("""python -c "print('x' * 3_000_000 + 'needle' + 'y' * 2_000_000)" > w.py""")
    view = episode.view_file("w.py")
    assert len(view.text) <= 8000
    command = re.search(r"run: (.*)\]", view.text)[1]
    assert set(episode.run_shell(command).observation.execution.stdout) == {"x", "\n"}
    found = episode.search_codebase("needle").text
    assert "xneedley" in found and len(found) < 600


def test_binary_files_and_odd_names_are_described(episode):
    episode.run_shell(r"printf 'a\0b' > b.py; : > empty; echo 'caf = 1' > $'caf\xe9\n.py'")
    assert episode.view_file("b.py").text.startswith("b.py is a binary file of 3 bytes.")
    assert episode.view_file("empty").text.startswith("empty is empty.")
    listing = episode.list_directory()
    assert r"caf\xe9\x0a.py" in paths(listing)
    assert r"caf\xe9\x0a.py" in listing.observation.git.untracked_files
    found = episode.search_codebase("^c?a").text
    assert r"caf\xe9\x0a.py" in found and "b.py" not in found


def test_a_listing_goes_as_deep_as_asked_and_leaves_out_git(episode):
    assert paths(episode.list_directory("notes")) == ["notes/deep", "notes/old.txt"]
    assert paths(episode.list_directory("notes/", recursive=True, max_depth=2)) == [
        "notes/deep",
        "notes/deep/er",
        "notes/old.txt",
    ]
    root = episode.list_directory(recursive=True)
    assert "notes/deep/er/\n" in root.text and "m.py (12 B)\n" in root.text
    assert not {".git", "notes/deep/er/still"} & set(paths(root))


def test_a_search_shows_context_as_grep_does(episode):
    episode.edit_file(patch={"path": "n.txt", "new_content": "a\nhit\nb\nhit\nc\nd\ne\nf\nHIT"})
    result = episode.search_codebase("hit", "n.txt", case_insensitive=True, context_lines=1)
    assert result.observation.execution.stdout == (
        "n.txt\n1-a\n2:hit\n3-b\n4:hit\n5-c\n--\n8-f\n9:HIT\n"
        "[3 matches in 1 file named like n.txt.]"
    )
    cut = episode.search_codebase("hit", "n.txt", context_lines=0, max_results=1).text
    assert cut.startswith("n.txt\n2:hit\n[There are more matches")


@pytest.mark.parametrize(
    ("query", "glob", "summary"),
    [
        ("= 2$", "", "2 matches in 3 files"),
        ("^$", "m.py", "0 matches in 1 file"),
        (r"1\s+b", "m.py", "0 matches in 1 file"),
        ("deep", "**/*.txt", "1 match in 3 files"),
        ("deep", "here.txt", "1 match in 1 file"),
        ("deep", "./notes/", "1 match in 2 files"),
        ("deep", "*.{py,txt}", "1 match in 6 files"),
        ("refs/heads", "*", "0 matches in 9 files"),
    ],
)
def test_a_search_goes_line_by_line_through_the_named_files(episode, query, glob, summary):
    assert f"[{summary} named" in episode.search_codebase(query, glob).text


def test_a_costly_search_ends_with_an_answer(episode):
    episode.run_shell("""python -c "print('a' * 5_000_000)" > a.py""")
    assert "[0 matches" in episode.search_codebase("(a+)+b", "a.py").text
    assert "Stopped before a.py" in episode.search_codebase("(a|b){900}c", "a.py").text


@pytest.mark.parametrize(
    ("action", "params", "advice"),
    [
        ("view_file", {"path": "missing.py"}, "does not exist"),
        ("view_file", {"path": "notes"}, "is a directory"),
        ("view_file", {"path": "../m.py"}, "contains '..'"),
        ("view_file", {"path": "/elsewhere/m.py"}, "out of the workspace"),
        ("view_file", {"path": "m.py", "line_start": 3}, "from 1 to 2"),
        ("view_file", {"path": "m.py", "line_start": 2, "line_end": 1}, "at least 2"),
        ("list_directory", {"path": "m.py"}, "Use view_file"),
        ("list_directory", {"max_depth": 9}, "from 1 to 8"),
        ("search_codebase", {"query": "total("}, "missing )"),
        ("search_codebase", {"query": "a", "max_results": 0}, "from 1 to 1000"),
        ("git_diff", {"paths": [".."]}, "contains '..'"),
        ("run_shell", {"command": "true", "timeout_sec": 121}, "from 1 to 120"),
        ("run_shell", {"command": "true", "workdir": "m.py"}, "not a directory"),
        ("run_shell", {"command": "echo \0"}, "NUL"),
        ("approve", {}, "not a valid action"),
    ],
)
def test_a_bad_argument_uses_a_step_and_says_what_to_do(episode, action, params, advice):
    result = episode.step({"action_type": action, "params": params})
    assert advice in result.observation.execution.run_error and advice in result.text
    assert (result.step, result.done) == (1, False)


def test_reading_needs_neither_the_sandbox_nor_the_grader(start_env, tmp_path):
    with start_env(data=tmp_path) as env, Client(env.address) as client:
        episode = client.reset("lint-cleanup")
        edited = episode.run_shell("ruff check --fix utils.py")
    down = f"127.0.0.1:{free_port()}"
    with (
        start_env(data=tmp_path, sandbox_address=down, grader_address=down) as env,
        Client(env.address, timeout=60) as client,
    ):
        same = client.resume(episode.id)
        for read in (same.view_file("utils.py"), same.list_directory(), same.search_codebase("a")):
            assert (read.reward, read.score) == (0, edited.score)
            assert read.observation.grader == edited.observation.grader
            assert read.observation.git.unstaged_files == ["utils.py"]


def test_a_task_of_5000_files_and_6_mb_plays_with_small_observations(start_env, large_task):
    with start_env(tasks=large_task) as env, Client(env.address) as client:
        episode = client.reset("large", reward_mode="terminal", max_text_chars=8000)
        start, listing = episode.last, episode.list_directory(recursive=True)
        assert len(paths(start)) == 100 and "m.py" in paths(start)
        assert "More entries" in start.text and "More entries" in listing.text
        assert "\nFiles:\ndata/ (5,000 files)\nnotes/ (2 files)\n" in start.text
        assert len(start.text) < 400
        assert "data/49/4999.txt" in episode.search_codebase("row 4999", "*").text
        removed = episode.run_shell("rm -r data; wc -c < blob1.bin")
        assert removed.observation.execution.stdout == "3000001\n"
        assert len(removed.observation.git.unstaged_files) == 100
        assert "5000 files changed" in removed.observation.git.diff_stat
        for result in (start, listing, removed):
            assert len(result.text) <= 8000 and result.message.ByteSize() < 30_000
