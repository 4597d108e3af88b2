"""One history, one image and one pair of services, with one import that many tests look at."""

import io
import json
from contextlib import redirect_stdout
from types import SimpleNamespace

import pytest

from task_builder.build.services import connected
from task_builder.exchange.inward.running import Plan, SetImport
from task_builder.folders.finding import chosen_tasks
from tests.exchange import shop
from tests.support.services import Service


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    home = tmp_path_factory.mktemp("exchange")
    base, fixed = shop.write_clone(home / "clone")
    image = shop.write_shop_image(home / "image", home / "clone")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHETSTONE_RUNTIMES", str(home / "runtimes"))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        with (
            Service("sandbox") as sandbox,
            Service("grader", sandbox_address=sandbox.address) as grader,
            connected(sandbox.address, grader.address) as services,
        ):

            def run_import(source, **options):
                out = tmp_path_factory.mktemp("packs")
                with redirect_stdout(io.StringIO()) as printed:
                    SetImport(Plan(source, out, **options)).run(services)
                tasks = list(chosen_tasks([str(out)])) if any(out.iterdir()) else []
                return SimpleNamespace(tasks=tasks, printed=printed.getvalue(), out=out)

            yield SimpleNamespace(
                home=home,
                base=base,
                fixed=fixed,
                image=image,
                services=services,
                addresses={"sandbox_address": sandbox.address, "grader_address": grader.address},
                run_import=run_import,
            )


@pytest.fixture(scope="package")
def imported(world):
    """Of its rows, only the first is sound, and that one is as untidy as published ones."""
    untidy = [
        *(name.split()[0] for name in shop.LABELS),
        "[100%]",
        "tests/test_shop.py::test_wish",
    ]
    sound = shop.row(world.base, world.image, PASS_TO_PASS=json.dumps(untidy), split="test")
    rows = [
        sound | {"patch": sound["patch"].rstrip("\n")},
        sound,
        sound | {"instance_id": "stale", "patch": shop.diff("shop/__init__.py", "a\n", "b\n")},
        sound | {"instance_id": "lost", "image": "oci-archive:missing.tar"},
        sound | {"instance_id": "../up"},
    ]
    source = world.home / "shop.jsonl"
    source.write_text("\ufeff" + "".join(f"{json.dumps(row)}\r\n" for row in rows) + "{oops\r\n")
    return world.run_import(source)
