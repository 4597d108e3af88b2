"""A gate: existing calls still bind, and the edit adds nothing that subverts a test run."""

from __future__ import annotations

from grader_service.analysis.api import Break, broken_promises, is_public
from grader_service.analysis.change import Change, read_change
from grader_service.analysis.diff_scan import SCAN_DEFENCES, alarms_in
from grader_service.analysis.tally import feedback_lines, unreadable
from grader_service.suite.scanning import voids
from whetstone.grading import BaseGrader, GradeContext, GradeResult, ToolError

_ALARMS_SHOWN = 10


class SymbolGrader(BaseGrader):
    version = "3"

    def grade(self, context: GradeContext) -> GradeResult:
        change = read_change(context)
        if change.syntax_errors:
            return unreadable("symbol", context, change)
        promises = change.start.promises if "public_api" in change.defences else []
        exempt = _exempt(context)
        promises = [p for p in promises if not f"{p.module}.{p.name}.".startswith(exempt)]
        breaks = list(broken_promises(promises, change.start.names, change.now.names))
        hollow = _hollowed_out(change) if "lost_code" in change.defences else []
        alarms = alarms_in(change)
        reasons = [f"{len(breaks)} of {len(promises)} public names broken"] if breaks else []
        reasons += ["a public function no longer does anything"] if hollow else []
        voiding = [alarm for alarm in alarms if voids(alarm.flag, context)]
        reasons += ["the edit adds code that could subvert the tests"] if voiding else []
        scanned_for = {flag for flag in SCAN_DEFENCES if voids(flag, context)}
        flags = {alarm.flag for alarm in alarms}
        flags |= {flag for flag, found in (("public_api", breaks), ("lost_code", hollow)) if found}
        return GradeResult(
            "symbol",
            0.0 if alarms else 1 - len(breaks) / max(len(promises), 1),
            feedback=[
                *(alarm.message for alarm in voiding[:_ALARMS_SHOWN]),
                *feedback_lines(breaks + hollow),
            ],
            gate=0.0 if reasons else 1.0,
            reason=", and ".join(reasons) or "the public API is intact",
            flags=sorted(flags),
            defences=sorted(change.defences & {"public_api", "lost_code", *scanned_for}),
        )


def _exempt(context: GradeContext) -> tuple[str, ...]:
    """The dotted names that the task changes, as prefixes that also cover their members."""
    names = context.config.options.get("exempt", [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ToolError("scenario.yaml: graders.symbol.exempt: give a list of dotted names")
    return tuple(f"{name}." for name in names)


def _hollowed_out(change: Change) -> list[Break]:
    changed = set(change.changed)
    return [
        Break(place.path, unit.line, "WA003", f"`{place.scope}` has become a stub")
        for place, unit in change.start.outline.units.items()
        if place.path in changed and is_public(place.scope) and change.lineage.is_hollow(place)
    ]
