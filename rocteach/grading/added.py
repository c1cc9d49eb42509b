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
from typing import Any

from nbgrader import utils

from rocteach.grading.inside.answering import Nothing
from rocteach.grading.inside.values import decode
from rocteach.grading.limits import Stop, Stopped
from rocteach.grading.master import Master, Test, code_of
from rocteach.grading.processes import Process, Raised, Reference
from rocteach.grading.statements import STAR, Names
from rocteach.grading.work import Step, setters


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


def plan(master: Master, test: Test) -> tuple[list[Step], Names]:
    """The master's statements that the test needs first, and the names that the student gives."""
    cells = master.notebook.cells
    earlier = [(at, statement) for at, statement in code_of(master.notebook) if at < test.index]
    answers = {n for at, s in earlier if utils.is_solution(cells[at]) for n in s.binds}
    answers -= {name for _, statement in earlier if statement.is_import for name in statement.binds}
    steps = [
        Step(at, s, False) for at, s in earlier if s.is_import or not utils.is_solution(cells[at])
    ]
    providers = setters(steps, Names(answers))
    wanted = {STAR, *(name for statement in test.added for name in statement.uses)}
    chosen: set[Step] = set()
    while more := {step for name in wanted - answers for step in providers[name]} - chosen:
        chosen |= more
        wanted.update(name for step in more for name in step.statement.uses)
    return [step for step in steps if step in chosen], Names(wanted & answers)


def run_added(test: Test, before: list[Step], given: list[str], connection: Connection) -> float:
    """The points that the added code allows, by nbgrader's rule. Raises what that code raises."""
    names: dict[str, Any] = dict.fromkeys(("print", "display", "get_ipython"), Nothing("nothing"))
    for name in given:
        with suppress(KeyError):
            names[name] = connection.fetch("value", name)
    *statements, last = [*(step.statement for step in before), *test.added]
    for statement in statements:
        exec(statement.code or "", names)
    if not isinstance(last.node, ast.Expr):
        exec(last.code or "", names)
        return test.points
    value = eval(last.text, names)
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and float(value) >= 0:
        return min(float(value), test.points)
    return test.points
