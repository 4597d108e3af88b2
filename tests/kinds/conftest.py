import pytest
import yaml

from whetstone import Client

ECHO = '''def echo(case):
    """Return the value that the case names."""
    return "wrong"
'''
LONG_LINES = [f"value_{number} = {number}" for number in range(1, 121)] + [
    "x = '" + "y" * 900 + "'"
]


def added(path, lines):
    body = "".join(f"+{line}\n" for line in lines)
    return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n{body}"


def write_task(root, slug, scenario, truth, repo):
    scenario = {"slug": slug, "description": "Do the work.", **scenario}
    documents = {"scenario.yaml": scenario, "hidden/truth.yaml": truth}
    contents = {name: yaml.safe_dump(document) for name, document in documents.items()}
    for name, text in (contents | {f"repo/{name}": text for name, text in repo.items()}).items():
        (root / slug / name).parent.mkdir(parents=True, exist_ok=True)
        (root / slug / name).write_bytes(text.encode())


def write_debug(root, slug, visible, hidden, program=ECHO):
    def cases(expected):
        return [{"args": [name], "expected": value} for name, value in expected.items()]

    scenario = {"kind": "debug", "max_steps": 5, "function": "echo", "cases": cases(visible)}
    write_task(root, slug, scenario, {"cases": cases(hidden)}, {"program.py": program})


def write_review(root, slug, diff, findings):
    scenario = {"kind": "review", "pull_requests": [{"pr_id": "P", "title": "A change"}]}
    keys = ("file", "line", "categories", "severity")
    truth = {"roles": ["backend"], "findings": [dict(zip(keys, f, strict=True)) for f in findings]}
    write_task(root, slug, scenario, {"pull_requests": {"P": truth}}, {"P.diff": diff})


@pytest.fixture(scope="session")
def own(start_env, tmp_path_factory):
    """A client of a service that has small tasks made for these tests."""
    root = tmp_path_factory.mktemp("tasks")
    write_debug(root, "values", {"int": 85, "float": 0.3, "list": [1, [2]], "map": {"1": 1}}, {})
    write_debug(
        root, "letters", {"a": "a", "b": "b", "c": "c"}, {f"h{n}": f"h{n}" for n in range(8)}
    )
    write_debug(
        root,
        "halves",
        {"v1": "right", "v2": "wrong"},
        {"f1": "right", "f2": "right", "f3": "right", "f4": "right", "p1": "wrong", "p2": "wrong"},
        "\ufeff" + ECHO.replace("\n", "\r\n"),
    )
    lenient = [
        {"args": ["near"], "expected": [1.5, {"a": 2}], "tolerance": 0.1},
        {"args": ["lazy"], "expected": [1, [2]], "iterator": True},
    ]
    scenario = {"kind": "debug", "function": "echo", "cases": lenient}
    write_task(root, "lenient", scenario, {}, {"program.py": ECHO})
    two_files = added("app/a.py", LONG_LINES) + added("app/b.py", LONG_LINES[:40])
    close = [
        ("app/a.py", 10, ["logic_error"], "low"),
        ("app/a.py", 14, ["logic_error", "off_by_one"], "critical"),
        ("app/b.py", 30, ["xss"], "info"),
    ]
    write_review(root, "close", two_files, close)
    write_review(root, "windows", "\ufeff" + two_files.replace("\n", "\r\n"), close)
    write_review(root, "clean", added("a.py", ["x = 1"]), [])
    write_review(root, "not-a-diff", "Just some words.\n", [])
    with start_env(tasks=root) as service, Client(service.address) as connected:
        yield connected
