"""Runs in the page's Pyodide: a student's code, then the course's own check. JSON in, JSON out.

The site carries this file as it is, so it imports nothing of rocteach.
"""

import ast
import base64
import io
import json
import linecache
import pickle
import sys
import traceback
import zlib
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial, wraps
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

PACKAGES = {*sys.stdlib_module_names, "numpy", "rocedu"}  # all that the page has
MOST_PRINTED = 5_000

_BUILT_IN: dict[str, Any] = {"__name__": "__main__", "np": np}
_cards: list[dict[str, str]] = []
# For each of the `exercises`, its `statements` and `variables`. The latter are places in `values`.
_context: dict[str, Any] = {}


@dataclass
class RecordedModel:
    """Stands for a scikit-learn classifier: it repeats what that one said of these rows."""

    rows: np.ndarray
    answers: dict[str, np.ndarray]  # by method
    classes_: np.ndarray

    @classmethod
    def of(cls, model: Any, rows: Any) -> "RecordedModel":
        rows = np.unique(np.asarray(rows, dtype=float), axis=0)
        methods = ("predict", "predict_proba", "predict_log_proba", "decision_function")
        with np.errstate(divide="ignore"):
            answers = {name: getattr(model, name)(rows) for name in methods if hasattr(model, name)}
        return cls(rows, answers, model.classes_)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("answers", {}):
            raise AttributeError(f"this model has no attribute {name!r}")
        return partial(self._repeat, name)

    def __repr__(self) -> str:
        return f"<a fitted model, with {', '.join(self.answers)}>"

    def _repeat(self, method: str, X: Any) -> np.ndarray:
        asked = np.asarray(X, dtype=float)
        if asked.ndim != 2:
            raise ValueError(f"Expected 2D array, got {asked.ndim}D array instead")
        places = {tuple(row): place for place, row in enumerate(self.rows.tolist())}
        try:
            return self.answers[method][[places[tuple(row)] for row in asked.tolist()]]
        except KeyError:
            raise ValueError("On this page, the model knows only the lesson's own rows") from None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, fields: dict[str, Any]) -> RecordedModel:
        return RecordedModel(**fields)


def unpacked(text: str) -> Any:
    return _Unpickler(io.BytesIO(zlib.decompress(base64.b64decode(text)))).load()


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def set_up(notebook: str) -> None:
    """Run the released notebook's set-up cell, which unpacks `rocedu` and sets its language."""
    for cell in json.loads(notebook)["cells"]:
        if cell["metadata"].get("rocedu", {}).get("role") == "setup":
            with redirect_stdout(io.StringIO()):
                exec("".join(cell["source"]), {})


def prepare(context: str) -> None:
    """Put stand-ins in the place of IPython, which shows the cards, and of scikit-learn."""
    from rocedu.checking import arguments

    _context.update(json.loads(context))
    ipython, displaying = ModuleType("IPython"), ModuleType("IPython.display")
    vars(ipython)["get_ipython"] = lambda: SimpleNamespace(user_ns={})
    vars(displaying)["display"] = _display
    sys.modules.update({module.__name__: module for module in (ipython, displaying)})
    models = {recipe: unpacked(model) for recipe, model in _context["models"].items()}
    vars(arguments)["_fit"] = lambda *recipe: models[json.dumps(recipe)]
    if np.intp(0).itemsize < 8:
        _count_in_64_bits()


def _count_in_64_bits() -> None:
    """The page's NumPy counts in 32 bits. A product of counts would overflow, as not on Colab."""

    def widened(count: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(count)
        def wide(*args: Any, **kwargs: Any) -> Any:
            total = count(*args, **kwargs)
            return np.int64(total) if isinstance(total, np.intp) else total

        return wide

    methods = import_module("numpy._core._methods")  # An array's own sum() is there.
    for home, name in [(np, "sum"), (np, "count_nonzero"), (methods, "umr_sum")]:
        setattr(home, name, widened(getattr(home, name)))
    _BUILT_IN["sum"] = widened(sum)


def _display(card: Any) -> None:
    _cards.append({"text/plain": repr(card), "text/html": card._repr_html_()})


def check(request: str, announce: Callable[[str], object]) -> str:
    """Run the `earlier` exercises and then this one's `code` in a new namespace, and check it.

    `announce` is told the name of each as it starts. The reply has what was `printed`, and one of:
    the check's `cards`, with `passed`; the `error` that stopped the code, with its `line`; the
    module that the page `lacks`.
    """
    import rocedu

    asked = json.loads(request)
    # A fault in an earlier exercise is reported under that one, not this.
    with redirect_stdout(_Printed()), redirect_stderr(_Printed()):
        namespace, unimported = _namespace(asked["name"])
        for cell in asked["earlier"]:
            announce(cell["name"])
            with suppress(Exception, SystemExit):
                _run(cell["code"], f"<{cell['name']}>", namespace, cell["endless"])
    announce(asked["name"])
    printed, reply = _Printed(), {}
    _cards.clear()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            if module := _lacking(asked["code"], unimported):
                return json.dumps({"lacks": module, "printed": ""})
            _run(asked["code"], "<exercise>", namespace)
            exec(f"rocedu.check({asked['name']})", namespace)
        reply = {"cards": _cards, "passed": True}
    except rocedu.CheckFailed:
        reply = {"cards": _cards, "passed": False}
    except ModuleNotFoundError as error:
        reply = {"lacks": error.name}
    except (Exception, SystemExit) as error:
        reply = _error(error)
    cut = "…" * (printed.tell() >= MOST_PRINTED)
    return json.dumps({**reply, "printed": printed.getvalue() + cut})


def _namespace(exercise: str) -> tuple[dict[str, Any], dict[str, str]]:
    """What the notebook has at this exercise, and the package of each name that cannot be had."""
    known = _context["exercises"][exercise]
    namespace: dict[str, Any] = {**_BUILT_IN, "rocedu": sys.modules["rocedu"]}
    unimported = {}
    for name, place in known["variables"].items():
        with suppress(ImportError):  # One of rocedu's objects may need Matplotlib.
            namespace[name] = unpacked(_context["values"][place])
    for number, statement in enumerate(known["statements"]):
        with suppress(Exception):
            try:
                _run(statement, f"<lesson {number}>", namespace)
            except ModuleNotFoundError as error:
                for node in ast.walk(ast.parse(statement)):
                    if isinstance(node, ast.alias):
                        unimported[node.asname or node.name] = str(error.name)
    return namespace, unimported


def _run(source: str, name: str, namespace: dict[str, Any], only_definitions: bool = False) -> None:
    # The check quotes the line that failed.
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    tree = ast.parse(source, name)
    if only_definitions:
        tree.body = [node for node in tree.body if is_definition(node)]
    exec(compile(tree, name, "exec"), namespace)


def is_definition(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _lacking(source: str, unimported: dict[str, str]) -> str | None:
    """The first package that the page does not have, and that the code imports or uses."""
    modules, read, bound = [], [], set()
    for node in ast.walk(ast.parse(source, "<exercise>")):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.append(node.id)
        elif isinstance(node, ast.Name):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.FunctionDef):
            bound.add(node.name)
    modules += [unimported[name] for name in read if name in unimported and name not in bound]
    packages = (module.partition(".")[0] for module in modules)
    return next((name for name in packages if not (name in sys.modules or find_spec(name))), None)


def _error(error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == "<exercise>"]
    if isinstance(error, SyntaxError):
        lines.append(error.lineno)
    said = "".join(traceback.format_exception_only(error)).splitlines()
    text = "\n".join(line for line in said if not line.startswith('  File "'))
    return {"error": text[:MOST_PRINTED], "line": lines[-1] if lines else None}
