from datetime import date

import pytest

from task_builder.mining.commits.candidates import select
from task_builder.mining.commits.parts import split_change
from task_builder.mining.commits.repository import Repository, name_in
from task_builder.mining.commits.roles import Role, role_of
from task_builder.mining.ledger import Outcome
from task_builder.mining.rejection import RejectedError
from task_builder.mining.splits import given_away, split_by_age
from task_builder.mining.trials.leaks import check_start
from tests.mining.history import History, tree
from whetstone.errors import InvalidRequestError
from whetstone.folders import read_folder


def work(name):
    return {f"shop/{name}.py": f"{name} = 1\n", f"tests/test_{name}.py": "assert True\n"}


@pytest.fixture
def history(tmp_path):
    made = History(tmp_path / "shop")
    made.commit("Start", work("start"))
    return made


def chosen(history, **dates):
    selection = select(Repository(history.folder), **dates)
    return [candidate.change.commit.subject for candidate in selection.candidates]


def test_every_commit_is_a_candidate_or_has_a_reason(history):
    good = history.commit("Both", work("a"))
    others = {
        history.commit("Docs", {"docs/conf.py": "x = 1\n"}): "it changes no Python",
        history.commit("Drop support for Python 3.7", work("d")): "upkeep",
        history.commit("Empty"): "it changes no Python",
        history.commit("Bare", {"shop/b.py": "b = 1\n"}): "it changes no test",
        history.commit("Wide", work("c") | {f"shop/m{n}.py": "" for n in range(5)}): "over 5",
    }
    selection = select(Repository(history.folder))
    assert [candidate.id for candidate in selection.candidates] == [good]
    assert len(selection.passed_over) == 6
    assert all(why in selection.passed_over[commit] for commit, why in others.items())


def test_a_merged_branch_is_one_change_with_all_its_messages(history):
    history.branch("topic")
    history.commit("Write the code", {"shop/a.py": "a = 1\n"})
    history.commit("Test it", work("a"))
    history.git("checkout", "--quiet", "main")
    base = history.commit("Meanwhile", work("b"))
    history.merge("topic", "Merge pull request #7 from someone/topic\n\nOffer a")
    merge, other = select(Repository(history.folder)).candidates
    assert merge.base.id == other.id == base
    assert merge.change.messages[1:] == ["Write the code", "Test it"]


def test_a_merge_of_several_pull_requests_is_taken_apart(history):
    history.branch("stable")
    history.commit("One (#1)", work("a"))
    history.commit("Two (#2)", work("b"))
    history.merge("stable", "Merge branch 'stable'")
    history.commit("Three", work("c"))
    assert chosen(history) == ["Three", "Two (#2)", "One (#1)"]


def test_both_dates_are_included(history):
    for name in "abcd":
        history.commit(name, work(name))
    assert chosen(history, since=date(2024, 7, 4), until=date(2024, 7, 5)) == ["c", "b"]


def test_a_commit_is_read_with_its_modes_links_and_odd_names(history):
    (history.folder / "link").symlink_to("/nowhere")
    (history.folder / "run").write_bytes(b"\0\xff\r\n")
    (history.folder / "run").chmod(0o755)
    commit = history.commit("Odd", {"caf\xe9 \t\n.txt": "", ":colon": "x"})
    assert Repository(history.folder).files(commit) is read_folder(history.folder)


def test_what_is_not_a_repository_is_refused(history, tmp_path):
    empty = History(tmp_path / "empty").folder
    for folder, said in [
        (tmp_path / "absent", "not a folder"),
        (history.folder / "shop", "Give its root"),
        (empty, "no commits"),
        (tmp_path, "not a git repository"),
    ]:
        with pytest.raises(InvalidRequestError, match=said):
            Repository(folder)


def test_a_url_is_cloned_and_then_kept_up_to_date(history, tmp_path):
    url = history.folder.as_uri()
    assert len(Repository.cloned(url, tmp_path / "clones").commits()) == 1
    history.commit("More", work("a"))
    again = Repository.cloned(url, tmp_path / "clones")
    assert (len(again.commits()), again.name) == (2, "shop")


@pytest.mark.parametrize(
    "url", ["https://me:secret@example.org/acme/shop.git/", "git@example.org:acme/shop.git"]
)
def test_a_name_has_no_host_or_password(url):
    assert name_in(url) == "acme/shop"


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        (Role.TEST, "tests/data/a.json conftest.py a/b_test.go src/a.spec.ts src/__mocks__/fs.js"),
        (Role.SOURCE, "src/shop/testing.py index.js src/a.tsx mux.go shop/history.py"),
        (Role.RESOURCE, "shop/page.html shop/a.pyi index.d.ts"),
        (Role.CHANGELOG, "CHANGES.rst History.md docs/changelog.md changelog.d/12.change.md NEWS"),
        (Role.ASIDE, "dist/a.js a.min.js setup.py package.json examples/tests/a.py README.md"),
    ],
)
def test_a_path_has_a_role(role, paths):
    assert {path: role_of(path) for path in paths.split()} == dict.fromkeys(paths.split(), role)


BEFORE = {
    "shop/cart.py": "def total(prices):\n    return 0\n\n\ndef size(cart):\n    return 0\n",
    "CHANGES.md": "# Changes\n\n- Old news\n",
}
FIX = "    return sum(price for price in prices if price > 0)\n"
AFTER = {
    "shop/cart.py": BEFORE["shop/cart.py"].replace("    return 0\n", FIX, 1),
    "tests/test_cart.py": "def test_total():\n    assert total([1]) == 1\n",
}


def test_only_tests_and_sources_leave_the_commit():
    future = {
        "CHANGES.md": "# Changes\n\n- Totals work\n- Old news\n",
        "shop/page.html": "new",
        "dist/shop.js": "built",
        "docs/cart.md": "new",
    }
    parts = split_change(tree(BEFORE), tree(BEFORE | AFTER | future))
    assert parts.start is tree(BEFORE)
    assert [path for path, _ in parts.hidden.files()] == ["tests/test_cart.py"]
    assert [path for path, _ in parts.solution.files()] == ["shop/cart.py", "shop/page.html"]
    assert (parts.changelog, parts.changed_functions) == ("- Totals work", 1)


def test_a_change_to_comments_alone_is_rejected_before_anything_runs():
    text = BEFORE["shop/cart.py"].replace(":\n", ':\n    """Words."""  # More.\n')
    with pytest.raises(RejectedError, match="only comments"):
        split_change(tree(BEFORE), tree(BEFORE | AFTER | {"shop/cart.py": text}))


def test_a_built_copy_of_the_fix_is_found():
    check_start(split_change(tree(BEFORE), tree(BEFORE | AFTER)))
    before = BEFORE | {"build/lib/shop/cart.py": AFTER["shop/cart.py"]}
    with pytest.raises(RejectedError, match="holds the fix"):
        check_start(split_change(tree(before), tree(before | AFTER)))


def test_eval_stays_newer_than_train_when_mining_resumes_on_a_longer_history():
    ages = {str(age): age for age in range(40)}
    admitted = []
    for age, expected in [*((age, 16) for age in range(10, 20)), (0, 40), (30, 40), (5, 40)]:
        split = split_by_age(str(age), admitted, ages, expected)
        admitted.append(Outcome(str(age), split=split))
    assert [outcome.commit for outcome in admitted if outcome.split == "eval"] == [
        *("10", "11", "0", "5")
    ]


def test_an_eval_task_that_restores_old_code_is_given_away_by_that_code():
    held_out = Outcome("1", split="eval", marks={"a.py": ["first line", "second line"]})
    assert given_away(tree({"a.py": "first line\nsecond line\n"}), [held_out]) == [held_out]
    assert given_away(tree({"a.py": "first line\n"}), [held_out]) == []
