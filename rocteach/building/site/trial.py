"""A program that tries each solution as the page would run it, with no package but NumPy.

An exercise is checked in the page only if its own solution passes here. The program uses the
`rocedu` that the release carries, so it also gives that release's hints and predictions.
"""

import json
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from rocteach.building.site import in_browser, variables


class _OnlyThePagesPackages(PathFinder):
    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        is_there = name.partition(".")[0] in in_browser.PACKAGES or name.startswith("_sysconfig")
        return super().find_spec(name, path, target) if is_there else None


def _hide_other_packages() -> None:
    sys.meta_path[sys.meta_path.index(PathFinder) :] = [_OnlyThePagesPackages]
    for name in list(sys.modules):
        if name.partition(".")[0] not in {*in_browser.PACKAGES, "rocteach", "__main__"}:
            del sys.modules[name]


def _recorded_models(spec: Any) -> dict[str, str]:
    """A stand-in for each fitted model that the check hands to an answer, by its recipe."""
    from rocedu.checking.arguments import build

    fitted: dict[str, Any] = {}
    rows: dict[str, list[Any]] = {}
    for example in [*spec.examples, *spec.further]:
        recipes = [argument for argument in example.args if isinstance(argument, dict)]
        for recipe in recipes:
            key = json.dumps([recipe["model"], recipe["rows"], recipe["labels"]])
            (fitted[key],) = build([recipe])
            tables = [one for one in build(example.args) if getattr(one, "ndim", 0) == 2]
            rows.setdefault(key, []).extend(row for table in tables for row in table)
    return {
        key: variables.packed_text(in_browser.RecordedModel.of(model, rows[key]))
        for key, model in fitted.items()
    }


def main(notebook: str, context: dict[str, Any], solutions: dict[str, str]) -> dict[str, Any]:
    """The `predictions`, the stand-in `models`, and each exercise's `hints` and check's `reply`."""
    in_browser.set_up(notebook)
    from rocedu import i18n
    from rocedu.checking.specs import specs
    from rocedu.predictions import questions

    checked = {name: specs()[name] for name in solutions if name in specs()}
    models = {key: one for spec in checked.values() for key, one in _recorded_models(spec).items()}
    _hide_other_packages()
    in_browser.prepare(json.dumps(context | {"models": models}))
    exercises: dict[str, Any] = {}
    earlier: list[dict[str, Any]] = []
    for name, code in solutions.items():
        if name in checked:
            request = json.dumps({"name": name, "code": code, "earlier": earlier})
            exercises[name] = {
                "reply": json.loads(in_browser.check(request, lambda name: None)),
                "hints": [i18n._(hint) for hint in checked[name].hints],
            }
        earlier.append({"name": name, "code": code, "endless": False})
    return {"predictions": questions(i18n.language()), "models": models, "exercises": exercises}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(main(**json.load(sys.stdin))), encoding="utf-8")
