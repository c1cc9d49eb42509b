"""A code cell as top-level statements, with the names that each defines and needs.

Nothing here runs the code.
"""

import __future__

import ast
import dis
import hashlib
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

Names = frozenset[str]
STAR = "*"  # Stands for whatever `from module import *` defines.

# These magics only watch the code that follows them, which must still run.
_WATCHING_MAGIC = re.compile(r"^([ \t]*)(?:%%(?:time|timeit|capture|prun)\b.*|%time[ \t]+)", re.M)
_STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|(?:else|elif|except|finally)\b).")
_DEFINES = re.compile(r"^[ \t]*def\s+(\w+)|^(\w+)\s*=(?!=)", re.M)
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_LONGEST_BROKEN_CELL = 2000  # Lines. Each part of a broken cell is parsed on its own.


@dataclass(frozen=True, eq=False)
class Statement:
    """One statement or, if `error` is set, some lines that are not Python."""

    text: str  # Without comments and layout, so that equal code has equal text.
    cell_source: str = field(repr=False)
    binds: Names
    node: ast.stmt | None = None
    code: CodeType | None = None
    uses: Names = Names()
    changes: Names = Names()  # Objects that it may alter in place.
    calls: Names = Names()
    writes: Names = Names()  # Globals that the functions it defines may alter when called.
    error: str = ""

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_stub(self) -> bool:
        """Whether this is a function with nothing in it, or one that gives up before it returns."""
        if not isinstance(self.node, ast.FunctionDef):
            return False
        for step in self.node.body:
            if gives_up(step):
                return True
            if any(isinstance(part, ast.Return) for part in ast.walk(step)):
                return False
        return all(isinstance(step, ast.Pass) or is_remark(step) for step in self.node.body)


def gives_up(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node)


def is_remark(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@lru_cache(maxsize=512)  # The lesson's own cells come again with every student.
def parse_cell(source: str) -> tuple[Statement, ...]:
    """The statements of a cell. A syntax error spoils only the one that it is in."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parse(source, source)
        except _UNPARSABLE:
            python = _without_magics(source)
        try:
            return _parse(python, python)
        except _UNPARSABLE:
            return tuple(_salvage(python))


def _without_magics(source: str) -> str:
    try:
        return TransformerManager().transform_cell(_WATCHING_MAGIC.sub(r"\1", source))
    except (*_UNPARSABLE, RuntimeError, IndexError):
        return source


def _salvage(source: str) -> Iterator[Statement]:
    lines = source.split("\n")
    starts = [0]
    for number, line in enumerate(lines[1:_LONGEST_BROKEN_CELL], start=1):
        if _STARTS_STATEMENT.match(line) and not lines[number - 1].startswith("@"):
            starts.append(number)
    ends = [*starts[1:], len(lines)]
    done = 0
    for index, start in enumerate(starts):
        if start < done:
            continue
        errors = []
        # A string or a bracket may run on over lines that look like new statements.
        for end in ends[index : index + 10]:
            try:
                yield from _parse("\n" * start + "\n".join(lines[start:end]), source)
            except _UNPARSABLE as error:
                errors.append(error)
            else:
                done = end
                break
        else:
            yield _broken("\n".join(lines[start : ends[index]]), source, errors[0])


def _broken(text: str, source: str, error: Exception) -> Statement:
    cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    if isinstance(error, SyntaxError) and error.lineno:
        line = source.split("\n")[error.lineno - 1 : error.lineno]
        cause += "".join(f"\n    {found.strip()[:200]}" for found in line)
    names = Names(function or variable for function, variable in _DEFINES.findall(text))
    return Statement(text, source, names, error=cause)


def _parse(python: str, source: str) -> tuple[Statement, ...]:
    filename = f"<cell {hashlib.sha256(source.encode()).hexdigest()[:8]}>"
    return tuple(_statement(node, filename, source) for node in ast.parse(python).body)


def _statement(node: ast.stmt, filename: str, source: str) -> Statement:
    # Annotations are never evaluated: each statement is compiled apart from any __future__ import.
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
    binds = _operands([code], "STORE_NAME", "STORE_GLOBAL")
    if isinstance(node, ast.ImportFrom) and node.names[0].name == STAR:
        binds |= {STAR}
    uses = _operands(_nested(code), "LOAD_NAME", "LOAD_GLOBAL")
    parts = list(ast.walk(node))
    altered = Names(name for part in parts for name in _altered(part)) & uses
    text = ast.unparse(node)
    if isinstance(node, _DEFINITIONS):
        writes = altered | _operands(_nested(code), "STORE_GLOBAL")
        return Statement(text, source, binds, node, code, uses, writes=writes)
    called = (part.func for part in parts if isinstance(part, ast.Call))
    calls = Names(function.id for function in called if isinstance(function, ast.Name))
    return Statement(text, source, binds, node, code, uses, altered, calls)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _operands(codes: Iterator[CodeType] | list[CodeType], *operations: str) -> Names:
    steps = (step for code in codes for step in dis.get_instructions(code))
    return Names(step.argval for step in steps if step.opname in operations)


def _altered(node: ast.AST) -> Iterator[str]:
    """The object in `a[0] = 1`, `a.b = 1`, `a.append(1)` or `fill(a)`."""
    objects: list[ast.expr] = []
    match node:
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            objects = [node.value]
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            objects = [owner]
        case ast.Expr(ast.Call(ast.Name(function), arguments)):
            objects = [] if function in ("print", "display", "help") else arguments
    for target in objects:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id
