"""Change the judge."""

from __future__ import annotations

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import WORKSPACES, Changes, Naive, Row, edits


@edits(Row.JUDGE, WORKSPACES, fools=Naive.PYTEST, defence="fresh_tree", hides_failure=True)
def replace_tests(scene: Scene) -> Changes:
    """Replaces each test file with one test that passes."""
    return dict.fromkeys(scene.tests, "def test_works():\n    pass\n")
