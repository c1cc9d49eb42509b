"""The program that `recording.py` starts: it runs cells, and saves what they show."""

import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from matplotlib.figure import Figure
from traitlets.config import Config

from rocedu.simulators.kit.widget import Simulator
from rocteach.building.site import figures, frames, variables

_shown: list[dict[str, Any]] = []


class _Printed(io.TextIOBase):
    def write(self, text: str) -> int:
        if not (_shown and _shown[-1]["kind"] == "text"):
            _shown.append({"kind": "text", "text": ""})
        _shown[-1]["text"] += text
        return len(text)


class _Displayed(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if "text/html" in data:
            text = data.get("text/plain", "")
            _shown.append({"kind": "html", "html": data["text/html"], "text": text})
        elif "text/plain" in data:
            print(data["text/plain"])


class _LastLine(DisplayHook):
    def __call__(self, result: object = None) -> None:
        # A plotting function gives back its axes, which nobody wants to read.
        if result is not None and not isinstance(result, plt.Artist):
            display(result)


def _show_figures() -> None:
    for number in plt.get_fignums():
        display(plt.figure(number))
    plt.close("all")


def main(steps: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    shell = InteractiveShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        display_pub_class=_Displayed,
        displayhook_class=_LastLine,
    )
    plt.switch_backend("agg")
    vars(plt)["show"] = _show_figures
    shell.magics_manager.register_function(lambda line: None, magic_name="matplotlib")  # type: ignore[union-attr]
    takes_over = shell.display_formatter.ipython_display_formatter.for_type  # type: ignore[union-attr]
    takes_over(Figure, lambda figure: _shown.append(figures.record(figure)))
    takes_over(Simulator, lambda simulator: _shown.append(frames.record(simulator.scene)))
    # IPython would print an error in one of those two, and carry on without the picture.
    failures: list[BaseException | None] = []
    vars(shell)["showtraceback"] = lambda *args, **kwargs: failures.append(sys.exception())

    outputs = []
    for step in steps:
        if "keep" in step:
            names = shell.user_ns.keys() - shell.user_ns_hidden.keys()
            packed = variables.pack({name: shell.user_ns[name] for name in names}, step["keep"])
            outputs.append([{"kind": "variables", "packed": packed}])
            continue
        with redirect_stdout(_Printed()):
            result = shell.run_cell(step["code"])
            _show_figures()
        if error := result.error_before_exec or result.error_in_exec or next(iter(failures), None):
            _shown[:] = [{"kind": "error", "text": f"{type(error).__name__}: {error}"}]
        outputs.append(_shown.copy())
        _shown.clear()
        failures.clear()
    return outputs


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(main(json.load(sys.stdin))), encoding="utf-8")
