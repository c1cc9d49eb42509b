"""A seeded term with everyday slips, played against the truth. All its people are made up.

After every run, each mark, tick, comment and total must be the true one or be visibly held, and
no feedback may hold anything about another student. Settling the reviews truthfully must then
reach the truth. To play many terms:  python -m tests.term.simulation FIRST_SEED COUNT [desk]

A slip that leaves no evidence at all is not played. In a Drive folder, that is typing the id of a
classmate who has sent nothing. One is played, and checked only once it is settled: a new partner's
id is mistyped. That hand-in is up for review, but nothing shows whose earlier work it replaces.
"""

import io
import itertools
import random
import shutil
import sys
import tempfile
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.term.at_the_desk import DeskInstructor
from tests.term.instructor import Instructor, Killed, content_of, killed_at
from tests.term.small_course import POINTS, hand_in, small_course
from tests.term.truth import PENALTY, Decision, Fault, Truth, Work, require
from tests.term.venues import VENUES, DriveFolder, Person

NAMES = ["Ana Silva", "Bruno Silva", "Chen Wei", "Débora Lima", "Emil Novak", "Fay Ito", "Gil Roy"]
STEPS = 5  # In each lesson, after its first download.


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
        self.everyone, self.people, self.log = [], [], []
        for name in NAMES[:4]:
            self.new_person(name)
        if self.chance.random() < 0.5:
            self.new_person(self.chance.choice(NAMES[:2]))  # A namesake.
        self.venue = VENUES[seed % len(VENUES)](self.people, self.chance)
        self.truth = Truth(penalised=self.venue.tells_lateness)
        self.results, self.teams, self.downloads, self.marks_files = {}, {}, [], []
        self.past_deadline, self.unread_edits, self.backup = set(), set(), None
        self.known_by = {}  # Every id that a sheet has had, and whose it is.
        self.rows, self.reviewed, self.questions = set(), set(), 0

    def play(self):
        for lesson in self.chance.choice(
            [("stage1", "stage2"), ("stage1", "lab"), ("stage1", "lab")]
        ):
            self.open(lesson)
            for _ in range(STEPS):
                moves = [
                    self.resend,
                    self.give_download,
                    self.mark_in_formgrader,
                    self.mark_on_page,
                ]
                if self.has_desk:
                    moves += [self.overrule]
                if not self.tidy:
                    moves += [self.resend, self.give_old_download, self.bring_marks, self.restore]
                    moves += [self.change_class, self.swap_partners, self.kill]
                move, about = (
                    self.chance.choice(moves),
                    self.chance.choice([lesson, lesson, "stage1"]),
                )
                self.log.append(f"{move.__name__} {about}")
                move(about)
            self.give_download(lesson)
        self.check_totals()
        self.settle()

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
        size, people = (
            2 if lesson == "lab" else 1,
            self.chance.sample(self.people, len(self.people)),
        )
        self.teams[lesson] = [tuple(people[at : at + size]) for at in range(0, len(people), size)]
        self.venue.open(lesson, self.teams[lesson])
        for at, team in enumerate(self.teams[lesson]):
            if at == 0 or not self.slips(0.25):
                self.send(lesson, team)
        self.give_download(lesson)

    def send(self, lesson, team):
        number, sent = next(self.numbers), [w for w in self.truth.works if w.lesson == lesson]
        own = [work for work in sent if work.team == team]
        sender = own[-1].sender if own and not self.slips(0.2) else self.chance.choice(team)
        text, points = f"Answer {number}.", self.chance.randint(0, POINTS)
        if own and (self.tidy or self.chance.random() < 0.3):
            text, points = own[-1].text, max(points, own[-1].points) if self.tidy else points
        elif sent and self.slips(0.3):
            text = self.chance.choice(sent).text  # The same answer as somebody else's.
        ids, token = [person.number for person in team], f"work-{number}-"
        # With the same answers and the same id, two students' files would be one piece of work.
        if self.slips(0.15) and not any((w.text, w.points) == (text, points) for w in sent):
            ids[self.chance.randrange(len(ids))] = self.mistyped_id(lesson, team)
        data = hand_in(lesson, ids, points, text, token)
        # The student goes back to an earlier file. One that was once on time would not be late.
        if len(own) > 1 and own[0].late == (lesson in self.past_deadline) and self.slips(0.3):
            first = own[0]
            sender, points, text, data, token = (
                first.sender,
                first.points,
                first.text,
                first.data,
                first.token,
            )
        late = lesson in self.past_deadline
        self.truth.works.append(Work(number, lesson, sender, team, points, text, late, data, token))
        self.venue.submit(lesson, sender, data, late)
        self.log.append(
            f"  {sender} sends {token} for {team} as {ids}: {points}, {text} late={late}"
        )

    def mistyped_id(self, lesson, team):
        others = [person for person in self.people if person not in team]
        if not (self.venue.names_senders and self.venue.lists_numbers and lesson != "lab"):
            latest = ((person, self.truth.latest(person, lesson)) for person in others)
            others = [p for p, work in latest if work and p.number.encode() in work.data]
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
        person, change = self.chance.choice(self.people), self.chance.randrange(3)
        if change == 0 or "lab" in self.teams:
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
        partly = is_again and not isinstance(self.venue, DriveFolder) and self.slips(0.25)
        self.downloads.append(download := self.download(lesson, only_new=partly))
        with_sheet = not (is_again and self.slips(0.25))
        if self.give(download, with_sheet) and with_sheet and not partly:
            self.check_uploads(lesson)

    def give_old_download(self, lesson):
        if not isinstance(self.venue, DriveFolder):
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
        if not options.get("marks"):
            self.check(lesson)

    def kill(self, lesson):
        self.resend(lesson)
        self.give(self.download(lesson), True, kill_at=self.chance.randrange(24))

    def decision(self, token, ticks):
        work = next(work for work in reversed(self.truth.works) if work.token == token)
        number, points = next(self.numbers), self.chance.randint(0, POINTS)
        texts = [f"tick-{number}-{n}" for n in range(POINTS if ticks else 0)]
        given = self.chance.sample(texts, points if ticks else 0)
        made = tuple({"text": text, "value": 1, "given": text in given} for text in texts)
        self.truth.made[number] = Decision(number, work, points, made)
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
            for unread in sorted(
                self.unread_edits
            ):  # What no run has seen, nothing can bring back.
                self.run(unread)
            (self.instructor.root / "gradebook.db").write_bytes(self.backup)
            if self.chance.random() < 0.3:
                self.mark_in_formgrader(lesson)
            if self.chance.random() < 0.5:
                self.check_totals()
            self.run(lesson)

    # The checks.

    def work_in(self, file):
        return next(work for work in reversed(self.truth.works) if content_of(work) == file.content)

    def who_is(self, student):
        """The person on a student's row of the sheet. None for a row that is on no sheet."""
        return self.known_by[student.listed[0].ids[-1]] if student.listed else None

    def check(self, lesson):
        rows = self.instructor.marks(lesson)
        for result in self.results[lesson].results:
            row, person = rows[result.student.label], self.who_is(result.student)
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
            true = [10 * (score or 0) / (2 * POINTS) for score in self.truth.scores(person, lesson)]
            require(any(abs(mark - one) < 0.006 for one in true), "a wrong upload", person, mark)
        for person, page in pages.items():
            self.truth.check_page(person, page)

    def check_totals(self, settled=False):
        rows, left = self.instructor.totals(), list(self.everyone)
        self.unread_edits.clear()
        for row in (row for row in rows if row["total"]):
            fitting = [
                person
                for person in left
                if person.name in (row["name"], " ".join(reversed(row["name"].split(", "))))
                if person not in self.people
                or (not settled and self.truth.is_untraceable(person, "lab"))
                or any(
                    abs(float(row["total"]) - one) < 0.011
                    for one in self.truth.totals(person, self.results)
                )
            ]
            require(fitting, "a wrong total", row)
            left.remove(min(fitting, key=lambda person: person not in self.people))
        if settled:
            require(set(left).isdisjoint(self.people), "no total after settling", left, rows)
        return rows

    # Settling every review as somebody who knows the truth.

    def settle(self):
        self.log.append("settles")
        self.tidy = True
        for lesson in self.results:
            # A lesson that needs nothing keeps its sheet, with the addresses of that day.
            download = self.download(lesson)
            rows = [result.status for result in self.results[lesson].results]
            is_fresh = self.truth.given.issuperset(download.works) and "review" not in rows
            self.give(download, with_sheet=not is_fresh or len(rows) != len(self.people))
            given = set()
            for _ in range(8):
                if not self.settle_some(lesson, given):
                    break
            self.truth.settled = True
            self.check(lesson)
            self.truth.settled = False
            for result in self.results[lesson].results:
                person = self.who_is(result.student)
                if person and self.truth.latest(person, lesson):
                    require(result.status == "graded", "cannot be settled", person, result.doubts)
            if not is_fresh:
                self.check_uploads(lesson)
        for _ in range(12):
            if not self.settle_a_question():
                break
        self.check_totals(settled=True)

    def settle_some(self, lesson, given):
        """One round of --give, else of marking, else of --accept. False if nothing is left."""
        results, give, accept, to_mark = self.results[lesson], {}, [], []
        for result in results.results:
            student, person = result.student, self.who_is(result.student)
            work = person and self.truth.latest(person, lesson)
            is_held = result.status != "graded" and (result.doubts or work)
            files = [f for f in [student.file, *student.rivals] if f] if is_held else []
            files += [
                f for f in results.files if work and is_held and f.content == content_of(work)
            ]
            for file in files:
                true = self.work_in(file)
                team = [p for p in true.team if p in self.people]
                team = [
                    p
                    for p in team
                    if (own := self.truth.latest(p, lesson)) and own.token == true.token
                ]
                if file.code not in given:
                    give[file.code] = ",".join(
                        p.number if self.venue.lists_numbers else p.email for p in team
                    )
            if result.pending or any("cell" in doubt.values for doubt in result.doubts):
                to_mark.append(student.key)
            elif result.status == "review" and student.file:
                accept.append(student.label)
        self.log.append(f"  {lesson}: give {give}, mark {to_mark}, accept {accept}")
        if give:
            given.update(give)
            self.run(lesson, give=[f"{code}={ids}" for code, ids in give.items()])
        elif to_mark:
            self.mark_in_formgrader(lesson, to_mark)
            self.run(lesson)
        elif accept:
            self.run(lesson, accept=accept)
        return bool(give or to_mark or accept)

    def settle_a_question(self):
        """Say of two rows that look alike whether they are one person. False if none do."""
        rows = [row for row in self.check_totals() if "may be the same person" in row["reason"]]
        if not rows:
            return False
        people = {}
        for lesson in self.results:
            self.run(lesson)
            for result in self.results[lesson].results:
                if person := self.who_is(result.student):
                    people[result.student.person.label] = person
        one = rows[0]["student"]
        other = (
            rows[0]["reason"]
            .removeprefix("may be the same person as ")
            .split(";")[0]
            .split(" or ")[0]
        )
        self.log.append(f"  {one} and {other}")
        self.instructor.join(one, other, apart=people.get(one, 1) is not people.get(other, 2))
        self.questions += 1
        return True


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
