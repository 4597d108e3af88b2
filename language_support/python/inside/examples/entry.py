"""The program: subjects and the submission's files on stdin, and a reading of each in the report.

The workspace holds the task's own code. Of the submission, only the examples are run.
"""

from __future__ import annotations

import ast
import base64
import doctest
import json
import sys
import warnings
from importlib.util import decode_source

from ..analysis.source import MAX_NESTING, Function, Source
from ..workspace import prepare_process
from .claims import false_claim, misuse
from .facts import Reading, Subject
from .running import first_failure
from .swapping import Original

_REPORT = 3


def _reading(subject: Subject, source: Source) -> Reading:
    function = source.units.get(subject.written[1])
    if not isinstance(function, Function) or not (text := ast.get_docstring(function)):
        return Reading("it has no docstring")
    original = Original(subject)
    try:
        examples = doctest.DocTestParser().get_examples(text)
        fault = false_claim(source, function, examples, subject.raises)
        fault = fault or misuse(examples, original.names)
    except (ValueError, SyntaxError) as error:
        return Reading(f"an example cannot be read: {error}"[:200])
    if fault:
        return Reading(fault)
    number = first_failure(examples, original)
    mutants = () if number else map(original.compiled, subject.mutants)
    caught = [bool(first_failure(examples, original, code)) for code in mutants]
    # An example that passes only the first time would seem to catch every mutant.
    number = number or first_failure(examples, original)
    if number > len(examples):
        return Reading("its examples run out of time, or end the process")
    if number:
        return Reading(f"the example `{examples[number - 1].source.strip()[:80]}` fails")
    return Reading("", tuple(caught))


def main(argv: list[str]) -> int:
    warnings.simplefilter("ignore")
    python_path, asked, files = json.load(sys.stdin)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(8 * MAX_NESTING)
    texts = {path: decode_source(base64.b64decode(data)) for path, data in files.items()}
    sources = {path: Source(path, text, ast.parse(text)) for path, text in texts.items()}
    sys.setrecursionlimit(limit)
    prepare_process(python_path)
    subjects = [Subject(*fields) for fields in asked]
    readings = [_reading(subject, sources[subject.written[0]]) for subject in subjects]
    with open(_REPORT, "w", closefd=False) as report:
        json.dump(readings, report)
    return 0
