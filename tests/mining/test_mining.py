"""Mines a small history for real, and plays what comes of it."""

import json

import pytest

from task_builder.build.services import connected
from task_builder.mining.pipeline import Plan, run_mining
from task_builder.mining.statements.model import Writer
from tests.evaluation.model_server import ModelServer, reply
from tests.mining.history import AUTHOR, History
from tests.support.commands import whetstone
from whetstone.errors import InvalidRequestError
from whetstone.tasks.packs import Pack

pytestmark = pytest.mark.slow

CART, TESTS = "shop/cart.py", "tests/test_cart.py"
START = {
    "LICENSE": "Do as you like.\n",
    "CHANGES.md": "# Changes\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "shop/__init__.py": "",
    CART: "def total(prices):\n    return sum(prices)\n",
    TESTS: "from shop.cart import total\n\n\ndef test_sum():\n    assert total([1, 2]) == 3\n",
    "tests/test_other.py": """\
        import time

        from shop import cart


        def test_empty():
            assert cart.total([]) == 0


        def test_never_passes():
            assert cart.total([]) == 1


        def test_waits():
            time.sleep(0)
        """,
}
ROUNDED = "    return round(sum(price for price in prices), 2)\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    history = History(tmp_path_factory.mktemp("mining") / "shop")
    commits = {"start": history.commit("Start", START)}
    commits["fix"] = history.commit(
        f"Round each total to whole cents (#12)\n\nSigned-off-by: {AUTHOR} <author@example.org>",
        replace={CART: ("    return sum(prices)\n", ROUNDED)},
        append={
            TESTS: "\n\ndef test_cents():\n    assert total([0.1, 0.2]) == 0.3\n",
            "CHANGES.md": "- Totals no longer show floating-point noise.\n",
        },
    )
    commits["idle"] = history.commit(
        "Name the cart's currency",
        append={CART: "\n\nCURRENCY = 1\n", TESTS: "\n\ndef test_one():\n    assert total([1])\n"},
    )
    commits["feature"] = history.commit(
        "cart tests",
        replace={TESTS: ("import total", "import share, total")},
        append={
            CART: """

                def share(prices, people):
                    if people < 1:
                        raise ValueError("somebody has to pay")
                    return total(prices) / people
                """,
            TESTS: """

                def test_halves():
                    assert share([4], 2) == 2


                def test_nobody():
                    import pytest

                    with pytest.raises(ValueError, match="has to pay"):
                        share([4], 0)
                """,
        },
    )
    return history, commits


@pytest.fixture(scope="module")
def services(sandbox_service, grader_service):
    with connected(sandbox_service.address, grader_service.address) as running:
        yield running


@pytest.fixture(scope="module")
def mined(shop, services):
    """The command takes one task, and a second run, with a model, takes the rest."""
    history, commits = shop
    out = history.folder.with_name("packs")
    first = whetstone("tasks", "mine", history.folder, "--out", out, "--count", 1)
    assert first.returncode == 0, first.stderr
    assert f"1 task in {out}" in first.stdout
    issue = "Totals show noise\n\nAdding prices gives long fractions, where cents are expected."
    with ModelServer(reply(issue)) as server:
        write = Writer(server.url, "scribe", "key").statement
        run_mining(Plan([str(history.folder)], out, write=write), services)
    assert len(server.requests) == 1, "a finished commit was tried again"
    (report,) = json.loads((out / "mined.json").read_text())["repositories"]
    with Pack(out / "shop.pack") as pack:
        tasks = {name: pack.load(report["admitted"][commits[name]]) for name in ("fix", "feature")}
    return out, report, tasks


def test_every_commit_is_accounted_for(shop, mined):
    commits, report = shop[1], mined[1]
    assert report["rejected"].keys() == {commits["idle"]}
    assert report["rejections"] == {"its tests pass without it": 1}
    assert report["passed_over"] == {commits["start"]: "it has no parent"}


def test_a_task_starts_at_the_parent_and_shows_nothing_later(shop, mined):
    commits, fix = shop[1], mined[2]["fix"]
    assert {path for path, _ in fix.repo.files()} == START.keys()
    assert all(
        fix.repo.read(p) == START[p].encode() for p in ("LICENSE", "CHANGES.md", TESTS, CART)
    )
    origin = fix.truth.origin
    assert (origin.repo, origin.base_commit, origin.commit) == ("shop", *[*commits.values()][:2])
    assert origin.commit[:7] not in str(fix.info)
    assert str(fix.scenario.runtime.as_of).startswith("2024")


def test_the_newest_is_held_out_and_neighbours_share_a_runtime(mined):
    fix, feature = mined[2].values()
    assert (fix.scenario.split, feature.scenario.split) == ("train", "eval")
    assert fix.runtime.digest == feature.runtime.digest


def test_a_models_statement_is_marked(mined):
    fix, feature = mined[2].values()
    assert (fix.truth.origin.statement_model, fix.scenario.name) == ("scribe", "Totals show noise")
    assert not feature.truth.origin.statement_model
    assert "def share(prices, people)" in feature.scenario.description
    assert "somebody has to pay" in feature.scenario.description


def test_only_steady_tests_judge(mined):
    stated = mined[2]["fix"].scenario.tests
    assert stated.must_mend == (f"{TESTS}::test_cents",)
    assert set(stated.must_keep) == {f"{TESTS}::test_sum", "tests/test_other.py::test_empty"}


def test_the_score_pays_only_for_the_work(mined, services):
    task = mined[2]["feature"]

    def score(added):
        files = task.repo.changed({CART: task.repo.read(CART) + added.encode()})
        return services.grade(task, files).score.value

    assert services.grade(task, task.repo).score.value == 0
    assert services.grade(task, task.repo.overlaid(task.solution)).score.value == 1
    # This lets the file's old tests load, and passes the test that the statement shows.
    assert "share([4], 2) == 2" in task.scenario.description
    assert score("\n\ndef share(prices, people):\n    return 2\n") == 0


def test_another_repositorys_pack_is_left_alone(mined, services, tmp_path):
    other = History(tmp_path / "shop")
    other.commit("Start", START)
    other.git("remote", "add", "origin", "https://example.org/rival/shop.git")
    with pytest.raises(InvalidRequestError, match="was not mined from rival/shop"):
        run_mining(Plan([str(other.folder)], mined[0]), services)
