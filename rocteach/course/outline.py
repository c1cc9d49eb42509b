"""What a piece of code defines and mentions, read as text.

It serves notes, digests and an instructor's tests. It never decides which of a student's code runs.
Python's own parser will not do: it refuses magics, mistakes, and syntax newer than itself.
Nor will parso, which loses a function whose colon is missing, and an id typed in curly quotes.
Course folders store digests of `Block.text`, so the way in which it is spaced must not change.
"""

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<gap> \#[^\n]* | [ \t]+ | \\\n )
    | [a-zA-Z]{0,2} (?: (?P<long>\"{3}|'{3}) (?:\\.|.)*? (?:(?P=long)|\Z)
                      | (?P<short>["']) (?:\\.|[^\n])*? (?:(?P=short)|$) )
    | \w+ | [=!<>:]= | .
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STRING = re.compile(r"[a-zA-Z]{0,2}[\"']")
_CHANGERS = {
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "update",
    "add",
    "sort",
    "reverse",
    "fit",
}


@dataclass(frozen=True, eq=False)
class Block:
    """One statement at the margin, with all that is indented under it."""

    source: str  # Up to the next block.
    text: str  # Without comments and spacing, so that equal code has equal text.
    kind: str  # def (for a class too), import or other
    name: str  # Of the function or class.
    binds: frozenset[str]
    uses: frozenset[str]
    is_stub: bool  # A function whose body is the release's `raise NotImplementedError()`.


class _Line(NamedTuple):
    start: int
    indent: int
    tokens: list[str]
    outer: list[str]  # Those outside any bracket.


@lru_cache(maxsize=2048)  # The lesson's own cells come again with every student.
def blocks(source: str) -> tuple[Block, ...]:
    groups: list[list[_Line]] = []
    for line in _lines(source):
        goes_on = line.indent or line.tokens[0] in ("else", "elif", "except", "finally")
        if groups and (goes_on or groups[-1][-1].tokens[0] == "@"):
            groups[-1].append(line)
        else:
            groups.append([line])
    starts = [*(group[0].start for group in groups), len(source)]
    return tuple(_block(source[starts[i] : starts[i + 1]], g) for i, g in enumerate(groups))


def needed(names: Iterable[str], among: Sequence[Block]) -> list[Block]:
    """The blocks that bind any of `names`, then those that these name in turn, in their order."""
    binders: dict[str, list[Block]] = {}
    for block in among:
        for name in block.binds:
            binders.setdefault(name, []).append(block)
    wanted, found = list(names), set()
    while wanted:
        for block in binders.pop(wanted.pop(), ()):
            if block not in found:
                found.add(block)
                wanted += block.uses
    return [block for block in among if block in found]


def _lines(source: str) -> Iterator[_Line]:
    line, depth, margin = None, 0, 0
    for match in _TOKEN.finditer(source):
        token = match[0]
        if token == "\n":
            margin = match.end()
            # A bracket that was never closed must not swallow the next function.
            if line and (not depth or source.startswith("def ", margin)):
                yield line
                line, depth = None, 0
        elif not match["gap"]:
            line = line or _Line(margin, match.start() - margin, [], [])
            line.tokens.append(token)
            depth = max(depth - (token in ")]}"), 0)
            if not depth:
                line.outer.append(token)
            depth += token in "([{"
    if line:
        yield line


def _block(source: str, lines: list[_Line]) -> Block:
    head = next((line.tokens for line in lines if line.tokens[0] != "@"), ["@"])
    head = head[head[0] == "async" :] or head
    kind = {"def": "def", "class": "def", "import": "import", "from": "import"}.get(
        head[0], "other"
    )
    name = "".join(head[1:2]) if kind == "def" else ""
    assigned = {target for line in lines for target in _assigned(line)}
    changed = {target for line in lines for target in _changed(line.tokens)}
    private = {variable for line in lines for variable in _parameters(line.tokens)}
    binds = assigned | changed
    if kind == "def":
        shared = {n for line in lines if line.tokens[0] == "global" for n in _names(line.tokens)}
        private |= assigned - shared
        binds = {name} | shared | (changed - private)
    elif len(head) == 3 and head[1:] == ["(", ")"]:  # `prepare()` is there for what it changes.
        binds = {head[0]}
    uses = set() if kind == "import" else {n for line in lines for n in _read(line.tokens)}
    body = [line.tokens for line in lines[1:] if not _STRING.match(line.tokens[0])]
    return Block(
        source,
        "\n".join(" " * line.indent + " ".join(line.tokens) for line in lines),
        kind,
        name,
        frozenset(binds),
        frozenset(uses - private),
        is_stub=[tokens[:2] for tokens in body] == [["raise", "NotImplementedError"]],
    )


def _names(tokens: Sequence[str]) -> list[str]:
    """The variables among `tokens`: neither keywords nor attributes."""
    return [
        token
        for before, token in zip(["", *tokens], tokens, strict=False)
        if token.isidentifier() and before != "." and not keyword.iskeyword(token)
    ]


def _read(tokens: list[str]) -> Iterator[str]:
    following = zip(tokens, [*tokens[1:], ""], strict=True)
    yield from _names([token if after != "=" else "" for token, after in following])
    for token in tokens:
        if token.startswith(('f"', "f'")):
            yield from re.findall(r"\{(\w+)", token)


def _assigned(line: _Line) -> Iterator[str]:
    tokens, outer = line.tokens, line.outer
    if tokens[0] in ("def", "class"):
        yield from tokens[1:2]
    elif tokens[0] in ("import", "from") and "import" in tokens:
        for part in " ".join(tokens[tokens.index("import") :]).split(","):
            yield from _names(part.split())[-1:]
    elif tokens[0] == "for" and "in" in tokens:
        yield from _names(tokens[: tokens.index("in")])
    elif "=" in outer:
        end = len(outer) - outer[::-1].index("=")
        yield from set(_names(outer[:end])) - set(_changed(tokens))
    yield from (after for token, after in zip(outer, outer[1:], strict=False) if token == "as")


def _changed(tokens: list[str]) -> Iterator[str]:
    """The variables whose contents a line alters, as in `table[key] = 1` or `found.append(1)`."""
    if tokens[1:2] in (["["], ["."]) and "=" in tokens and tokens[0] not in ("np", "plt", "rocedu"):
        yield tokens[0]
    for owner, dot, method in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if dot == "." and method in _CHANGERS and owner.isidentifier() and owner != "np":
            yield owner


def _parameters(tokens: list[str]) -> Iterator[str]:
    """The names that a line makes for its own use: parameters, and the variables of a `for`."""
    if tokens[0] == "def":
        pairs = zip(tokens, tokens[1:], strict=False)
        yield from (token for before, token in pairs if before in ("(", ",", "*"))
    inside = False
    for token in tokens:
        inside = token in ("for", "lambda") or (inside and token not in ("in", ":"))
        if inside:
            yield token
