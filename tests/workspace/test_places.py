import pytest

from env_service.workspace.places import with_usual_paths
from task_builder.runtimes.tasks import with_lock
from tests.support.grading import make_task
from whetstone.tasks.runtime import RuntimeLock
from whetstone.v1.actions_pb2 import Action


@pytest.mark.parametrize(
    "action",
    [
        lambda path: Action(view_file={"path": path}),
        lambda path: Action(list_directory={"path": path}),
        lambda path: Action(git_diff={"paths": [path]}),
        lambda path: Action(run_shell={"command": "ls /testbed", "workdir": path}),
        lambda path: Action(edit_file={"patch": {"path": path, "new_content": "/testbed/a"}}),
        lambda path: Action(edit_files={"patches": [{"path": path}, {"path": "b"}]}),
    ],
)
def test_an_action_may_name_files_as_a_runtimes_shell_shows_them(action):
    task = make_task({"a.py": ""}, runtime={"image": "oci:folder"})
    built = {"digest": "sha256:" + "0" * 64, "recipe": task.scenario.runtime.digest}
    task = with_lock(task, RuntimeLock(workdir="/testbed", **built))
    paths = {"/testbed/a": "/workspace/a", "/testbed": "/workspace", "/testbeds": "/testbeds"}
    for given, meant in paths.items():
        assert with_usual_paths(action(given), task) == action(meant)
