"""Compares a release's Python names and arguments with today's, by griffe.

A release keeps its SDK's source, which any griffe can read and which can also be run.
"""

import copy
import zipfile

import griffe

from tests.released.releases import ROOT

# Where each package is in a checkout, and which of its files are promised.
_PROMISED = {
    "sdk/whetstone": "**/*.py",
    "sdk/whetstone_verifiers": "**/*.py",
    "task_builder": "policies.py",
}


def write_sdk(archive):
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as written:
        for place, pattern in _PROMISED.items():
            package = ROOT / place
            for file in sorted({package / "__init__.py", *package.glob(pattern)}):
                written.write(file, file.relative_to(package.parent))


def load(*search_paths):
    loader = griffe.GriffeLoader(
        extensions=griffe.load_extensions(_BlockingMethods()),
        search_paths=search_paths,
        allow_inspection=False,
    )
    return [loader.load(place.rpartition("/")[2], try_relative_path=False) for place in _PROMISED]


def breaks(old, new):
    found = []
    for was, now in zip(old, new, strict=True):
        for breakage in griffe.find_breaking_changes(was, now):
            # buf speaks for the generated code, whose classes griffe sees only in stub files.
            if not breakage.obj.path.startswith("whetstone.v1."):
                parameter = getattr(breakage.old_value or breakage.new_value, "name", "")
                found.append(f"{breakage.obj.path}: {breakage.kind.value} {parameter}".strip())
        found += _awaited_differently(was, now)
    return found


def _awaited_differently(old, new):
    """griffe lets `def` become `async def`, and the reverse."""
    for name, was in old.members.items():
        now = new.all_members.get(name)
        if was.is_alias or not was.is_public or now is None or now.kind != was.kind:
            continue
        if not was.is_function:
            yield from _awaited_differently(was, now)
        elif ("async" in was.labels) != ("async" in now.labels):
            yield f"{was.path}: Changed between def and async def"


class _BlockingMethods(griffe.Extension):
    """`reset = _wrapping(AsyncClient.reset, ...)` is a method, which griffe takes for a value."""

    def on_package(self, *, pkg, **_):
        if pkg.name != "whetstone":
            return
        for owner in (pkg["Client"], pkg["Episode"]):
            for name, member in list(owner.final_target.members.items()):
                if member.is_attribute and isinstance(member.value, griffe.ExprCall):
                    self._replace(owner.final_target, name, member.value, pkg.modules_collection)

    def _replace(self, owner, name, call, modules):
        if str(call.function) in ("_blocking", "_wrapping"):
            wrapped = modules[call.arguments[0].canonical_path]
            parameters = griffe.Parameters(*map(copy.copy, wrapped.parameters))
            owner.set_member(name, griffe.Function(name, parameters=parameters))
