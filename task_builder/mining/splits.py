"""Which tasks are held out for `eval`. A task never moves from one split to the other."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence

from task_builder.mining.ledger import Ledger, Outcome
from whetstone.trees import Tree

TRAIN, EVAL = "train", "eval"
_EVAL_ONE_IN = 8
_FEWEST_MARKS = 2


def choose_splits(ledgers: Mapping[str, Ledger]) -> None:
    """A repository that is mined alone is split by age. Of several, one in eight is held out."""
    drawn = sorted(ledgers, key=lambda name: hashlib.sha256(name.encode()).digest())
    undecided = [name for name in drawn if ledgers[name].split is None]
    held_out = sum(ledger.split == EVAL for ledger in ledgers.values())
    lacking = max(eval_count(len(ledgers)) - held_out, 0)
    for number, name in enumerate(undecided):
        ledgers[name].choose_split("" if len(ledgers) == 1 else EVAL if number < lacking else TRAIN)


def eval_count(total: int) -> int:
    return max(1, total // _EVAL_ONE_IN)


def split_by_age(
    commit: str, admitted: Sequence[Outcome], ages: Mapping[str, int], expected: int
) -> str:
    """Every `eval` commit is newer than every `train` commit, however often mining resumes.

    `expected` is how many tasks there are likely to be in all.
    """
    newest_train = min((ages[o.commit] for o in admitted if o.split == TRAIN), default=len(ages))
    held_out = [ages[outcome.commit] for outcome in admitted if outcome.split == EVAL]
    if ages[commit] > newest_train:
        return TRAIN
    is_needed = ages[commit] < max(held_out, default=0) or len(held_out) < eval_count(expected)
    return EVAL if is_needed else TRAIN


def given_away(files: Tree, admitted: Sequence[Outcome]) -> list[Outcome]:
    """The `eval` tasks whose fix these older files hold, as they do if it restores old code."""
    return [
        outcome
        for outcome in admitted
        if outcome.split == EVAL and sum(map(len, outcome.marks.values())) >= _FEWEST_MARKS
        if all(
            line.encode() in (files.read(path) or b"")
            for path, lines in outcome.marks.items()
            for line in lines
        )
    ]
