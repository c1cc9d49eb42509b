"""Blackboard Learn: its download of assignment files, and its Grade Center's file."""

import calendar
import os
import re
from collections.abc import Collection, Mapping

from rocteach.course.files import File, Sender
from rocteach.course.names import fold
from rocteach.course.students import SheetRow
from rocteach.errors import UserError
from rocteach.platforms import table as titles
from rocteach.platforms.platform import Entries, Platform, Sheet
from rocteach.platforms.table import Table, maximum, title_key

# Stage 1_aribeiro_attempt_2026-09-14-10-01-02_stage1.ipynb. The stem is a title and a user name.
_ATTEMPT = re.compile(
    r"(?P<stem>.+?_.+?)_(?:attempt|tentativa)_(?P<time>20\d\d-(?:0[1-9]|1[0-2])(?:-\d\d){4})"
    r"(?:(?P<receipt>\.txt)|_.+)"
)
# Stage 1 [Total Pts: 10 Score] |664617. A column that Blackboard calculates has "up to 10".
_COLUMN = re.compile(
    r"(?P<name>.*)\[(?P<label>[^\[:]+): (?P<maximum>\d[\d.,]*) ?(?P<display>[^\]]*)\] ?\|\d+"
)
_UNMARKED = re.compile("needs (grading|marking)|in progress|precisa de avaliacao|em andamento")


class Blackboard(Platform):
    key = "blackboard"
    name = "Blackboard"
    sheet_steps = (
        "In the Grade Center, choose *Work Offline*, then *Upload*.",
        "Give it this file, check the preview, and submit.",
    )
    feedback_steps = (
        "Blackboard takes no zip of feedback, so unpack this one.",
        "Attach or send each student's page.",
    )
    lasting_accounts = True
    order_in_names = True
    lists_attempts = True
    takes_feedback_zip = False
    blank_erases = False

    def senders(
        self, entries: Entries, assignments: Collection[str], sheet: Sheet | None
    ) -> dict[str, Sender]:
        stems = {entry: found["stem"] for entry in entries if (found := _ATTEMPT.fullmatch(entry))}
        known = {fold(text) for entry in stems for file in entries[entry] for text in file.ids}
        known |= {fold(text) for row in sheet.students for text in row.ids} if sheet else set()
        title = _title(set(stems.values()), known)
        return {
            entry: Sender(self.key, fold(stem[len(title) :] if title else stem.split("_")[-1]))
            for entry, stem in stems.items()
        }

    def order(self, file: File) -> int:
        attempt = next(filter(None, map(_ATTEMPT.fullmatch, file.path)))
        return calendar.timegm(tuple(map(int, attempt["time"].split("-"))))

    def is_receipt(self, file: File) -> bool:
        attempt = _ATTEMPT.fullmatch(file.path[-1])
        return bool(attempt and attempt["receipt"])

    def read_sheet(self, table: Table, lesson: str, column: str | None) -> Sheet | None:
        found = enumerate(map(_COLUMN.fullmatch, table.titles))
        columns = {i: title for i, title in found if title}
        if not columns:
            return None
        if not table.columns(titles.LOGIN):
            raise UserError("Blackboard needs the column Username. Download the grades again.")
        target = table.assignment({i: columns[i]["name"] for i in columns}, lesson, column)
        title = columns[target]
        if title_key(title["display"]) not in ("", "score", "points", "pontuacao", "pontos"):
            raise UserError(
                f"The sheet's column {title['name'].strip()} shows {title['display']}, not points. "
                "In Blackboard, set its primary display to Score, and download the grades again."
            )
        students = self._students(table)
        out_of = maximum(title["maximum"], table.header or 0)
        # Blackboard reads numbers in the language of its titles.
        has_commas = "pontos" in title["label"] and "." not in "".join(table.cells_in(target))
        return Sheet(
            self,
            table,
            students,
            target,
            title=table.titles[target],
            maximum={student.row: out_of for student in students},
            decimal_mark="," if has_commas else ".",
        )

    def _students(self, table: Table) -> list[SheetRow]:
        login, names = table.columns(titles.LOGIN)[0], table.columns(titles.NAME, titles.SURNAME)
        ids = table.columns(titles.NUMBER, "(id|codigo) do aluno", titles.LOGIN, titles.EMAIL)
        return [
            SheetRow(
                row,
                " ".join(table.cells(row, names)),
                table.cells(row, ids),
                Sender(self.key, user),
            )
            for row in table.body
            # Blackboard adds a user for the teacher's Student Preview.
            if (user := fold(table.cell(row, login))) and not user.endswith("_previewuser")
        ]

    def is_unmarked(self, cell: str) -> bool:
        return super().is_unmarked(cell) or bool(_UNMARKED.fullmatch(title_key(cell)))

    def upload(self, sheet: Sheet, cells: Mapping[int, str]) -> bytes:
        table = sheet.table.filled(sheet.column, cells)
        who = sorted(table.columns(titles.SURNAME, titles.NAME, titles.LOGIN))
        return table.extract(sorted(cells), [*who, sheet.column]).to_csv(quote_all=True)


def _title(stems: set[str], known: set[str]) -> str:
    """The assignment's title, with the underscore after it. Empty if the stems have none in common.

    A title and a user name may both hold underscores. So it is the one that leaves most known ids,
    and the longest possible if none does.
    """
    common = os.path.commonprefix(list(stems))
    choices = [common[: underscore.end()] for underscore in re.finditer("_", common)]
    fitting = {
        title: sum(fold(stem.removeprefix(title)) in known for stem in stems) for title in choices
    }
    if any(fitting.values()):
        return max(choices, key=fitting.__getitem__)
    return max(choices, key=len, default="")
