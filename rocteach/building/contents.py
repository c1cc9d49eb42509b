"""What a release carries: the code of `rocedu`, and its own checks, predictions and data alone."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from babel.messages import mofile
from nbformat import NotebookNode

import rocedu
from rocedu import i18n, predictions
from rocedu.checking.specs import Spec
from rocteach.building import catalogues
from rocteach.building.data import data_files
from rocteach.building.master import code_of
from rocteach.exercises.export import checks_text
from rocteach.exercises.lookup import definitions
from rocteach.questions.bank import SITTINGS

_PACKAGE = Path(rocedu.__file__).parent
_QUIZ_MODULES = ("__init__", "formatting", "i18n", "markup", "style")

_CHECKED = re.compile(r"""\brocedu\.(?:check|hint)\(\s*["']?(\w+)""")
_PREDICTED = re.compile(r"""\brocedu\.predict\(\s*["'](\w+)""")


def contents(nb: NotebookNode, course: Path) -> dict[str, bytes]:
    """The files that this notebook needs, by their names in the archive."""
    files = _for_quiz(nb) if is_quiz(nb) else _for_lesson(nb, course)
    return {f"rocedu/{name}": files[name] for name in sorted(files)}


def is_quiz(nb: NotebookNode) -> bool:
    return nb.metadata.rocedu.lesson in SITTINGS


def _for_lesson(nb: NotebookNode, course: Path) -> dict[str, bytes]:
    code, language = code_of(nb), nb.metadata.rocedu.language
    files = _read(p for p in _PACKAGE.rglob("*.py") if not p.is_relative_to(_PACKAGE / "quiz"))

    checked = set(_CHECKED.findall(code))
    specs = [found.spec for name, found in definitions(course).items() if name in checked]
    files["generated/checks.json"] = checks_text(specs).encode()

    for locale in (i18n.ENGLISH, language):
        known = predictions.questions(locale)
        asked = {key: known[key] for key in _PREDICTED.findall(code) if key in known}
        text = json.dumps(asked, ensure_ascii=False, indent=1)
        files[f"generated/predictions/{locale}.json"] = text.encode()

    if language != i18n.ENGLISH:
        files[f"generated/locale/{language}/LC_MESSAGES/rocedu.mo"] = _messages(language, specs)
    for name, path in data_files(nb, course).items():
        files[f"datasets/{name}"] = path.read_bytes()
    return files


def _for_quiz(nb: NotebookNode) -> dict[str, bytes]:
    """The questions' first halves, and nothing that works out an AUC or any other answer."""
    files = _read(_PACKAGE / f"{name}.py" for name in _QUIZ_MODULES)
    files |= _read(_PACKAGE.glob("quiz/*.py"))
    files |= _read(i18n.LOCALE_DIR.glob(f"{nb.metadata.rocedu.language}/*/quiz.mo"))
    # The questions are read from quiz.mo, but `rocedu` knows a language by its rocedu.mo.
    return files | {name.replace("quiz.mo", "rocedu.mo"): data for name, data in files.items()}


def _read(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(_PACKAGE).as_posix(): path.read_bytes() for path in paths}


def _messages(language: str, specs: list[Spec]) -> bytes:
    """The translations of what the code of `rocedu` says, and of what these checks say."""
    compiled = i18n.LOCALE_DIR / language / "LC_MESSAGES" / "released.mo"
    catalogue = mofile.read_mo(io.BytesIO(compiled.read_bytes()))
    with i18n.using(language):
        for text in set(_texts([list(vars(spec).values()) for spec in specs])):
            if text not in catalogue and i18n._(text) != text:
                catalogue.add(text, i18n._(text))
    return catalogues.compiled(catalogue, catalogue)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
