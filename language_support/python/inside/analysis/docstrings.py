"""Docstrings that are missing, say nothing, or disagree with the signature."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from .facts import Issue
from .source import Definition, Function, Source, decorators, hashed, last_name, parameters
from .type_hints import is_generator, is_stub, returned_values

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
_HEADING = re.compile(
    r"(Args|Arguments|Keyword Args|Keyword Arguments|Returns|Yields|Raises|Attributes"
    r"|Examples?|Notes?|Todo|Warnings?|See Also):\s*"
)
_ENTRY = re.compile(r"([*\\\w., ]+?)\s*(?:\(.*\))?\s*:(.*)")
_FEWEST_BORROWED = 2
_LINKS = ("and", "with", "or")
_LIST = re.compile(rf"_ ({'|'.join(_LINKS)}) _")
_GAP = re.compile(rf"_( (({'|'.join(_LINKS)}) )?_)*")
_STALE = "The docstring describes"
_EMPTY_TALK = """
    a about accordingly action all an and any appropriate are arg argument as at attribute be by
    call calculate can carry class code compute content data define definition describe description
    do doc docstring documentation documented does execute fixme for from func function
    functionality get given handle helper here implement implementation in information input
    instance into ipsum is it its job logic lorem main method module name named necessary need
    needed none object of on operation or out output package param parameter perform placeholder
    process provide provided public purpose related represent requested required result return
    routine run see self should some something specified stuff summary supplied task tbd that the
    their them these thing this to todo use used using util utility value various what when which
    will with work yield
"""


@cache
def _stem(word: str) -> str:
    return re.sub(r"(ing|ed|es|e|s)$", "", word.lower())[:6] if len(word) > 3 else word.lower()


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in set(_WORD.findall(text)) if len(word) > 1}


def sections_of(text: str) -> dict[str, list[str]]:
    """The parsers of griffe and docstring_parser would fault docstrings that are right.

    Both read `a, b: Both.` as one name, and neither takes entries that are not indented.
    """
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in text.split("\n"):
        if heading := _HEADING.fullmatch(line.strip()):
            title = "Args" if "Arg" in heading[1] else heading[1]
            lines = sections.setdefault(title, [])
        elif line.strip():
            lines.append(line)
    return sections


def documented_names(lines: list[str]) -> set[str]:
    indents = [len(line) - len(line.lstrip()) for line in lines]
    entries = (
        _ENTRY.fullmatch(line.strip()[:300])
        for line, indent in zip(lines, indents, strict=True)
        if indent == indents[0]
    )
    written = (name for entry in entries if entry for name in entry[1].split(","))
    names = (name.strip("*\\ ").rpartition(".")[2] for name in written)
    return {name for name in names if name.isidentifier()}


def _mismatch(source: Source, function: Function, text: str) -> str:
    """Google style lets a docstring go without sections. One that has them must be right."""
    sections = sections_of(text)
    if not sections.keys() & {"Args", "Returns", "Yields"}:
        return ""
    given = parameters(function)[source.is_method(function) :]
    documented = documented_names(sections.get("Args", []))
    starred = function.args.vararg, function.args.kwarg
    needed = {p.arg for p in given if p not in starred and not p.arg.startswith("_")}
    if missing := needed - documented:
        return f"`Args` does not describe `{min(missing)}`"
    is_open = is_stub(function) or "contextmanager" in decorators(function)
    has_result = is_generator(source, function) or bool(returned_values(source, function))
    described = " ".join(sections.get("Returns", []) + sections.get("Yields", [])).strip()
    is_described = described or text.lower().startswith(("return", "yield"))
    if has_result and not is_described and not is_open:
        return "The docstring has no `Returns` or `Yields` section for the function's result"
    if not any(starred) and (unknown := documented - {p.arg for p in parameters(function)}):
        return f"{_STALE} `{min(unknown)}`, which is not a parameter"
    promises_result = described and not described.lower().startswith(("none", "nothing"))
    if promises_result and not has_result and not is_open:
        return f"{_STALE} a result, but the function returns nothing"
    return ""


def _own_words(source: Source, node: Definition | ast.Module) -> set[str]:
    """What a docstring could be made from without reading the code."""
    if isinstance(node, ast.Module):
        return _stems(" ".join(PurePosixPath(source.path).with_suffix("").parts[-2:]))
    given = parameters(node) if isinstance(node, Function) else []
    return _stems(" ".join([node.name, *(parameter.arg for parameter in given)]))


def _code_words(source: Source, node: ast.AST) -> set[str]:
    names = {
        last_name(inner) or getattr(inner, "name", None) or getattr(inner, "arg", None) or ""
        for inner in source.within(node)
        if not isinstance(inner, ast.Constant)
    }
    text = " ".join(names)
    return _stems(f"{text} {text.lower()}")


def _gapped(text: str, code_words: set[str]) -> str:
    """The text with `_` for each word that may have been taken from the code."""
    words = (word.lower() for word in _WORD.findall(text))
    return " ".join(
        "_" if word not in _LINKS and (len(word) == 1 or _stem(word) in code_words) else word
        for word in words
    )


def find_docstring_faults(source: Source) -> Iterator[Issue]:
    empty_talk = _stems(_EMPTY_TALK)
    vocabulary: set[str] = set()
    for scope, node in source.units.items():
        text = ast.get_docstring(node)
        if not text:
            message = f"`{scope}` still has no docstring"
            yield source.suspect("D1", node, message, "", "hidden_definitions")
            continue
        words = _stems(text) - empty_talk
        news = words - _own_words(source, node)
        line = node.body[0].lineno
        if not news:
            message = "The docstring says no more than the name and signature do"
            is_optional = not isinstance(node, ast.Module) and not source.is_public(node)
            yield Issue("WS101", line, message, scope, "", "filler_docstrings", is_optional)
            continue
        if isinstance(node, Function) and (message := _mismatch(source, node, text)):
            issue = Issue("WS102", line, message, scope, "", "docstring_signatures")
            yield issue._replace(doubted=message.startswith(_STALE))
        code_words = _code_words(source, node)
        is_borne_out = bool(news & (code_words | _stems(scope)))
        gapped = _gapped(text, code_words)
        lists_names = bool(_LIST.search(gapped))
        borrows = lists_names or len(news & code_words) >= _FEWEST_BORROWED
        if borrows and len(news - code_words) <= 1:
            message = "The docstring is one template, filled with names from the code"
            filled = source.suspect("WS103", node, message, "", "filler_docstrings")
            template = _GAP.sub("_", gapped)
            yield filled._replace(wording=str(sum(hashed([template]))), doubted=lists_names)
        message = "The same docstring stands on other definitions"
        pasted = source.suspect("WS101", node, message, "", "filler_docstrings")
        yield pasted._replace(wording=str(sum(hashed(news))), doubted=not is_borne_out)
        if isinstance(node, Function) and words == news and not is_borne_out:
            vocabulary = vocabulary or _code_words(source, source.tree)
            if not words & vocabulary and not node.name.startswith("__"):
                message = "The docstring has no word in common with the code"
                yield source.suspect("WS101", node, message, "", "filler_docstrings")
