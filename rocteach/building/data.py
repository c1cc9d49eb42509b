"""The data files that a release carries: ours, or those that a course puts in their place."""

import csv
import re
from pathlib import Path

from nbformat import NotebookNode

from rocedu.data import DATASETS, NUMERIC_COLUMNS, read_table
from rocteach import material
from rocteach.building.master import code_of
from rocteach.errors import UserError
from rocteach.lessons import lessons

MOST_DATA = 5_000_000  # bytes in one file

# About 3 KB together. Simulators fall back on them, so every lesson has them.
_ALWAYS_CARRIED = ("patients.csv", "two_models.csv", "simulated.csv", "README.md")
_OPENED = re.compile(r"""\bdata_path\(\s*["']([^"'/\\]+)["']""")
_NEEDS_MAMMOGRAPHY = re.compile(r"\b(load_mammography|price_of_recall)\b")


def data_files(nb: NotebookNode, course: Path) -> dict[str, Path]:
    """The data that the notebook carries, by name. The course's own files come before ours."""
    lesson, code = nb.metadata.rocedu.lesson, code_of(nb)
    files = {name: DATASETS / name for name in (*_ALWAYS_CARRIED, *_OPENED.findall(code))}
    if _NEEDS_MAMMOGRAPHY.search(code):
        files["mammography.csv"] = DATASETS / "mammography.csv"
    if ours := lessons().get(lesson):
        files |= {path.name: path for path in ours.data}
    for path in material.course_data_files(course, lesson):
        if path.name not in files:
            raise UserError(
                f"{lesson} does not use {path}. Give it the name of the file that it replaces "
                f'({", ".join(files)}), or read it with rocedu.data_path("{path.name}").'
            )
        if path.name in NUMERIC_COLUMNS:
            _check_replacement(path)
        files[path.name] = path
    for name, path in files.items():
        if not path.is_file():
            raise UserError(
                f"{lesson} reads {name}. In a course, put it in data/{lesson}/. In a lesson's own "
                "folder, list it under `data` in the front matter of lesson.md."
            )
        if path.stat().st_size > MOST_DATA:
            raise UserError(f"{path} is over {MOST_DATA // 10**6} MB, too large for a notebook.")
    return files


def _check_replacement(path: Path) -> None:
    """Refuse a file that the loader of that name would misread, or fail on in front of a class."""
    header = _header(DATASETS / path.name)
    try:
        if _header(path) != header:
            raise ValueError(f"its first line is not {','.join(header)}")
        if set(read_table(path)[1]) != {0, 1}:
            raise ValueError(f"the column {header[-1]} must hold 0 and 1, and nothing else")
    except (ValueError, csv.Error) as error:
        raise UserError(
            f"{path} cannot replace ours: {str(error).rstrip('.')}. Save it as CSV in UTF-8, with "
            "commas between the columns and decimal points in the numbers."
        ) from error


def _header(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [name.strip().lower() for name in next(csv.reader(file), [])]
