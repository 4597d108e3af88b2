"""Every route of the compatible prefixes, as a plain `requests` script calls it."""

import jsonschema
import pytest

from tests.env.playing import BUGHUNT, DEBUG, LINT, REVIEW, act, text_of, unique
from tests.gateway.plays import flat, winning_actions
from tests.gateway.serving import PREFIXES, Gateway, ok, refusal, start
from tests.kinds.bundled import ids

OFF_BY_ONE = flat(winning_actions(REVIEW)[0])


@pytest.mark.parametrize("prefix", ["", *PREFIXES])
def test_each_has_the_common_routes(gateway, prefix):
    assert ok(gateway.get(f"{prefix}/health")) == {"status": "healthy"}
    assert ok(gateway.get(f"{prefix}/metadata"))["name"] == f"whetstone{prefix}"
    assert list(ok(gateway.get(f"{prefix}/schema"))) == ["action", "observation", "state"]


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_call_without_an_id_means_the_callers_latest_reset_under_that_prefix(gateway, prefix):
    mine, theirs = {"X-Session-Id": unique()}, {"X-Session-Id": unique()}
    assert refusal(gateway.post(f"{prefix}/finish", None, mine)) == (400, "InvalidRequestError")
    for _ in range(2):
        reply = ok(gateway.post(f"{prefix}/reset", None, mine))
    ok(gateway.post(f"{prefix}/reset", None, theirs))
    ok(gateway.post("/bughunt/reset" if prefix != "/bughunt" else "/reset", {"seed": 0}, mine))
    assert ok(gateway.post(f"{prefix}/finish", None, mine))["done"]
    state = ok(gateway.get(f"{prefix}/state", mine))
    assert state["episode_id"] == reply.get("metadata", reply)["episode_id"]
    assert (state["reward_mode"], state["done"]) == ("classic", True)
    assert not ok(gateway.get(f"{prefix}/state", theirs))["done"]


def test_refactoring(gateway):
    seen = ok(gateway.post("/refactoring/reset"))["observation"]
    assert set(seen) == {
        *("episode_id", "task_id", "description", "current_step", "max_steps", "remaining_steps"),
        *("codebase", "execution", "grader", "git", "reward_context"),
    }
    assert (seen["task_id"], seen["remaining_steps"]) == (LINT, 15)
    schema = ok(gateway.get("/refactoring/schema"))["observation"]
    broken = act("edit_file", patch={"path": "utils.py", "new_content": "def ("})
    reply = ok(gateway.post("/refactoring/step", {"action": broken}))
    jsonschema.validate(reply["observation"], schema)
    assert "syntax_error: 0.3" in reply["observation"]["grader"]["penalties"]
    for action in winning_actions(LINT):
        reply = ok(gateway.post("/refactoring/step", {"action": action}))
    assert reply["done"]
    assert reply["reward"] == reply["observation"]["reward_context"]["step_score"] > 0.9
    assert ok(gateway.get("/refactoring/state"))["step_count"] == 4


@pytest.mark.parametrize(
    "options",
    [
        {"task_name": "style-enforcement"},
        {"scenario": "style-enforcement", "an_old_option": 1},
        {"task_name": None, "scenario": "style-enforcement"},
        {"task_id": "", "task_name": "style-enforcement"},
    ],
)
def test_refactoring_takes_either_name_for_its_task(gateway, options):
    seen = ok(gateway.post("/refactoring/reset", options))["observation"]
    assert seen["task_id"] == "style-enforcement"


def test_code_review(gateway):
    seen = ok(gateway.post("/code-review/reset", task="bug_detection"))
    assert (seen["task"], seen["current_pr"]["pr_id"]) == ("bug_detection", "PR-101")
    first, *rest = [ok(gateway.post("/code-review/step", flat(a))) for a in winning_actions(REVIEW)]
    assert list(first) == ["observation", "reward", "done", "info"]
    assert first["reward"]["value"] == pytest.approx(0.28)
    assert sum(first["reward"]["components"].values()) == pytest.approx(0.28)
    assert first["reward"]["explanation"]
    assert (rest[-1]["done"], rest[-1]["observation"]["current_pr"]) == (True, None)
    grade = ok(gateway.get("/code-review/grader"))
    assert (grade["task"], grade["breakdown"]["bug_recall"]) == ("bug_detection", 1)
    assert grade["score"] > 0.9
    assert ok(gateway.get("/code-review/state"))["task"] == "bug_detection"


def test_grading_an_open_review_leaves_it_and_its_runs_scores_alone(gateway, sdk):
    run = unique()
    named = {"episode_id": ok(gateway.post("/code-review/reset", {"run": run}))["episode_id"]}
    ok(gateway.post("/code-review/reset"))
    before = ok(gateway.get("/code-review/grader", **named))["score"]
    ok(gateway.post("/code-review/step", OFF_BY_ONE | named))
    assert ok(gateway.get("/code-review/grader", **named))["score"] > before
    assert not ok(gateway.get("/code-review/state", **named))["done"]
    assert sdk.analytics(run).overall.scored == 0
    other = gateway.get("/code-review/grader", episode_id=start(gateway, LINT))
    assert refusal(other) == (400, "InvalidRequestError")


def test_code_review_lists_its_tasks_and_stored_baselines(gateway, sdk):
    listed = ok(gateway.get("/code-review/tasks"))
    assert {f"review/{task['id']}" for task in listed["tasks"]} == set(ids("review"))
    assert "flag_bug" in [action["type"] for action in listed["action_types"]]
    assert ok(gateway.get("/code-review/baseline", run=unique()))["average"] is None
    episode = sdk.reset(REVIEW, run="eval/a-model")
    episode.step(OFF_BY_ONE)
    score = pytest.approx(episode.finish().score)
    sdk.reset(DEBUG, run="eval/no-reviews").finish()
    stored = {"baseline_scores": {"bug_detection": score}, "average": score, "run": "eval/a-model"}
    assert ok(gateway.get("/code-review/baseline")) == stored


def test_code_debug(gateway):
    levels = ok(gateway.get("/code-debug/tasks"))
    assert levels["total"] == len(ids("debug"))
    seen = ok(gateway.post("/code-debug/reset", {"difficulty": "medium"}))["observation"]
    assert seen["task_id"] in levels["medium"]
    assert (seen["reward"], seen["passed_tests"], seen["total_tests"]) == (None, None, 3)
    fixed = text_of(f"debug/{seen['task_id']}", "solution/program.py")
    wrong = ok(gateway.post("/code-debug/step", {"fixed_code": "pass"}))
    assert (wrong["reward"], wrong["done"]) == (0, False)
    right = ok(gateway.post("/code-debug/step", {"fixed_code": fixed, "explanation": None}))
    assert (right["reward"], right["done"], right["observation"]["passed_tests"]) == (1, True, 3)
    assert ok(gateway.get("/code-debug/state"))["step_count"] == 2


def test_code_debug_ends_an_episode_whose_time_is_up(env):
    with Gateway(env.address, code_debug_seconds=1e-6) as hurried:
        ok(hurried.post("/code-debug/reset", {"task_id": "easy_001"}))
        fixed = {"fixed_code": text_of(DEBUG, "solution/program.py")}
        reply = ok(hurried.post("/code-debug/step", fixed))
    assert (reply["reward"], reply["done"], reply["metadata"]["truncated"]) == (0, True, True)
    assert "was not run" in reply["observation"]["feedback"]


def solve_bughunt(gateway, run):
    ok(gateway.post("/bughunt/reset", {"task_id": "easy", "run": run}))
    actions = map(flat, winning_actions(BUGHUNT))
    return [ok(gateway.post("/bughunt/step", {"action": action})) for action in actions]


def test_bughunt_and_its_scores(gateway):
    run = unique()
    ran, fixed, submitted = solve_bughunt(gateway, run)
    assert ran["observation"]["test_results"][0]["test_id"] == "E1"
    assert (ran["reward"], fixed["reward"] > 0, submitted["reward"]) == (0, True, 1)
    assert ok(gateway.get("/bughunt/state"))["is_submitted"]

    claimed = {"task_id": "easy", "score": 0.25, "run": run}
    assert ok(gateway.post("/bughunt/analytics/record", claimed))["total_episodes"] == 1
    impossible = gateway.post("/bughunt/analytics/record", {**claimed, "score": 2})
    assert refusal(impossible) == (400, "InvalidRequestError")
    summary = ok(gateway.get("/bughunt/analytics", run=run))
    assert (summary["total_episodes"], summary["per_task"]["easy"]["avg_score"]) == (1, 1)
    assert summary["reported"]["avg_score"] == 0.25
    board = ok(gateway.get("/bughunt/leaderboard", run=run))
    assert [(entry["task_id"], entry["score"]) for entry in board["easy"]] == [("easy", 1)]


def test_only_graded_episodes_raise_the_curriculum(gateway):
    claimed = {"task_id": "easy", "score": 1, "run": (run := unique())}
    for _ in range(5):
        assert not ok(gateway.post("/bughunt/curriculum/step", claimed))["promoted"]
        solve_bughunt(gateway, run)
    assert ok(gateway.post("/bughunt/curriculum/step", claimed))["promoted"]
    assert ok(gateway.get("/bughunt/curriculum", run=run))["current_difficulty"] == "medium"


def test_bughunt_describes_its_tasks(gateway):
    info = ok(gateway.get("/bughunt/tasks/info"))
    assert {f"bughunt/{name}" for name in info["tasks"]} == set(ids("bughunt"))
    assert (info["tasks"]["hard"]["bugs"], info["tasks"]["hard"]["max_operations"]) == (3, 20)
    graph = ok(gateway.get("/bughunt/tasks/dependency_graph/hard"))
    assert graph == info["bug_dependency_graph"]["hard"]
    (edge,) = graph["dependencies"]
    assert graph["fix_order"].index(edge["from"]) < graph["fix_order"].index(edge["to"])
    assert refusal(gateway.get("/bughunt/tasks/dependency_graph/none"))[0] == 404
    assert "propose_fix" in ok(gateway.get("/bughunt/env/capabilities"))["action_space"]
