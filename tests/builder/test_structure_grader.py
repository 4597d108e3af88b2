"""What the `structure` grader pays for honest, partial and pretended changes."""

import pytest

from tests.builder.post import LABELS, POST, RECEIPTS, TEXT
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task
from whetstone.tasks.writing import task_documents
from whetstone.trees import Tree

pytestmark = pytest.mark.slow


def task_of(change, files=None, exempt=(), also=()):
    graders = {
        "structure": {"changes": [change, *also], "max_growth": 10},
        "symbol": {"exempt": list(exempt)},
        "coverage": {},
    }
    scenario = {"slug": "post", "description": ".", "graders": graders}
    parts = {f"repo/{path}": text.encode() for path, text in (POST | (files or {})).items()}
    return Task.from_tree(Tree.from_files(parts | task_documents(scenario)))


def graded(services, task, modules):
    files = task.repo.changed({f"post/{name}.py": text.encode() for name, text in modules.items()})
    return services.grade(task, files).score


def progress(services, task, modules):
    """Lost coverage has a price of its own, which these tests leave aside."""
    score = graded(services, task, modules)
    assert score.components["gate"] > 0.8, score.reason
    return score.components["progress"]


STAYING = TEXT[TEXT.index("def _digits") :]
FITTING = TEXT.removesuffix(STAYING)
FITTED = FITTING[FITTING.index("def fitted") :]
MOVE = {
    "sort": "move",
    "source": "post/text.py",
    "to": {"post/fitting.py": ["fitted", "_squeezed", "_SPACES", "_FILLER"]},
    "unchanged": ["fitted", "_squeezed", "_SPACES", "_FILLER"],
}
MOVED = {
    "fitting": FITTING,
    "text": STAYING,
    "labels": LABELS.replace("import text", "import fitting, text").replace("text.f", "fitting.f"),
    "receipts": "from .fitting import fitted\n" + RECEIPTS.replace("fitted, rule", "rule"),
}
PASSING_ON = {"fitting": FITTING, "text": f"from .fitting import fitted\n{STAYING}"}


@pytest.mark.parametrize(
    ("modules", "share"),
    [
        (MOVED, 1),
        (MOVED | {"fitting": FITTING.replace("The text with", "Gives the text with")}, 1),
        (MOVED | PASSING_ON, 3 / 4),
        (PASSING_ON | {"labels": MOVED["labels"]}, 2 / 4),
        (PASSING_ON, 1 / 4),
        ({"fitting": FITTING, "text": f"from .fitting import *\n{STAYING}"}, 1 / 4),
        (MOVED | {"text": TEXT}, 0),
        (MOVED | {"text": TEXT, "fitting": "from .text import fitted\n"}, 0),
        (MOVED | {"fitting": FITTING.replace("> width", "> width + 0")}, 0),
    ],
    ids=["whole", "reworded", "shim", "half", "cut", "star", "copied", "imported", "edited"],
)
def test_a_move_is_paid_for_each_importer(services, modules, share):
    assert progress(services, task_of(MOVE, exempt=["post.text.fitted"]), modules) == share


def test_only_the_stated_names_are_exempt_from_the_api_gate(services):
    assert graded(services, task_of(MOVE), MOVED).value == 0
    task = task_of(MOVE, exempt=["post.text.fitted"])
    assert graded(services, task, MOVED).value == 1
    renamed = {name: text.replace("check_digit", "checksum") for name, text in MOVED.items()}
    assert "1 of" in graded(services, task, renamed).reason


OLD = FITTED.replace("fitted(text, width, upper=False)", "_padded(width, text, upper=False)")
OLD_RECEIPTS = RECEIPTS.replace("fitted(item, 8)", "_padded(8, item)")
OLD_RECEIPTS = OLD_RECEIPTS.replace("fitted(shop.title(), width)", "_padded(width, shop.title())")
OLD_RECEIPTS = OLD_RECEIPTS.replace("import fitted", "import _padded")
RETIRE = {
    "sort": "retire",
    "functions": ["_padded"],
    "successor": "fitted",
    "unchanged": ["fitted"],
}
WRAPPER = "\n\ndef _padded(width, text):\n    return fitted(text, width)\n"
HALF = OLD_RECEIPTS.replace("_padded(8, item)", "fitted(item, 8)").replace(
    ", rule", ", fitted, rule"
)
IDLE_CALLS = OLD_RECEIPTS.replace("    return", "    fitted('', 1)\n    return")
IDLE_CALLS = IDLE_CALLS.replace(", rule", ", fitted, rule")
LAMBDAS = OLD_RECEIPTS.replace("import _padded", "import fitted")


def renamed(**modules):
    return {name: text.replace("_padded", "_kept") for name, text in modules.items()}


@pytest.mark.parametrize(
    ("modules", "share"),
    [
        ({"text": TEXT, "receipts": RECEIPTS}, 1),
        ({"receipts": RECEIPTS}, 2 / 3),
        ({"receipts": HALF}, 1 / 3),
        ({"text": TEXT + WRAPPER}, 0),
        (renamed(text=TEXT + WRAPPER, receipts=OLD_RECEIPTS), 0),
        (renamed(text=f"{TEXT}\n\n{OLD}", receipts=IDLE_CALLS), 0),
        ({"receipts": IDLE_CALLS.replace("_padded(", "OLD[0](") + "OLD = [_padded]\n"}, 0),
        ({"text": TEXT, "receipts": LAMBDAS.replace("_padded", "(lambda w, t: fitted(t, w))")}, 0),
    ],
    ids=["whole", "left", "half", "hollow", "wrapped", "renamed", "stowed", "lambdas"],
)
def test_an_old_function_must_go_and_not_be_wrapped(services, modules, share):
    task = task_of(RETIRE, {"post/text.py": f"{TEXT}\n\n{OLD}", "post/receipts.py": OLD_RECEIPTS})
    assert progress(services, task, modules) == pytest.approx(share, abs=1e-5)


DIGITS = STAYING[: STAYING.index("def rule")]
DIGITS_MOVE = {"sort": "move", "source": "post/text.py", "weight": 0.5}
DIGITS_MOVE["to"] = {"post/digits.py": ["check_digit", "_digits"]}


@pytest.mark.parametrize(
    ("is_scaled", "receipts", "share"),
    [(False, OLD_RECEIPTS, 1 / 3), (True, OLD_RECEIPTS, 0), (True, HALF, 1 / 3)],
    ids=["unscaled", "alone", "with a third of the other"],
)
def test_a_move_can_pay_in_proportion_to_the_other_change(services, is_scaled, receipts, share):
    text = f"{TEXT}\n\n{OLD}"
    start = {"post/text.py": text, "post/receipts.py": OLD_RECEIPTS, "tests/test_digits.py": ""}
    move = DIGITS_MOVE | {"scaled_by_others": is_scaled}
    task = task_of(RETIRE, start, ["post.text.check_digit"], [move])
    labels = LABELS.replace("import text", "import digits, text").replace("text.ch", "digits.ch")
    modules = {"text": text.replace(DIGITS, ""), "digits": DIGITS, "labels": labels}
    modules["receipts"] = receipts
    assert progress(services, task, modules) == pytest.approx(share, abs=1e-5)


NEW_TEST = "from post.text import fitted\ndef test_it():\n    assert fitted(3, 'a') == 'a..'\n"
SIGNATURE = {
    "sort": "signature",
    "function": "fitted",
    "parameters": "(width, text, upper=False)",
    "tests": ["tests/test_new.py::test_it"],
}
NEW_TEXT = TEXT.replace("fitted(text, width,", "fitted(width: int, text: str,")
RESIGNED = {
    "text": NEW_TEXT,
    "labels": LABELS.replace("town, width + 2", "width + 2, town"),
    "receipts": OLD_RECEIPTS.replace("_padded", "fitted"),
}
ADAPTED = RECEIPTS.replace("fitted(", "_fit(") + "def _fit(t, w):\n    return fitted(w, t)\n"
BY_NAME_ALONE = NEW_TEXT.replace("    text = _sq", "    text, width = width, text\n    text = _sq")


@pytest.mark.parametrize(
    ("modules", "share"),
    [(RESIGNED, 1), (RESIGNED | {"receipts": ADAPTED}, 2 / 4), ({"text": BY_NAME_ALONE}, 0)],
    ids=["whole", "half", "by name alone"],
)
def test_a_signature_counts_once_its_tests_pass(services, modules, share):
    task = task_of(SIGNATURE, {"tests/test_new.py": NEW_TEST}, ["post.text.fitted"])
    assert progress(services, task, modules) == share


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (RETIRE, "define no `_padded`"),
        (MOVE | {"into": "x"}, "graders.structure.changes.0"),
        (MOVE | {"scaled_by_others": True}, "at least one change"),
    ],
)
def test_a_mistake_in_the_options_makes_the_task_broken(services, change, message):
    with pytest.raises(BrokenTaskError, match=message):
        graded(services, task_of(change), {})
