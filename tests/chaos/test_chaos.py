import asyncio
from dataclasses import replace

import pytest

from tests.chaos.chaos import problems, run

pytestmark = pytest.mark.slow

EPISODES = 60  # Enough to fork a workspace episode.


@pytest.fixture(scope="module")
def calm():
    return asyncio.run(run(EPISODES))


def test_no_step_is_lost_or_taken_twice_while_things_fail(calm):
    disturbed = asyncio.run(run(EPISODES, fault_count=7, lost_share=0.05))
    assert list(problems(calm, disturbed)) == []
    assert len(+disturbed.faults) == 7 + 4
    assert len({record.replies[-1].score for record in disturbed.records}) > 5


@pytest.mark.parametrize(
    "damage", [lambda log: log[:-1], lambda log: [*log[:2], *log[1:]]], ids=["lost", "twice"]
)
def test_the_comparison_notices_a_damaged_log(calm, damage):
    first, *rest = calm.records
    damaged = replace(calm, records=[replace(first, log=damage(first.log)), *rest])
    assert len(list(problems(calm, damaged))) == 2
