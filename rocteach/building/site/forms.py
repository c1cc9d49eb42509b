"""Cells with Colab's `# @param` fields, whose every setting is run when the site is built."""

import ast
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby, product

from nbformat import NotebookNode

from rocteach.building.site.syllabus import is_example

MOST_SETTINGS = 200  # of forms that follow each other. With more, they are left to the notebook.

_FIELD = re.compile(r"^(?P<name>\w+) *= *(?P<value>.*?) *# *@param(?P<kind>.*)", re.MULTILINE)
_SETTING = re.compile(r'"?(\w+)"? *: *"?([\w.-]+)')

# One value for each field, as Python writes it.
Setting = tuple[str, ...]


@dataclass(frozen=True)
class Field:
    name: str
    start: str
    values: list[str]  # Empty where anything can be typed.
    is_slider: bool = False
    is_switch: bool = False  # It is turned on once, and that locks the fields above it.


@dataclass(frozen=True)
class Form:
    cell: str  # its id
    source: str
    fields: list[Field]

    @property
    def code(self) -> str:
        """The cell without its fields."""
        return _FIELD.sub("", self.source).strip()

    def with_values(self, setting: Setting) -> str:
        values = iter(setting)
        return _FIELD.sub(lambda field: f"{field['name']} = {next(values)}", self.source)


def has_fields(cell: NotebookNode) -> bool:
    return is_example(cell) and bool(_FIELD.search(cell.source))


def chains(cells: Sequence[NotebookNode]) -> list[list[Form]]:
    """The forms that a page can offer. Those with no other code between them make a chain."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    found = []
    for are_forms, adjacent in groupby(code, has_fields):
        if not are_forms:
            continue
        chain = [_form(cell, is_first=not place) for place, cell in enumerate(adjacent)]
        size = math.prod(len(field.values) for form in chain for field in form.fields)
        if 0 < size <= MOST_SETTINGS:
            found.append(chain)
    return found


def runs(chain: Sequence[Form], above: Setting = ()) -> Iterator[tuple[Form, Setting, str]]:
    """Each form, the setting of all fields down to it, and its code, in an order to run them in."""
    form, *below = chain
    for setting in product(*(field.values for field in form.fields)):
        yield form, above + setting, form.with_values(setting)
        if below:
            yield from runs(below, above + setting)


def _form(cell: NotebookNode, is_first: bool) -> Form:
    fields = [_field(*found) for found in _FIELD.findall(cell.source)]
    is_one_box = [(field.start, field.values) for field in fields] == [("False", ["False", "True"])]
    if is_one_box and not is_first:
        fields = [replace(fields[0], is_switch=True)]
    return Form(cell.id, cell.source, fields)


def _field(name: str, value: str, kind: str) -> Field:
    listed = re.match(r" *(\[.*?\])", kind)
    settings = dict(_SETTING.findall(kind))
    is_slider = settings.get("type") == "slider"
    try:
        if listed:
            options = ast.literal_eval(listed[1])
            as_code = str if settings.get("type") == "raw" else _literal
            values = [as_code(option) for option in options]
        elif is_slider:
            values = _stops(settings.get("min", 0), settings["max"], settings.get("step", 1))
        else:
            values = ["False", "True"] if settings.get("type") == "boolean" else []
        start = next(one for one in values if ast.literal_eval(one) == ast.literal_eval(value))
    except (ArithmeticError, KeyError, StopIteration, SyntaxError, ValueError):
        return Field(name, value, [])
    return Field(name, start, values, is_slider)


def _literal(option: object) -> str:
    return json.dumps(option, ensure_ascii=False) if isinstance(option, str) else repr(option)


def _stops(*bounds: str) -> list[str]:
    low, high, step = map(Decimal, bounds)
    count = min(int((high - low) / step) + 1, MOST_SETTINGS + 1)
    return [f"{(low + n * step).normalize():f}" for n in range(count)]
