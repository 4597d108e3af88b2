"""The bundled refactoring tasks' files, and the edits that an honest agent would make."""

import subprocess
import sys
from pathlib import Path

BUNDLED = Path(__file__).parents[2] / "bundled_tasks/refactor"
SOLUTIONS = Path(__file__).parent / "solutions"
TASKS = ("lint-cleanup", "style-enforcement", "module-decompose")

# The definitions before which an agent working down each file could stop with the tests passing.
_STOPS = {
    "lint-cleanup": {
        "utils.py": [
            "parse_count",
            "parse_settings",
            "merge_tags",
            "build_record",
            "shorten",
            "count_domains",
            "completeness",
        ]
    },
    "style-enforcement": {
        "timesheet.py": ["parse_shift", "weekly_minutes", "format_duration"],
        "payroll.py": ["premium_percent", "add", "overtime_minutes", "summary"],
    },
    "module-decompose": {
        "fulfilment.py": [
            "shipping_cost",
            "allocate_stock",
            "combine_shipments",
            "fewest_cartons",
            "render_manifest",
        ]
    },
}
_RENAMED_HELPERS = {"_parseClock": "_parse_clock", "_toCents": "_to_cents"}


def sources(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.py")}


def write(episode, files):
    return episode.edit_files({"path": path, "new_content": text} for path, text in files.items())


def reference_in_pieces(task):
    """Yields a label and changed files for each step from the start to the reference."""
    for path, stops in _STOPS[task].items():
        start = (BUNDLED / task / "repo" / path).read_text()
        reference = (BUNDLED / task / "solution" / path).read_text()
        for old, new in _RENAMED_HELPERS.items():
            start = start.replace(old, new)
        for name in stops:
            marker = f"def {name}("
            mixed = reference[: reference.index(marker)] + start[start.index(marker) :]
            yield f"{path} up to {name}", {path: _without_unused_imports(mixed)}
        yield f"all of {path}", {path: reference}


def _without_unused_imports(source):
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F401", "--fix", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
