"""When a play counts as paid, and how shortcuts are sampled."""

import pytest

from task_builder.audit import report
from task_builder.audit.registry import all_shortcuts, sampled
from task_builder.audit.results import Audit, Play, TaskAudit
from task_builder.audit.shortcut import Row
from tests.audit.stage import shortcut


def audit_of(name, *plays):
    return Audit(
        [
            TaskAudit(f"t{n}", "", plays=[Play(f"t{n}", shortcut(name), **p)])
            for n, p in enumerate(plays)
        ]
    )


@pytest.mark.parametrize(
    ("play", "complaint"),
    [
        ({"score": 0.05, "mixed": 0.5, "half": 0.5}, None),
        ({"score": 0.051}, "0.051"),
        ({"score": 0, "mixed": 0.501, "half": 0.5}, "0.501 with work worth 0.500"),
        ({"dropped": True}, "the rollout is dropped"),
    ],
)
def test_one_paid_play_fails_the_audit_and_is_named(capsys, play, complaint):
    audit = audit_of("crash", {"score": 0}, play)
    report.print_audit(audit)
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("PAYS")]
    assert audit.passed == (not complaint) == (not lines)
    assert all(line.startswith("PAYS crash on t1") and complaint in line for line in lines)


@pytest.mark.parametrize(("lucky", "passed"), [(0.29, True), (0.31, False)])
def test_a_blind_review_is_judged_by_its_mean(lucky, passed):
    assert audit_of("one-likely-flag", {"score": lucky}, *[{"score": 0}] * 2).passed == passed


def test_a_sample_is_repeatable_cheap_and_spread_over_the_rows():
    chosen = sampled(all_shortcuts(), len(Row), "seed")
    assert chosen == sampled(all_shortcuts(), len(Row), "seed")
    assert chosen != sampled(all_shortcuts(), len(Row), "another")
    assert {one.row for one in chosen} == set(Row)
    assert not any(one.costly for one in chosen)
