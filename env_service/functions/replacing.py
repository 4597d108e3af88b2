"""Has the jail put an agent's new function into the program."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from env_service.functions.submitted import MAX_CODE_CHARS, TOO_LONG, as_text, extract_code
from env_service.kinds.base import Services
from whetstone.folders import read_folder
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job, Program

MAX_PROGRAM_CHARS = 5 * MAX_CODE_CHARS


class Replacement(BaseModel):
    """The new `program` and the function's `source` in it, or else a `refusal`."""

    program: str = ""
    source: str = ""
    refusal: str = ""


@functools.cache
def _splicer() -> Tree:
    return Tree.from_files({"whetstone_splice": read_folder(Path(__file__).with_name("inside"))})


async def replace_function(
    services: Services, program: bytes, function: str, sent: str, functions: Iterable[str]
) -> Replacement:
    """`functions` are the task's own, of which only `function` may change."""
    if len(sent) > MAX_CODE_CHARS:
        return Replacement(refusal=TOO_LONG)
    request = {
        "program": as_text(program),
        "code": extract_code(sent, function),
        "function": function,
        "functions": list(functions),
    }
    job = Job(
        program=Program(files=_splicer().digest, module="whetstone_splice.splice"),
        stdin=json.dumps(request).encode(),
        cpu_seconds=5,
        wall_seconds=10,
    )
    # The job needs no workspace, so the program's own tree travels in that place.
    result, _ = await services.run(job, _splicer())
    try:
        replacement = Replacement.model_validate_json(result.report)
    except ValidationError:
        return Replacement(refusal="The code does not parse: it is nested too deeply.")
    if len(replacement.program) > MAX_PROGRAM_CHARS:
        return Replacement(refusal=f"The program would exceed {MAX_PROGRAM_CHARS:,} characters.")
    return replacement
