import json

import pytest

from task_builder.importing.rows import MAX_LINE_CHARS, read_rows
from task_builder.importing.target import Target
from tests.support.commands import whetstone
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Scenario, bundled_task_folders, load_task
from whetstone.tasks.packs import Pack

BUGGY = 'def size(x):\n    """As in size(-7), which is 7."""\n    return x\n'
FIX = BUGGY.replace("return x", "return abs(x)")


def cases(*numbers):
    return [{"args": [number], "expected": abs(number)} for number in numbers]


def row(**changes):
    return json.dumps({"buggy": BUGGY, "fix": FIX, "cases": cases(1, 2, 3, -1, -2), **changes})


REFUSED = {
    row(fix=BUGGY): "`fix` fails case 4 (Input: size(-1); Expected: 1; Got: -1), case 5",
    row(buggy=FIX): "fails 0 of the cases",
    row(cases=cases(1, -1, -1)): "fails 1 of the cases",
    row(hidden_cases=cases(9)): "fails none of `hidden_cases`",
    row(description=f"Write this: {FIX}"): "holds the fix",
    row(id="quoted"): "has the same one",
    row(id="no spaces"): "slug",
    row(buggy=f"{BUGGY}def other(): pass"): "function: name it",
    row(cases=[{"args": [1]}]): "either `expected` or `raises`",
    row(format=2): "format",
    row(fixed=FIX): "fixed: unknown key",
    '{"buggy": ': "Invalid JSON",
    '{"cases": ' + "[" * 100_000: "Invalid JSON",
    "[": "one JSON object on each line",
}


def test_sound_lines_become_tasks_and_each_other_is_explained(tmp_path):
    sound = [
        row(),
        row(id="quoted", cases=cases(-7, -8, 1), difficulty="Easy"),
        row(id="own", cases=cases(-1), hidden_cases=cases(-2, 2), buggy=f"{BUGGY}1/0"),
        row(id="near", fix=FIX.replace("abs(x)", "abs(x) + 0.01"), tolerance=0.01),
        row(
            id="lazy",
            buggy=BUGGY.replace("return", "yield"),
            fix=FIX.replace("return", "yield"),
            cases=[{"args": [number], "expected": [abs(number)]} for number in (1, -1, -2)],
        ),
    ]
    file = tmp_path / "My Set.jsonl"
    file.write_text("\n".join([*sound, *REFUSED]))
    result = whetstone("tasks", "import", file, "--out", tmp_path / "packs")

    *refusals, summary = result.stdout.splitlines()
    reasons = dict(line.split(": ", 1) for line in refusals)
    for number, reason in enumerate(REFUSED.values(), len(sound) + 1):
        assert reason in reasons[f"line {number}"]
    assert summary.startswith(f"Imported 5 of {5 + len(REFUSED)} tasks")
    assert result.returncode == 1
    [path] = (tmp_path / "packs").iterdir()
    with Pack(path) as pack:
        tasks = [pack.load(label.id) for label in pack.labels()]
    assert {
        task.id: [[c.args[0] for c in side.cases] for side in (task.scenario, task.truth)]
        for task in tasks
    } == {
        "my-set/1": [[1, 2, -1], [3, -2]],
        "my-set/lazy": [[1, -1], [-2]],
        "my-set/near": [[1, 2, -1], [3, -2]],
        "my-set/own": [[-1], [-2, 2]],
        "my-set/quoted": [[-7, 1], [-8]],
    }


def imported(file, out, name=None):
    file.parent.mkdir(exist_ok=True)
    file.touch()
    target = Target(file, out, name)
    with target.filling() as pack:
        pack.add([load_task(next(bundled_task_folders()))])
    return target.name


def test_sets_named_in_any_script_keep_apart(tmp_path):
    stems = ["训练", "测试", "set 训练", "set 测试", "Données", "हिंदी", "🙂"]
    names = [imported(tmp_path / f"{stem}.jsonl", tmp_path / "out") for stem in stems]
    assert names[::2] == ["imported-训练", "set-训练", "données", "imported"]
    assert len(list((tmp_path / "out").iterdir())) == len(stems)
    for name in names:
        assert Scenario(slug=f"{name}/1", description="").slug


@pytest.mark.parametrize("other", ["a/my_set.jsonl", "a/My-Set.jsonl", "b/my-set.jsonl"])
def test_a_pack_is_replaced_only_from_its_own_file(tmp_path, other):
    for _ in range(2):
        imported(tmp_path / "a/my-set.jsonl", tmp_path)
    with pytest.raises(InvalidRequestError, match=r"imported from .*a/my-set\.jsonl.*--name"):
        imported(tmp_path / other, tmp_path)
    assert imported(tmp_path / other, tmp_path, "Second") == "second"
    (tmp_path / "a").rename(tmp_path / "moved")
    assert imported(tmp_path / "moved/my-set.jsonl", tmp_path) == "my-set"


def test_a_file_saved_on_windows_gives_the_same_rows(tmp_path):
    (tmp_path / "clean").write_text(f"{row()}\n{row(id=2)}\n")
    windows = f"\r\n{row().replace('buggy', 'Buggy')}\r\n\r\n{row(id='2')}"
    (tmp_path / "windows").write_bytes(windows.encode("utf-8-sig"))
    clean, saved = ([r for _, r in read_rows(tmp_path / name)] for name in ("clean", "windows"))
    assert clean == saved and clean[1].id == "2"


@pytest.mark.parametrize(
    ("data", "complaint"),
    [(row().encode("utf-16"), "not UTF-8"), (b"x" * (MAX_LINE_CHARS + 1), "line 1 is over 4 MiB")],
    ids=["utf-16", "long"],
)
def test_a_file_that_cannot_be_read_is_explained(tmp_path, data, complaint):
    (tmp_path / "set").write_bytes(data)
    with pytest.raises(InvalidRequestError, match=complaint):
        list(read_rows(tmp_path / "set"))
