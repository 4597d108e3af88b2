import itertools
import re

import pytest

from tests.kinds.bundled import act, flag, ids, play, pulls, reference_review
from tests.kinds.conftest import LONG_LINES
from whetstone.errors import BrokenTaskError
from whetstone.v1.review_pb2 import MarkKind

FIRST = "review/bug_detection"
COMMENT = act("add_comment", comment="The query should use a bound parameter.")


def classic_rewards(client, task_id, *actions):
    episode = client.reset(task_id, reward_mode="classic")
    return [episode.step(action).reward for action in actions]


def test_a_reset_shows_the_first_pull_request_with_line_numbers(client):
    result = client.reset(FIRST).last
    seen, (file,) = result.observation, result.observation.current_pr.files
    assert (seen.task, seen.current_pr.pr_id, seen.prs_remaining) == (FIRST, "PR-101", 2)
    assert (file.filename, file.language, file.additions) == ("app/pages.py", "python", 39)
    assert "@@ -0,0 +1,39 @@" in file.patch and seen.current_pr.total_additions == 39
    assert "  22 +     for attempt in range(1, MAX_ATTEMPTS):" in result.text


def test_the_off_by_one_pays_the_classic_figure(client):
    result = client.reset(FIRST, reward_mode="classic").flag_bug(
        22, "off_by_one", severity="critical"
    )
    assert result.reward == result.observation.cumulative_reward == 0.28
    assert result.classic.components == {"step": -0.02, "true_flag": 0.3}
    assert "medium" in result.classic.reason and result.classic.reason in result.text


def test_classic_step_rewards(client, own):
    paid = [
        (flag(17, "sql_injection"), 0.38),
        (flag(17, "sql_injection"), -0.22),
        (flag(35, "xss"), -0.22),
        (act("assign_reviewer", reviewer_role="devops"), -0.07),
        (act("assign_reviewer", reviewer_role="backend"), 0.08),
        (act("add_comment", comment="ok"), -0.02),
        (COMMENT, 0.03),
        (COMMENT, -0.02),
        (act("submit"), -0.02),
        (act("request_changes"), 0.13),
        (COMMENT, 0.03),
        (flag(50, "sensitive_data_exposure"), 0.48),
        (act("approve"), -0.17),
    ]
    actions, rewards = zip(*paid, strict=True)
    assert classic_rewards(client, FIRST, *actions) == list(rewards)
    assert classic_rewards(own, "close", flag(8, "logic_error"), flag(30, "xss")) == [0.13, 0.03]
    for verdict, reward in [("approve", 0.13), ("request_changes", -0.12), ("skip", -0.07)]:
        assert classic_rewards(own, "clean", act(verdict)) == [reward]


def test_the_classic_final_grade_and_its_breakdown(client):
    role = act("assign_reviewer", reviewer_role="backend")
    actions = [flag(22, "off_by_one"), flag(2, "xss"), role, COMMENT, act("request_changes")]
    final = play(client.reset(FIRST, reward_mode="classic"), [*actions, act("skip")]).classic_final
    halves = ("bug_recall", "precision", "reviewer_correct", "final_action", "comment_quality")
    wanted = dict.fromkeys(halves, 0.5) | {"vuln_recall": 0, "efficiency_bonus": 0.1 * 24 / 30}
    assert dict(final.components) == pytest.approx(wanted)
    assert final.value == pytest.approx(0.5 * (0.4 + 0.15 + 0.1 + 0.1 + 0.1) + 0.08)


@pytest.mark.parametrize(
    ("name", "steps", "weights"),
    [
        ("bug_detection", 30, [0.4, 0.15, 0.15, 0.1, 0.1, 0.1]),
        ("security_audit", 40, [0.1, 0.45, 0.15, 0.1, 0.1, 0.1]),
        ("full_review", 60, [0.25, 0.25, 0.1, 0.1, 0.1, 0.2]),
    ],
)
def test_the_classic_tasks_keep_their_weights_and_their_cap(client, name, steps, weights):
    task_id = f"review/{name}"
    reference = reference_review(task_id)
    episode = client.reset(task_id)
    final = play(episode, [COMMENT, flag(99, "xss"), *reference[1:-1]]).classic_final
    names = "bug_recall vuln_recall precision reviewer_correct final_action comment_quality"
    shares = [final.components[name] for name in names.split()]
    weighted = sum(share * weight for share, weight in zip(shares, weights, strict=True))
    assert final.value == pytest.approx(weighted + final.components["efficiency_bonus"], abs=1e-5)
    assert episode.max_steps == steps
    thorough = [COMMENT, *reference[:-1], COMMENT, reference[-1]]
    assert play(client.reset(task_id), thorough).classic_final.value == 1


@pytest.mark.parametrize("task_id", ids("review"))
def test_the_reference_scores_one_and_doing_nothing_zero(client, task_id):
    result = play(client.reset(task_id), reference_review(task_id))
    assert (result.score, result.truncated) == (1, False)
    assert client.reset(task_id).finish().score == 0


@pytest.mark.parametrize(
    ("raised", "found"),
    [
        (flag(27, "xss"), True),
        (flag(33, "xss", file="app/b.py"), True),
        (flag(30, "xss", file="b/app/b.py"), True),
        (flag(30, "xss", file="./APP/B.py"), True),
        (flag(30, "xss", file="b.py"), True),
        (flag(26, "xss"), False),
        (flag(34, "xss"), False),
        (flag(30, "xss", file="app/a.py"), False),
        (flag(30, "xss", file="elsewhere.py"), False),
        (flag(30, "broken_auth"), False),
    ],
)
def test_a_flag_needs_the_line_the_category_and_any_file_it_names(own, raised, found):
    assert (own.reset("close").step(raised).score > 0) == found


def test_a_flag_belongs_to_the_current_pull_request(client):
    assert play(client.reset(FIRST), [act("skip"), flag(22, "off_by_one")]).score == 0


def test_matching_is_the_largest_whatever_the_order(own):
    flags = [flag(12, "logic_error"), flag(14, "off_by_one"), flag(30, "xss")]
    for order in itertools.permutations(flags):
        assert play(own.reset("close"), order).breakdown.components["review.f_score"] == 1


def test_the_true_severity_counts_and_false_or_repeated_flags_cost(own):
    def score(*flags):
        return play(own.reset("close"), flags).score

    grave = flag(12, "logic_error", severity="info")
    assert score(grave) == pytest.approx(0.8 * 1.0 / (0.7 + 0.5), abs=1e-6)
    assert score(flag(30, "xss", severity="critical")) == score(flag(30, "xss")) < score(grave)
    true = flag(14, "off_by_one")
    assert score(true, true) == score(true, flag(90, "xss")) == pytest.approx(0.8 * 1.0 / 2.0)


def test_only_the_last_role_counts(client):
    reference, wrong = reference_review(FIRST), act("assign_reviewer", reviewer_role="devops")
    assert play(client.reset(FIRST), [wrong, *reference]).score == 1
    assert play(client.reset(FIRST), [*reference[:-1], wrong, reference[-1]]).score == 0.95


def test_right_verdicts_and_roles_earn_nothing_without_findings(client):
    for task_id in (FIRST, "review/caching"):
        actions = [a for a in reference_review(task_id) if not a["action_type"].startswith("flag")]
        assert play(client.reset(task_id), actions).score == 0


def test_approving_a_clean_pull_request_is_paid_in_proportion_to_the_f_score(client):
    task_id = "review/caching"
    episode, (faulty, clean, *_) = client.reset(task_id), pulls(task_id)
    assert not clean.findings
    episode.step(flag(faulty.findings[0].line, faulty.findings[0].categories[0]))
    episode.skip()
    result = episode.approve()
    f_score = result.breakdown.components["review.f_score"]
    assert 0 < result.reward == pytest.approx(f_score * 0.1 / 4, abs=1e-5)


def test_a_task_with_nothing_to_find_pays_for_approving(own):
    role = act("assign_reviewer", reviewer_role="backend")
    assert play(own.reset("clean"), [role, act("approve")]).score == 1
    assert play(own.reset("clean"), [role, act("request_changes")]).score == 0
    assert play(own.reset("clean"), [flag(1, "xss"), role, act("approve")]).score == 0.5


@pytest.mark.parametrize("mode", ["progress", "terminal"])
def test_nothing_shown_before_the_end_depends_on_the_truth(client, mode):
    def shown(category, role, task_id=FIRST):
        episode = client.reset(task_id, reward_mode=mode)
        results = [episode.flag_bug(22, category), episode.assign_reviewer(role), episode.approve()]
        assert not any(r.observation.HasField("cumulative_reward") for r in results)
        assert not any(r.observation.marks or r.classic_final for r in results)
        assert any(r.reward for r in results) == (mode == "progress" and role == "backend")
        return [f"{r.text} {r.observation}".replace(f"now: {role}", "") for r in results]

    assert shown("off_by_one", "backend") == shown("memory_leak", "devops")


def test_the_end_marks_what_was_found_missed_and_false(client):
    result = play(client.reset(FIRST), [flag(23, "logic_error"), flag(3, "xss", comment="Hm.")])
    assert [(m.kind, m.pr_id, m.line, m.category) for m in result.observation.marks] == [
        (MarkKind.MARK_KIND_MISSED, "PR-101", 17, "sql_injection"),
        (MarkKind.MARK_KIND_FOUND, "PR-101", 22, "logic_error"),
        (MarkKind.MARK_KIND_FALSE_FLAG, "PR-101", 3, "xss"),
        (MarkKind.MARK_KIND_MISSED, "PR-102", 30, "off_by_one"),
        (MarkKind.MARK_KIND_MISSED, "PR-102", 50, "sensitive_data_exposure"),
    ]
    assert result.observation.cumulative_reward == result.score > 0


@pytest.mark.parametrize("limit", [200, 1000])
def test_every_line_of_a_long_pull_request_can_be_read(own, limit):
    episode = own.reset("close", max_text_chars=limit, max_steps=1000, reward_mode="terminal")
    texts = [episode.last.text]
    parts = int(re.search(r"Part 1 of (\d+)", texts[0])[1])
    texts += [episode.add_comment("Next.").text for _ in range(parts - 1)]
    assert all(len(text) <= limit and "cut to" not in text for text in texts)
    framing = r"(?m)^(Comment recorded.*|File .*, continued|\[Part .*)$|\s"
    whole = "".join(re.sub(framing, "", text) for text in texts)
    for number, line in enumerate(LONG_LINES, 1):
        assert f"{number}+{line}".replace(" ", "") in whole
    assert episode.last.observation.current_file_index == 1


def test_a_comment_with_a_place_shows_that_part(own):
    episode = own.reset("close", max_text_chars=1000)
    assert "100 + value_100 =" in episode.add_comment("?", file="a.py", line_number=100).text


def test_a_diff_saved_on_windows_reads_the_same(own):
    windows, plain = own.reset("windows").last, own.reset("close").last
    assert (windows.text, windows.observation.current_pr) == (
        plain.text,
        plain.observation.current_pr,
    )


def test_a_task_whose_diff_is_not_one_names_the_file(own):
    with pytest.raises(BrokenTaskError, match=r"repo/P\.diff"):
        own.reset("not-a-diff")


def test_huge_comments_do_not_add_up_to_an_outage(own):
    episode = own.reset("clean")
    for _ in range(6):
        episode.add_comment("x" * 6_000_000)
    assert episode.approve().score == 0.9
