"""The grades for a quiz's questions, read from its cells. Nothing is run."""

from rocteach import questions
from rocteach.course.grades import Grade
from rocteach.course.master import Master
from rocteach.course.notes import Note, note
from rocteach.handins.submission import Submission


def marked_quiz(
    master: Master, submission: Submission
) -> tuple[dict[str, questions.Answer], str, str]:
    """The answers by question, and the id and quiz value that the numbers were drawn from."""
    cells = [(cell.grade_id, cell.source) for cell in submission.cells if cell.is_code]
    shown = [*{value for _, value in submission.shown_for}]
    typed = questions.value_of(source for _, source in cells)
    who = "".join(submission.ids[:1])
    value = shown[0] if len(shown) == 1 else typed or _value(master)
    return questions.mark(cells, who, value), who, value


def grade_quiz(master: Master, submission: Submission) -> list[Grade]:
    answers, who, value = marked_quiz(master, submission)
    doubts = _doubts(master, submission, who, value)
    grades = []
    for test in master.tests:
        if answer := answers.get(test.question):
            if answer.ambiguous:
                typed = [text[:80] for text in (answer.typed, *answer.others[:3]) if text]
                doubts.append(note("quiz_ambiguous", question=answer.question, typed=typed))
            grades.append(
                Grade(
                    test.grade_id,
                    test.points,
                    test.points * answer.share,
                    work=answer.typed,
                    status=_status(answer),
                    mistakes=(answer.mistake,) if answer.mistake else (),
                    doubts=tuple(doubts),
                )
            )
            doubts = []
    return grades


def _status(answer: questions.Answer) -> str:
    if answer.well_formed:
        return "right" if answer.share else "wrong"
    return "wrong kind" if answer.typed else "not tried"


def _doubts(master: Master, submission: Submission, who: str, value: str) -> list[Note]:
    doubts = []
    if not who and submission.attempted:
        doubts.append(note("quiz_without_id"))
    if value != _value(master) or any(shown != value for _, shown in submission.shown_for):
        doubts.append(note("other_quiz"))
    if who and (others := {id_ for id_, _ in submission.shown_for} - {questions.plain_id(who)}):
        doubts.append(note("quiz_shown_for_other", shown=sorted(others)[:4], id=who))
    code = "\n".join(cell.source for cell in submission.cells if cell.is_code)
    if missing := [test.question for test in master.tests if test.question not in code]:
        doubts.append(note("quiz_question_missing", questions=missing))
    return doubts


def _value(master: Master) -> str:
    return questions.value_of(c.source for c in master.notebook.cells if c.cell_type == "code")
