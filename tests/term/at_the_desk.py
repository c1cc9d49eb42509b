"""An instructor who makes most moves on the desk, and the others with the commands.

One desk stays open all term, so whatever it keeps meets the commands, formgrader and backups.
"""

import csv

from rocteach.commands.grade import Options
from rocteach.desk import evidence
from rocteach.desk.actions import ACTIONS
from rocteach.desk.open_course import Decision
from rocteach.desk.pages import PAGES
from rocteach.desk.replies import Form
from rocteach.desk.state import Desk
from rocteach.grading.marks_file import handle
from tests.reports.pages import data_in
from tests.term.instructor import Instructor

AT_THE_DESK = 0.7


def form(body=b"", **fields):
    listed = {name: v if isinstance(v, list) else [str(v)] for name, v in fields.items()}
    return Form(listed, body)


class DeskInstructor(Instructor):
    def __init__(self, root, chance):
        super().__init__(root)
        self.desk, self.chance = Desk(root), chance

    def uses_desk(self):
        return self.chance.random() < AT_THE_DESK

    def press(self, action, body=b"", **fields):
        return ACTIONS[action](self.desk, form(body, **fields))

    def standing(self, lesson):
        return self.desk.opened.standing(lesson).results

    def grade(self, lesson, handins=None, sheet=None, **options):
        if "reopen" in options or not self.uses_desk():
            return super().grade(lesson, handins, sheet, **options)
        if handins:
            self.bring_in(lesson, handins, sheet, options["late_penalty"])
        for path in options.get("marks", ()):
            self.press("save-marks", path.read_bytes(), lesson=lesson)
        for ruling in options.get("give", ()):
            code, _, ids = ruling.partition("=")
            people = next(csv.reader([ids]), [])
            self.press("give", lesson=lesson, code=code, to=people, nobody="" if people else 1)
        for label in options.get("accept", ()):
            self.accept(lesson, label)
            if self.chance.random() < 0.5:
                student = handle(self.result_of(lesson, label))
                self.press("undo-accept", lesson=lesson, student=student)
                self.accept(lesson, label)
        self.results = self.standing(lesson)
        return self.marks(lesson)

    def bring_in(self, lesson, handins, sheet, penalty):
        if handins.is_dir():  # A browser would need its zip.
            decision = Decision(handins, Options(sheet, late_penalty=penalty))
            self.desk.opened.decide(lesson, decision)
            return
        tray = self.desk.tray
        tray.empty()
        tray.folder.mkdir(parents=True, exist_ok=True)
        for path in filter(None, [handins, sheet]):
            (tray.folder / path.suffix).mkdir()
            (tray.folder / path.suffix / path.name).write_bytes(path.read_bytes())
        shown = PAGES["dropped"](self.desk, form()).values
        if "holds no notebook" in (shown["problem"] or ""):  # Nothing says which lesson it is.
            super().grade(lesson, handins, sheet, late_penalty=penalty)
            return
        assert (shown["problem"], shown["master"].lesson) == (None, lesson)
        self.press("bring-in", lesson=lesson, stamp=tray.stamp, late_penalty=penalty or "")

    def result_of(self, lesson, label):
        return next(r for r in self.standing(lesson).results if r.student.label == label)

    def accept(self, lesson, label):
        result = self.result_of(lesson, label)
        self.press("accept", lesson=lesson, student=handle(result), seen=evidence.seen(result))

    def overrule(self, lesson, result, points, comment):
        where = {
            "student": handle(result),
            "code": result.student.file_code,
            "cell": "written_answer",
        }
        self.press("overrule", lesson=lesson, points=points, comment=comment, **where)

    def marking_page(self, lesson):
        if not self.uses_desk():
            return super().marking_page(lesson)
        return data_in(PAGES["marking"](self.desk, form(lesson=lesson)).data)

    def uploads(self, lesson):
        PAGES["upload"](self.desk, form(lesson=lesson))
        return super().uploads(lesson)

    def totals(self):
        if not self.uses_desk():
            return super().totals()
        PAGES["get-totals"](self.desk, form(zero=1))
        return self.read("totals.csv")

    def join(self, one, other, apart):
        self.press("join", one=one, other=other, apart=1 if apart else "")
