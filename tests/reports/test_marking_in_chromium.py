"""The marking page as a marker uses it. All the answers are made up."""

import random

import pytest

from rocteach.commands.term import mark
from rocteach.samples import hand_in
from tests.reports.pages import scrolls_sideways, text_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unrun")]

# One sentence for each point of stage1's guide.
POINTS = {
    "stage1": [
        "Both options are 99.6% accurate, since fraud is rare.",
        r"The model has $TPR = \frac{300}{400}$ and an FPR of 0.003.",
        "Blocking nothing catches **no** fraud.",
        "A lower threshold raises both rates.",
    ],
    "stage1-pt": [
        "As duas opções acertam 99,6%, pois a fraude é rara.",
        "O modelo tem TPR de 0,75 e FPR de 0,003.",
        "Não bloquear nada não pega fraude nenhuma.",
        "Um limiar mais baixo aumenta as duas taxas.",
    ],
}
COMMENT = "Work out $TP / P$ for **both** options."


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def download(page, folder):
    with page.expect_download() as started:
        press(page, "d")
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def small_class(classroom, count=3):
    files = {f"s{n}/x.ipynb": hand_in("stage1", written=f"It is s{n}") for n in range(count)}
    classroom.grade("stage1", classroom.hand_in(files))


def shown(page):
    """The student whose answer is on the screen, in a `small_class`."""
    return page.inner_text("#answer").split()[-1]


def written_marks(classroom, *files):
    marks = classroom.grade("stage1", marks=files)
    return {student: row["written_answer"] for student, row in marks.items()}


def test_sixty_answers_are_marked_by_keyboard_alone(classroom, visit):
    chance, files, made = random.Random(0), {}, {}
    for number in range(60):
        edition = "stage1-pt" if number % 5 == 0 else "stage1"
        made[number] = edition, [tick for tick in range(4) if chance.random() < 0.8]
        text = " ".join([f"({number})", *(POINTS[edition][tick] for tick in made[number][1])])
        files[f"student{number}/x.ipynb"] = hand_in(edition, written=text)
    files |= {f"blank{n}/x.ipynb": hand_in("stage1", written="") for n in range(3)}
    classroom.grade("stage1", classroom.hand_in(files))

    page, commented = visit(*mark("stage1", classroom.root)), False
    assert "3 of 63 marked, counting 3 blank" in page.inner_text("#progress")
    for place in range(60):
        if place == 30:
            page.reload()
        assert "student" + (number := page.inner_text("#answer").split(")")[0][1:]) not in (
            page.inner_text("body")
        )
        ticks = made[int(number)][1]
        typed = ["a"] if len(ticks) == 4 else [str(tick + 1) for tick in ticks] or ["0"]
        if 1 not in ticks and not commented:
            typed, commented = [*typed, "c", *COMMENT, "Enter"], True
        elif 1 not in ticks:
            typed.append("q")
        press(page, *typed, "Enter")
    assert "63 of 63 marked" in page.inner_text("#progress")

    # On second thoughts, the first point is worth less and the second more.
    press(page, "v", *"0,5", "Tab", "Tab", *"1.5", "Enter")
    marks = classroom.grade("stage1", marks=[download(page, classroom.folder)])

    assert "Marks taken from the marking page: 60." in classroom.said
    assert {row["pending"] for row in marks.values()} == {"0"}
    report = visit(classroom.output("stage1-report.html"))
    assert [row.get_attribute("title") for row in report.locator("#ticks .rate").all()] == [
        f"{sum(tick in ticks for _, ticks in made.values())} of 60" for tick in range(4)
    ]
    with classroom.gradebook() as gradebook:
        for number, (edition, ticks) in made.items():
            student, worth = f"student{number}", sum([0.5, 1.5, 1, 1][tick] for tick in ticks)
            assert float(marks[student]["written_answer"]) == worth
            submission = gradebook.find_submission(edition, student)
            assert submission.score == float(marks[student]["score"])
            assert not submission.needs_manual_grade
            comment = gradebook.find_comment("written_answer", edition, edition, student)
            assert comment.manual_comment == (None if 1 in ticks else COMMENT)
            listed = text_of(classroom.feedback(student, edition), ".tick")
            assert [sign for sign in listed if sign in "✓✗"] == [
                "✓" if tick in ticks else "✗" for tick in range(4)
            ]
            assert ("Calcula que" if edition == "stage1-pt" else "Calculates") in listed


def test_an_answer_that_is_only_looked_at_or_reset_stays_pending(classroom, visit):
    small_class(classroom, 4)
    page, order = visit(*mark("stage1", classroom.root)), []
    for keys in ([], ["a", "x"], ["c", *"Hm", "Enter"], ["0"]):
        order.append(shown(page))
        press(page, *keys, "Enter")
    marks = written_marks(classroom, download(page, classroom.folder))
    assert [marks[student] for student in order] == ["", "", "", "0"]
    press(page, "u")
    assert shown(page) == order[0]


def test_a_slip_is_undone_and_a_typed_mark_is_checked(classroom, visit):
    small_class(classroom)
    page = visit(*mark("stage1", classroom.root))
    first = shown(page)
    press(page, "1", "2", "a", "Enter", "z")
    assert (shown(page), page.inner_text("#mark")) == (first, "2 / 4")
    press(page, "m", "9", "Enter")
    assert page.inner_text("#mark") == "2 / 4"
    press(page, "Escape", "m", *"3,25", "Enter")
    assert written_marks(classroom, download(page, classroom.folder))[first] == "3.25"
    assert not text_of(classroom.feedback(first, "stage1"), ".tick")


def test_a_comment_is_reworded_for_everyone_who_has_it(classroom, visit):
    small_class(classroom)
    page = visit(*mark("stage1", classroom.root))
    press(page, "a", "c", *"Tpyo", "Enter", "Enter", "a", "q", "Enter", "a")
    page.get_by_role("button", name="Edit").click()
    page.fill("#comment", "Typo")
    press(page, "Enter")
    written_marks(classroom, download(page, classroom.folder))
    comments = [result.grades["written_answer"].comment for result in classroom.results.results]
    assert sorted(comments) == ["", "Typo", "Typo"]


def test_assistants_share_a_class_and_a_later_page_evens_out_their_ticks(classroom, visit):
    small_class(classroom, 4)
    files = []
    for path, value in zip(mark("stage1", classroom.root, 2), ["1", "0.5"], strict=True):
        page = visit(path)
        press(page, "1", "2", "Enter", "1", "2", "v", *value, "Enter")
        files.append(download(page, classroom.folder))
    assert sorted(written_marks(classroom, *files).values()) == ["1.5", "1.5", "2", "2"]
    assert "not worth the same for everyone" in classroom.said

    page = visit(*mark("stage1", classroom.root))
    assert "other values: 2" in page.inner_text("#equalise")
    press(page, "v", *"0.25", "Enter")
    assert set(written_marks(classroom, download(page, classroom.folder)).values()) == {"1.25"}
    assert "not worth the same" not in classroom.said


def test_a_new_page_follows_the_markers_own_changes_and_undoes_nobody_elses(classroom, visit):
    small_class(classroom, 2)
    page = visit(*mark("stage1", classroom.root))
    press(page, "a", "Enter", "a")
    assert set(written_marks(classroom, download(page, classroom.folder)).values()) == {"4"}
    press(page, "x")  # The marker takes the second back, and the instructor the first.
    first = page.evaluate("answers[0].labels[0]")
    classroom.mark_by_hand(first, "stage1", None)
    mark("stage1", classroom.root)
    page.reload()
    assert set(written_marks(classroom, download(page, classroom.folder)).values()) == {""}


def test_the_page_and_formgrader_take_turns(classroom, visit):
    small_class(classroom, 1)
    page = visit(*mark("stage1", classroom.root))
    press(page, "a")
    assert written_marks(classroom, download(page, classroom.folder)) == {"s0": "4"}
    classroom.mark_by_hand("s0", "stage1", 1, "From formgrader.")
    assert written_marks(classroom, download(page, classroom.folder)) == {"s0": "1"}
    assert "nothing new" in classroom.said
    press(page, "1")
    assert written_marks(classroom, download(page, classroom.folder)) == {"s0": "1"}
    assert "The mark for s0 (written_answer) was refused" in classroom.said

    mark("stage1", classroom.root)
    page.reload()
    assert page.inner_text("#mark") == "1 / 4"
    assert "From formgrader." in page.inner_text("#comments [aria-pressed=true]")
    press(page, "1", "2")
    assert written_marks(classroom, download(page, classroom.folder)) == {"s0": "2"}


def test_a_mark_out_of_other_points_is_asked_for_again(classroom, visit):
    small_class(classroom, 1)
    classroom.mark_by_hand("s0", "stage1", 3)
    classroom.grade("stage1")
    for edition in ("stage1", "stage1-pt"):
        classroom.set_points(edition, "written_answer", 10)
    page = visit(*mark("stage1", classroom.root))
    assert page.inner_text("#mark") == "Not marked"
    assert "3 of 4 by hand, but is now worth 10" in page.inner_text("#notice")
    press(page, "1", "2", "3")
    row = classroom.grade("stage1", marks=[download(page, classroom.folder)])["s0"]
    assert (row["status"], row["written_answer"]) == ("graded", "7.5")


def test_a_pair_is_shown_once_with_names_on_request_and_its_text_as_text(classroom, visit):
    text = "</script><img src=x onerror=alert(1)> ![](https://example.org/a.png) " + "w" * 200
    notebook = hand_in("lab", ["ana", "ben"], written=text)
    classroom.grade("lab", classroom.hand_in({"lab.ipynb": notebook}))
    page = visit(*mark("lab", classroom.root), width=390)
    assert page.inner_text("#answer").strip() == text
    assert page.inner_text("#progress") == "0 of 1 marked"
    assert not scrolls_sideways(page) and page.is_hidden("#names")
    press(page, "n", "a")
    assert page.inner_text("#names") == "ana and ben"
    marks = classroom.grade("lab", marks=[download(page, classroom.folder)])
    assert [row["written_answer"] for row in marks.values()] == ["4", "4"]
