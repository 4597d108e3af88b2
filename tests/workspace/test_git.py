"""The checkout, the git observation, git_diff and the exported patch."""

from base64 import b64encode

import pytest

from whetstone import Client

GOOD = "--- a/{0}\n+++ b/{0}\n@@ -1,2 +1,2 @@\n a = 1\n-b = 2\n+b = 3\n"
FILTER = (
    "echo '* filter=f' > .git/info/attributes; git config filter.f.required true;"
    " git config filter.f.clean"
)
FINGERPRINT = (
    "find . -name .git -prune -o ! -type d -printf '%p %m %l ' "
    r"\( -type f -exec sha256sum {} \; -o -printf '\n' \) | sort"
)


def output(episode, command):
    execution = episode.run_shell(command).observation.execution
    assert execution.return_code == 0, execution.stderr
    return execution.stdout


def replayed(workspaces, patch):
    """A new episode, after `git apply` of the patch."""
    episode = workspaces.reset("plain", reward_mode="terminal")
    output(episode, f"echo {b64encode(patch).decode()} | base64 -d | git apply")
    return episode


def test_the_checkout_is_one_clean_commit_of_every_file(episode):
    assert output(episode, "git log --format='%D %s'") == "HEAD -> main Start the task\n"
    assert output(episode, "git status --short --ignored; git reflog; git fsck") == ""
    assert "ignored.txt" in output(episode, "git ls-files")
    assert output(episode, "git show HEAD:crlf.py") == "a = 1\r\nb = 2\r\n"


def test_every_server_makes_the_same_checkout(start_env, workspace_tasks, episode):
    with start_env(tasks=workspace_tasks) as env, Client(env.address) as other:
        again = other.reset("plain", reward_mode="terminal")
        assert again.steps()[0].files == episode.steps()[0].files


def test_git_works_across_steps(episode):
    assert output(episode, "git update-index --refresh; git status --short") == ""
    edited = episode.edit_file(patch={"unified_diff": GOOD.format("m.py")})
    assert edited.observation.git.unstaged_files == ["m.py"]
    assert "m.py | 2 +-" in edited.observation.git.diff_stat
    assert output(episode, "git status --short") == " M m.py\n"
    assert "-b = 2\n+b = 3\n" in output(episode, "git diff")
    assert not episode.run_shell("git stash").observation.git.has_changes
    assert output(episode, "cat m.py") == "a = 1\nb = 2\n"
    status = episode.run_shell("git stash pop; git add m.py; touch new").observation.git
    assert (status.staged_files, status.unstaged_files) == (["m.py"], [])
    assert (status.untracked_files, status.has_changes) == (["new"], True)
    output(episode, "git commit -qm Three; git gc -q; echo 'b = 4' > m.py")
    assert output(episode, "git checkout -- m.py; cat m.py") == "a = 1\nb = 3\n"


def test_the_status_is_the_same_whether_or_not_git_was_touched(episode):
    untouched = episode.run_shell(
        "chmod +x m.py; touch ignored-too ':new*'; rm Makefile; mkdir Makefile; touch Makefile/in;"
        " rm -r notes; ln -s tests notes"
    ).observation.git
    assert untouched.untracked_files == [":new*", "Makefile/in", "notes"]
    assert episode.run_shell("git tag mark").observation.git == untouched


@pytest.mark.parametrize(
    "edit",
    [
        "echo more >> m.py",
        "echo more | tee -a crlf.py ignored.txt notes/old.txt notes/deep/er/still/here.txt",
        "chmod +x m.py",
        "chmod 600 m.py",
        r"printf 'a\0b' > m.py; : > Makefile",
        "seq 5000 > notes/old.txt; echo 'new*' >> .gitignore",
    ],
)
def test_the_short_way_to_the_status_of_edits_agrees_with_git_status(episode, edit):
    untouched = episode.run_shell(edit).observation.git
    assert episode.run_shell("git tag mark").observation.git == untouched


def test_equal_commits_get_equal_ids(episode):
    commit = "git commit --allow-empty -m Again"
    assert output(episode.fork(), commit) == output(episode, f"sleep 1; {commit}")


@pytest.mark.parametrize(
    "damage",
    [
        "rm -rf .git",
        "rm -rf .git; echo junk > .git",
        "echo junk > .git/index",
        "echo '[' >> .git/config",
        "git commit -qam Hidden",
        "git update-index --assume-unchanged m.py",
        f"{FILTER} 'echo noise >&2; false'",
        pytest.param(f"{FILTER} 'sleep 60'", marks=pytest.mark.slow),
    ],
)
def test_the_diff_is_from_the_start_whatever_happens_to_git(episode, damage):
    result = episode.run_shell(f"sed -i s/2/3/ m.py; {damage}")
    assert not result.observation.git.has_changes
    assert GOOD.format("m.py") in episode.git_diff().text
    assert GOOD.format("m.py").encode() in episode.patch()


def test_a_diff_can_be_narrowed_or_counted(episode):
    assert episode.git_diff().text.startswith("No changes since the task began.")
    episode.edit_files(
        [{"unified_diff": GOOD.format("m.py")}, {"path": "notes/new.txt", "new_content": "x\n"}]
    )
    for paths in (["notes/"], ["/workspace/notes/new.txt"], ["*.txt"]):
        narrowed = episode.git_diff(paths).observation.execution.stdout
        assert "+++ b/notes/new.txt" in narrowed and "m.py" not in narrowed
    assert episode.git_diff(["m"]).text.startswith("No changes in these paths")
    counts = episode.git_diff(stat_only=True).text
    assert "2 files changed, 2 insertions(+), 1 deletion(-)" in counts and "@@" not in counts


def test_edits_apply_all_or_none(episode):
    refused = episode.edit_files(
        [{"unified_diff": GOOD.format("m.py")}, {"unified_diff": GOOD.format("Makefile")}]
    )
    assert "Makefile" in refused.observation.execution.run_error
    assert episode.patch() == b""


def test_the_patch_reproduces_a_crlf_edit(workspaces, episode):
    assert episode.edit_file(patch=GOOD.format("crlf.py")).text.startswith(
        "Files: changed crlf.py."
    )
    assert output(replayed(workspaces, episode.patch()), "cat crlf.py") == "a = 1\r\nb = 3\r\n"


def test_the_patch_reproduces_bytes_modes_links_and_deletions(workspaces, episode):
    output(
        episode,
        r"""set -e
        printf 'a\0\xff' > binary; printf 'caf\xe9' > $'odd\xff "name'; : > empty
        chmod +x m.py; ln -s m.py link; mv notes/old.txt moved.txt; echo new > ignored-too
        rm Makefile; mkdir Makefile; echo inside > Makefile/file
        rm -r notes/deep; echo flat > notes/deep
        git init -q nested; echo inner > nested/file; echo '* -diff ident' > .gitattributes""",
    )
    assert output(replayed(workspaces, episode.patch()), FINGERPRINT) == output(
        episode, FINGERPRINT
    )


def test_a_replay_leaves_the_starting_repository_as_it_was(start_env, workspace_tasks, tmp_path):
    with start_env(tasks=workspace_tasks, data=tmp_path) as env, Client(env.address) as client:
        episode = client.reset("plain", reward_mode="terminal", max_steps=2)
        output(episode, "sed -i s/2/3/ m.py; git commit -qam Mine")
        episode.git_diff()
    with start_env(tasks=workspace_tasks, data=tmp_path) as env, Client(env.address) as client:
        client.get_episode(episode.id).replay(final_only=True)
        assert output(client.reset("plain"), "git log --format=%s") == "Start the task\n"


DEEP = "/".join(["d" * 200] * 25)


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("echo new > m.py; chmod 000 m.py", "m.py"),
        ("echo new > notes/old.txt; chmod 000 notes", "notes/old.txt"),
        (f"for d in {DEEP.replace('/', ' ')}; do mkdir $d; cd $d; done; echo new > f", f"{DEEP}/f"),
        ("echo new > 'git~1'", "git~1"),
    ],
    ids=["unreadable file", "unreadable folder", "long path", "name of .git on Windows"],
)
def test_a_file_that_git_could_not_open_is_compared(episode, command, path):
    output(episode, command.replace("new", "newer"))
    output(episode, f"chmod u+rwX m.py notes; chmod -x m.py; rm -rf d*; {command}")
    assert "1 file changed, 1 insertion(+)" in episode.git_diff(stat_only=True).text
    assert f"+++ b/{path}\n".encode() in episode.patch() and b"+new\n" in episode.patch()
    assert b"-newer\n+new\n" in episode.patch(from_step=1)
