"""Tasks come in, are played, and go out again, through the real jail."""

import json
import tarfile
import tomllib
from dataclasses import replace

import pytest
import yaml

from task_builder.exchange.inward.rows import row_in_folder, rows_in_file
from task_builder.exchange.outward.running import Export
from tests.exchange import shop
from tests.support.commands import whetstone, write_files
from tests.support.images import PROGRAMS, write_image
from tests.support.services import Service
from whetstone import Client
from whetstone.folders import read_folder
from whetstone.tasks import Task
from whetstone.tasks.writing import dump_document
from whetstone.v1.sandbox_pb2 import Job

pytestmark = pytest.mark.slow

HARBOR_TASK = {
    "task.toml": '\ufeffversion = "1.0"\n[verifier.env]\nWORD = "${UNSET:-hello}"\n',
    "instruction.md": "Write hello in greeting.txt.",
    "solution/solve.sh": "#!/bin/bash\r\necho hello > greeting.txt\r\n",
    "tests/word.sh": '[ "$(cat /app/greeting.txt)" = "$WORD" ]',
    "tests/test.sh": "bash /tests/word.sh && r=1.0 || r=0.5\necho $r > /logs/verifier/reward.txt",
}


def test_a_row_becomes_a_repair_with_its_own_lists(imported, world):
    [task] = imported.tasks
    assert (task.id, task.scenario.split) == ("shop/instance/acme__shop-1", "eval")
    assert task.scenario.description == shop.STATEMENT
    assert task.scenario.tests.must_mend == (shop.TOTAL,)
    assert list(task.scenario.tests.must_keep) == shop.LABELS
    assert {path: entry.node.data.decode() for path, entry in task.repo.files()} == shop.START
    assert task.truth.origin.base_commit == world.base


@pytest.mark.parametrize(
    "line",
    [
        "dropped 1 as not found: '[100%]'",
        "dropped 1 as skipped or xfail: 'tests/test_shop.py::test_wish'",
        "line 2: line 1 has the same id",
        "line 3, stale: `patch` does not apply",
        "and no clone given with --repo has acme/shop at",
        "line 5: its id, '../up', may hold only",
        "line 6: not valid JSON",
        "Imported 1 of 6 tasks",
    ],
)
def test_what_is_dropped_or_refused_is_reported(imported, line):
    assert line in imported.printed


def test_a_planted_bug_is_the_start_and_its_failing_tests_are_hidden(world, tmp_path):
    row = shop.row(None, None, test_patch=None, image_name=world.image, PASS_TO_PASS=[])
    row |= {"repo": f"swesmith/acme__shop.{world.fixed[:8]}"}
    row |= {"patch": shop.diff("shop/__init__.py", shop.FIXED, shop.FAULTY)}
    (source := tmp_path / "smith.json").write_text(json.dumps([row]))
    result = world.run_import(source, repos=[world.home / "clone"])
    assert result.tasks, result.printed
    [task] = result.tasks
    assert [(p, e.node.data.decode()) for p, e in task.repo.files()] == [
        ("shop/__init__.py", shop.FAULTY)
    ]
    assert task.hidden.read("tests/test_shop.py") == shop.NEW_TESTS.encode()
    assert task.solution.read("shop/__init__.py") == shop.FIXED.encode()


def test_an_episode_becomes_a_prediction_under_the_rows_own_id(imported, world, tmp_path):
    [task] = imported.tasks
    with Service("env", data=tmp_path, **world.addresses) as env, Client(env.address) as client:
        client.add_tasks([task])
        client.reset(task.id, run="mine").finish()
        episode = client.reset(task.id, run="mine")
        episode.edit_file("shop/__init__.py", new_content=shop.FIXED)
        assert episode.finish().score == 1
        done = whetstone("export", "--predictions", "--address", env.address)
    prediction = json.loads(done.stdout)
    assert "+    return sum(prices)\n" in prediction.pop("model_patch")
    assert prediction == {"instance_id": "acme__shop-1", "model_name_or_path": "mine"}
    assert "not their task's latest: 1" in done.stderr


def test_an_exported_row_reads_back_and_its_script_names_what_a_patch_breaks(
    imported, world, tmp_path
):
    [task], out = imported.tasks, tmp_path / "out"
    assert Export(out, as_harbor=False).run([task], world.services)
    [(_, row)] = rows_in_file(out / "rows.jsonl")
    assert row == row_in_folder(out / "tasks/acme__shop-1")
    assert (row.problem_statement, row.base_commit) == (shop.STATEMENT, world.base)
    wrong = shop.FIXED.replace("name.strip()", "' '.join(name.split())")
    files = task.repo.changed({"shop/__init__.py": wrong.encode(), "tests/test_shop.py": b""})
    script = (out / "tasks/acme__shop-1/eval.sh").read_text()
    job = Job(argv=["bash", "-c", script], runtime=task.runtime.digest, wall_seconds=120)
    marked = world.services.run(job, files)[0].stdout.decode().split(">>>>> ")[1]
    assert sorted(marked.splitlines()[1:]) == [
        f"FAILED {row.pass_to_pass[0]}",
        f"PASSED {row.pass_to_pass[1]}",
        f"PASSED {shop.TOTAL}",
    ]


def test_a_test_to_keep_that_fails_at_the_start_is_exported_as_fail_to_pass(
    imported, world, tmp_path
):
    [task], out = imported.tasks, tmp_path / "out"
    shown = "tests/test_shop.py::test_shown"
    scenario = yaml.safe_load(task.tree.read("scenario.yaml"))
    scenario["tests"]["must_keep"].append(shown)
    tests = f"{shop.NEW_TESTS}\n\ndef test_shown():\n    assert total([1]) == 1\n"
    changes = {
        "scenario.yaml": dump_document(scenario),
        "hidden/tests/test_shop.py": tests.encode(),
    }
    mined = replace(Task.from_tree(task.tree.changed(changes)), solution=task.solution)
    assert Export(out, as_harbor=False).run([mined], world.services)
    [(_, row)] = rows_in_file(out / "rows.jsonl")
    assert row.fail_to_pass == [shop.TOTAL, shown]
    assert len(row.pass_to_pass) == len(shop.LABELS)


def test_an_exported_harbor_task_rewards_its_solution_and_shows_no_future(
    imported, world, tmp_path
):
    [task], out = imported.tasks, tmp_path / "out"
    assert Export(out, as_harbor=True).run([task], world.services)
    folder = out / "acme__shop-1"
    assert tomllib.loads((folder / "task.toml").read_text())["metadata"]["split"] == "eval"
    with tarfile.open(folder / "environment/runtime.tar") as runtime:
        assert not [name for name in runtime.getnames() if name.startswith("testbed/")]
    files = task.repo.changed(
        {f".given/{n}": read_folder(folder / n) for n in ("tests", "solution")}
    )
    verify = "/tests/test.sh >&2; cat /logs/verifier/reward.txt"
    script = f"cp -a .given/. /; {verify}; /solution/solve.sh; {verify}"
    job = Job(argv=["bash", "-c", script], runtime=task.runtime.digest, wall_seconds=120)
    result, _ = world.services.run(job, files)
    assert result.stdout == b"0\n1\n", result.stderr


def test_harbor_tasks_are_kept_or_refused_with_the_reason(world, tmp_path):
    write_image(tmp_path / "image", programs=(*PROGRAMS, "cp", "head", "tail"))
    plain = {"environment/Dockerfile": f"# Plain\nFROM oci:{tmp_path}/image\n\nWORKDIR /app\n"}
    variants = {
        "greet": {},
        "built": {"environment/Dockerfile": "FROM scratch\nRUN make"},
        "online": {"tests/test.sh": "uvx pytest && echo 1 > /logs/verifier/reward.txt"},
        "pair": {"environment/docker-compose.yaml": ""},
        "secret": {"task.toml": '[environment.env]\nKEY = "${API_KEY}"'},
        "served": {"environment/Dockerfile": 'FROM scratch\nENTRYPOINT \\\n ["/serve"]'},
        "reset": {"environment/Dockerfile": "FROM a\nENTRYPOINT b\nFROM c\nENTRYPOINT []"},
        "skilled": {"task.toml": '[environment]\nskills_dir = "/skills"'},
    }
    for name, changes in variants.items():
        write_files(tmp_path / "set" / name, HARBOR_TASK | plain | changes)
    result = world.run_import(tmp_path / "set")
    assert [task.id for task in result.tasks] == ["set/instance/greet"], result.printed
    assert "built: its Dockerfile has to be built first" in result.printed
    assert "online: its verifier fails, and seems to need the network" in result.printed
    assert "pair: it needs several containers" in result.printed
    assert "secret: it needs the host's variable API_KEY" in result.printed
    assert "served: its Dockerfile has an ENTRYPOINT" in result.printed
    assert "reset: its Dockerfile has to be built first" in result.printed
    assert "skilled: its agent needs the skills" in result.printed
    [task] = result.tasks
    assert task.solution.read("greeting.txt") == b"hello\n"
    assert world.services.grade(task, task.repo.changed({"greeting.txt": b"bye"})).score.value == 0


def test_a_harbor_task_that_only_lacks_its_image_is_not_told_to_build_one(world, tmp_path):
    write_files(tmp_path, HARBOR_TASK | {"environment/Dockerfile": "FROM base:1"})
    result = world.run_import(tmp_path, name="greet", uses_images=False)
    assert "it needs the image base:1, which --no-images rules out" in result.printed


def test_harbor_scripts_find_the_images_home_and_the_uploaded_files(world, tmp_path):
    tools = {"root/.local/bin/env": b"WORD=hello\n"}
    write_image(tmp_path / "image", tools, programs=(*PROGRAMS, "cp", "head", "tail"))
    source = "source $HOME/.local/bin/env\n"
    files = {
        "task.toml": f'[environment]\ndocker_image = "oci:{tmp_path}/image"\nworkdir = "/app"',
        "environment/name.txt": "Ann",
        "solution/solve.sh": f'{source}echo "$WORD $(cat name.txt)" > greeting.txt',
        "tests/word.sh": f'{source}[ "$(cat greeting.txt)" = "$WORD Ann" ]',
    }
    write_files(tmp_path / "greet", HARBOR_TASK | files)
    result = world.run_import(tmp_path / "greet")
    assert result.tasks, result.printed
    [task] = result.tasks
    assert task.repo.read("name.txt") == b"Ann"
    assert task.solution.read("greeting.txt") == b"hello Ann\n"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (json.dumps(shop.row("abc1234", None)), ["--only", "x*"], "no tasks that --only matches"),
        ('{"buggy": ""}', ["--no-images"], "function tasks take only --out and --name"),
    ],
)
def test_the_command_tells_rows_from_function_tasks(tmp_path, text, options, message):
    (source := tmp_path / "set.jsonl").write_text(text)
    done = whetstone("tasks", "import", source, "--out", tmp_path / "packs", *options)
    assert done.returncode
    assert message in done.stderr
