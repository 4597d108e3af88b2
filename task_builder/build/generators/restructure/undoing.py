"""Takes an old function out of its caller by matching code alone.

The panel plays these guesses. The planner drops a plan for which one of them looks right.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from heapq import nsmallest
from itertools import chain, islice

from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.inlining.calls import inlined
from task_builder.build.generators.restructure.aligning import aligned
from task_builder.build.generators.restructure.code import calls_of
from task_builder.build.generators.restructure.cutting import cut_out, operations, runs

LEAST_ROOM = 4
_RUNS_TRIED, _GUESSES_FOR_A_RUN, _GUESSES_CHECKED = 4, 3, 12


def folded(caller: Snippet, old: Snippet, new: Snippet) -> Iterator[Snippet]:
    """The caller with `old` written into it, and a call in the place of what is most like `new`."""
    calls = calls_of(caller, old.function.name)
    with suppress(SyntaxError):
        if len(calls) != 1 or not (edits := inlined(caller, calls[0], old)):
            return
        s, wanted = _with_a_named_result(caller.edited(edits), new), operations(new.body)
        # Of the runs that do the same, the longest stands for all.
        by_length = sorted(runs(s), key=lambda each: len(each[0]))
        ranked = {
            frozenset(held.items()): (((held - wanted) + (wanted - held)).total(), run)
            for run, held in by_length
        }
        for _, run in nsmallest(_RUNS_TRIED, ranked.values(), key=lambda each: each[0]):
            if cut := cut_out(s, run, "_matched"):
                guesses = aligned(Snippet(cut.caller), Snippet(cut.function), new)
                yield from islice(guesses, _GUESSES_FOR_A_RUN)


def _with_a_named_result(s: Snippet, new: Snippet) -> Snippet:
    """Gives a statement of its own to an expression that does just what `new` returns."""
    result = getattr(new.body[-1], "value", None)
    wanted = operations([result] if result else [])
    for node in s.nodes if wanted else ():
        if (
            isinstance(node, ast.expr)
            and type(node) is type(result)
            and operations([node]) == wanted
        ):
            user = next(above for above in s.ancestors(node) if isinstance(above, ast.stmt))
            line = f"{s.indent(user)}_result = {ast.unparse(node)}"
            above = s.swap_lines(user.lineno, user.lineno - 1, line)
            return s if s.is_elif(user) else s.edited([*above, *s.swap(node, "_result")])
    return s


def room_for(size: int) -> int:
    """How much more than the reference an answer may hold, if the old code has this size."""
    return max(size // 3, LEAST_ROOM)


def is_undone(caller: Snippet, old: Snippet, new: Snippet, real: Snippet) -> bool:
    """Whether a guess does all that the `real` caller does, with little of `new` left in it."""
    wanted = operations(real.body)
    room = room_for((operations([*caller.body, *old.body]) - wanted).total())
    guesses = chain(islice(aligned(caller, old, new), _GUESSES_CHECKED), folded(caller, old, new))
    done = (operations(guess.body) for guess in guesses)
    return any(wanted <= each and (each - wanted).total() <= room for each in done)
