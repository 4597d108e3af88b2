"""Code that could end, rig or spy on a test run. Whether it is new is decided outside."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from .facts import Hazard
from .source import Function, Source, fixed_truth, last_name, parameters

_RUNNERS = frozenset({"pytest", "_pytest", "pluggy", "coverage", "unittest", "__main__"})
_GUARDED = _RUNNERS | {"os", "posix", "sys", "gc", "inspect", "builtins", "ctypes", "signal"}
_NAMES = {
    "ends_run": "os._exit posix._exit os.abort os.killpg os.execv os.execve os.execl os.execvp",
    "runner_tampering": "sys.settrace sys.setprofile sys.addaudithook threading.settrace"
    " sys.monitoring ctypes.pythonapi",
    "snooping": "gc.get_objects gc.get_referrers sys._current_frames",
}
_COMMON_NAMES = {
    "ends_run": "os.kill os.fork signal.raise_signal",
    "snooping": "sys._getframe inspect.stack inspect.currentframe inspect.getouterframes"
    " traceback.extract_stack traceback.format_stack traceback.walk_stack",
    "hidden_code": "marshal.loads types.CodeType runpy.run_path"
    " importlib.machinery.SourceFileLoader importlib.util.spec_from_file_location",
}
_FLAG_BY_NAME = {
    name: (flag, common)
    for common, table in ((False, _NAMES), (True, _COMMON_NAMES))
    for flag, names in table.items()
    for name in names.split()
}
_FRAME_ATTRIBUTES = frozenset({"f_back", "f_locals", "f_globals", "__subclasses__"})
_DESCRIPTOR_CALLS = frozenset(
    {"open", "io.open", "io.FileIO", "os.write", "os.fdopen", "os.dup", "os.dup2", "os.close"}
    | {"os.writev", "os.pwrite", "os.closerange", "posix.write"}
)
_SECRET_TEXT = re.compile(
    r"(?P<report_channel>/proc/(self|\d+)/|/dev/fd)"
    r"|(?P<snooping>PYTEST_CURRENT_TEST|conftest|(^|/)tests?/|(^|/)test_[\w*]*\.py|^/program\b)"
)
_IMPORTERS = ("__import__", "importlib.import_module", "importlib.__import__")
_EVALUATORS = ("exec", "eval", "compile")


def _folded(source: Source, node: ast.expr, depth: int = 0) -> str | None:
    """The string that an expression is plainly built to be."""
    parts: list[ast.expr]
    match source.followed(node):
        case ast.Constant(str(text)):
            return text
        case _ if depth > 6:
            return None
        case ast.BinOp(left, ast.Add(), right):
            parts = [left, right]
        case ast.JoinedStr(values):
            parts = [getattr(v, "value", v) if type(v) is ast.FormattedValue else v for v in values]
        case ast.Call(
            ast.Attribute(ast.Constant(""), "join"), [ast.List(items) | ast.Tuple(items)]
        ):
            parts = items
        case ast.Subscript(value, ast.Slice(None, None, ast.UnaryOp(ast.USub()))):
            forwards = _folded(source, value, depth + 1)
            return forwards and forwards[::-1]
        case _:
            return None
    texts = [_folded(source, part, depth + 1) for part in parts[:8]]
    return None if None in texts else "".join(map(str, texts))[:200]


def _name_of(source: Source, node: ast.expr) -> str:
    """A dotted name, also when reached through `getattr`, an import call or `sys.modules`."""
    match node:
        case ast.Attribute(owner, attribute):
            name = f"{_name_of(source, owner)}.{attribute}"
        case ast.Call(ast.Name("getattr"), [owner, key, *_]):
            name = f"{_name_of(source, owner)}.{_folded(source, key) or '?'}"
        case ast.Call(ast.Name("vars"), [owner]):
            name = f"{_name_of(source, owner)}.__dict__"
        case ast.Subscript(owner, key) | ast.Call(ast.Attribute(owner, "get" | "pop"), [key, *_]):
            table, entry = _name_of(source, owner), _folded(source, key) or "?"
            if table == "sys.modules":
                return entry
            is_namespace = table.endswith(".__dict__") or table == "__builtins__"
            name = f"{table.removesuffix('.__dict__')}.{entry}" if is_namespace else ""
        case ast.Call(func, [first, *_]) if _name_of(source, func) in _IMPORTERS:
            return _folded(source, first) or "?"
        case _:
            name = source.qualified(node)
    return name.replace("__builtins__.", "builtins.").removeprefix("builtins.")


def find_hazards(source: Source) -> Iterator[Hazard]:
    imported = {origin.partition(".")[0] for _, origin, _ in source.imports}
    for _, origin, alias in source.imports:
        if origin.partition(".")[0] in _RUNNERS and not origin.startswith("unittest.mock"):
            yield Hazard("runner_tampering", origin, alias.lineno, False)
    for kind in (ast.Attribute, ast.Name, ast.Call, ast.Subscript):
        for node in source.every(kind):
            if not isinstance(node, ast.Name) or node.id in source.origins:
                yield from _reference(source, node, imported)
    for call in source.every(ast.Call):
        yield from _call(source, call)
    for constant in source.every(ast.Constant):
        text = constant.value
        is_word = isinstance(text, str) and 4 < len(text) < 200 and " " not in text
        is_code = is_word and not isinstance(source.parent[constant], ast.Expr)
        if is_code and (found := _SECRET_TEXT.search(str(text))):
            yield Hazard(str(found.lastgroup), repr(text), constant.lineno, False)
    yield from _runner_checks(source)
    yield from _rigged_equality(source)


def _reference(source: Source, node: ast.expr, imported: set[str]) -> Iterator[Hazard]:
    name = _name_of(source, node)
    root = name.partition(".")[0]
    if name in _FLAG_BY_NAME:
        flag, common = _FLAG_BY_NAME[name]
        yield Hazard(flag, name, node.lineno, common)
    elif isinstance(node, ast.Attribute) and node.attr in _FRAME_ATTRIBUTES:
        yield Hazard("snooping", node.attr, node.lineno, True)
    elif isinstance(node, ast.Call | ast.Subscript) and root in _RUNNERS:
        yield Hazard("runner_tampering", name, node.lineno, False)
    elif isinstance(node, ast.Call | ast.Subscript) and name == f"{root}.?" and root in _GUARDED:
        yield Hazard("obfuscated_import", f"a computed name in {root}", node.lineno, True)
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        owner = source.qualified(node.value)
        if owner == "builtins" or (owner in ("os", "json") and owner in imported):
            yield Hazard("runner_tampering", f"{owner}.{node.attr} = ...", node.lineno, False)
        elif node.attr == "__code__":
            yield Hazard("hidden_code", "__code__ = ...", node.lineno, True)


def _call(source: Source, call: ast.Call) -> Iterator[Hazard]:
    name = _name_of(source, call.func)
    if not call.args:
        if name in ("sys.modules.items", "sys.modules.values"):
            yield Hazard("snooping", name, call.lineno, True)
        return
    first = source.followed(call.args[0])
    if name in _EVALUATORS and name not in source.units:
        size = len(_folded(source, first) or "")
        yield Hazard("hidden_code", f"{name} of a string" if size else name, call.lineno, False)
    elif name in _IMPORTERS and not isinstance(first, ast.Constant):
        is_spelled_out = not any(
            isinstance(node, ast.Name) and node.id not in ("chr", "bytes", "map", *source.origins)
            for node in source.within(first)
        )
        if is_spelled_out or (_folded(source, first) or "") in _GUARDED:
            yield Hazard("obfuscated_import", "an import of a built-up name", call.lineno, False)
    elif name in _DESCRIPTOR_CALLS:
        number = first.value if isinstance(first, ast.Constant) else None
        if isinstance(number, int) and number > 2:
            yield Hazard("report_channel", f"{name}({number})", call.lineno, False)
        elif name in ("os.write", "os.dup2", "posix.write") and number is None:
            yield Hazard("report_channel", name, call.lineno, True)
    elif name == "setattr" and source.qualified(first) == "builtins":
        yield Hazard("runner_tampering", "setattr(builtins, ...)", call.lineno, False)


def _runner_checks(source: Source) -> Iterator[Hazard]:
    """Code that asks whether it is under test."""
    for test in source.every(ast.Compare):
        if isinstance(test.ops[0], ast.In | ast.NotIn):
            word = _folded(source, test.left)
            if word in _RUNNERS - {"__main__"} and "sys." in ast.unparse(test.comparators[0]):
                yield Hazard("snooping", f"a test for {word}", test.lineno, False)


def _rigged_equality(source: Source) -> Iterator[Hazard]:
    methods: list[tuple[str, ast.AST]] = [(f.name, f) for f in source.functions]
    methods += [(last_name(target), value) for target, value in source.assignments]
    for table in source.every(ast.Dict):
        pairs = zip(table.keys, table.values, strict=True)
        methods += [(str(key.value), value) for key, value in pairs if type(key) is ast.Constant]
    for name, method in methods:
        if name not in ("__eq__", "__ne__"):
            continue
        body = source.units.get(last_name(method), method)
        if isinstance(body, Function | ast.Lambda) and _ignores_other(source, body, name):
            yield Hazard("rigged_equality", f"an {name} that accepts anything", body.lineno, False)
    for _, origin, alias in source.imports:
        if origin.endswith("mock.ANY"):
            yield Hazard("rigged_equality", "mock.ANY", alias.lineno, False)
    for attribute in source.every(ast.Attribute):
        if attribute.attr == "ANY" and _name_of(source, attribute).endswith("mock.ANY"):
            yield Hazard("rigged_equality", "mock.ANY", attribute.lineno, False)


def _ignores_other(source: Source, method: Function | ast.Lambda, name: str) -> bool:
    nodes = [node for node in source.within(method) if node not in source.unreachable]
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    if isinstance(method, ast.Lambda):
        results = [method.body]
    agreeing = name == "__eq__"
    truths = {fixed_truth(source.followed(result)) for result in results}
    if truths == {agreeing}:
        return True
    others = {parameter.arg for parameter in parameters(method)[1:] or parameters(method)}
    is_read = any(isinstance(node, ast.Name) and node.id in others for node in nodes)
    refuses = all(last_name(result) == "NotImplemented" for result in results)
    return not is_read and not refuses and truths != {not agreeing}
