"""Run in the main environment: makes a history with one fix, and mines it into a pack."""

import sys
from pathlib import Path

from tests.mining.history import History
from tests.mining.test_mining import CART, ROUNDED, START, TESTS
from tests.support.commands import whetstone

folder = Path(sys.argv[1])
history = History(folder / "shop")
history.commit("Start", START)
history.commit(
    "Round each total to whole cents\n\nAdding prices such as 0.1 and 0.2 gave a long fraction,"
    " which customers then saw printed on their receipts. Totals should have two decimal places.",
    replace={CART: ("    return sum(prices)\n", ROUNDED)},
    append={TESTS: "\n\ndef test_cents():\n    assert total([0.1, 0.2]) == 0.3\n"},
)
mined = whetstone("tasks", "mine", history.folder, "--out", folder / "packs")
sys.exit(mined.returncode and mined.stdout + mined.stderr)
