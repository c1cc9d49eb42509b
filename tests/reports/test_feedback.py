"""What a student reads. The tests marked slow really grade their notebooks."""

import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from matplotlib.colors import to_rgb

from rocedu.style import WASH
from rocteach import questions
from rocteach.course.folder import Course
from rocteach.course.grades import Grade, Tick
from rocteach.course.master import load_notebook
from rocteach.course.students import Student
from rocteach.grading.results import Result, Status
from rocteach.questions.key import shown
from rocteach.questions.marking import solved
from rocteach.reports.feedback import feedback_notebook, feedback_page
from rocteach.reports.figures import figures
from rocteach.reports.markup import CODE_COLOURS
from rocteach.samples import WRONG, hand_in
from tests.classroom import graded_cell
from tests.reports.pages import scrolls_sideways, text_of

TEST = "test_true_positive_rate"
RIGHT = Grade(TEST, 4, 4, "def f(): ...", "right")
WRONG_TIES = Grade(TEST, 4, 3, "def f(): ...", "wrong", ("ties",), explanation=("Use `>=`.",))


@pytest.fixture(scope="module")
def result(new_course):
    course = Course.open(new_course)

    def make(*grades, edition="stage1", **more):
        student, by_id = Student("ana_7", "Ana <Lima>"), {g.grade_id: g for g in grades}
        return Result(student, course.master(edition), Status.GRADED, grades=by_id, **more)

    return make


def by_hand(grade, score, **more):
    return Grade(**vars(grade) | {"manual_score": score, **more})


def reasons(result):
    return text_of(feedback_page(result), ".reasons")


def test_a_lost_point_has_its_reason_and_a_full_mark_none(result):
    assert reasons(result(WRONG_TIES)) == (
        "Tests that it did not pass: ties and exact matches.Use >=."
    )
    assert reasons(result(RIGHT)) == ""


def test_an_overruled_mark_says_so_and_nothing_that_contradicts_it(result):
    told = "Your instructor gave this mark by hand. The automatic mark was {}."
    assert reasons(result(by_hand(RIGHT, 1))) == told.format(4)
    assert reasons(result(by_hand(WRONG_TIES, 4))) == told.format(3)
    assert reasons(result(by_hand(WRONG_TIES, 3.5))).startswith(told.format(3) + "Tests that")


def test_an_exercise_worth_nothing_still_says_what_was_wrong(result):
    assert "Use >=." in reasons(result(by_hand(WRONG_TIES, None, max_score=0, auto_score=0)))


def test_the_head_accounts_for_the_score(result):
    late = result(RIGHT, Grade("written_answer", 4, None, "Text"), penalty=1)
    head = text_of(feedback_page(late), "header")
    assert "Ana <Lima>" in head and "3 of 24 points" in head and "not marked yet" in head
    assert "You earned 4. Points taken off for late work: 1." in head
    assert "Ana" not in text_of(feedback_page(late, blind=True), "header")


def test_portuguese_has_its_own_words_and_a_decimal_comma(result):
    written = Grade("written_answer", 4, None, "Texto", manual_score=0.5)
    page = feedback_page(
        result(by_hand(WRONG_TIES, 0.25), written, edition="stage1-pt", penalty=0.25)
    )
    text = text_of(page)
    assert "0,5 de 24 pontos" in text and "0,25 / 4" in text and "atraso: 0,25" in text
    assert not re.search(r"\b(Your|You|Tests|clique duplo)\b", text)


def test_answers_and_comments_are_shown_as_markdown_with_formulas(result):
    written = Grade("written_answer", 4, None, r"**It** is $\frac{1}{2}$", comment="*No*: $x^2$")
    page = BeautifulSoup(feedback_page(result(written)), "html.parser")
    assert page.select(".answer strong") and page.select(".answer mfrac")
    assert page.select(".comment em") and page.select(".comment msup")
    assert "manager" in page.text and "Double-click" not in page.text


def test_the_notebook_says_what_the_page_says_and_has_nothing_to_run(result):
    written = Grade("written_answer", 4, None, "<!-- cell -->\n\nIt costs $5", manual_score=2)
    notebook = nbformat.from_dict(json.loads(feedback_notebook(result(WRONG_TIES, written))))
    nbformat.validate(notebook)
    assert [cell.cell_type for cell in notebook.cells] == ["markdown"] * 3
    text = text_of("".join(cell.source for cell in notebook.cells), "div")
    assert "5 of 24 points" in text and "Use >=." in text and "It costs $5" in text


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["stage1", "stage1-pt"])
def test_on_a_phone_every_reason_is_on_the_screen(result, visit, tmp_path, edition):
    wide = "|" + " a long heading |" * 9 + "\n|" + "-|" * 9 + "\n\n$$" + "x + " * 60 + "y$$"
    code = Grade(TEST, 4, 0, "x = " + "y" * 200, "wrong", explanation=(f"`{'0.1,' * 60}`",))
    ticks = (Tick("Says why. " * 9, 4),)
    written = Grade("written_answer", 4, None, wide, manual_score=0, comment="w" * 200, ticks=ticks)
    (tmp_path / "page.html").write_bytes(feedback_page(result(code, written, edition=edition)))
    page = visit(tmp_path / "page.html", width=390)
    assert not scrolls_sideways(page)
    for part in page.locator(".reasons p, .tick, .comment").all():
        box = part.bounding_box()
        assert box["width"] > 300 and box["x"] + box["width"] <= 390


@pytest.mark.slow
@pytest.mark.usefixtures("run_once")
def test_it_shows_what_the_check_shows_and_explains_the_instructors_own_tests(classroom):
    with classroom.editing("stage1") as (master, cells):
        cells["test_roc_points"].source += "\nassert roc_points is None, 'Return lists.'"
        master.cells.append(graded_cell("own_test", "assert accuracy_at is None, 'Not this.'"))
    bodies = {
        "accuracy_at": "return scores.mean()",
        "true_positive_rate": "return 0.123",
        "false_positive_rate": WRONG["false_positive_rate"][0],
    }
    files = {"ana/x.ipynb": hand_in("stage1", bodies=bodies)}
    marks = classroom.grade("stage1", classroom.hand_in(files))

    def about(cell):
        return text_of(classroom.feedback("ana", "stage1"), f"#{cell} .reasons")

    assert "NameError" in about("test_accuracy_at") and "scores.mean()" in about("test_accuracy_at")
    assert "You returned 0.123" in about(TEST) and "It should be" in about(TEST)
    assert "Likely mistake" in about("test_false_positive_rate")
    assert "instructor" in about("test_roc_points") and "right." not in about("test_roc_points")
    assert "instructor" in about("own_test") and marks["ana"]["own_test"] == "0"
    assert "own_test" in text_of(classroom.output("stage1-report.html").read_bytes(), "#rates")


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["quiz", "quiz-pt"])
def test_a_quiz_gives_each_question_its_mistake_and_its_working(classroom, visit, edition):
    notebook = load_notebook(classroom.course.path("release", ".", edition))
    value = questions.value_of(cell.source for cell in notebook.cells)
    keys = {name: solved(name, "s71", value)[1] for name in questions.QUESTIONS}
    first, second, third, *_ = keys
    typed = {first: keys[first].right, second: keys[second].mistakes[0].value}
    lines = {f'{name} = ""': f'{name} = "{shown(one).strip("()")}"' for name, one in typed.items()}
    for cell in notebook.cells:
        for blank, filled in {**lines, 'student_id = ""': 'student_id = "s71"'}.items():
            cell.source = cell.source.replace(blank, filled)
    row = classroom.grade("quiz", classroom.hand_in({"s71/x.ipynb": json.dumps(notebook).encode()}))
    assert [row["s71"][name] for name in (first, second, third)] == ["1", "0", "0"]

    page = visit(classroom.course.path("feedback", "s71", edition), width=390)
    assert not scrolls_sideways(page)
    assert page.locator(".solution").count() == len(keys)
    assert page.locator(".solution[open]").count() == len(keys) - 1
    verdict, mistake = page.locator(f"#test_{second} .reasons p").all_inner_texts()
    right = shown(keys[second].right)
    assert (right if edition == "quiz" else right.replace(".", ",")) in verdict
    assert (keys[second].mistakes[0].name.lower() in mistake.lower()) == (edition == "quiz")


def test_code_has_enough_contrast():
    def luminance(colour):
        shares = [
            share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4
            for share in to_rgb(colour)
        ]
        return 0.2126 * shares[0] + 0.7152 * shares[1] + 0.0722 * shares[2]

    colours = re.findall(r"\.highlight \.\w+ \{ color: (#\w+)", CODE_COLOURS)
    assert len(colours) > 20
    assert min((luminance(WASH) + 0.05) / (luminance(colour) + 0.05) for colour in colours) >= 4.5


@pytest.mark.slow
def test_on_a_phone_a_wide_figure_scrolls_and_stays_legible(result, visit, tmp_path):
    (tmp_path / "page.html").write_bytes(feedback_page(result(RIGHT)))
    page = visit(tmp_path / "page.html", width=390)
    assert not scrolls_sideways(page)
    widths = [image.bounding_box()["width"] for image in page.locator("figure img").all()]
    assert max(widths) > 550
    assert page.locator(".scroll:visible").count() == sum(width > 400 for width in widths)


@pytest.mark.slow
def test_the_figures_are_those_of_the_courses_own_edition(classroom, result):
    with classroom.editing("stage1") as (master, _cells):
        drawing = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
        master.cells += [
            nbformat.v4.new_markdown_cell("## Our own"),
            nbformat.v4.new_code_cell(drawing),
        ]
    *ours, own = figures(Course.open(classroom.root).master("stage1"))
    assert own.caption == "Our own"
    assert len(ours) == len(figures(result().master)) > 0
