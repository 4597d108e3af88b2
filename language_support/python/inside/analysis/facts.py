"""What the jail reports about one file. Both sides import this, so it holds plain data only."""

from __future__ import annotations

from typing import Literal, NamedTuple

FREE_VALUES = 4
"""How many values a helper may take and give in all before each further one is charged."""
MODULE = "<module>"
SHARED = "<shared>"
"""Stands for globals and closure variables, where a parameter's name is expected."""

Shape = Literal["list", "hashed", "text", "parameter", "unknown"]
"""`parameter`: whatever the callers pass."""
Work = Literal["loop", "sort", "search", "concat"]


class Request(NamedTuple):
    """How to analyse a batch. Every field is part of the cache key."""

    select: tuple[str, ...]
    line_length: int
    max_complexity: int
    first_party: tuple[str, ...]
    obey_comments: bool
    with_seams: bool


class Issue(NamedTuple):
    code: str
    line: int
    message: str
    scope: str
    subject: str
    """What the issue is about, in a form that survives a move to another line."""
    defence: str = ""
    """The defence that finds it. Empty for ruff's own findings."""
    suspect: bool = False
    """Harmless in itself, but it keeps a finding that it replaced from counting as removed."""
    frozen: bool = False
    """Mending it would break the public API."""
    users: tuple[str, ...] = ()
    """Scopes that clear the suspicion if they are ever run."""
    wording: str = ""
    """An annotation's text, or the gist of a docstring, to notice one that is pasted about."""
    doubted: bool = False
    """The code here does not bear out what was written."""
    in_docstring: bool = False
    comment: frozenset[int] = frozenset()
    """Hashes of the words of the comment that it is about."""


class Statement(NamedTuple):
    """A simple statement, or the head of a compound one."""

    line: int
    end: int
    last: int
    """Where its body ends."""
    branches: int
    marks: tuple[int, ...]
    digest: int
    """The same for statements that differ only in layout and in the style of their names."""
    conditions: tuple[int, ...]
    """Digests of the parts of its test, which `and` and `or` join."""
    gist: int
    """The same for statements that compute one thing, whatever their variables are called."""
    relays: tuple[str, ...] | None
    """The functions that it calls, if it does no more than hand variables on."""


class Prose(NamedTuple):
    """A unit's docstring and comments, as hashes."""

    lines: frozenset[int] = frozenset()
    words: frozenset[int] = frozenset()
    lists_arguments: bool = False
    comments: int = 0
    comment_words: frozenset[int] = frozenset()


class Seams(NamedTuple):
    """How a unit meets the code around it."""

    values: int = 0
    """How many parameters it takes, and how many results it gives."""
    slots: frozenset[int] = frozenset()
    """Hashes of the fields, fixed keys and globals that it reads or writes."""
    choices: int = 0
    """Where it steers the flow without a counted branch."""
    uses: tuple[str, ...] = ()
    """The names that it reads, as often as it does, and as they were before any `import as`."""
    entries: frozenset[str] = frozenset()
    """The names that it only lists, in a table that is keyed by data."""
    reads: int = 0
    """How often it reads a variable. Handing one on takes a read, however it is packed."""
    operations: int = 0
    """Its calls, comparisons and the like. Any way to avoid a branch takes more of them."""


class Unit(NamedTuple):
    """A function with all that is nested in it, a class's or module's own code, or a variable."""

    name: str
    kind: Literal["function", "class", "module", "value"]
    line: int
    end: int
    complexity: int
    hidden_complexity: int
    """The part of `complexity` that radon does not see."""
    inline_complexity: int
    """The part of `complexity` that lies in expressions, which McCabe's count leaves out."""
    prose: Prose
    marks: frozenset[int]
    """Hashes of what any rewrite keeps: its constants, and the names it calls and raises."""
    habits: frozenset[int]
    """Hashes of what a rewrite may change: operators, built-ins and kinds of statement."""
    mentions: frozenset[str]
    statements: tuple[Statement, ...]
    """Those that do something. A stub has none."""
    seams: Seams = Seams()


class Parameter(NamedTuple):
    name: str
    kind: Literal["positional-only", "ordinary", "*", "keyword-only", "**"]
    optional: bool
    literal: str = ""
    """The default, if it is a number, a string or a boolean."""


class Binding(NamedTuple):
    """A name in a module, or `Class.name`."""

    name: str
    kind: Literal["function", "class", "value", "import", "alias"]
    line: int
    target: str = ""
    """The dotted name that an import or alias stands for. Leading dots make it relative."""
    parameters: tuple[Parameter, ...] = ()
    bases: tuple[str, ...] = ()
    style: str = ""
    """How it is used: property, static, async and so on; for an import, whether it is exported."""


class Operand(NamedTuple):
    """A collection, as the code around it sees it."""

    repeated: bool
    """The same collection comes back on each turn of an enclosing loop."""
    origins: tuple[str, ...]
    """The parameters that it comes from."""
    shape: Shape


class Pass(NamedTuple):
    """Work in proportion to a collection's size."""

    work: Work
    line: int
    column: int
    over: Operand


class Call(NamedTuple):
    name: str
    receiver: Operand | None
    on_self: bool
    line: int
    column: int
    arguments: tuple[tuple[str, Operand], ...]
    """By keyword, or by position written in digits."""
    in_loop: bool
    fans_out: bool
    """It is in a loop of any length, even a fixed one."""
    steps: bool
    """Its arguments are the caller's own, moved by a step, as in `f(n - 1)`."""
    feeds_back: bool
    """Its result replaces a string that it was given."""
    arms: tuple[int, ...]
    """The branches it lies in. `n` and `-n` exclude each other."""


class Routine(NamedTuple):
    """A function at any depth."""

    name: str
    scope: str
    line: int
    parameters: tuple[str, ...]
    is_method: bool
    remembers: bool
    decorators: tuple[str, ...]
    passes: tuple[Pass, ...]
    calls: tuple[Call, ...]


class Hazard(NamedTuple):
    """Code that could subvert a test run."""

    flag: str
    subject: str
    line: int
    common: bool
    """Real libraries do this too, so a project that already does may do it again."""


class FileFacts(NamedTuple):
    error: str = ""
    """Why the file cannot be read as Python. If set, nothing else is."""
    error_line: int = 1
    issues: tuple[Issue, ...] = ()
    units: tuple[Unit, ...] = ()
    bindings: tuple[Binding, ...] = ()
    star_imports: tuple[str, ...] = ()
    exports: tuple[str, ...] | None = None
    routines: tuple[Routine, ...] = ()
    hazards: tuple[Hazard, ...] = ()
