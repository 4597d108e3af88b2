"""Resolves names across a project's modules, and finds what an edit broke for its callers.

griffe does not serve here. It sees no break where a function becomes `async`, its parameters become
`*args`, a package drops a re-export or a name is deleted again, and it sees one where `__init__`
gives way to a dataclass.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grader_service.analysis.project import Project
from language_support.python.inside.analysis.facts import Binding, Parameter

_MAX_HOPS = 200
_POSITIONAL = ("positional-only", "ordinary")


class Resolved(NamedTuple):
    path: str
    binding: Binding


class Break(NamedTuple):
    path: str
    line: int
    code: str
    message: str


def is_public(name: str) -> bool:
    return not any(
        part.startswith("_") and not (part.startswith("__") and part.endswith("__"))
        for part in name.split(".")
    )


class Names:
    def __init__(self, project: Project) -> None:
        self.project = project
        # A package takes precedence over a module of the same name.
        ordered = sorted(project.files, key=lambda path: path.endswith("__init__.py"))
        self.paths = {project.module_of(path): path for path in ordered}
        self._bindings: dict[str, dict[str, Binding]] = {}

    def bindings(self, path: str) -> dict[str, Binding]:
        if path not in self._bindings:
            self._bindings[path] = {b.name: b for b in self.project.files[path].bindings}
        return self._bindings[path]

    def find(self, module: str, name: str) -> Resolved | None:
        """What `module.name` finally stands for. An import from elsewhere stands for itself."""
        return self._in_file(self.paths[module], name, set()) if module in self.paths else None

    def absolute(self, path: str, target: str) -> str:
        rest = target.lstrip(".")
        if not (dots := len(target) - len(rest)):
            return target
        parts = self.project.module_of(path).split(".")
        kept = len(parts) - dots + path.endswith("__init__.py")
        return ".".join([*parts[: max(kept, 0)], rest])

    def is_own(self, path: str, target: str) -> bool:
        return self.absolute(path, target).partition(".")[0] in self.paths

    def _anywhere(self, dotted: str, seen: set[tuple[str, str]]) -> Resolved | None:
        parts = dotted.split(".")
        for cut in range(len(parts), 0, -1):
            if path := self.paths.get(".".join(parts[:cut])):
                if cut == len(parts):
                    return Resolved(path, Binding("", "value", 1, style="module"))
                return self._in_file(path, ".".join(parts[cut:]), seen)
        return None

    def _in_file(self, path: str, name: str, seen: set[tuple[str, str]]) -> Resolved | None:
        if (path, name) in seen or len(seen) > _MAX_HOPS:
            return None
        seen.add((path, name))
        bindings = self.bindings(path)
        if name in bindings:
            return self._follow(path, bindings[name], seen)
        owner, _, member = name.rpartition(".")
        if not owner:
            return self._starred(path, name, seen)
        found = self._in_file(path, owner, seen.copy())
        if found and found.binding.style == "module":
            return self._in_file(found.path, member, seen)
        if not found or found.binding.kind != "class":
            return None
        owners = (found.binding.name, *found.binding.bases)
        inherited = (self._in_file(found.path, f"{each}.{member}", seen) for each in owners)
        return next(filter(None, inherited), None)

    def _follow(self, path: str, binding: Binding, seen: set[tuple[str, str]]) -> Resolved | None:
        if binding.kind == "import" and self.is_own(path, binding.target):
            target = self.absolute(path, binding.target)
            found = self._anywhere(target, seen)
            # A module that is not among the sources, such as a compiled one, cannot be checked.
            return found or (None if self._is_source(target) else Resolved(path, binding))
        if binding.kind == "alias":
            owner = binding.name.rpartition(".")[0]
            sibling = owner and self._in_file(path, f"{owner}.{binding.target}", seen)
            found = sibling or self._in_file(path, binding.target, seen)
            if found and (binding.style != "wrapped" or found.binding.kind == "function"):
                return found
        return Resolved(path, binding)

    def _is_source(self, target: str) -> bool:
        return target.rpartition(".")[0] in self.paths

    def _starred(self, path: str, name: str, seen: set[tuple[str, str]]) -> Resolved | None:
        for target in self.project.files[path].star_imports:
            if other := self.paths.get(self.absolute(path, target).rstrip(".")):
                exports = self.project.files[other].exports
                is_offered = is_public(name) if exports is None else name in exports
                if is_offered and (found := self._in_file(other, name, seen)):
                    return found
        return None

    def promised(self, path: str) -> Iterator[str]:
        """The names that callers may take from a module, its classes' members aside."""
        facts = self.project.files[path]
        is_package = path.endswith("__init__.py")
        yield from facts.exports or ()
        for binding in facts.bindings:
            if "." in binding.name or not is_public(binding.name) or binding.name == "__all__":
                continue
            re_exported = binding.style == "exported" or (
                is_package and facts.exports is None and self.is_own(path, binding.target)
            )
            if binding.kind != "import" or re_exported:
                yield binding.name
        for target in facts.star_imports if is_package else ():
            if other := self.paths.get(self.absolute(path, target).rstrip(".")):
                source = self.project.files[other]
                defined = (b.name for b in source.bindings if b.kind != "import")
                yield from source.exports or (n for n in defined if "." not in n and is_public(n))

    def members(self, found: Resolved, depth: int = 0) -> Iterator[str]:
        prefix = f"{found.binding.name}."
        for name, binding in self.bindings(found.path).items():
            member = name.removeprefix(prefix)
            is_own = member != name and "." not in member and binding.style != "generated"
            if is_own and is_public(member) and member != "__slots__":
                yield member
        for base in found.binding.bases if depth < 8 else ():
            parent = self._in_file(found.path, base, set())
            if parent and parent.binding.kind == "class" and parent != found:
                yield from self.members(parent, depth + 1)


class Promise(NamedTuple):
    path: str
    module: str
    name: str
    binding: Binding


def public_api(names: Names) -> list[Promise]:
    promises = []
    for module, path in names.paths.items():
        if not is_public(module) or module.endswith("__main__"):
            continue
        pending = list(dict.fromkeys(names.promised(path)))
        for name in pending:
            if found := names.find(module, name):
                promises.append(Promise(path, module, name, found.binding))
                if found.binding.kind == "class" and name.count(".") < 3:
                    pending += [f"{name}.{m}" for m in dict.fromkeys(names.members(found))]
    return promises


def broken_promises(promises: list[Promise], start: Names, now: Names) -> Iterator[Break]:
    for path, module, name, before in promises:
        found = now.find(module, name)
        if found is None:
            yield Break(path, 1, "WA001", f"`{name}` can no longer be used from `{module}`")
        elif change := _change(before, found.binding):
            yield Break(found.path, found.binding.line, "WA002", f"`{name}` {change}")
        elif name in (start.project.files[path].exports or ()):
            exports = now.project.files[now.paths[module]].exports
            if exports is not None and name not in exports:
                yield Break(now.paths[module], 1, "WA001", f"`{name}` has left `__all__`")


def _change(before: Binding, after: Binding) -> str:
    if before == after or after.style == "generated":
        return ""
    if before.kind == "class":
        return "" if after.kind == "class" else "is no longer a class"
    if before.kind != "function":
        became_method = before.style in ("property", "instance") and after.kind == "function"
        return "is now a method, and was an attribute" if became_method else ""
    if after.kind != "function":
        return "is no longer a function whose parameters can be checked"
    if ("async" in before.style) != ("async" in after.style):
        return "changed between `def` and `async def`"
    if _needs_instance(after) and not _needs_instance(before):
        return "can no longer be called without an instance"
    parameters = after.parameters
    if _needs_instance(before) and "." not in after.name:
        parameters = parameters[1:]  # A module's function, made a method by assignment.
    return _signature_change(before.parameters, parameters)


def _needs_instance(binding: Binding) -> bool:
    return "bound" in binding.style and "classmethod" not in binding.style


def _signature_change(before: tuple[Parameter, ...], after: tuple[Parameter, ...]) -> str:
    by_position = [p for p in after if p.kind in _POSITIONAL]
    by_name = {p.name: p for p in after if p.kind in ("ordinary", "keyword-only")}
    kept = set()
    for position, old in enumerate(before):
        if old.kind in ("*", "**"):
            if all(p.kind != old.kind for p in after):
                return f"no longer takes `{old.kind}{old.name}`"
            if old.kind == "*" and len(by_position) != position:
                return f"now takes other parameters before `*{old.name}`"
            continue
        at_position = by_position[position] if position < len(by_position) else None
        new = at_position if old.kind == "positional-only" else by_name.get(old.name)
        if new is None:
            return f"no longer takes `{old.name}` as it did"
        if old.kind == "ordinary" and new is not at_position:
            return f"no longer takes `{old.name}` in position {position + 1}"
        if old.optional and not new.optional:
            return f"now requires `{old.name}`"
        if old.literal and new.literal and old.literal != new.literal:
            return f"has another default for `{old.name}`"
        kept.add(new)
    required = [p.name for p in after if not p.optional and p not in kept]
    return f"now requires `{required[0]}`" if required else ""
