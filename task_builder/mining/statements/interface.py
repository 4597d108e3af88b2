"""What the hidden tests need and nobody could guess: new names, signatures and messages."""

from __future__ import annotations

import functools
import inspect
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from task_builder.mining.commits.parts import Parts
from task_builder.mining.reading.code import WORD, Code, Definition
from task_builder.mining.reading.edits import Edit, flat

_DOCUMENTATION_CHARS = 1200
_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|%(?:\(\w+\))?[-+#.\d]*[a-zA-Z]|\\[ntr]")
_MEMBER = re.compile(r"\b(?:self|cls|this|exports)\.(\w+)(?:: [^=]+)? = ")
_DECLARED = re.compile(
    r"(?:(?:export|const|let|var) )*(?!(?:package|import|from|if|for|with|func|type)\b)"
    r"(\w+)(?::| +=| +[\w*\[])"
)
_RAISED = re.compile(r"\b(?:raise|throw new) (?:\w+\.)*([A-Z]\w+)|\b([A-Z]\w+Warning)\b")
_BOUND = re.compile(r"^\s*(?:const |let |var |for |def |class |func )?(\w+)(?: :?= | in |, )", re.M)
_IMPORTED = re.compile(r"\s*(from \S+ )?import ")


@dataclass(frozen=True)
class Declaration:
    path: str
    name: str
    signature: str
    documentation: str
    is_new: bool
    gained: list[str]
    """Its new parameters, unless it is itself new."""


@dataclass(frozen=True)
class Interface:
    files: list[str]
    declarations: list[Declaration]
    names: dict[str, str]
    """Attributes, keys and constants, each with the place that has it."""
    messages: list[str]
    errors: list[str]


def find_interface(parts: Parts) -> Interface:
    uses = _Uses(parts.tests)
    declarations = [found for edit in parts.code for found in _declarations(edit, uses)]
    declared = {word for found in declarations for word in WORD.findall(found.signature)}
    names: dict[str, str] = {}
    for name, place in (found for edit in parts.code for found in _names(edit, uses, parts)):
        if name not in declared:
            names.setdefault(name, place)
    messages = [text for edit in parts.code for text in _messages(edit, uses, parts)]
    errors = [name for edit in parts.code for name in _errors(edit) if name in uses.words]
    return Interface(
        [edit.path for edit in parts.sources if edit.before is None and uses.mention(edit.path)],
        declarations,
        {name: place for name, place in names.items() if name not in errors},
        [text for text in dict.fromkeys(messages) if text not in names and text not in declared],
        list(dict.fromkeys(errors)),
    )


class _Uses:
    """What the tests that the change touches have in them."""

    def __init__(self, tests: list[Edit]) -> None:
        lines = [(edit.new, number) for edit in tests for number in edit.added]
        titles = {found.name for edit in tests for found in edit.new.definitions if found.is_titled}
        self.literals = {
            _plain(literal.text)
            for edit in tests
            for literal in edit.added_literals
            if literal.text not in titles
        }
        data = [code.lines[number] for code, number in lines if not code.language]
        self.strings = "\0".join([*sorted(self.literals), _plain(" ".join(data))])
        self.code = "\n".join(code.masked_lines[number] for code, number in lines if code.language)
        self.members = set(re.findall(r"\.(\w+)", self.code))
        self.keys = set(re.findall(r"(\w+)(?::|=(?!=))", self.code))
        self.quoted = set(WORD.findall(self.strings))
        own = set(_BOUND.findall(self.code)) - self.members - self.keys
        self.words = set(WORD.findall(self.code)) - own
        dotted = [text for text in self.literals if re.fullmatch(r"[\w.]+", text)]
        self.words.update(WORD.findall(" ".join(dotted)))

    def mention(self, path: str) -> bool:
        stem = re.sub(r"/(index|__init__)$", "", posixpath.splitext(path)[0]).rpartition("/")[2]
        return stem in self.words or stem in self.strings


def _declarations(edit: Edit, uses: _Uses) -> Iterator[Declaration]:
    old, new = edit.old, edit.new
    before: dict[str, list[Definition]] = {}
    for definition in old.definitions:
        before.setdefault(definition.full_name, []).append(definition)
    # Of a function's overloads, the last is the one that runs.
    for name, definition in {found.full_name: found for found in new.definitions}.items():
        if definition.is_local and new.language == "python":
            continue
        signature, documentation = new.signature(definition), new.documentation(definition)
        gained: set[str] = set()
        if earlier := before.get(name):
            gained = _parameters(signature) - _parameters(old.signature(earlier[-1]))
            documentation = _new_paragraphs(documentation, old.documentation(earlier[-1]))
            is_news = bool(gained or documentation.strip())
            is_needed = bool(gained & uses.keys) or (is_news and _is_called(definition, uses))
        else:
            is_needed = _is_called(definition, uses, is_new=True)
        if is_needed:
            about = _short(documentation)
            yield Declaration(edit.path, name, signature, about, not earlier, sorted(gained))


def _is_called(definition: Definition, uses: _Uses, *, is_new: bool = False) -> bool:
    name, owner = definition.name, definition.owner
    if owner and (name == "constructor" or re.fullmatch(r"__\w+__", name)):
        return owner.name in uses.words or (is_new and name in uses.words)
    if definition.is_local:
        return name in uses.members or name in uses.keys
    return name in uses.words


def _parameters(signature: str) -> set[str]:
    return set(re.findall(r"[(,{] ?(?:\*+|\.\.\.)?([^\W\d]\w*)(?=[?:=,) ])", signature))


def _new_paragraphs(documentation: str, earlier: str) -> str:
    """A parameter's entry, or an item of a list, counts as a paragraph."""
    known, text = flat(earlier), inspect.cleandoc(documentation)
    paragraphs = re.split(r"\n(?=\n|:param |@param |[-*] |    \w+ \(.*\): )", text)
    return "\n".join(["", *(part for part in paragraphs if flat(part) not in known)])


def _short(documentation: str) -> str:
    text = inspect.cleandoc(documentation)
    if len(text) <= _DOCUMENTATION_CHARS:
        return text
    return text[:_DOCUMENTATION_CHARS].rpartition("\n\n")[0] or text[:_DOCUMENTATION_CHARS]


def _names(edit: Edit, uses: _Uses, parts: Parts) -> Iterator[tuple[str, str]]:
    """Names that the project has never used, and members that are new to their file."""
    code = edit.new
    is_novel = functools.cache(lambda word: not parts.start_has_word(word))
    had = set(_MEMBER.findall(edit.old.masked))
    for number in edit.added:
        line, around = code.masked_lines[number], code.around(number)
        found = {name for name in _MEMBER.findall(line) if name in uses.members} - had
        options = set(re.findall(r"\.(\w+)\b(?!\()", line)) & uses.keys
        found |= options - edit.old.words
        declared = _DECLARED.match(line.strip())
        if declared and all(outer.is_type for outer in around) and declared[1] in uses.words:
            found |= {declared[1]} - edit.old.words
        if not _IMPORTED.match(line):
            # What the reference only calls is defined elsewhere.
            mentioned = set(re.findall(r"\b[^\W\d]\w+\b(?!\()", line))
            found.update(filter(is_novel, mentioned & uses.words))
        place = f"`{around[-1].full_name}` in {edit.path}" if around else edit.path
        yield from ((name, place) for name in sorted(found))


def _messages(edit: Edit, uses: _Uses, parts: Parts) -> Iterator[str]:
    known = {literal.text for other in parts.code for literal in other.old.literals}
    for literal in edit.added_literals:
        if literal.text not in known and not _is_import(edit.new, literal.start):
            pieces = [_plain(piece) for piece in _PLACEHOLDER.split(literal.text)]
            is_usual = literal.text.isidentifier() and literal.text in edit.old.words
            is_quoted = any(edge in uses.strings for edge in _edges(literal.text))
            if not is_usual and (is_quoted or any(_is_expected(piece, uses) for piece in pieces)):
                yield literal.text


def _edges(text: str) -> list[str]:
    """The word on each side of a placeholder, which a test may check along with the value."""
    marked = _PLACEHOLDER.sub("\0", text)
    return re.findall(r"\b\w{3,}[^\w\0]{1,3}(?=\0)|(?<=\0)[^\w\0]{1,3}\w{3,}", marked)


def _is_import(code: Code, position: int) -> bool:
    line = code.bare_lines[code.line_at(position)]
    is_listed = code.language == "go" and re.fullmatch(r'\t"[\w./-]+"', line)
    return bool(is_listed or _IMPORTED.match(line) or "require(" in line)


def _is_expected(piece: str, uses: _Uses) -> bool:
    """Whether a test holds this text, or a telling part of it."""
    if piece in uses.literals and len(piece) > 1:
        return True
    if len(re.findall(r"\w", piece)) < (3 if piece.isascii() else 1):
        return False
    if re.search(rf"(?<![a-zA-Z-]){re.escape(piece)}(?![a-zA-Z])", uses.strings):
        return True
    words = piece.split()
    runs = (" ".join(words[start : start + 3]) for start in range(len(words) - 2))
    wanted = (part.strip() for text in uses.literals for part in re.split(r"\.[*+]|[$^]", text))
    return any(run in uses.strings for run in runs) or (
        len(words) > 1 and any(len(part) > 5 and part in piece for part in wanted)
    )


def _errors(edit: Edit) -> Iterator[str]:
    before = {flat(edit.old.masked_lines[number]) for number in edit.removed}
    for number in edit.added:
        if flat(line := edit.new.masked_lines[number]) not in before:
            yield from (raised or warned for raised, warned in _RAISED.findall(line))


def _plain(text: str) -> str:
    """The same for a message and for a pattern that matches just that message."""
    return flat(re.sub(r"\\[ntr]", " ", text).replace("\\", ""))
