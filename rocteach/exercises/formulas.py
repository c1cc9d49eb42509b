"""Slips that apply to any formula, made by changing the expression that a right answer returns.

In `tp / (tp + fn)`, one change gives `tp / fn`, a term left out, and another gives `tp / tp + fn`,
brackets left out. Only their results are stored, so a release holds no formula.
"""

import ast
import copy
import inspect
import math
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import Any

from rocedu.checking import general
from rocedu.checking.patterns import ANYTHING
from rocedu.i18n import N_
from rocteach.exercises.mistake import Implementation, Mistake

BRACKETS = Mistake(
    N_("brackets left out"),
    N_("Python multiplies and divides before it adds. Where do you need `( )`?"),
)
FACTOR = Mistake(
    N_("a factor left out"), N_("A factor is missing from a product. What does the formula say?")
)
TERM = Mistake(
    N_("a term left out"), N_("A term is missing from a sum. What does the formula say?")
)
POWER = Mistake(N_("a wrong power"), N_("A square or a root is missing. Where does it belong?"))
OPERATION = Mistake(
    N_("the wrong operation"), N_("Look at each `+`, `*` and `/`. Which differs from the formula?")
)
QUANTITY = Mistake(
    N_("one quantity for another"),
    N_("The formula has the right form. Is each variable in its right place?"),
)
NUMERATOR = Mistake(
    N_("the wrong numerator"),
    N_("You divide the wrong quantity. What belongs on top of the fraction?"),
)
COMPLEMENT, SIGN, UPSIDE_DOWN, DENOMINATOR = (
    Mistake(slip.name, slip.question)
    for slip in (general.COMPLEMENT, general.SIGN, general.UPSIDE_DOWN, general.DENOMINATOR)
)
# Where two slips give the same results, the earlier one is named.
_KINDS = (BRACKETS, COMPLEMENT, UPSIDE_DOWN, FACTOR, TERM, POWER, SIGN, QUANTITY, OPERATION)
_MOST_CHANGES_TO_PAIR = 80  # The pairs of a longer formula would take too much room.

Change = tuple[Mistake, ast.expr]


def formula_slips(oracle: Implementation, examples: Sequence[tuple[Any, ...]]) -> list[Mistake]:
    """Each kind of slip, with its wrong implementations. No two of them agree on the examples."""
    try:
        function = ast.parse(dedent(inspect.getsource(oracle))).body[0]
    except (OSError, TypeError, SyntaxError):
        return []  # It was not written in a file.
    match function:
        case ast.FunctionDef(body=[*_, ast.Return(value=ast.expr() as formula)]):
            pass
        case _:
            return []
    variables = oracle.__globals__ | dict(inspect.getclosurevars(oracle).nonlocals)
    known = {_fingerprint(oracle, examples)}
    found: dict[Mistake, list[Implementation]] = {}
    for kind, changed in _slips(formula, _numbers(function, variables, examples[0])):
        wrong = _returning(changed, function, variables)
        results = _fingerprint(wrong, examples)
        # A result that hardly varies, such as `tp / tp`, could have any cause.
        if results not in known and len(set(results) - {None}) >= 3:
            known.add(results)
            found.setdefault(kind, []).append(wrong)
    return [kind(*variants) for kind, variants in found.items()]


def _slips(formula: ast.expr, names: list[str]) -> Iterator[Change]:
    """Every single change, and then two changes on the same side of the fraction."""
    yield from sorted(_changes(formula, names), key=lambda change: _KINDS.index(change[0]))
    yield from sorted(_pairs(formula, names), key=lambda change: change[0] not in _KINDS)


def _pairs(formula: ast.expr, names: list[str]) -> Iterator[Change]:
    if isinstance(formula, ast.IfExp):
        for kind, changed in _pairs(formula.body, names):
            yield kind, _with(formula, "body", changed)
    if not (isinstance(formula, ast.BinOp) and isinstance(formula.op, ast.Div)):
        return
    for side, field in ((DENOMINATOR, "right"), (NUMERATOR, "left")):
        singles = list(_changes(getattr(formula, field), names))
        if len(singles) > _MOST_CHANGES_TO_PAIR:
            continue
        for first, once in singles:
            for second, twice in _changes(once, names):
                if {first, second} <= {FACTOR, TERM, COMPLEMENT, QUANTITY}:
                    kind = first if first == second != QUANTITY else side
                    yield kind, _with(formula, field, twice)


def _changes(node: ast.expr, names: list[str]) -> Iterator[Change]:
    """The expression with one change, at its top or anywhere inside."""
    yield from _changes_at_the_top(node, names)
    match node:
        case ast.BinOp():
            fields = ["left"] if isinstance(node.op, ast.Pow) else ["left", "right"]
        case ast.IfExp():
            fields = ["body"]
        case ast.GeneratorExp() | ast.ListComp():
            fields = ["elt"]
        case ast.Call(args=[argument], keywords=[]):
            for kind, changed in _changes(argument, names):
                yield kind, _with(node, "args", [changed])
            return
        case _:
            return
    for field in fields:
        for kind, changed in _changes(getattr(node, field), names):
            yield kind, _with(node, field, changed)


def _changes_at_the_top(node: ast.expr, names: list[str]) -> Iterator[Change]:
    match node:
        case ast.Name(id=name) if name in names:
            yield COMPLEMENT, ast.BinOp(ast.Constant(1), ast.Sub(), node)
            yield from ((QUANTITY, ast.Name(other, ast.Load())) for other in names if other != name)
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub()):
            yield COMPLEMENT, node.right
            yield SIGN, ast.BinOp(node.left, ast.Add(), node.right)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            yield TERM, left
            yield TERM, ast.BinOp(ast.Constant(0), op, right)
            yield SIGN, ast.BinOp(left, ast.Sub() if isinstance(op, ast.Add) else ast.Add(), right)
            yield SIGN, ast.BinOp(right, ast.Sub(), left)
            yield OPERATION, ast.BinOp(left, ast.Mult(), right)
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            yield from ((FACTOR, left), (FACTOR, right))
            yield from ((OPERATION, ast.BinOp(left, op, right)) for op in (ast.Add(), ast.Div()))
            yield from _without_brackets(node)
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            yield FACTOR, left
            yield UPSIDE_DOWN, ast.BinOp(right, ast.Div(), left)
            yield OPERATION, ast.BinOp(left, ast.Mult(), right)
            yield from _without_brackets(node)
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            yield from ((POWER, left), (POWER, ast.BinOp(left, ast.Mult(), right)))
            yield from _without_brackets(node)
        case ast.Call(func=ast.Name(id="sqrt") | ast.Attribute(attr="sqrt"), args=[argument]):
            yield POWER, argument


def _without_brackets(node: ast.BinOp) -> Iterator[Change]:
    """As Python reads the operation when one side, or both, lose their brackets."""
    left, right = ast.unparse(node.left), ast.unparse(node.right)
    symbol = {ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}[type(node.op)]
    for first, second in ((left, f"({right})"), (f"({left})", right), (left, right)):
        yield BRACKETS, ast.parse(f"{first} {symbol} {second}", mode="eval").body


def _with(node: Any, field: str, value: Any) -> Any:
    changed = copy.copy(node)
    setattr(changed, field, value)
    return changed


def _numbers(
    function: ast.FunctionDef, variables: dict[str, Any], args: tuple[Any, ...]
) -> list[str]:
    """The names of the function's variables that hold one number when it returns."""
    local = _returning(ast.parse("locals()", mode="eval").body, function, variables)(*args)
    if not isinstance(local, dict):
        return []  # It returned earlier.
    return [name for name, value in local.items() if isinstance(value, int | float)]


def _returning(
    formula: ast.expr, function: ast.FunctionDef, variables: dict[str, Any]
) -> Implementation:
    """The function, with `formula` in its last line. Where that fails, it gives `ANYTHING`."""
    changed = _with(function, "body", [*function.body[:-1], ast.Return(formula)])
    defined: dict[str, Any] = {}
    exec(ast.unparse(changed), variables, defined)

    def implementation(*args: Any) -> Any:
        try:
            result = defined[function.name](*args)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return ANYTHING
        return result if isinstance(result, dict) or _is_finite(result) else ANYTHING

    return implementation


def _is_finite(result: Any) -> bool:
    return isinstance(result, int | float) and math.isfinite(result)


def _fingerprint(
    implementation: Implementation, examples: Sequence[tuple[Any, ...]]
) -> tuple[float | None, ...]:
    results = (implementation(*args) for args in examples)
    return tuple(round(result, 9) if _is_finite(result) else None for result in results)
