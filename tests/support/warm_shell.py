"""Plays a command warm and cold from one position, for anything that tells the two apart."""

import re

DEPTH = """\
import inspect, pathlib
def pytest_unconfigure():
    pathlib.Path("/tmp/depth").write_text(str(len(inspect.stack())))
"""
REPO = {
    "pytest.ini": "[pytest]\n",
    "conftest.py": DEPTH,
    "src/shop/__init__.py": "def total(prices):\n    return sum(prices[1:])\n",
    "tests/test_shop.py": (
        "from shop import total\n\n\ndef test_empty():\n    assert total([]) == 0\n\n\n"
        "def test_two():\n    assert total([1, 2]) == 3\n"
    ),
    "tests/test_warns.py": "def test_it():\n    assert (1, 'always')\n    assert 1 is 1\n",
}
PROBE = """\
import os, signal, sys, threading, warnings
def test_probe():
    main = sys.modules["__main__"]
    print(sorted(sys.modules), sys.path, sys.argv, sys.orig_argv, sys.executable, sep="\\n")
    print(sorted(os.environ.items()), sorted(os.listdir("/proc/self/fd")), os.getcwd(), sep="\\n")
    print([signal.getsignal(n) for n in (2, 13, 15, 17, 25)], threading.enumerate()[0].name)
    print(getattr(main.__spec__, "name", None), main.__file__, sys.flags, len(warnings.filters))
    print(sys.stdout, sys.stdin, sys.stderr.line_buffering, sys.stdout.seekable())
    print( sys.getrecursionlimit(), os.umask(0), len(sys.meta_path))
"""
ENDING = """\
import atexit, threading, time
unclosed = open("unclosed.txt", "w")
class TestHolder:
    held = open("held.txt", "w")
    def test_it(self):
        self.held.write("flushed when pytest's own objects go")
def test_it():
    unclosed.write("flushed at the end")
    atexit.register(print, "at exit")
    threading.Thread(target=lambda: (time.sleep(0.2), open("late.txt", "w").close())).start()
"""
SPAWNS = """\
import multiprocessing
def test_it():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
"""
SOURCE, TEST, NEW = "src/shop/__init__.py", "tests/test_shop.py", "tests/test_new.py"


def in_a_test(code):
    return {NEW: f"import ctypes, os, sys\ndef test_it():\n    {code}\n"}


# The files to write, the command, and whether a warm interpreter gives the result. None: the
# run ends too early to tell.
CASES = {
    "a failure": ({}, "python -m pytest tests/test_shop.py", True),
    "the script": ({}, "pytest -v -k 'empty or two' --tb=short", True),
    "python3": ({}, 'python3 -m pytest -vv "tests/test_shop.py::test_two"', True),
    "warnings from compiling": ({}, "pytest tests/test_warns.py", True),
    "warnings as errors": ({}, "pytest -W error tests/test_warns.py", True),
    "no such file": ({}, "pytest nowhere.py", True),
    "no tests": ({}, "pytest -k nothing", True),
    "an edit of the same length": ({SOURCE: REPO[SOURCE].replace("1:", "0:")}, "pytest", True),
    "an edited test": ({TEST: REPO[TEST].replace("== 3", "== 2")}, "pytest -q", True),
    "a source's syntax error": ({SOURCE: "def total(:\n"}, "pytest", True),
    "a test's syntax error": ({TEST: "def test(:\n"}, "pytest", True),
    "the process, as a module": ({NEW: PROBE}, f"python -m pytest -s {NEW}", True),
    "the process, as a script": ({NEW: PROBE}, f"pytest -s {NEW}", True),
    "the process, elsewhere": ({NEW: PROBE}, "cd tests && python -m pytest -s test_new.py", True),
    "the process, in a pipe": ({NEW: PROBE}, f"pytest -s {NEW} 2>&1 | tail -n 40", True),
    "the interpreter's ending": ({NEW: ENDING}, f"pytest {NEW}", True),
    "an ending with only atexit": (
        in_a_test("import atexit; atexit.register(print, 1)"),
        "pytest",
        True,
    ),
    "an ending with a destructor": (
        {NEW: "class Last:\n    def __del__(self):\n        print('gone')\nlast = Last()\n"},
        "pytest",
        True,
    ),
    "an ending with a generator": (
        {NEW: "def g():\n try:\n  yield\n finally:\n  print('gone')\nheld = g()\nnext(held)\n"},
        "pytest",
        True,
    ),
    "an ending with C's own buffer": (
        in_a_test("ctypes.CDLL(None).puts(b'said')"),
        "pytest -s",
        True,
    ),
    "spawned processes": ({NEW: SPAWNS}, f"python -m pytest {NEW}", True),
    "standard input": (in_a_test("assert sys.stdin.read() == ''"), f"pytest -s {NEW}", True),
    "errors merged": (in_a_test("os.write(2, b'said')"), f"pytest -s {NEW} 2>&1", True),
    "errors apart": (in_a_test("os.write(2, b'said')"), f"pytest -s {NEW} | tail -3", True),
    "a filter's status": ({}, "pytest | grep -c nothing", True),
    "two filters": ({}, "cd /workspace && pytest 2>&1 | grep -E 'FAIL|assert' | head -2", True),
    "a plug-in switched off": ({}, "pytest -p no:cacheprovider", True),
    "its own plug-in": (
        {"src/mine.py": "def pytest_report_header():\n    return 'mine'\n"},
        "pytest -p mine",
        True,
    ),
    "its own entry point": (
        {
            "src/mine.py": "def pytest_report_header():\n    return 'mine'\n",
            "src/mine-1.dist-info/METADATA": "Name: mine\nVersion: 1\n",
            "src/mine-1.dist-info/entry_points.txt": "[pytest11]\nmine = mine\n",
        },
        "pytest",
        True,
    ),
    "its own configuration": (
        {
            "pytest.ini": "[pytest]\naddopts = -rA\nenable_assertion_pass_hook = true\n",
            "tests/conftest.py": "def pytest_assertion_pass(orig):\n    print('held:', orig)\n",
        },
        "pytest",
        True,
    ),
    "no such option": ({}, "python -m pytest --nonsense 2>&1 | tail -4", None),
    "the help": ({}, "pytest --help", True),
    "the process, merged": ({NEW: PROBE}, f"cd . && pytest -s {NEW} 2>&1", True),
    "a reconfigured stream": (
        in_a_test("sys.stdout.reconfigure(encoding='utf-8')"),
        "pytest -s",
        True,
    ),
    "a module named as one that pytest imports late": (
        {"lib/code.py": "mine = 1\n", NEW: "from code import mine\ndef test_it():\n    pass\n"},
        f"pytest -p no:debugging -o pythonpath=lib {NEW}",
        True,
    ),
    "plain assertions": ({}, "pytest --assert=plain", True),
    "a hidden standard module": (
        {"bdb.py": "raise SystemExit('mine')\n"},
        "python -m pytest",
        False,
    ),
    "a hidden dependency": ({"src/iniconfig.py": "print('mine')\n"}, "pytest", False),
    "sitecustomize": ({"src/sitecustomize.py": "print('mine')\n"}, "pytest", False),
    "no such folder": ({}, "cd nowhere && pytest", False),
    "frames that a filter hides": (
        in_a_test("test_it()"),
        f"pytest --tb=native {NEW} | grep repeated",
        False,
    ),
    "a crash": (in_a_test("ctypes.string_at(0)"), f"pytest {NEW} | tail -1", False),
    "endless recursion": (in_a_test("test_it()"), f"pytest --tb=native {NEW}", False),
    "a printed stack": (in_a_test("import traceback; traceback.print_stack()"), "pytest -s", False),
    "a pattern": ({}, "pytest tests/test_s*.py", False),
    "a variable": ({}, 'pytest "$PWD/tests"', False),
}


def assert_alike(episode, files, command, is_warm):
    for path, text in files.items():
        episode.edit_file(path, new_content=text)
    # A comment means nothing to bash, but only bash is trusted to know that.
    warm, cold = (_outcome(episode.fork(), command + ending) for ending in ("", " #"))
    assert warm[:-1] == cold[:-1]
    assert is_warm in (None, warm[-1] != cold[-1])


def _outcome(episode, command):
    seen = episode.run_shell(command).observation.execution
    stdout, stderr = (re.sub(r"0x[0-9a-f]+", "0x", text) for text in (seen.stdout, seen.stderr))
    files = "find . /tmp -type f ! -name depth ! -path './.git/*' | sort | xargs sha256sum"
    left, depth = (
        episode.run_shell(asked).observation.execution.stdout for asked in (files, "cat /tmp/depth")
    )
    return stdout.splitlines(), stderr.splitlines(), seen.return_code, left, depth
