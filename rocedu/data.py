"""The course's data sets. Nothing is downloaded; `datasets/README.md` gives origins and credit."""

import os
from pathlib import Path

import numpy as np

from rocedu.i18n import _

_PACKAGE = Path(__file__).parent
# A wheel and a released notebook carry the data inside the package; a checkout, beside it.
DATASETS = (_PACKAGE if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent) / "datasets"


def data_path(name: str) -> Path:
    """The path of a data file that comes with the lesson, such as "patients.csv"."""
    folders = [DATASETS, _PACKAGE / "generated" / "data"]
    if course_data := os.environ.get("ROCEDU_DATA"):  # Set by whatever runs a course's lesson.
        folders.insert(0, Path(course_data))
    for folder in folders:
        if (folder / name).is_file():
            return folder / name
    raise FileNotFoundError(
        _(
            "This notebook does not carry {name}. To work with that data, open the notebook of a "
            "lesson that uses it."
        ).format(name=name)
    )


def _read(name: str, columns: range) -> tuple[np.ndarray, np.ndarray]:
    """The columns before the last, and the last as labels."""
    path = data_path(f"{name}.csv")
    table = np.loadtxt(path, delimiter=",", skiprows=1, usecols=columns, encoding="utf-8")
    return table[:, :-1].copy(), table[:, -1].astype(int)


def load_patients() -> tuple[np.ndarray, np.ndarray]:
    """Twenty made-up patients, highest score first: `y, score`."""
    scores, y = _read("patients", range(1, 3))
    return y, scores[:, 0]


def load_two_models() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fifteen made-up patients scored by two models, with ties: `y, score_a, score_b`."""
    scores, y = _read("two_models", range(1, 4))
    return y, scores[:, 0], scores[:, 1]


def load_simulated() -> tuple[np.ndarray, np.ndarray]:
    """Simulated scores of 500 healthy and 100 sick patients, between 0 and 1: `y, score`."""
    scores, y = _read("simulated", range(2))
    return y, scores[:, 0]


def load_mammography() -> tuple[np.ndarray, np.ndarray]:
    """11,183 real mammogram regions, 260 with a microcalcification (Woods et al., 1993): `X, y`."""
    return _read("mammography", range(7))
