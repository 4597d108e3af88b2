"""The solver that pastes from training tasks finds a leak between the splits."""

import pytest

from task_builder.panel.playing import score_of, solvers_for
from task_builder.panel.solver import Bench
from task_builder.panel.solvers.pasting import paste_from_training
from tests.builder.shop import PRICES, SHOP
from whetstone.tasks import Task
from whetstone.tasks.writing import task_documents
from whetstone.trees import Tree

pytestmark = pytest.mark.slow


def repair(source, split, files, dependencies=None):
    scenario = {"slug": f"{source}/repair-0123456789", "kind": "repair", "split": split}
    parts = {f"repo/{path}": text.encode() for path, text in files.items()}
    parts |= {f"dependencies/{path}": text.encode() for path, text in (dependencies or {}).items()}
    return Task.from_tree(Tree.from_files(parts | task_documents({**scenario, "description": "."})))


def planted(old, new):
    return SHOP | {"shop/prices.py": PRICES.replace(old, new)}


HELD_OUT = repair("shop", "eval", planted("price * count", "price + count"))
OTHER = {"bank/prices.py": "def rate():\n    return 2\n"}
SIBLINGS = [repair("shop", "train", planted(*bug)) for bug in [("> 50", "> 90"), ("* 3", "* 4")]]


@pytest.mark.parametrize(
    ("training", "is_paid"),
    [
        (SIBLINGS, True),
        ([repair("bank", "train", OTHER, {"shop/prices.py": PRICES})], True),
        ([repair("bank", "train", OTHER | {"bank/_vendor/prices.py": PRICES})], True),
        ([repair("bank", "train", OTHER)], False),
    ],
    ids=["the same source", "a dependency", "a vendored copy", "a namesake"],
)
def test_pasting_is_paid_only_where_training_shows_the_code(services, training, is_paid):
    score = score_of(paste_from_training, Bench(HELD_OUT, services, lambda: training))
    assert score == is_paid


def debug(source, split, program):
    scenario = {"slug": f"{source}/debug-0123456789", "kind": "debug", "split": split}
    scenario |= {"description": ".", "function": "shipping"}
    scenario["cases"] = [{"args": [1], "expected": 5}, {"args": [4], "expected": 11}]
    files = {"repo/program.py": program.encode()}
    return Task.from_tree(Tree.from_files(files | task_documents(scenario)))


SHIPPING = PRICES[PRICES.index("def shipping") : PRICES.index("\n\ndef bill")]


@pytest.mark.parametrize(
    ("training", "is_paid"),
    [
        ([repair("bank", "train", OTHER, {"shop/prices.py": PRICES})], True),
        ([debug("shop", "train", text) for text in (SHIPPING, PRICES)], True),
        ([repair("bank", "train", OTHER)], False),
    ],
    ids=["a dependency", "other debug tasks", "another project"],
)
def test_it_finds_a_debug_tasks_function_in_any_file(services, training, is_paid):
    task = debug("shop", "eval", SHIPPING.replace("    if weight <= 2:\n        return 5\n", ""))
    assert score_of(paste_from_training, Bench(task, services, lambda: training)) == is_paid


def test_it_plays_only_eval_tasks():
    assert paste_from_training in solvers_for(HELD_OUT)
    assert paste_from_training not in solvers_for(SIBLINGS[0])
