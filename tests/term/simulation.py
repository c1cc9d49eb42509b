"""A seeded term with everyday slips, played against the truth. All its people are made up.

After every run, each mark, tick, comment and total must be the true one or be visibly held, and
no feedback may hold anything about another student. Settling the reviews truthfully must then
reach the truth. To play many terms:  python -m tests.term.simulation FIRST_SEED COUNT [desk]

A slip that leaves no evidence at all is not played. In a Drive folder, that is typing the id of a
classmate who has sent nothing; in the lab, of one whose own pair mistypes it. One slip is played,
and checked only once it is settled: a new partner's id is mistyped. That hand-in is up for review,
but nothing shows whose earlier work it replaces.
"""

import io
import itertools
import random
import shutil
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tests.term.at_the_desk import DeskInstructor
from tests.term.instructor import Instructor, Killed, content_of, killed_at
from tests.term.settling import settle_lesson, settle_questions
from tests.term.small_course import POINTS, hand_in, small_course
from tests.term.truth import PENALTY, Decision, Fault, Truth, Work, require
from tests.term.venues import VENUES, Person

NAMES = ["Ana Silva", "Bruno Silva", "Chen Wei", "Débora Lima", "Emil Novak", "Fay Ito", "Gil Roy"]
STEPS = 6  # In each lesson, after its first download.


@dataclass
class Download:
    lesson: str
    entries: list
    sheet: bytes
    works: list


class Term:
    def __init__(self, seed, root, tidy=False, desk=False):
        self.chance, self.tidy = random.Random(seed), tidy
        self.instructor = DeskInstructor(root, random.Random(seed)) if desk else Instructor(root)
        self.numbers, self.has_desk = itertools.count(1), desk
        self.everyone, self.people, self.log, self.is_over = [], [], [], False
        for name in NAMES[:4]:
            self.new_person(name)
        if self.chance.random() < 0.5:
            self.new_person(self.chance.choice(NAMES[:2]))  # A namesake.
        self.venue = VENUES[seed % len(VENUES)](self.people, self.chance)
        venue = self.venue
        self.truth = Truth(venue.tells_lateness, venue.lists_numbers, venue.names_senders)
        self.results, self.teams, self.downloads, self.marks_files = {}, {}, [], []
        self.past_deadline, self.unread_edits, self.backup = set(), set(), None
        self.restored = set()  # Lessons that no run has seen since a gradebook was put back.
        self.known_by = {}  # Every id that a sheet has had, and whose it is.
        self.rows, self.reviewed, self.questions = set(), set(), 0

    def play(self):
        for lesson in self.chance.choice(
            [("stage1", "stage2"), ("stage1", "lab"), ("stage1", "lab")]
        ):
            self.open(lesson)
            for _ in range(STEPS):
                move = self.chance.choice(self.moves())
                about = self.chance.choice([lesson, lesson, "stage1"])
                self.log.append(f"{move.__name__} {about}")
                move(about)
            self.give_download(lesson)
        self.check_totals()
        self.log.append("settles")
        self.is_over = True
        for _ in range(2):  # What is settled in one lesson can raise a review in another.
            for lesson in self.results:
                settle_lesson(self, lesson)
            settle_questions(self)
            if not any("review" in row["reason"] for row in self.check_totals()):
                break
        self.check_totals(settled=True)

    def moves(self):
        moves = [self.resend, self.give_download, self.mark_in_formgrader, self.mark_on_page]
        if self.has_desk:
            moves += [self.overrule]
        if not self.tidy:
            moves += [self.resend, self.swap_partners, self.change_class, self.give_old_download]
            moves += [self.bring_marks, self.restore, self.kill, self.settle, self.change_mind]
        return moves

    def slips(self, share):
        return not self.tidy and self.chance.random() < share

    # What students and the office do.

    def new_person(self, name):
        account = 201 + len(self.everyone)
        person = Person(*name.split(), f"00{account - 130}", account, f"u{account}@example.org")
        self.everyone.append(person)
        self.people.append(person)
        return person

    def open(self, lesson):
        size = 2 if lesson == "lab" else 1
        people = self.chance.sample(self.people, len(self.people))
        self.truth.out_of[lesson] = POINTS
        self.teams[lesson] = [tuple(people[at : at + size]) for at in range(0, len(people), size)]
        self.venue.open(lesson, self.teams[lesson])
        for at, team in enumerate(self.teams[lesson]):
            if at == 0 or not self.slips(0.25):
                self.send(lesson, team)
        self.give_download(lesson)

    def send(self, lesson, team):
        number, sent = next(self.numbers), [w for w in self.truth.works if w.lesson == lesson]
        readable = [work for work in sent if work.points is not None]
        own = [work for work in readable if work.team == team]
        sender = own[-1].sender if own and not self.slips(0.2) else self.chance.choice(team)
        text, points = f"Answer {number}.", self.chance.randint(0, POINTS)
        if own and (self.tidy or self.chance.random() < 0.3):
            text, points = own[-1].text, max(points, own[-1].points) if self.tidy else points
        elif readable and self.slips(0.3):
            text = self.chance.choice(readable).text  # The same answer as somebody else's.
        ids, token = [person.number for person in team], f"work-{number}-"
        # With the same answers and the same id, two students' files would be one piece of work.
        is_unique = not any((w.text, w.points) == (text, points) for w in sent)
        # A pair who type a classmate's id, whose own pair mistypes it, look like a new pair.
        has_borrowed = any(w.names(p) for w in sent for p in self.people if p not in w.team)
        if self.slips(0.15) and is_unique and not (lesson == "lab" and has_borrowed):
            ids[self.chance.randrange(len(ids))] = self.mistyped_id(lesson, team)
        data, late = hand_in(lesson, ids, points, text, token), lesson in self.past_deadline
        work = Work(number, lesson, sender, team, points, text, late, data, token)
        is_only_sender = all(w.sender is sender for w in sent if set(w.team) & set(team))
        is_only_team = all(w.team == team for w in sent if sender in w.team)
        # The student goes back to an earlier file. One that was once on time would not be late.
        if len(own) > 1 and own[0].late == late and self.slips(0.3):
            work, ids = replace(own[0], number=number), "before"
        elif is_only_sender and is_only_team and self.slips(0.08):  # The upload is cut off.
            work = replace(work, points=None, data=data[: data.index(token.encode()) + 12])
        self.upload(work, ids)
        if len(team) == 2 and work.points is not None and self.slips(0.2):
            [partner] = set(team) - {work.sender}
            self.upload(replace(work, number=next(self.numbers), sender=partner), ids)

    def upload(self, work, ids):
        self.truth.works.append(work)
        self.venue.submit(work.lesson, work.sender, work.data, work.late)
        self.log.append(f"  {work} as {ids}")

    def mistyped_id(self, lesson, team):
        others = [person for person in self.people if person not in team]
        if not (self.venue.names_senders and self.venue.lists_numbers and lesson != "lab"):
            latest = ((person, self.truth.latest(person, lesson)) for person in others)
            last = {p: w for w in self.truth.works if w.lesson == lesson for p in w.team}
            others = [p for p, work in latest if work and work.names(p) and last[p].names(p)]
        return self.chance.choice([f"09{next(self.numbers)}", *(p.number for p in others)])

    def resend(self, lesson):
        if self.chance.random() < 0.4:
            self.past_deadline.add(lesson)
            self.venue.pass_deadline(lesson)
        if self.slips(0.5):
            self.downloads.append(self.download(lesson))  # It is kept, and may be given later.
        teams = [team for team in self.teams[lesson] if set(team) <= set(self.people)]
        for team in self.chance.sample(teams, min(2, len(teams))):
            self.send(lesson, team)

    def swap_partners(self, lesson):
        if lesson == "lab":
            (a, b), (c, d), *rest = self.teams[lesson]
            self.teams[lesson] = [(a, c), (b, d), *rest]
            self.venue.regroup(lesson, self.teams[lesson])
            self.send(lesson, (a, c))
            self.send(lesson, (b, d))

    def change_class(self, lesson):
        person, change = self.chance.choice(self.people), self.chance.randrange(4)
        if change == 3:
            person.former_names.append(person.name)
            person.last = self.chance.choice(["Kowalski", "Mendes", f"{person.last} Tanaka"])
        elif change == 0 or "lab" in self.teams:
            person.email = f"new{next(self.numbers)}@example.org"
        elif change == 1 or len(self.people) <= 4:
            person = self.new_person(self.chance.choice(NAMES[1:]))
            self.venue.join(person)
            for teams in self.teams.values():
                teams.append((person,))
        else:
            self.people.remove(person)
            self.venue.drop(person)
        self.log.append(f"  {person} {person.email}, in the class: {person in self.people}")

    # What the instructor does.

    def download(self, lesson, only_new=False):
        for person in self.people:
            self.known_by |= dict.fromkeys([person.number, person.email, person.username], person)
        with zipfile.ZipFile(io.BytesIO(self.venue.download(lesson))) as archive:
            entries = [(entry, archive.read(entry)) for entry in archive.infolist()]
        # A file that was sent twice is in a download as its last upload.
        by_data = {work.data: work for work in self.truth.works if work.lesson == lesson}
        new = [
            (e, data)
            for e, data in entries
            if data in by_data and by_data[data] not in self.truth.given
        ]
        entries = new if only_new and new else entries
        works = [by_data[data] for _, data in entries if data in by_data]
        return Download(lesson, entries, self.venue.sheet(lesson), works)

    def give_download(self, lesson):
        is_again = lesson in self.results
        partly = is_again and self.venue.keeps_order and self.slips(0.25)
        self.downloads.append(download := self.download(lesson, only_new=partly))
        with_sheet = not (is_again and self.slips(0.25))
        if self.give(download, with_sheet) and with_sheet and not partly:
            self.check_uploads(lesson)

    def give_old_download(self, lesson):
        if self.venue.keeps_order:
            old = self.chance.choice([one for one in self.downloads if one.lesson == lesson])
            self.give(old, with_sheet=self.chance.random() < 0.5)

    def give(self, download, with_sheet, kill_at=None):
        if not download.works and download.lesson in self.results:
            return False
        self.log.append(f"  gives {[work.number for work in download.works]}, sheet={with_sheet}")
        folder = self.instructor.folder
        options = {"handins": self.venue.save(download.entries, folder, next(self.numbers))}
        options["late_penalty"] = PENALTY if self.truth.penalised else None
        if with_sheet:
            (folder / "sheet.csv").write_bytes(download.sheet)
        self.truth.given.update(download.works)
        self.run(download.lesson, with_sheet, kill_at, **options)
        return True

    def run(self, lesson, with_sheet=False, kill_at=None, **options):
        sheet = self.instructor.folder / "sheet.csv" if with_sheet else None
        if kill_at is not None:
            with suppress(Killed), killed_at(kill_at):
                self.instructor.grade(lesson, sheet=sheet, **options)
            self.mark_in_formgrader(lesson)
        self.instructor.grade(lesson, sheet=sheet, **options)
        self.results[lesson] = self.instructor.results
        self.unread_edits.discard(lesson)
        self.restored.discard(lesson)
        if not options.get("marks"):
            self.check(lesson)

    def kill(self, lesson):
        self.resend(lesson)
        self.give(self.download(lesson), True, kill_at=self.chance.randrange(24))

    def settle(self, lesson):
        settle_lesson(self, lesson)
        if self.chance.random() < 0.5:
            settle_questions(self)

    def change_mind(self, lesson):
        """The written answer is worth a point more, or what was settled for a student is undone."""
        if self.chance.random() < 0.5:
            self.instructor.set_points(lesson, "written_answer", POINTS + 1)
            self.truth.out_of[lesson] = POINTS + 1
            self.run(lesson)
        else:
            self.run(lesson)
            result = self.chance.choice(self.results[lesson].results)
            self.truth.reopened.add(lesson)
            self.log.append(f"  reopens {result.student.label}")
            self.run(lesson, reopen=[result.student.label])

    def decision(self, token, ticks):
        work = next(work for work in reversed(self.truth.works) if work.token == token)
        number, points = next(self.numbers), self.chance.randint(0, POINTS)
        texts = [f"tick-{number}-{n}" for n in range(POINTS if ticks else 0)]
        given = self.chance.sample(texts, points if ticks else 0)
        made = tuple({"text": text, "value": 1, "given": text in given} for text in texts)
        self.truth.made[number] = Decision(
            number, work, points, made, self.truth.out_of[work.lesson]
        )
        self.log.append(f"  decision {number}: {points} for {token}")
        return self.truth.made[number]

    def mark_in_formgrader(self, lesson, keys=None):
        shown = self.instructor.in_formgrader(lesson)
        if keys is None:
            keys = self.chance.sample(list(shown), min(2, len(shown)))
        if self.tidy and lesson in self.unread_edits:
            return  # Another partner's box might get another mark.
        for token, key in {shown[key]: key for key in keys}.items():
            self.truth.decisions.append(decision := self.decision(token, ticks=False))
            decision.in_old_gradebook = lesson in self.restored
            self.instructor.mark_by_hand(key, lesson, decision.points, decision.comment)
            self.unread_edits.add(lesson)
        if not self.backup or self.chance.random() < 0.3:
            self.backup = (self.instructor.root / "gradebook.db").read_bytes()

    def overrule(self, lesson):
        if works := self.instructor.standing(lesson).works:
            result = self.chance.choice(works)
            decision = self.decision(self.work_in(result.student.file).token, ticks=False)
            self.truth.decisions.append(decision)
            self.instructor.overrule(lesson, result, decision.points, decision.comment)
        self.run(lesson)

    def mark_on_page(self, lesson):
        if not self.results[lesson].works:
            return
        page, marker = self.instructor.marking_page(lesson), self.chance.choice(["one", "two"])
        self.run(lesson)
        by_label = {result.student.label: result for result in self.results[lesson].results}
        decisions = {}
        for _ in range(self.chance.randint(1, 2)):  # A second download corrects the first.
            for at in self.chance.sample(range(len(page["answers"])), min(2, len(page["answers"]))):
                work = self.work_in(by_label[page["answers"][at]["labels"][0]].student.file)
                decisions[at] = self.decision(work.token, ticks=True)
            path = self.instructor.download_marks(page, marker, next(self.numbers), decisions)
            labels = {d: page["answers"][at]["labels"] for at, d in decisions.items()}
            self.marks_files.append((lesson, path, labels))
        if not self.slips(0.3):
            self.bring_marks(lesson, self.marks_files[-1])

    def bring_marks(self, lesson, file=None):
        if files := [file] if file else [one for one in self.marks_files if one[0] == lesson]:
            _, path, labels = self.chance.choice(files)
            self.run(lesson, marks=[path])
            warnings = self.results[lesson].warnings
            refused = [w.values["students"] for w in warnings if w.code == "mark_refused"]
            self.log.append(f"  brings {path.name} {[d.number for d in labels]}, refused {refused}")
            named = {label for students in refused for label in students.split(" and ")}
            self.truth.decisions += [d for d in labels if named.isdisjoint(labels[d])]
            self.check(lesson)

    def restore(self, lesson):
        if self.backup:
            # What no run has seen, nothing can bring back.
            for unread in sorted(self.unread_edits):
                self.run(unread)
            (self.instructor.root / "gradebook.db").write_bytes(self.backup)
            self.restored = set(self.results)
            if self.chance.random() < 0.3:
                self.mark_in_formgrader(lesson)
            if self.chance.random() < 0.5:
                self.check_totals()
            self.run(lesson)

    # The checks.

    def work_in(self, file):
        return next(work for work in reversed(self.truth.works) if content_of(work) == file.content)

    def who_is(self, student, lesson):
        """The person on a student's row of the sheet. None for a row that is on no sheet."""
        for row in student.listed:
            if row.ids:
                return self.known_by[row.ids[-1]]
            return self.venue.participant(lesson, row.sender.account)
        return None

    def check(self, lesson):
        rows = self.instructor.marks(lesson)
        for result in self.results[lesson].results:
            row, person = rows[result.student.label], self.who_is(result.student, lesson)
            if not person:
                require(row["status"] != "graded", "a mark for nobody", row)
                continue
            self.rows.add((lesson, person))
            if row["status"] == "review":
                self.reviewed.add((lesson, person))
            page = self.instructor.feedback(result.student.key, lesson)
            self.truth.check_row(person, lesson, row, page)

    def check_uploads(self, lesson):
        if not self.venue.takes_uploads:
            return
        marks, pages = self.venue.upload(lesson, *self.instructor.uploads(lesson))
        for person, mark in marks.items():
            if self.truth.is_untraceable(person, lesson) and not self.tidy:
                continue
            true = [10 * share for share in self.truth.shares(person, lesson)]
            require(any(abs(mark - one) < 0.006 for one in true), "a wrong upload", person, mark)
        for person, page in pages.items():
            self.truth.check_page(person, page)

    def check_totals(self, settled=False):
        rows, left = self.instructor.totals(), list(self.everyone)
        self.unread_edits.clear()
        self.restored.clear()
        for row in (row for row in rows if row["total"]):
            name = " ".join(reversed(row["name"].split(", ")))
            named = [p for p in left if name in ("", p.name, *p.former_names)]
            named.sort(key=lambda person: person.name != name)
            fitting = [
                person
                for person in named
                for total in self.truth.totals(person, self.results)
                if person in self.people and abs(float(row["total"]) - total) < 0.011
            ]
            fitting += [p for p in named if not settled and self.truth.is_untraceable(p, "lab")]
            fitting += [person for person in named if person not in self.people]
            require(fitting, "a wrong total", row)
            left.remove(fitting[0])
        if settled:
            require(set(left).isdisjoint(self.people), "no total after settling", left, rows)
        return rows


def play(seeds, tidy=False, desk=False):
    """Each seed's term, and its fault or None."""
    with tempfile.TemporaryDirectory() as scratch, small_course(Path(scratch, "course")) as anew:
        for seed in seeds:
            shutil.rmtree(Path(scratch, "Drive"), ignore_errors=True)
            term = Term(seed, anew(), tidy, desk)
            try:
                term.play()
            except Fault as fault:
                yield seed, term, fault
            except Exception:
                yield seed, term, Fault("an error", traceback.format_exc())
            else:
                yield seed, term, None


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    counts = Counter()
    seeds = range(first, first + count)
    for seed, term, fault in play(seeds, tidy="tidy" in sys.argv, desk="desk" in sys.argv):
        counts.update(
            terms=1, rows=len(term.rows), reviews=len(term.reviewed), questions=term.questions
        )
        if fault:
            counts[f"fault: {fault.args[0]}"] += 1
            story = "\n".join(term.log) if "story" in sys.argv else ""
            print(
                f"{story}\nseed {seed}, {type(term.venue).__name__}: {fault.args}"[-9000:],
                flush=True,
            )
    print(dict(counts))
