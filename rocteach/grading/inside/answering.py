"""The process that holds a student's code, and does what the grader asks, one request at a time."""

import builtins
import json
import linecache
import marshal
import operator
import pickle
import site
import sys
import traceback
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, BinaryIO

from rocedu.checking.observing import observe

from .values import encode

_OPERATIONS: dict[str, Any] = {
    "call": operator.call,
    "attribute": getattr,
    "item": operator.getitem,
    "len": len,
    "list": list,
    "bool": bool,
    "float": float,
    "repr": repr,
}
_PROMPTS = 100  # After so many in one request, input() fails, to end a loop that waits for a reply.


class Nothing(ModuleType):
    """Stands in for Colab and for the notebook's shell: whatever is asked of it does nothing."""

    __path__: list[str] = []

    def __getattr__(self, name: str) -> "Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Nothing":
        return self


class NoColab:
    """An import hook for google.colab and all that is inside it."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name != "google" and name.split(".")[:2] != ["google", "colab"]:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> Nothing:
        return Nothing(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


class Notebook:
    """The student's variables. Each public method answers one kind of request."""

    def __init__(self) -> None:
        module = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(module)
        self.objects: list[Any] = []
        self.prompts = 0
        nothing = Nothing("nothing")
        sys.meta_path.insert(0, NoColab())
        sys.modules["rocteach"] = None  # type: ignore[assignment]
        sys.breakpointhook = nothing
        site.setquit()
        vars(builtins).update(input=self._input, display=nothing, get_ipython=nothing, help=nothing)

    def run(self, code: bytes, cell_source: str, answers: list[str]) -> None:
        compiled = marshal.loads(code)
        lines = cell_source.splitlines(keepends=True)
        linecache.cache[compiled.co_filename] = (len(cell_source), None, lines, "")
        functions = {name: self.names[name] for name in answers if callable(self.names.get(name))}
        try:
            exec(compiled, self.names)
        finally:
            # `accuracy_at = accuracy_at(y, score, 0.5)` must not cost the exercise.
            self.names.update(
                {n: f for n, f in functions.items() if not callable(self.names.get(n))}
            )

    def defines(self, name: str) -> bool:
        return name in self.names

    def observe(self, name: str, args: Any, forbidden: Any) -> str:
        return observe(self.names[name], args, forbidden).to_json()

    def value(self, name: str) -> Any:
        return encode(self.names[name], self._refer)

    def operate(self, operation: str, args: tuple, kwargs: dict[str, Any]) -> Any:
        return encode(_OPERATIONS[operation](*args, **kwargs), self._refer)

    def _refer(self, value: Any) -> int:
        self.objects.append(value)
        return len(self.objects) - 1

    def _input(self, prompt: object = "") -> str:
        self.prompts += 1
        if self.prompts > _PROMPTS:
            raise EOFError("input() gets no reply during grading")
        return ""


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    notebook = Notebook()
    dumps = json.JSONEncoder().encode

    class Reader(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return notebook.objects[number]

    while requests.peek(1):  # type: ignore[attr-defined]
        method, *args = Reader(requests).load()
        notebook.prompts = 0
        try:
            reply = dumps({"value": getattr(notebook, method)(*args)})
        except BaseException as error:
            reply = dumps({"error": type(error).__name__, "message": _describe(error)})
        replies.write(reply.encode() + b"\n")
        replies.flush()


def _describe(error: BaseException) -> str:
    with suppress(Exception):
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if frame.filename.startswith("<cell")]
        return "\n    ".join([str(error)[:300], *(str(line)[:200] for line in lines[-1:])])
    return ""
