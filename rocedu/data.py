"""The course's data sets. Nothing is downloaded; `datasets/README.md` gives origins and credit."""

import os
from pathlib import Path

import numpy as np

from rocedu.i18n import _

_PACKAGE = Path(__file__).parent
# A wheel and a released notebook carry the data inside the package; a checkout, beside it.
DATASETS = (_PACKAGE if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent) / "datasets"
NUMERIC_COLUMNS = {
    "patients.csv": range(1, 3),
    "two_models.csv": range(1, 4),
    "simulated.csv": range(2),
    "mammography.csv": range(7),
}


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


def read_table(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """One of the data sets in `NUMERIC_COLUMNS`: those before the last, and the last as labels."""
    columns = NUMERIC_COLUMNS[path.name]
    table = np.loadtxt(
        path, delimiter=",", quotechar='"', skiprows=1, usecols=columns, ndmin=2, encoding="utf-8"
    )
    return table[:, :-1].copy(), table[:, -1].astype(int)


def load_patients() -> tuple[np.ndarray, np.ndarray]:
    """Twenty made-up patients, highest score first: `y, score`."""
    scores, y = read_table(data_path("patients.csv"))
    return y, scores[:, 0]


def load_two_models() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fifteen made-up patients scored by two models, with ties: `y, score_a, score_b`."""
    scores, y = read_table(data_path("two_models.csv"))
    return y, scores[:, 0], scores[:, 1]


def load_simulated() -> tuple[np.ndarray, np.ndarray]:
    """Simulated scores of 500 healthy and 100 sick patients, between 0 and 1: `y, score`."""
    scores, y = read_table(data_path("simulated.csv"))
    return y, scores[:, 0]


def load_mammography() -> tuple[np.ndarray, np.ndarray]:
    """11,183 real mammogram regions, 260 with a microcalcification (Woods et al., 1993): `X, y`."""
    return read_table(data_path("mammography.csv"))
