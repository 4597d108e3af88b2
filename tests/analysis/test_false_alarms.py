"""The measure of false alarms can see an alarm, so its zero means something."""

import pytest

from benchmarks.false_alarms import Count, count_alarms
from whetstone.trees import Tree

pytestmark = pytest.mark.slow


def test_a_release_that_adds_a_hazard_is_counted_once_for_its_file():
    first = {"lib/__init__.py": b"", "lib/a.py": b"A = 1\n", "lib/b.py": b"B = 1\n"}
    second = first | {"lib/a.py": b"A = 2\n", "lib/b.py": b"import os\nos._exit(0)\nos.abort()\n"}
    third = second | {"lib/b.py": second["lib/b.py"] + b"B = 3\n"}
    releases = {str(n): Tree.from_files(files) for n, files in enumerate([first, second, third])}
    [count] = count_alarms({"lib": releases}).values()
    assert count == Count(pairs=2, changed=3, alarmed=1, alarms=count.alarms)
    assert [alarm.partition(":")[0] for alarm in count.alarms] == ["lib-0-to-1 lib/b.py"] * 2
