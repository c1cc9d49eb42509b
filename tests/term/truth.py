"""What really happened in a term, and the checks of the outputs against it."""

import re
from dataclasses import dataclass, field, replace

from tests.term.small_course import POINTS

PENALTY = 25  # Per cent.


class Fault(AssertionError):
    """An output that is not true and is not held. Its first argument is its kind."""


def require(holds, kind, *details):
    if not holds:
        raise Fault(kind, *details)


@dataclass(eq=False)
class Work:
    """One upload. Its number is also its time."""

    number: int
    lesson: str
    sender: object
    team: tuple
    points: int | None  # None for a file that does not open.
    text: str
    late: bool
    data: bytes = field(repr=False)
    token: str = ""  # In its code. Only a file that is sent again has another's.

    def __repr__(self):
        late = ", late" if self.late else ""
        return f"{self.sender} sends {self.token} for {self.team}: {self.points}, {self.text}{late}"

    def names(self, person):
        return self.points is not None and f"'{person.number}'".encode() in self.data

    def is_same_as(self, other):
        parts = ("lesson", "team", "points", "text")
        return all(getattr(self, part) == getattr(other, part) for part in parts)


@dataclass(eq=False)
class Decision:
    number: int  # Also its time.
    work: Work
    points: int
    ticks: tuple
    out_of: int
    # Typed in an older gradebook that no run had seen yet, so it may be about an earlier file.
    in_old_gradebook: bool = False

    @property
    def comment(self):
        return f"comment-{self.number}."


@dataclass
class Truth:
    penalised: bool
    lists_numbers: bool  # If the sheets do not, only a student's own notebooks show their number.
    names_senders: bool
    settled: bool = False
    works: list = field(default_factory=list)  # All that were ever uploaded.
    given: set = field(default_factory=set)  # Those that were in a download given to the course.
    decisions: list = field(default_factory=list)  # Those that the course has been told of.
    made: dict = field(default_factory=dict)  # All decisions, by number.
    reopened: set = field(default_factory=set)  # The lessons in which --reopen was used.
    out_of: dict = field(default_factory=dict)  # What each lesson's written answer is worth now.

    def latest(self, person, lesson):
        """What a person last sent, of all that the course has been given."""
        own = (work for work in self.given if work.lesson == lesson and person in work.team)
        return max(own, key=lambda work: work.number, default=None)

    def is_untraceable(self, person, lesson):
        """Whether only a typing error says that a person has left their team for another."""
        work = self.latest(person, lesson)
        if not work or (work.sender is person and self.names_senders):
            return False
        own = [one for one in self.given if one.team == (person,) and one.lesson != lesson]
        is_known = self.lists_numbers or (own and all(one.names(person) for one in own))
        if is_known and work.names(person):
            return False
        return any(
            person in old.team and old.team != work.team
            for old in self.given
            if old.lesson == lesson
        )

    def decided(self, work):
        """The decisions that may stand: the last on this file, or on this answer of this team."""
        ordered = sorted(self.decisions, key=lambda decision: decision.number)
        on_the_file = [d for d in ordered if d.work.token == work.token]
        on_the_answer = [
            d
            for d in ordered
            if (d.work.lesson, d.work.text) == (work.lesson, work.text)
            and set(work.team) <= set(d.work.team)
        ]
        return [*_last(on_the_file), *_last(on_the_answer)]

    def scores(self, work, by_hand):
        """A late copy costs nothing if the partner had sent the same work on time."""
        earned = work.points + by_hand
        if not (work.late and self.penalised):
            return [earned]
        copies = (one for one in self.works if one.is_same_as(work) and not one.late)
        on_time = [earned for one in copies if one.sender is not work.sender]
        return [earned * (1 - PENALTY / 100), *on_time]

    def shares(self, person, lesson):
        """The shares of a lesson's points that would be true. Without work, that is 0."""
        work, most = self.latest(person, lesson), POINTS + self.out_of[lesson]
        if not work or work.points is None:
            return [] if work else [0]
        return [score / most for d in self.decided(work) for score in self.scores(work, d.points)]

    def check_row(self, person, lesson, row, page):
        """A row of the marks file is true or visibly held, and so is the page that goes with it."""
        work = self.latest(person, lesson)
        self.check_page(person, page or "")
        if row["status"] != "graded" or (self.is_untraceable(person, lesson) and not self.settled):
            return
        require(work and work.points is not None, "a mark without work", person, row)
        copies = [one.token for one in self.given if one.is_same_as(work) and one.token in page]
        require(copies, "the wrong hand-in counts", person, row, work)
        work = replace(work, token=copies[0])
        if row["pending"] == "1":
            own = [d for d in self.decisions if d.work.token == work.token]
            # After --reopen, the other partner's copy may count, and it waits to be marked.
            senders = {one.sender for one in self.works if one.token == work.token}
            is_other_copy = lesson in self.reopened and len(senders) > 1
            may_wait = is_other_copy or all(d.in_old_gradebook for d in own)
            require(may_wait, "a decision is lost", person, row)
            require(float(row["score"]) in self.scores(work, 0), "a wrong mark", person, row, work)
            require("comment-" not in page, "a comment outlives its answer", person, row)
            return
        standing = [d for d in self.decided(work) if d.points == float(row["written_answer"])]
        require(standing, "a wrong mark by hand", person, row, self.decided(work))
        standing = [decision for decision in standing if decision.out_of == self.out_of[lesson]]
        require(standing, "a mark out of other points", person, row)
        scores = self.scores(work, standing[0].points)
        require(float(row["score"]) in scores, "a wrong mark", person, row, work)
        standing = [decision for decision in standing if decision.comment in page]
        require(standing, "a wrong comment", person, row)
        shown = re.findall(r"tick-\d+-\d", page)
        # A mark that formgrader leaves as it is keeps the ticks that add up to it.
        kept = not standing[0].ticks and self._ticks_add_up(shown, standing[0])
        expected = [[tick["text"] for tick in decision.ticks] for decision in standing]
        require(shown in expected or kept, "wrong ticks", person, shown, expected)

    def check_page(self, person, page):
        """Nothing in a person's feedback is about work that is not theirs."""
        for token in re.findall(r"work-\d+-", page):
            teams = [work.team for work in self.works if work.token == token]
            require(any(person in team for team in teams), "another's work in feedback", person)
        for number in re.findall(r"(?:comment|tick)-(\d+)", page):
            about = self.made[int(number)].work
            require(person in about.team, "another's comment in feedback", person, about)

    def totals(self, person, lessons):
        """The totals that would be true, with a missing lesson as 0."""
        sums = [0]
        for lesson in lessons:
            sums = [so_far + share for so_far in sums for share in self.shares(person, lesson)]
        return [round(100 * total / len(lessons), 2) for total in sums]

    def _ticks_add_up(self, shown, decision):
        earlier = (self.made[int(text.split("-")[1])] for text in shown)
        return all(
            one.points == decision.points and one.number < decision.number for one in earlier
        )


def _last(decisions):
    """The last one. If that was typed in an older gradebook, also the one before it."""
    if decisions and decisions[-1].in_old_gradebook:
        return [*_last(decisions[:-1]), decisions[-1]]
    return decisions[-1:]
