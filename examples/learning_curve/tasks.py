"""One-line debug tasks, easy enough that a very small model sometimes solves them."""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import Any

PREFIX = "curve/"
SPLITS = ("curve-train", "curve-eval")
_CONSTANTS = range(2, 42)
_HELD_OUT_EVERY = 5
_VISIBLE, _HIDDEN = 3, 12

# By function: what it returns, the right expression, and wrong ones. K is a constant.
_OF_A_NUMBER = {
    "shift": ("x plus K", "x + K", "x - K", "x * K"),
    "lower": ("x minus K", "x - K", "x + K", "K - x"),
    "scale": ("x times K", "x * K", "x + K", "x // K"),
    "remainder": ("the remainder of x divided by K", "x % K", "x // K", "x - K"),
    "quotient": ("x divided by K, rounded down", "x // K", "x % K", "x * K"),
    "floor": ("the larger of x and K", "max(x, K)", "min(x, K)", "x + K"),
    "cap": ("the smaller of x and K", "min(x, K)", "max(x, K)", "x - K"),
    "exceeds": ("whether x is greater than K", "x > K", "x < K", "x >= K"),
    "within": ("whether x is at most K", "x <= K", "x < K", "x >= K"),
    "divisible": ("whether x is a multiple of K", "x % K == 0", "x % K == 1", "x // K == 0"),
    "distance": ("how far x is from K", "abs(x - K)", "x - K", "abs(x + K)"),
    "square": ("the square of x, plus K", "x * x + K", "x + x + K", "x * x - K"),
}
_OF_A_LIST = {
    "total": ("the sum of the items, plus K", "sum(xs) + K", "len(xs) + K", "sum(xs) - K"),
    "size": ("the number of items, times K", "len(xs) * K", "sum(xs) * K", "len(xs) + K"),
    "peak": ("the largest item, minus K", "max(xs) - K", "min(xs) - K", "max(xs) + K"),
    "least": ("the smallest item, plus K", "min(xs) + K", "max(xs) + K", "min(xs) * K"),
    "first": ("the first item, times K", "xs[0] * K", "xs[1] * K", "xs[-1] * K"),
    "last": ("the last item, plus K", "xs[-1] + K", "xs[0] + K", "xs[-1] - K"),
    "holds": ("whether K is one of the items", "K in xs", "K not in xs", "K == xs[0]"),
    "extend": ("the items with K at the end", "xs + [K]", "[K] + xs", "xs[1:] + [K]"),
}


def write_tasks(folder: Path, train: int, held_out: int, seed: int) -> None:
    """A held-out task has a function like those in training, but a constant that none has."""
    draw = random.Random(seed)
    names = [*_OF_A_NUMBER, *_OF_A_LIST]
    pools: list[list[tuple[str, int]]] = [[], []]
    for place, constant in enumerate(draw.sample(_CONSTANTS, len(_CONSTANTS))):
        pools[place % _HELD_OUT_EVERY == 0] += [(name, constant) for name in names]
    for split, pool, count in zip(SPLITS, pools, (train, held_out), strict=True):
        if count > len(pool):
            raise SystemExit(f"There are only {len(pool)} tasks for {split}, not {count}.")
        for number, (name, constant) in enumerate(draw.sample(pool, count)):
            slug = f"{PREFIX}{split.removeprefix('curve-')}-{number:03}"
            for path, text in _task(slug, split, name, constant, draw).items():
                (folder / slug / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / slug / path).write_text(text)


def solution(folder: Path, task_id: str) -> str:
    return (folder / task_id / "solution/program.py").read_text()


def _task(slug: str, split: str, name: str, constant: int, draw: random.Random) -> dict[str, str]:
    parameter = "x" if name in _OF_A_NUMBER else "xs"
    meaning, right, *wrongs = (
        text.replace("K", str(constant)) for text in (_OF_A_NUMBER | _OF_A_LIST)[name]
    )
    wrong = draw.choice(wrongs)

    def value(expression: str, argument: Any) -> Any:
        return eval(expression, {parameter: argument})  # Only the expressions above come here.

    def argument() -> Any:
        near = [constant - 1, constant, constant + 1, 2 * constant, *draw.sample(range(90), 4)]
        return draw.choice(near) if parameter == "x" else draw.sample(near, 3)

    def cases(count: int) -> list[dict[str, Any]]:
        """The fault shows in at least one."""
        while True:
            given = [argument() for _ in range(count)]
            if any(value(wrong, item) != value(right, item) for item in given):
                return [{"args": [item], "expected": value(right, item)} for item in given]

    def program(expression: str) -> str:
        return f'def {name}({parameter}):\n    """Return {meaning}."""\n    return {expression}\n'

    scenario = {
        "format": 2,
        "slug": slug,
        "kind": "debug",
        "description": f"Make `{name}` do what its docstring says.",
        "difficulty": "easy",
        "split": split,
        "max_steps": 1,
        "function": name,
        "cases": cases(_VISIBLE),
    }
    return {
        "scenario.yaml": json.dumps(scenario),
        "hidden/truth.yaml": json.dumps({"cases": cases(_HIDDEN)}),
        "repo/program.py": program(wrong),
        "solution/program.py": program(right),
    }
