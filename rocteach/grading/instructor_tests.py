"""Test code that an instructor adds. It runs here, outside the student's process.

The student's functions are reached through stand-ins, so the code can neither be read nor be
made to pass by a patched `math.isclose`.
"""

import ast
import builtins
import numbers
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbgrader import utils

from rocteach.course.master import Master, Test
from rocteach.course.outline import Block, blocks, needed
from rocteach.running.inside.stand_ins import Nothing
from rocteach.running.inside.values import decode
from rocteach.running.limits import Stop, Stopped
from rocteach.running.processes import Process, Raised, Reference


class Remote(Reference):
    """Stands in for one of the student's functions or other objects."""

    def __init__(self, number: int, connection: "Connection") -> None:
        super().__init__(number)
        self._operate = connection.operate

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._operate("call", self, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__name__", "__doc__"):
            raise AttributeError(name)
        return self._operate("attribute", self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._operate("item", self, key)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._operate("list", self))

    def __len__(self) -> int:
        return self._operate("len", self)

    def __bool__(self) -> bool:
        return self._operate("bool", self)

    def __float__(self) -> float:
        return self._operate("float", self)


class Connection:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.imperfect = False  # Whether something crossed that a stand-in may not do justice to.

    def operate(self, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.fetch("operate", operation, args, kwargs)

    def fetch(self, *request: Any) -> Any:
        try:
            reply = self.process.ask(*request)
        except (pickle.PicklingError, AttributeError, TypeError):
            self.imperfect = True
            raise
        except Raised as error:
            # A test may expect a ValueError.
            kind = getattr(builtins, error.kind, None)
            is_ordinary = isinstance(kind, type) and issubclass(kind, Exception)
            self.imperfect |= not is_ordinary
            raise (kind if is_ordinary else RuntimeError)(str(error)) from None  # type: ignore[misc]
        try:
            return decode(reply, self._remote)
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise Stopped(Stop.EXIT) from None

    def _remote(self, number: int, is_function: bool) -> Remote:
        self.imperfect |= not is_function
        return Remote(number, self)


def run_added(master: Master, test: Test, connection: Connection) -> float:
    """The points that the added code allows, by nbgrader's rule. Raises what that code raises."""
    before, given = _needs(master, test)
    names: dict[str, Any] = dict.fromkeys(("print", "display", "get_ipython"), Nothing("nothing"))
    for name in given:
        with suppress(KeyError):
            names[name] = connection.fetch("value", name)
    for block in before:
        # It may call another of the student's answers, which this test is not about.
        with suppress(Exception):
            exec(_as_python(block.source), names)
    statements = ast.parse(_as_python(test.added)).body
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), test.grade_id, "exec"), names)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), test.grade_id, "eval"), names)
        if isinstance(value, numbers.Real) and not isinstance(value, bool) and float(value) >= 0:
            return min(float(value), test.points)
    return test.points


@lru_cache(maxsize=256)
def _needs(master: Master, test: Test) -> tuple[list[Block], list[str]]:
    """The master's code that the test needs first, and the names that the student gives."""
    earlier = [(master.notebook.cells[at], block) for at, block in master.code if at < test.index]
    answers = {name for cell, block in earlier if utils.is_solution(cell) for name in block.binds}
    answers -= {name for _, block in earlier if block.kind == "import" for name in block.binds}
    lesson = [
        block
        for cell, block in earlier
        if block.kind == "import" or not (utils.is_solution(cell) or block.binds & answers)
    ]
    wanted = {name for block in blocks(test.added) for name in block.uses}
    chosen = needed(wanted, lesson)
    wanted.update(name for block in chosen for name in block.uses)
    before = [block for block in lesson if block in chosen or block.text.endswith("import *")]
    return before, sorted(wanted & answers)


@lru_cache(maxsize=1024)
def _as_python(source: str) -> str:
    return TransformerManager().transform_cell(source)
