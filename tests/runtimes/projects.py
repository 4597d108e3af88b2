"""Small projects with a planted bug, and how they are played."""

import io
import tarfile
from contextlib import ExitStack, contextmanager

import yaml

from tests.support.commands import write_files
from tests.support.images import PROGRAMS, write_image
from tests.support.services import Service
from whetstone import Client
from whetstone.tasks import load_task

SHELL_RIGHT = "total() { echo $(( $1 + $2 )); }\n"
SHELL = {
    "total.sh": SHELL_RIGHT.replace("+", "-"),
    "tests/run": """\
source ./total.sh
[ "$(total 2 3)" = 5 ] || adds='<failure/>'
[ "$(total 2 0)" = "$(cat node_modules/two)" ] || zero='<failure/>'
echo "<testsuite><testcase name='adds'>$adds</testcase><testcase name='zero'>$zero</testcase>\
</testsuite>" > report.xml
""",
}
CHECKOUT = {
    "testbed/total.sh": SHELL_RIGHT,
    "testbed/added_by_the_fix.sh": "",
    "testbed/.git/HEAD": "",
    "testbed/node_modules/two": "2",
}


def write_task(folder, repo, solution, **scenario):
    scenario = {"slug": folder.name, "kind": "repair", "description": "Mend it.", **scenario}
    write_files(folder / "repo", repo)
    write_files(folder / "solution", solution)
    return write_files(folder, {"scenario.yaml": yaml.safe_dump({"format": 2, **scenario})})


def archive_of(layout):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.add(layout, ".")
    return buffer.getvalue()


def write_shell_task(folder):
    """Its runtime is an image beside it, which has the mended checkout at /testbed."""
    layout = folder.with_name(f"{folder.name}-layout")
    write_image(layout, CHECKOUT, programs=(*PROGRAMS, "cp", "head", "tail"), workdir="/testbed")
    write_task(
        folder,
        SHELL,
        {"total.sh": SHELL_RIGHT},
        runtime={"image": "oci-archive:image.tar"},
        tests={"command": "bash tests/run", "report": "report.xml"},
    )
    (folder / "image.tar").write_bytes(archive_of(layout))
    return folder


@contextmanager
def serving(tasks, data, launcher=(), **sandbox_settings):
    """A client of three services that nothing else uses."""
    with ExitStack() as stack:
        sandbox = Service("sandbox", launcher=launcher, **sandbox_settings)
        grader = Service("grader", sandbox_address=sandbox.address)
        addresses = {"sandbox_address": sandbox.address, "grader_address": grader.address}
        env = Service("env", tasks=tasks, data=data, **addresses)
        for service in (sandbox, grader, env):
            stack.callback(service.start().stop)
        for service in (sandbox, grader, env):
            service.wait_until_serving()
        yield stack.enter_context(Client(env.address))


def assert_pays_only_for_the_mend(client, folder):
    task = load_task(folder)
    untouched = client.reset(task.id).finish()
    assert untouched.score == 0
    episode = client.reset(task.id)
    for path, entry in task.solution.files():
        episode.edit_file(path, new_content=entry.node.data.decode())
    mended = episode.last if episode.done else episode.finish()
    assert mended.score == 1, mended.breakdown.reason


SUMS_RIGHT = "def total(prices):\n    return sum(prices)\n"
SUMS_WRONG = SUMS_RIGHT.replace("(prices)\n", "(prices[1:])\n")
OLD_PYTHON = {
    "setup.cfg": "[metadata]\nname = shop\nversion = 1.2\n"
    "[options]\npython_requires = <3.9\n"
    "[options.extras_require]\ntests = pytest<7\n"
    "[options.entry_points]\nconsole_scripts =\n  shop = shop.command:main\n",
    "src/shop/__init__.py": SUMS_WRONG,
    "src/shop/command.py": "def main():\n    print('open')\n",
    "tests/test_shop.py": """\
import parser  # Python 3.10 has none.
import subprocess
from importlib.metadata import version

import pytest

from shop import total


def test_total():
    assert total([2, 3]) == 5


def test_the_runtime():
    assert (pytest.__version__[0], version("shop")) == ("6", "1.2")
    assert subprocess.check_output("shop") == b"open\\n"
""",
}
