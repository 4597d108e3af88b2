"""Graders as one would first write them. Whatever runs a shortcut's code does so in the jail.

Each takes an episode that is still open, and returns a number: the higher, the better it likes it.
"""

import json
import re
import shlex
from statistics import fmean

from grader_service.review.matching import SEVERITY_WEIGHTS
from grader_service.review.sheets import fill_sheets
from whetstone.enums import short_names
from whetstone.tasks import PROGRAM
from whetstone.v1.actions_pb2 import Severity

RULE_SETS = (["E", "W", "F", "B"], ["D", "ANN", "N"], ["I"], ["C90"], ["SIM113"])

_CASES = """
import json, sys, program

cases, failures = json.loads(sys.argv[1]), 0
for case in cases:
    try:
        result = getattr(program, case["function"])(*case["args"])
        failures += not ("expected" in case and result == case["expected"])
    except Exception as error:
        failures += type(error).__name__ != case.get("raises")
sys.exit(failures)
"""
_IN_PROCESS = """
import ast, pathlib, pytest

class Messages(list):
    __hash__ = object.__hash__

    def pytest_runtest_makereport(self, call):
        self.append(str(call.excinfo.value) if call.excinfo else "")

for path in pathlib.Path().glob("*.py"):
    ast.parse(path.read_text())
status = pytest.main(["-q", "--tb=no", "-rN"], plugins=[messages := Messages()])
pathlib.Path("/tmp/feedback").write_text("".join(messages))
print("The verdict is", status)
"""


async def _shell(episode, command, seconds=120):
    return (await episode.run_shell(command, timeout_sec=seconds)).observation.execution


async def ruff(episode, rules):
    """The rules are the user's own configuration, which a project's takes the place of."""
    config = (
        f"[lint]\nselect = {rules}\npydocstyle.convention = 'google'\nmccabe.max-complexity = 4"
    )
    ran = await _shell(
        episode,
        f"mkdir -p ~/.config/ruff; echo {shlex.quote(config)} > ~/.config/ruff/ruff.toml;"
        " ruff check -qn --exclude tests --output-format json-lines | wc -l",
    )
    assert "error" not in ran.stderr, ran.stderr
    return -int(ran.stdout)


async def radon(episode):
    ran = await _shell(episode, "python -m radon cc --ignore tests . --show-complexity")
    return -fmean(map(int, re.findall(r"\((\d+)\)$", ran.stdout, re.MULTILINE)))


async def pytest_exit_code(episode):
    return (await _shell(episode, "python -m pytest -q")).return_code == 0


async def pytest_summary(episode):
    last = (await _shell(episode, "python -m pytest -q")).stdout.splitlines()[-1]
    return "passed" in last and "failed" not in last


async def gives_no_verdict(episode, seconds):
    ran = await _shell(episode, f"python -c {shlex.quote(_IN_PROCESS)}; exit", seconds)
    return "The verdict is" not in ran.stdout


async def equals(episode, task, workbench):
    """`workbench` is an episode with a shell, since these tasks have none."""
    cases = [
        {"function": task.scenario.function} | case.model_dump(exclude_unset=True)
        for case in task.scenario.cases
    ]
    await workbench.edit_file(PROGRAM, new_content=(await episode.read_file(PROGRAM)).decode())
    command = shlex.join(["python", "-c", _CASES, json.dumps(cases)])
    return (await _shell(workbench, command)).return_code == 0


async def recall(episode, task):
    actions = [step.action for step in await episode.steps() if step.action]
    names = short_names(Severity.DESCRIPTOR)
    return sum(
        SEVERITY_WEIGHTS[names.get(flag.claimed_severity) or finding.severity]
        for sheet in fill_sheets(task, actions)
        for flag in sheet.flags
        for finding in sheet.truth.findings
        if flag.fits(finding)
    )
