"""Scripted play of bundled tasks, and raw calls for what the client hides."""

import shutil
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import grpc

import bundled_tasks
from whetstone import limits
from whetstone.errors import from_rpc_error
from whetstone.v1.env_pb2_grpc import EnvServiceStub

TASKS = Path(bundled_tasks.__file__).parent
LINT, DEBUG, BUGHUNT, REVIEW = (
    "lint-cleanup",
    "debug/easy_001",
    "bughunt/easy",
    "review/bug_detection",
)
EACH_KIND = [LINT, DEBUG, BUGHUNT, REVIEW]


def folder_of(task_id):
    return TASKS / (task_id if "/" in task_id else f"refactor/{task_id}")


def text_of(task_id, path):
    return (folder_of(task_id) / path).read_text()


def copy_task(task_id, target, slug):
    shutil.copytree(folder_of(task_id), target)
    scenario = text_of(task_id, "scenario.yaml").replace(f"slug: {task_id}", f"slug: {slug}")
    (target / "scenario.yaml").write_text(scenario)
    return target


def act(action_type, **params):
    return {"action_type": action_type, "params": params}


def fix(task_id, side="solution"):
    return act("submit_fix", fixed_code=text_of(task_id, f"{side}/program.py"))


def rewrite(side):
    content = text_of(LINT, f"{side}/utils.py")
    return act("edit_file", patch={"path": "utils.py", "new_content": content})


def replace_average(side):
    source = text_of(BUGHUNT, f"{side}/program.py")
    function = source[source.index("def calculate_average") :].split("\n\n\n")[0]
    return act("propose_fix", function_name="calculate_average", new_code=function)


def winning_actions(task_id):
    """Play that passes the task and ends the episode."""
    if task_id == LINT:
        return [act("run_shell", command="echo kept > notes"), rewrite("solution"), act("submit")]
    if task_id == BUGHUNT:
        return [act("run_test", test_id="E1"), replace_average("solution"), act("submit")]
    if task_id != REVIEW:
        return [fix(task_id, "repo"), fix(task_id)]
    bug = {"bug_category": "off_by_one"}
    return [
        act("flag_bug", line_number=22, severity="medium", **bug),
        act("flag_security", line_number=17, security_category="sql_injection", severity="high"),
        act("assign_reviewer", reviewer_role="backend"),
        act("request_changes"),
        act("flag_bug", line_number=30, severity="high", **bug),
        act(
            "flag_security",
            line_number=50,
            security_category="sensitive_data_exposure",
            severity="critical",
        ),
        act("assign_reviewer", reviewer_role="frontend"),
        act("request_changes"),
    ]


def outcome(result):
    return result.step, result.text, result.reward, result.score, result.done


def unique():
    return uuid.uuid4().hex


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@contextmanager
def raw_calls(address):
    """A function that sends a request once, to the RPC it is named for, and raises typed errors."""
    options = [("grpc.max_receive_message_length", limits.MESSAGE_BYTES)]
    with grpc.insecure_channel(address, options) as channel:
        stub = EnvServiceStub(channel)

        def call(request):
            method = getattr(stub, request.DESCRIPTOR.name.removesuffix("Request"))
            try:
                return method(request, timeout=120, wait_for_ready=True)
            except grpc.RpcError as error:
                raise from_rpc_error(error) from None

        yield call
