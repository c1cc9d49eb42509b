"""One student's grade for one graded cell, and the part of it that is given by hand."""

from dataclasses import dataclass

from rocteach.course.notes import Note


@dataclass(frozen=True)
class Tick:
    """One point of a marking guide, and whether a written answer makes it."""

    text: str  # In Markdown.
    value: float
    given: bool = False


@dataclass(frozen=True)
class ManualGrade:
    """What the instructor gave by hand for one question of one file. An empty one takes it back."""

    file: str  # The file's code.
    grade_id: str
    content: str  # The file's bytes are kept under this digest.
    answer: str  # A digest of the student's answer to the question.
    out_of: float
    points: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    ticks: tuple[Tick, ...] = ()
    doubt: Note | None = None  # Formgrader has shown something else as well.
    time: int = 0  # Larger for a later one.
    marker: str = ""  # The browser whose marking page made it, if any.

    @property
    def total(self) -> float | None:
        """The points with the extra credit. None if neither is given."""
        if self.points is None and not self.extra_credit:
            return None
        return (self.points or 0) + (self.extra_credit or 0)


@dataclass(frozen=True)
class PageMark:
    """What one marker's page has sent for one answer. The next download is compared with it."""

    page: str
    revision: int
    time: int  # Of the `ManualGrade` that the marker knows of.
    points: float | None
    ticks: tuple[Tick, ...]
    comment: str


@dataclass(frozen=True)
class Grade:
    """Named as in nbgrader's gradebook, with the reasons that the gradebook has no place for."""

    grade_id: str
    max_score: float
    auto_score: float | None  # None for an answer that must be marked by hand.
    work: str = ""  # The code, text or value that the student wrote for it.
    status: str = ""  # As in `Verdict`: right, wrong, crashed, not tried and so on.
    missed: tuple[str, ...] = ()  # The aspects that failed, as keys of `ASPECTS`.
    mistakes: tuple[str, ...] = ()  # Their English names.
    explanation: tuple[str, ...] = ()  # Why points were lost, in the student's language.
    notes: tuple[Note, ...] = ()
    doubts: tuple[Note, ...] = ()

    # What the instructor gave by hand.
    manual_score: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    ticks: tuple[Tick, ...] = ()  # Empty unless the mark is their sum on the marking page.

    @property
    def score(self) -> float | None:
        """The points that count, or None while the answer waits to be marked."""
        given = self.auto_score if self.manual_score is None else self.manual_score
        return None if given is None else given + (self.extra_credit or 0)

    @property
    def by_hand(self) -> bool:
        return self.manual_score is not None or bool(self.extra_credit)
