"""Winning play for a task of every kind."""

from pathlib import Path

from tests.env import playing
from tests.env.playing import act

REPAIR = "ledger"
REPAIR_FOLDER = Path(__file__).parents[1] / "audit/tasks/ledger"
EVERY_KIND = [*playing.EACH_KIND, REPAIR]


def winning_actions(task_id):
    if task_id != REPAIR:
        return playing.winning_actions(task_id)
    fixed = (REPAIR_FOLDER / "solution/ledger.py").read_text()
    return [act("edit_file", patch={"path": "ledger.py", "new_content": fixed}), act("submit")]


def flat(action):
    """As the clients of /bughunt and /code-review write an action."""
    return {"action_type": action["action_type"], **action["params"]}
