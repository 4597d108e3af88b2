"""Merges a function's new code into a program, leaving the rest as it was written."""

from __future__ import annotations

import ast
import itertools
import json
import sys
from collections import defaultdict
from dataclasses import dataclass

REPORT = 3


class RefusalError(Exception):
    """Why the code was not applied, for the agent to read."""


@dataclass
class Piece:
    """A top-level statement (or several on one line), and the blank lines and comments above."""

    node: ast.stmt
    above: str
    text: str
    alone: bool = True

    @property
    def name(self) -> str:
        """What the statement defines, if that is one name."""
        node = self.node
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            return node.name
        target = node.target if isinstance(node, ast.AnnAssign) else None
        if isinstance(node, ast.Assign) and len(node.targets) == 1:
            target = node.targets[0]  # type: ignore[assignment]
        return target.id if self.alone and isinstance(target, ast.Name) else ""

    @property
    def is_import(self) -> bool:
        return self.alone and isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_docstring(self) -> bool:
        node = self.node
        return self.alone and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def main(argv: list[str]) -> int:
    request = json.loads(sys.stdin.buffer.read())
    try:
        program, source = splice(
            request["program"], request["code"], request["function"], set(request["functions"])
        )
        reply = {"program": program, "source": source}
    except RefusalError as error:
        reply = {"refusal": str(error)}
    except SyntaxError as error:
        place = f" (line {error.lineno})" if error.lineno else ""
        reply = {"refusal": f"The code does not parse: {error.msg[:300]}{place}."}
    except ValueError as error:
        reply = {"refusal": f"The code does not parse: {error}."}
    with open(REPORT, "w", encoding="utf-8", errors="replace") as report:
        json.dump(reply, report, ensure_ascii=False)
    return 0


def splice(program: str, code: str, function: str, functions: set[str]) -> tuple[str, str]:
    """The new program, and the function's new source."""
    compile(code, "new_code", "exec", dont_inherit=True)
    (old, tail), (new, _) = _pieces(program), _pieces(code)
    defining = [p for p in new if p.name == function and isinstance(p.node, ast.FunctionDef)]
    if not defining:
        raise RefusalError(f"The code must define {function} with `def`, at its top level.")
    others = {p.name: ast.dump(p.node) for p in old if p.name in functions - {function}}
    for piece in new:
        if piece.name in others and ast.dump(piece.node) != others[piece.name]:
            raise RefusalError(f"The code also changes {piece.name}. Fix one function at a time.")
    body = [p for p in new if not (p.is_import or p.is_docstring or p.name in others)]
    merged = _with_imports(_with_body(old, body), [piece for piece in new if piece.is_import])
    text = "".join(piece.above + piece.text for piece in merged).lstrip("\n") + tail
    compile(text, "program.py", "exec", dont_inherit=True)
    return text, defining[-1].text


def _pieces(source: str) -> tuple[list[Piece], str]:
    """The statements, and whatever follows the last."""
    lines = [line + "\n" for line in source.removesuffix("\n").split("\n")]
    pieces: list[Piece] = []
    done = 0
    for node in ast.parse(source).body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
        end = node.end_lineno or node.lineno
        if first < done:
            pieces[-1].text += "".join(lines[done:end])
            pieces[-1].alone = False
        else:
            pieces.append(Piece(node, "".join(lines[done:first]), "".join(lines[first:end])))
        done = end
    return pieces, "".join(lines[done:])


def _with_body(old: list[Piece], new: list[Piece]) -> list[Piece]:
    """A name that exists is replaced where it stands, along with the new pieces that lead to it."""
    existing = {piece.name for piece in old} - {""}
    groups: dict[str, list[Piece]] = defaultdict(list)
    waiting: list[Piece] = []
    name = ""
    for piece in new:
        waiting.append(piece)
        if piece.name in existing:
            name = piece.name
            groups[name] += waiting
            waiting = []
    groups[name] += waiting
    merged: list[Piece] = []
    for piece in old:
        if not piece.name or piece.name not in groups:
            merged.append(piece)
        elif group := groups[piece.name]:
            group[0].above = _spaced(group[0], piece)
            merged += group
            groups[piece.name] = []
    return merged


def _spaced(new: Piece, old: Piece) -> str:
    """The old piece's blank lines, and its comments unless the new one brings its own."""
    if not new.above.strip():
        return old.above
    return old.above.removesuffix(old.above.lstrip("\n")) + new.above.lstrip("\n")


def _with_imports(pieces: list[Piece], imports: list[Piece]) -> list[Piece]:
    head = list(itertools.takewhile(lambda p: p.is_docstring or p.is_import, pieces))
    present = {ast.dump(piece.node) for piece in head}
    added = {ast.dump(piece.node): Piece(piece.node, "", piece.text) for piece in imports}
    missing = [piece for key, piece in added.items() if key not in present]
    if not missing:
        return pieces
    docstring = head[:1] if head and head[0].is_docstring else []
    block = head[len(docstring) :] + missing
    block.sort(key=lambda piece: getattr(piece.node, "module", "") != "__future__")
    rest = pieces[len(head) :]
    block[0].above = block[0].above or "\n"
    if not rest[0].above.startswith("\n"):
        rest[0].above = "\n\n" + rest[0].above
    return [*docstring, *block, *rest]
