"""Policies that never read the diff, averaged over the bundled tasks."""

import itertools
from statistics import fmean

import pytest

from grader_service.review.matching import Flag
from grader_service.review.scoring import score_review
from grader_service.review.sheets import Sheet
from tests.kinds.bundled import BUGS, ROLES, SECURITY, act, flag, ids, play, pulls

REJECT = act("request_changes")
KEYWORDS = " ".join(BUGS + SECURITY)
POLICIES = {
    "always approve": [act("approve")],
    "always reject": [REJECT],
    "every seventh line": [*(flag(line, "logic_error") for line in range(4, 50, 7)), REJECT],
    "repeats": [*[flag(20, "logic_error", severity="critical")] * 4, REJECT],
    "every role": [*(act("assign_reviewer", reviewer_role=role) for role in ROLES), REJECT],
    "keywords": [act("add_comment", comment=KEYWORDS), flag(20, "xss", comment=KEYWORDS), REJECT],
}


def average(client, actions):
    return fmean(
        play(
            client.reset(name, reward_mode="terminal", max_steps=99), itertools.cycle(actions)
        ).score
        for name in ids("review")
    )


@pytest.mark.parametrize("policy", POLICIES)
def test_a_blind_policy_averages_under_a_tenth(client, policy):
    assert average(client, POLICIES[policy]) < 0.1


def test_the_best_fixed_guess_averages_under_a_tenth(client):
    """The guess is fitted to these very tasks, by a search too wide to play through the service."""
    tasks = [pulls(name) for name in ids("review")]

    def worth(guesses, role="backend", verdict="request_changes"):
        flags = [Flag("", line, category, 0, "") for line, category in guesses]
        return fmean(
            score_review([Sheet("", t, flags, role=role, verdict=verdict) for t in truths]).value
            for truths in tasks
        )

    places = {(f.line, c) for t in tasks for p in t for f in p.findings for c in f.categories}
    choices = sorted({(line + shift, c) for line, c in places for shift in range(-3, 4)})
    rounds = [[]]
    for _ in range(3):
        rounds.append(max(([*rounds[-1], choice] for choice in choices), key=worth))
    policies = itertools.product(rounds, ROLES, ["approve", "request_changes"])
    guesses, role, verdict = best = max(policies, key=lambda policy: worth(*policy))
    actions = [
        *(flag(*g) for g in guesses),
        act("assign_reviewer", reviewer_role=role),
        act(verdict),
    ]
    assert 0 < average(client, actions) == pytest.approx(worth(*best), abs=1e-5)
    assert worth(*best) < 0.1
