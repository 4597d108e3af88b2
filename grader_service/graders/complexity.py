"""Cyclomatic complexity above a limit, and work that grows faster than its input."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from grader_service.analysis.change import Change, Version, read_change
from grader_service.analysis.lineage import Place
from grader_service.analysis.options import Options, options_of
from grader_service.analysis.tally import LOST, Note, Tally, result_of, unreadable
from language_support.python.inside.analysis.facts import Unit
from language_support.python.splits import Charges, charges_beyond, charges_for
from whetstone.grading import BaseGrader, GradeContext, GradeResult

_EXCESS = "WC001"
_POINTS_FOR_GROWTH = 5
_DEFENCES = (
    "syntax_errors",
    "new_findings",
    "moved_findings",
    "lost_code",
    "lost_branches",
    "every_scope",
    "followed_calls",
)


class _Debt(NamedTuple):
    points: int
    note: Note
    through: tuple[str, str, int] | None = None


_Debts = dict[Place, list[_Debt]]


class ComplexityGrader(BaseGrader):
    version = "6"

    def grade(self, context: GradeContext) -> GradeResult:
        change = read_change(context)
        if change.syntax_errors:
            return unreadable("complexity", context, change)
        ledger = _Ledger(change, options_of(context.task.scenario, "complexity"))
        return result_of("complexity", change, ledger.settle(), _DEFENCES, "points")


class _Ledger:
    """Charges each of today's debts to the function of the start that it descends from."""

    def __init__(self, change: Change, options: Options) -> None:
        self.change = change
        self.options = options
        self.tally = Tally()

    @cached_property
    def charges(self) -> dict[Place, Charges]:
        """By where each function that was a target is now, and by its most complex helper."""
        lineage, options = self.change.lineage, self.options
        start, now = lineage.start.units, lineage.now.units
        heirs = {
            place: heir
            for place, old in (start.items() if options.verified else ())
            if self.complexity(old) > options.max_complexity
            if options.is_target(place.path, _EXCESS, place.scope) and (heir := lineage.heir(place))
        }
        charges = {}
        for place, heir in heirs.items():
            # With one target, whatever has grown is its doing, however that is reached.
            near = now.keys() if len(heirs) == 1 else lineage.homes(place)
            grown = [p for p in sorted(near - {heir}) if _has_grown(start.get(p), now[p])]
            before = [start[other] for other in (place, *grown) if other in start]
            after = [now[other] for other in (heir, *grown)]
            charges[heir] = charges_for(before, after)
            if helpers := [other for other in grown if other not in heirs.values()]:
                largest = max(helpers, key=lambda other: now[other].complexity)
                charges[largest] = charges_beyond(before, after)
        return charges

    def complexity(self, unit: Unit) -> int:
        is_thorough = "every_scope" in self.change.defences
        return unit.complexity - (0 if is_thorough else unit.hidden_complexity)

    def excess(self, place: Place, unit: Unit, lost: int = 0) -> list[_Debt]:
        is_today = unit is self.change.now.outline.units.get(place)
        charges = self.charges.get(place, Charges()) if is_today else Charges()
        limit, complexity = self.options.max_complexity, self.complexity(unit) + lost + sum(charges)
        if complexity <= limit or not self.options.selects(_EXCESS):
            return []
        message = f"`{place.scope}` has complexity {complexity}, over the limit of {limit}"
        message += f" (with {charges})" if any(charges) else ""
        message += f" (with {lost} for branches that were deleted, not moved)" if lost else ""
        return [_Debt(complexity - limit, Note(place.path, unit.line, _EXCESS, message))]

    def debts(self, version: Version) -> _Debts:
        debts: _Debts = defaultdict(list)
        for place, unit in version.outline.units.items():
            if excess := self.excess(place, unit):
                debts[place] += excess
        for path, scope, line, code, message, through in version.growth:
            if self.options.selects(code):
                note = Note(path, line, code, message)
                debts[Place(path, scope)].append(_Debt(_POINTS_FOR_GROWTH, note, through))
        return {place: d for place, d in debts.items() if place.path not in self.change.left_out}

    def settle(self) -> Tally:
        change, tally = self.change, self.tally
        before, after = self.debts(change.start), self.debts(change.now)
        follows = "moved_findings" in change.defences
        owed = {
            place: after.pop(heir, [])
            if (heir := change.lineage.heir(place) if follows else place)
            else []
            for place in before
        }
        for place in before if follows and after else ():
            for home in sorted(change.lineage.homes(place) & after.keys()):
                owed[place] += after.pop(home)
        for place, debts in before.items():
            self.compare(place, debts, self.with_losses(place, debts, owed[place]))
        for debts in after.values():
            tally.added += sum(debt.points for debt in debts)
            tally.notes += [d.note._replace(message=f"{d.note.message} (new)") for d in debts]
        return tally

    def with_losses(self, place: Place, before: list[_Debt], after: list[_Debt]) -> list[_Debt]:
        """Today's debts, and those that went only because their code did."""
        lineage, defences = self.change.lineage, self.change.defences
        if "lost_code" in defences and lineage.is_lost(place):
            self.tally.flags.add("lost_code")
            held = [d._replace(note=d.note._replace(message=LOST)) for d in before]
            return max(held, after, key=_points)
        heir = lineage.heir(place)
        if heir is None or "lost_branches" not in defences:
            return after
        after = after + self.cut_growth(place, before, after)
        lost = lineage.lost_branches(place)
        old, new = lineage.start.units[place], lineage.now.units[heir]
        lost = min(lost, self.complexity(old) - self.complexity(new))
        if lost > 0 and (charged := self.excess(heir, new, lost)):
            self.tally.flags.add("lost_branches")
            plain = self.excess(heir, new)
            return [debt for debt in after if debt not in plain] + charged
        return after

    def cut_growth(self, place: Place, before: list[_Debt], after: list[_Debt]) -> list[_Debt]:
        """The growth patterns that went because their statements, here or in a helper, did."""
        lineage = self.change.lineage

        def is_cut(debt: _Debt) -> bool:
            path, scope, line = debt.through or (*place, debt.note.line)
            helper = Place(path, scope)
            is_recursion = debt.note.code == "WC105" and bool(lineage.cuts(place))
            is_here = lineage.is_cut_at(place, debt.note.line) or is_recursion
            return is_here or lineage.is_cut_at(helper, line) or lineage.is_hollow(helper)

        old, new = ([d for d in debts if d.note.code != _EXCESS] for debts in (before, after))
        cut = list(filter(is_cut, old))[: max(0, len(old) - len(new))]
        self.tally.flags.update(["lost_branches"] if cut else [])
        return [debt._replace(note=debt.note._replace(message=LOST)) for debt in cut]

    def compare(self, place: Place, before: list[_Debt], after: list[_Debt]) -> None:
        for is_excess in (True, False):
            old, new = (
                [debt for debt in debts if (debt.note.code == _EXCESS) == is_excess]
                for debts in (before, after)
            )
            wanted = [
                d for d in old if self.options.is_target(place.path, d.note.code, place.scope)
            ]
            excused = {debt.note.code for debt in old if debt not in wanted}
            allowance = min(
                _points(old) - _points(wanted), _points([d for d in new if d.note.code in excused])
            )
            left = _points(new) - allowance
            paid = _points(wanted)
            if is_excess and self.options.paid_below:
                paid = min(paid, max(0, self.options.paid_below - self.options.max_complexity))
            self.tally.targets += paid
            self.tally.removed += max(0, paid - left)
            self.tally.added += max(0, left - _points(wanted))
            self.tally.notes += [debt.note for debt in new] if left else []


def _points(debts: list[_Debt]) -> int:
    return sum(debt.points for debt in debts)


def _has_grown(old: Unit | None, new: Unit) -> bool:
    """A module's own code is left out, since its variables are units too."""
    if old is None or new.kind != "function":
        return new.kind != "module" and (old is None or old.seams != new.seams)
    return new.complexity + new.seams.choices > old.complexity + old.seams.choices
