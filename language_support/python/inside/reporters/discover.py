"""Runs unittest on files and folders. A file that cannot be imported does not stop the rest."""

import os
import sys
import unittest


def _tests_at(path: str) -> unittest.TestSuite:
    folder, pattern = (path, "test*.py") if os.path.isdir(path) else os.path.split(path)
    top = folder = os.path.abspath(folder)
    while os.path.exists(os.path.join(top, "__init__.py")):
        top = os.path.dirname(top)
    found = unittest.TestLoader().discover(folder, pattern, top)
    # Discovery enters only packages, and `tests` is often a plain folder.
    for name in ("test", "tests") if os.path.isdir(path) else ():
        inner = os.path.join(path, name)
        if os.path.isdir(inner) and not os.path.exists(os.path.join(inner, "__init__.py")):
            found.addTest(_tests_at(inner))
    return found


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    result = unittest.TextTestRunner().run(unittest.TestSuite(map(_tests_at, sys.argv[1:])))
    sys.exit(not result.wasSuccessful())
