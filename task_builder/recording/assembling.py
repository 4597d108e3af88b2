"""Makes a task's `calls/` folder from the recordings of its functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from task_builder.recording.jobs import Jobs
from task_builder.recording.recorder import Recorded, Recorder
from whetstone.tasks.calls import (
    CALLS,
    DRIVERS,
    ORIGINAL,
    Call,
    RecordedCalls,
    Recording,
    parse_calls,
)
from whetstone.trees import Tree

LEAST_STRENGTH = 0.95
# Of the mutants that a refactoring's grade catches, the share that its calls must catch unaided.
_CONCLUSIVE_SHARE = 0.9


def strength(recorded: Sequence[Recorded]) -> float:
    return sum(each.caught for each in recorded) / max(sum(each.mutants for each in recorded), 1)


def for_refactoring(
    recorder: Recorder, recorded: Sequence[Recorded], start: Tree, reference: Tree | None
) -> Tree:
    """Where the reference means to act otherwise than the start, neither is held against it."""
    jobs = recorder.jobs([test for each in recorded for test in each.tests])
    recordings = [each.recording for each in recorded]
    calls: list[Call | None] = [call for recording in recordings for call in recording.calls]
    if reference:
        before, after = (jobs.replay(files, recordings) for files in (start, reference))
        calls = [
            call if call and before.of(number, call) == after.of(number, call) else None
            for number, call in enumerate(calls)
        ]
    caught = sum(each.caught for each in recorded)
    by_calls = sum(each.caught_by_calls for each in recorded)
    return _folder(
        jobs,
        _with_calls(recordings, calls),
        mutants=sum(each.mutants for each in recorded),
        caught=caught,
        conclusive=any(calls) and by_calls >= _CONCLUSIVE_SHARE * caught > 0,
    )


def for_repair(
    recorder: Recorder,
    recorded: Sequence[Recorded],
    original: Tree,
    faulty: Mapping[tuple[str, ...], Tree],
    wholes: Mapping[str, str],
) -> Tree | None:
    """`faulty` has the files with each set of the bugs, and `original` mends them all.

    `wholes` names the bug that each of some others is a part of, and so is paid for with.

    None if some bug changes no outcome that the agent could not have read off a test.
    """
    jobs = recorder.jobs([test for each in recorded for test in each.tests])
    recordings = [each.recording for each in recorded]
    right = jobs.replay(recorder.project.files, recordings)
    wrong = {bugs: jobs.replay(files, recordings) for bugs, files in faulty.items()}
    calls: list[Call | None] = []
    proven = set()
    for number, (each, call) in enumerate((e, c) for e in recorded for c in e.recording.calls):
        plain = call.model_copy(update={"wording": False})
        expected = right.of(number, plain)
        changed_by = [bugs for bugs in wrong if wrong[bugs].of(number, plain) != expected]
        alone = {bugs[0] for bugs in changed_by if len(bugs) == 1}
        bugs = tuple(sorted(alone or {bug for bugs in changed_by for bug in bugs}))
        # Where the bugs cancel out, the untouched start would be paid for mending them.
        is_usable = expected and (not bugs or max(faulty, key=len) in changed_by)
        calls.append(plain.model_copy(update={"bugs": bugs}) if is_usable else None)
        if is_usable and call in each.unguessable:
            proven.add(bugs)
    if not {bug for bugs in proven for bug in bugs} >= {bug for bugs in faulty for bug in bugs}:
        return None
    # Each set of bugs is paid for on its own, so one that has only the tests' calls is left out.
    calls = [call if call and (not call.bugs or call.bugs in proven) else None for call in calls]
    calls = [call and call.model_copy(update={"bugs": _whole(call.bugs, wholes)}) for call in calls]
    folder = _folder(
        jobs,
        _with_calls(recordings, calls),
        mutants=sum(each.mutants for each in recorded),
        caught=sum(each.caught_without_wording + each.caught_by_tests for each in recorded),
        conclusive=True,
    )
    return folder.changed({ORIGINAL: original})


def _whole(bugs: Iterable[str], wholes: Mapping[str, str]) -> tuple[str, ...]:
    heads = {wholes.get(bug, bug) for bug in bugs}
    return tuple(sorted(heads.union(part for part in wholes if wholes[part] in heads)))


def for_expected_values(
    recorder: Recorder, hidden: Sequence[str], solution: Tree, start: Tree
) -> Tree | None:
    """For a repair with many right answers: the hidden tests' own inputs, and nothing more.

    None if the start already gives every value that they compare with a literal.
    """
    jobs, project = recorder.jobs(hidden), recorder.project
    request = {
        "mode": "withheld",
        "target": ["", "", 0, 0],
        "sources": project.survey.sources,
        "tests": hidden,
    }
    found = jobs.search(project.files, request) if jobs.test_files else None
    if not found:
        return None
    recordings = [Recording(**found["recording"])]
    right, again = (jobs.replay(project.files, recordings, otherwise=o) for o in (False, True))
    wrong = jobs.replay(start, recordings)
    calls: list[Call | None] = []
    for number, call in enumerate(recordings[0].calls):
        expected = right.of(number, call)
        # Each is paid for on its own, as its test is.
        bugs = () if wrong.of(number, call) == expected else (f"test{number}",)
        is_steady = expected and expected == again.of(number, call)
        calls.append(call.model_copy(update={"bugs": bugs}) if is_steady else None)
    if not any(call and call.bugs for call in calls):
        return None
    folder = _folder(jobs, _with_calls(recordings, calls), conclusive=True)
    return folder.changed({ORIGINAL: solution})


def with_strength(calls: Tree | None, mutants: int, caught: int) -> Tree:
    """The folder with another count of mutants. Where there are no calls, it holds only that."""
    folder = calls or Tree.of({})
    recorded = parse_calls(folder.read(CALLS) or b"{}")
    measured = recorded.model_copy(update={"mutants": mutants, "caught": caught})
    return folder.changed({CALLS: _encoded(measured)})


def _with_calls(
    recordings: Iterable[Recording], calls: Iterable[Call | None]
) -> Iterator[Recording]:
    """`calls` has a replacement for each call of each recording, or None to drop it."""
    remaining = iter(calls)
    for recording in recordings:
        kept = [call for _ in recording.calls if (call := next(remaining))]
        used = {seed: new for new, seed in enumerate(sorted({call.seed for call in kept}))}
        if kept:
            yield recording.model_copy(
                update={
                    "seeds": tuple(recording.seeds[seed] for seed in used),
                    "calls": tuple(c.model_copy(update={"seed": used[c.seed]}) for c in kept),
                }
            )


def _folder(jobs: Jobs, recordings: Iterable[Recording], **measures: Any) -> Tree:
    calls = RecordedCalls(
        test_files=tuple(jobs.test_files), recordings=tuple(recordings), **measures
    )
    return Tree.from_files({CALLS: _encoded(calls), DRIVERS: jobs.drivers})


def _encoded(calls: RecordedCalls) -> bytes:
    # The version is written out, though it is the default.
    fields = calls.model_dump_json(exclude_defaults=True).removeprefix("{").removesuffix("}")
    return f'{{"format":{calls.format}{"," if fields else ""}{fields}}}\n'.encode()
