"""The real SWE-bench grades an exported row as Whetstone does: `make check-swebench`."""

import json
import subprocess
from itertools import product
from pathlib import Path

from task_builder.exchange.outward.running import Export
from tests.exchange import shop

RIGHT_TOTALS = [
    "sum(prices)",
    "sum(prices[:])",
    "sum(prices, 0)",
    "sum(iter(prices))",
    "sum(prices[::-1])",
]
RIGHT_LABELS = ["name.strip()", "name.lstrip()", "name.strip(' ')", "str(name).strip()"]
WRONG_TOTALS = [
    "sum(prices[:1])",
    "max(prices)",
    "sum(price)",
    "sum(prices",
    "__import__('os')._exit(0)",
]
WRONG_LABELS = [
    "name",
    "' '.join(name.split())",
    "__import__('pytest').xfail()",
    "name.split()[0]",
    "None",
]


def source(total, label):
    return shop.FAULTY.replace("sum(prices[1:])", total).replace("name.strip()", label)


def test_both_agree_on_twenty_right_and_twenty_wrong_patches(imported, world, tmp_path):
    [task] = imported.tasks
    assert Export(tmp_path / "out", as_harbor=False).run([task], world.services)
    pairs = [
        *product(RIGHT_TOTALS, RIGHT_LABELS),
        *product(WRONG_TOTALS, RIGHT_LABELS[:2]),
        *product(RIGHT_TOTALS[:2], WRONG_LABELS),
    ]
    sources = [source(*pair) for pair in pairs]
    (patches := tmp_path / "work/patches.json").parent.mkdir()
    patches.write_text(json.dumps([shop.diff("shop/__init__.py", shop.FAULTY, s) for s in sources]))
    judge = ["python", Path(__file__).with_name("swebench_judge.py"), tmp_path / "out", patches]
    gold, *theirs = json.loads(subprocess.check_output(judge, cwd=tmp_path))
    trees = (task.repo.changed({"shop/__init__.py": text.encode()}) for text in sources)
    ours = [world.services.grade(task, files).score.value == 1 for files in trees]
    assert gold
    assert theirs == ours == [True] * 20 + [False] * 20
