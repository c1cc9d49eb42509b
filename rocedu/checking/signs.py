"""What a function's code gives away, whatever its results: a grid, an early return, and so on."""

import ast
import dis
import linecache
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from types import CodeType, FunctionType
from typing import Any

from rocedu.checking.watching import Watch

_GRID_STEPS = {0.1, 0.05, 0.025, 0.02, 0.01, 0.005, 0.002, 0.001}


def signs(watch: Watch, function: Any) -> Iterator[str]:
    """The signs seen in one call. A mistake's `sign` is one of them."""
    names = {name for code in watch.ran for name in code.co_names}
    constants = [
        *(getattr(function, "__defaults__", None) or ()),
        *(constant for code in watch.ran for constant in code.co_consts),
        *(variables.get(name) for code, variables in watch.ran.items() for name in code.co_names),
    ]
    floats = {constant for constant in constants if isinstance(constant, float)}
    counted = names & {"range", "arange"} and any(map(_divides_a_range, watch.ran))
    stepped = names & {"range", "arange"} and floats & _GRID_STEPS
    percentiles = names & {"range", "arange"} and names & {"percentile", "quantile"}
    listed = any(map(_is_grid, constants))
    is_grid = counted or stepped or percentiles or listed or "linspace" in names
    if is_grid:
        yield "grid"
    elif names & {"round", "around"} and not floats & _GRID_STEPS:
        yield "rounding"
    if comparison := _comparison(tuple(watch.ran)):
        yield comparison
    if names & {"choice", "choices", "randint", "randrange", "integers"}:
        yield "random"
    if "trapz" in names and "trapezoid" not in names:
        yield "trapz"
    if any(0 < constant <= 1e-3 for constant in floats):
        yield "epsilon"
    keywords = {str(word) for words in constants if type(words) is tuple for word in words}
    if names & {"percentile", "quantile"} and not (is_grid or "method" in keywords):
        yield "quantile"
    if watch.reversed_ties:
        yield "unstable sort"
    if watch.searched_unsorted and "searchsorted" in names and "sorter" not in keywords:
        yield "unsorted search"
    if watch.ran and any(
        watch.visits[line] == 1 for line in _loops_left(next(iter(watch.ran)), watch.left_at)
    ):
        yield "first pass"


def _is_grid(constant: Any) -> bool:
    """Python keeps a list of thresholds that is written out as one tuple."""
    if type(constant) is not tuple or not all(type(x) in (int, float) for x in constant):
        return False
    return len({x for x in constant if 0 < x < 1}) >= 4


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """With those of its comprehensions and inner functions."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@lru_cache(maxsize=256)
def _divides_a_range(code: CodeType) -> bool:
    """As in `k / 100 for k in range(101)`: a range with a fixed end, and a fixed divisor."""
    steps = list(_instructions(code))
    numbers = [s.argval if s.opname in ("LOAD_CONST", "LOAD_SMALL_INT") else None for s in steps]
    before = [
        (step, number)
        for number, step in zip(numbers, steps[1:], strict=False)
        if isinstance(number, int | float) and number >= 5
    ]
    ends = [number for step, number in before if step.opname in ("CALL", "PRECALL")]
    divisors = [number for step, number in before if step.argrepr == "/"]
    return any(end <= divisor + 1 for end in ends for divisor in divisors)


@lru_cache(maxsize=256)
def _comparison(codes: tuple[CodeType, ...]) -> str:
    """How the scores, the second parameter, are compared: "at least", "above", or "" if unclear.

    Where no comparison names them, a `>` anywhere could be about them or about something else.
    """
    scores = set(codes[0].co_varnames[1:2]) if codes else set()
    words: defaultdict[int | None, set[str]] = defaultdict(set)
    for step in chain.from_iterable(map(_instructions, codes)):
        if step.opname == "COMPARE_OP" or step.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            names = step.argval if isinstance(step.argval, tuple) else [step.argval]
            words[step.positions and step.positions.lineno].update(names)
    comparing = [line for line in words.values() if line & {">", ">=", "<", "<="}]
    of_scores = set().union(*(line for line in comparing if line & scores))
    used = of_scores or set().union(*comparing)
    if ">" in of_scores:
        return "above"
    return "at least" if ">=" in used and not used & {">", "<="} else ""


@lru_cache(maxsize=256)
def _loops_left(code: CodeType, offset: int) -> list[int]:
    """The first two lines of each `for` loop around the `return` at this offset.

    Either can hold a loop of its own, so one visit to one of them proves a first pass.
    """
    steps = list(dis.get_instructions(code))
    if not any(step.offset == offset and step.opname.startswith("RETURN") for step in steps):
        return []
    lines = [(step, step.positions and step.positions.lineno or 0) for step in steps]
    return [
        first
        for loop, header in lines
        if loop.opname == "FOR_ITER" and loop.offset < offset < loop.argval
        for first in (
            header,
            next((n for s, n in lines if s.offset > loop.offset and n > header), 0),
        )
    ]


def unused_parameter(function: Any) -> int:
    """The place of the first required parameter that the function never reads, or -1."""
    if not isinstance(function, FunctionType):
        return -1
    return _unread(function.__code__, len(function.__defaults__ or ()))


@lru_cache(maxsize=256)
def _unread(code: CodeType, optional: int) -> int:
    if {"locals", "vars", "eval", "query"} & set(code.co_names):
        return -1  # These read variables by their names in a text.
    read = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    required = code.co_varnames[: code.co_argcount - optional]
    return next((place for place, name in enumerate(required) if name not in read), -1)


def is_stub(code: CodeType) -> bool:
    """Whether the function holds nothing but its docstring and a `raise`."""
    try:
        cell = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return True
    for node in ast.walk(cell):
        if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
            return all(map(_does_nothing, node.body))
    # Without the source: Python drops the code below a `raise`, but keeps its names.
    return len(code.co_names) <= 1 and code.co_nlocals == code.co_argcount


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Raise | ast.Pass)
