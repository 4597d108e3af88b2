"""Calls a project's build backend: `wheel.py needs|build BACKEND [BACKEND_PATH...]`."""

import functools
import importlib
import json
import os
import site
import sys

NEEDS = "/build/needs.json"


def main() -> None:
    action, backend_name = sys.argv[1:3]
    site.addsitedir("/build/tools")
    sys.path[:1] = [os.path.abspath(path) for path in sys.argv[3:]]
    del sys.argv[1:]
    module, _, attributes = backend_name.partition(":")
    backend = functools.reduce(
        getattr, filter(None, attributes.split(".")), importlib.import_module(module)
    )
    if action == "needs":
        needs = getattr(backend, "get_requires_for_build_wheel", lambda: ())()
        with open(NEEDS, "w") as file:
            json.dump(needs, file)
    else:
        backend.build_wheel("/build/out")


if __name__ == "__main__":
    main()
