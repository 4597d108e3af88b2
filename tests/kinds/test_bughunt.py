import itertools

import pytest

from tests.kinds.bundled import faulty, fix, function_in, ids, solution, task

EASY, HARD = "bughunt/easy", "bughunt/hard"
AVERAGE = function_in(solution(HARD), "weighted_average")


def statuses(episode):
    """Whether each visible test passes."""
    branch = episode.fork()
    for test_id in branch.last.observation.available_tests:
        branch.run_test(test_id)
    return [test.status == "pass" for test in branch.last.observation.test_results]


@pytest.mark.parametrize(
    ("level", "bugs", "tests", "operations"),
    [("easy", 1, 5, 10), ("medium", 2, 7, 15), ("hard", 3, 9, 20)],
)
def test_the_classic_tasks_keep_their_sizes(client, level, bugs, tests, operations):
    seen = client.reset(f"bughunt/{level}").last.observation
    assert seen.available_tests == [f"{level[0].upper()}{n + 1}" for n in range(tests)]
    assert (seen.tests_total, seen.operations_remaining) == (tests, operations)
    assert len(task(seen.task_id).truth.bugs) == bugs
    assert seen.current_score == seen.tests_passed / tests < 1
    assert not seen.inspected_functions and not seen.test_results


@pytest.mark.parametrize("task_id", ids("bughunt"))
def test_the_reference_scores_one_and_doing_nothing_zero(client, task_id):
    assert client.reset(task_id).submit().score == 0
    episode = client.reset(task_id)
    for bug in task(task_id).truth.bugs:
        fix(episode, bug.function)
    assert episode.submit().score == 1


def test_classic_rewards(client):
    episode = client.reset(HARD, reward_mode="classic")
    rewards = [
        episode.inspect_function("weighted_average").reward,
        episode.run_test("H1").reward,
        episode.inspect_function("nothing").reward,
        episode.run_test("H99").reward,
        episode.step({"action_type": "approve"}).reward,
        fix(episode, "calculate_final_grade").reward,
        fix(episode, "weighted_average").reward,
        fix(episode, "weighted_average").reward,
        episode.submit().reward,
    ]
    assert rewards == pytest.approx([0, 0, -0.05, -0.05, -0.05, -0.05, 4 / 9, -0.05, 8 / 9])
    assert episode.last.observation.operations_log[:3] == [
        "inspect_function weighted_average",
        "run_test H1",
        "invalid",
    ]


def test_a_test_gives_its_result_and_while_it_fails_a_hint(client):
    episode = client.reset(HARD)
    result = episode.run_test("h1")
    (test,) = result.observation.test_results
    assert (test.test_id, test.description, test.status) == ("H1", "Equal weights", "fail")
    assert "Expected: 85.0\nGot: 86.0\nHint: Equal weights give" in result.text
    broken = episode.propose_fix("weighted_average", "def weighted_average(a, b): return 1 / 0")
    assert broken.observation.test_results[0].status == "error"
    (test,) = fix(episode, "weighted_average").observation.test_results
    assert test.status == "pass" and "Hint" not in test.output


def test_inspection_shows_the_function_as_it_now_is(client):
    episode = client.reset(HARD)
    assert "LETTERS = ((90" in episode.last.text and "value + weight" not in episode.last.text
    assert "value + weight" in episode.inspect_function("weighted_average").text
    seen = fix(episode, "weighted_average").observation
    assert seen.inspected_functions == {"weighted_average": AVERAGE + "\n"}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def weighted_average(:", "does not parse"),
        ("def weighted_average(a, b): pass\nreturn 1", "'return' outside function (line 2)"),
        ("def weighted_average(a, b): '''", "does not parse"),
        ("def weighted_average(a, b): return " + "1+" * 50_000 + "1", "nested too deeply"),
        ("def weighted_average(a, b): pass\0", "null bytes"),
        ("def average(a, b): pass", "must define weighted_average"),
        ("# def weighted_average(a, b): pass", "must define weighted_average"),
        (solution(HARD), "also changes calculate_final_grade"),
        (AVERAGE + "\n" * 200_000, "limit of 200,000"),
    ],
    ids=range(9),
)
def test_code_that_cannot_replace_the_function_changes_nothing(client, code, message):
    episode = client.reset(HARD, reward_mode="classic")
    result = episode.propose_fix("weighted_average", code)
    assert "Invalid action" in result.text and message in result.text
    assert (result.reward, episode.patch()) == (-0.05, b"")


@pytest.mark.parametrize(
    "code",
    [
        f"Try this:\n```python\n{AVERAGE}\n```\nIt multiplies.".replace("\n", "\r\n"),
        "\ufeff" + AVERAGE,
        "".join(f"    {line}\n" for line in AVERAGE.split("\n")),
        faulty(HARD).replace("value + weight", "value * weight"),
    ],
    ids=["fenced", "bom", "indented", "whole module"],
)
def test_a_fix_changes_only_the_lines_that_differ(client, code):
    episode = client.reset(HARD)
    episode.propose_fix("weighted_average", code)
    changed = [x for x in episode.patch().decode().split("\n") if x.startswith(("+ ", "- "))]
    assert len(changed) == 2 and "value * weight" in changed[1]
    assert not {"+", "-"} & set(episode.patch().decode().split("\n"))


def test_helpers_and_imports_join_the_program_once(client):
    episode = client.reset(HARD)
    average = AVERAGE.replace("value * weight for", "product(value, weight) for")
    imports = "from __future__ import annotations\nimport operator\n\n"
    helper = "# The one step.\ndef product(a, b):\n    return operator.{}(a, b)\n\n\n"
    episode.propose_fix("weighted_average", imports + helper.format("sub") + average)
    episode.propose_fix("weighted_average", imports + helper.format("mul") + average)
    assert episode.propose_fix("weighted_average", average).observation.tests_passed == 6
    added = [x[1:] for x in episode.patch().decode().split("\n") if x.startswith("+")][1:]
    assert [line for line in added if line][:-1] == [
        "from __future__ import annotations",
        "import operator",
        "# The one step.",
        "def product(a, b):",
        "    return operator.mul(a, b)",
    ]


def test_breaking_and_mending_earns_nothing(client):
    episode = client.reset(HARD)
    first = fix(episode, "weighted_average").reward
    broken = episode.propose_fix("letter_grade", "def letter_grade(score): return 'F'").reward
    assert (first, broken, fix(episode, "letter_grade").reward) == pytest.approx((0.4, -0.2, 0.2))


def test_terminal_mode_shows_results_but_pays_at_the_end(client):
    episode = client.reset(EASY, reward_mode="terminal")
    result = fix(episode, "calculate_average")
    assert (result.reward, result.score, result.observation.tests_passed) == (0, 0, 5)
    assert episode.submit().reward == 1


def test_the_last_operation_is_graded_as_a_submit(client):
    result = fix(client.reset(EASY, max_steps=1), "calculate_average")
    assert (result.done, result.truncated, result.score) == (True, True, 1)
    assert not client.reset(EASY, max_steps=1).submit().truncated


@pytest.mark.parametrize("task_id", ids("bughunt"))
def test_every_subset_of_fixes_bears_out_the_dependency_graph(client, task_id):
    bugs = task(task_id).truth.bugs
    passing = {}
    for size in range(len(bugs) + 1):
        for chosen in itertools.combinations(bugs, size):
            program = faulty(task_id)
            for bug in chosen:
                assert program.count(bug.faulty) == 1
                program = program.replace(bug.faulty, bug.fixed)
            episode = client.reset(task_id, max_steps=30)
            for name in sorted({bug.function for bug in chosen}):
                episode.propose_fix(name, function_in(program, name))
            passing[frozenset(bug.id for bug in chosen)] = statuses(episode)
    assert program == solution(task_id) and all(passing[frozenset(bug.id for bug in bugs)])
    for bug in bugs:
        for others in (fixed for fixed in passing if bug.id not in fixed):
            before, after = passing[others], passing[others | {bug.id}]
            if others.issuperset(bug.masked_by):
                assert sum(after) > sum(before), (bug.id, others)
            else:
                assert after == before, (bug.id, others)
