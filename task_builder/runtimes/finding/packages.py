"""What a Node project says about itself."""

from __future__ import annotations

import json
import posixpath
import re
from fnmatch import fnmatchcase
from typing import Any

from whetstone.errors import InvalidRequestError
from whetstone.trees import Tree

LOCK_FILES = ("npm-shrinkwrap.json", "package-lock.json", "yarn.lock")

_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# No script is among these: npm runs a workspace's `prepare`, whatever it is told.
_KEPT = (*_TABLES, "name", "overrides", "peerDependenciesMeta", "workspaces")
# They lint, release or drive a browser, and are often most of what would be installed.
_NOT_FOR_TESTS = re.compile(
    r"(@[\w-]+/)?(eslint|prettier|karma|semantic-release|commitlint|size-limit|tslint)(-.*)?"
    r"|@(typescript-eslint|eslint|semantic-release|commitlint|size-limit|changesets)/.*"
    r"|typescript-eslint|standard|xo|husky|lint-staged|pre-commit|coveralls|codecov|typedoc"
)
_SOURCE = re.compile(r"(?!(.*/)?(\.|karma|eslint|prettier|build/|scripts/)).*\.[cm]?[jt]sx?")
_IMPORTED = re.compile(rb"""(?:require\(|from |import[ (])\s*['"]((?:@[\w.-]+/)?[\w.-]+)""")


def read_json(project: Tree, path: str) -> dict[str, Any]:
    try:
        content = json.loads(project.read(path) or b"{}")
        if not isinstance(content, dict):
            raise ValueError("it must be an object")
        for key in (*_TABLES, "engines", "packages"):
            if not isinstance(content.get(key) or {}, dict):
                raise ValueError(f"{key} must be an object")
    except (ValueError, RecursionError) as error:
        raise InvalidRequestError(f"{path} cannot be read: {error}") from None
    return {key: value for key, value in content.items() if value or key not in _TABLES}


def left_out(project: Tree) -> list[str]:
    tools = read_json(project, "package.json").get("devDependencies", {})
    if not (unwanted := set(filter(_NOT_FOR_TESTS.fullmatch, tools))):
        return []
    imported = {
        name.decode()
        for path, entry in project.files()
        if _SOURCE.fullmatch(path)
        for name in _IMPORTED.findall(entry.node.data)
    }
    return sorted(unwanted - imported)


def manifests(project: Tree) -> dict[str, dict[str, Any]]:
    """By path, the project's and its workspaces' package.json, cut to what npm needs."""
    if not project.read("package.json"):
        return {}
    whole = read_json(project, "package.json")
    root = {key: whole[key] for key in _KEPT if key in whole}
    for name in left_out(project):
        del root["devDependencies"][name]
    patterns = root.pop("workspaces", None) or []
    patterns = patterns.get("packages", []) if isinstance(patterns, dict) else patterns
    found = {"package.json": root}
    for path, _ in project.files():
        folder, name = posixpath.split(path)
        if name == "package.json" and folder and any(_matches(folder, str(p)) for p in patterns):
            member = read_json(project, path)
            found[path] = {
                key: member[key] for key in (*_TABLES, "name", "version") if key in member
            }
            root.setdefault("workspaces", []).append(folder)
    return found


def _matches(folder: str, pattern: str) -> bool:
    pattern = posixpath.normpath(pattern)
    is_deep_enough = "**" in pattern or folder.count("/") == pattern.count("/")
    return is_deep_enough and fnmatchcase(folder, pattern)
