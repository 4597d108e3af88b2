"""Runs the fenced blocks of a guide in order, as a reader would.

All `sh` blocks run in one shell, so variables, `cd` and background jobs carry over. `python` blocks
run in that shell's folder and environment, and those with no `sh` block between them are one
program. Any other block, such as `text`, `yaml` or `console`, is only for reading.
"""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import groupby
from pathlib import Path

GUIDES = Path(__file__).parents[2] / "docs/guides"
FENCED = re.compile(r"^(`{3,})([^`\n]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
PRELUDE = """\
set -eo pipefail
trap 'echo "The guide failed at: $BASH_COMMAND" >&2' ERR
trap 'status=$?; kill $(jobs -p) 2>/dev/null || true; wait; exit $status' EXIT
"""


def blocks(text):
    """The language and the code of each block that is meant to be run."""
    found = [(language.strip(), code) for _, language, code in FENCED.findall(text)]
    return [(language, code) for language, code in found if language in ("sh", "python")]


def run_guide(name, folder, *, replace=None, env=None, timeout=600):
    """Runs `docs/guides/<name>` in `folder`, and returns all that it printed.

    `replace` maps text in the guide to what stands in for it, such as a fixed port to a free one.
    The first command that fails fails the test, and nothing that the guide started outlives it.
    """
    text = (GUIDES / name).read_text()
    for old, new in (replace or {}).items():
        assert old in text, f"{name} no longer holds {old!r}"
        text = text.replace(old, str(new))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        script, log = _write_script(blocks(text), Path(scratch)), Path(scratch, "log")
        # A file, since a server in the background would hold a pipe open.
        with log.open("ab") as output:
            shell = subprocess.Popen(
                ["bash", script],
                cwd=folder,
                env={**os.environ, "PATH": path, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        status = _finish(shell, timeout)
        printed = log.read_text(errors="replace")
    assert status is not None, f"{name} took over {timeout} s:\n{printed}"
    assert status == 0, f"{name} exited with {status}:\n{printed}"
    return printed


def _write_script(found, scratch):
    assert found, "the guide has nothing to run"
    parts = [PRELUDE]
    for number, (language, group) in enumerate(groupby(found, key=lambda block: block[0])):
        code = "\n".join(code for _, code in group)
        if language == "python":
            program = scratch / f"part_{number}.py"
            program.write_text(code)
            code = f"python - < {shlex.quote(str(program))}\n"
        parts.append(code)
    script = scratch / "guide.sh"
    script.write_text("\n".join(parts))
    return script


def _finish(shell, timeout):
    """The shell's exit status, or None if it ran out of time. Its process group ends with it."""
    try:
        return shell.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, ending)
            with suppress(subprocess.TimeoutExpired):
                shell.wait(20)
