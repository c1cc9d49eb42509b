"""Settling a simulated term's reviews and questions, as an instructor who knows the truth."""

from tests.term.instructor import content_of
from tests.term.truth import require

ROUNDS = 10


def settle_lesson(term, lesson):
    """Afterwards, everyone who has handed in must be graded, and truly."""
    was_tidy, term.tidy = term.tidy, True
    term.venue.reveal(lesson)
    last = {work.team: work for work in term.truth.works if work.lesson == lesson}
    for team in term.teams[lesson]:
        if team in last and last[team].points is None and set(team) <= set(term.people):
            term.send(lesson, team)
    # A lesson that needs nothing keeps its sheet, with the names and addresses of that day.
    download, before = term.download(lesson), term.results[lesson]
    statuses = [result.status for result in before.results]
    is_fresh = term.truth.given.issuperset(download.works) and "review" not in statuses
    listed = {term.who_is(result.student, lesson) for result in before.results}
    with_sheet = not is_fresh or listed != set(term.people) or before.blind
    term.give(download, with_sheet)
    if not with_sheet and term.results[lesson].having("review"):
        term.give(download, with_sheet := True)
    given = set()
    for _ in range(ROUNDS):
        if not _settle_some(term, lesson, given):
            break
    term.truth.settled = True
    term.check(lesson)
    term.truth.settled = False
    for result in term.results[lesson].results:
        person = term.who_is(result.student, lesson)
        if person and term.truth.latest(person, lesson):
            require(result.status == "graded", "cannot be settled", person, result.doubts)
    if with_sheet:
        term.check_uploads(lesson)
    term.tidy = was_tidy


def settle_questions(term):
    """Say of each two rows that look alike whether they are one person."""
    for _ in range(3 * ROUNDS):
        rows = [row for row in term.check_totals() if "may be the same person" in row["reason"]]
        if not rows:
            return
        people = {}
        for lesson in term.results:
            term.run(lesson)
            for result in term.results[lesson].results:
                if person := term.who_is(result.student, lesson):
                    people[result.student.person.label] = person
        others = rows[0]["reason"].removeprefix("may be the same person as ").split(";")[0]
        one, other = rows[0]["student"], others.split(" or ")[0]
        if one not in people or other not in people:
            if term.is_over:
                term.instructor.join(one, other, apart=True)
                continue
            return  # One is a row under review, and that comes first.
        term.log.append(f"  {one} and {other}")
        term.instructor.join(one, other, apart=people[one] is not people[other])
        term.questions += 1


def _settle_some(term, lesson, given):
    """One round of --give, else of marking, else of --accept. False if nothing is left."""
    results, give, accept, to_mark = term.results[lesson], {}, [], []
    for result in results.results:
        student, person = result.student, term.who_is(result.student, lesson)
        work = person and term.truth.latest(person, lesson)
        if result.status == "unreadable" and not work:
            give |= {f.code: "" for f in student.sent if f.handed_in and f.code not in given}
        elif result.status != "graded" and (result.doubts or work):
            named = [doubt.values.get("code") for doubt in result.doubts if student.is_placeholder]
            files = [*student.candidates, *(file for file in results.files if file.code in named)]
            files += [file for file in results.files if work and file.content == content_of(work)]
            give |= {file.code: _owners(term, file) for file in files if file.code not in given}
        if result.pending or any("cell" in doubt.values for doubt in result.doubts):
            to_mark.append(student.key)
        elif result.status == "review" and student.file:
            accept.append(student.label)
    term.log.append(f"  {lesson}: give {give}, mark {to_mark}, accept {accept}")
    if give:
        given.update(give)
        term.run(lesson, give=[f"{code}={ids}" for code, ids in give.items()])
    elif to_mark:
        term.mark_in_formgrader(lesson, to_mark)
        term.run(lesson)
    elif accept:
        term.run(lesson, accept=accept)
    return bool(give or to_mark or accept)


def _owners(term, file):
    """The ids of those in the class whose latest work this file is."""
    work, ids = term.work_in(file), []
    for person in work.team:
        latest = term.truth.latest(person, work.lesson)
        if person in term.people and latest and latest.token == work.token:
            ids.append(person.number if term.venue.lists_numbers else person.email)
    return ",".join(ids)
