"""Adding a lesson, changing it and adding a language, as docs/authoring.md describes."""

import json
import shutil

import nbformat
import pytest

from rocteach.building import catalogues, prediction
from rocteach.building.archive import unpack
from rocteach.building.build import build
from rocteach.building.layout import check_layout
from rocteach.building.lesson import Cell
from rocteach.building.texts import rewrite, texts
from rocteach.errors import UserError
from rocteach.lessons import lessons
from rocteach.material import notebook_path

LESSON = "specificity/lesson"
PRINTING = '\n```python\nprint(_(f"Half is {1 / 2}"))  # a comment\n```\n'
PREDICTION = """\
<!-- #region role="predict" name="p" -->
Which?

- [x] This.
  > Yes.
- [ ] That.
  > No.
<!-- #endregion -->
"""


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def add_lesson(root, name, text):
    (root / "notebooks" / name).mkdir()
    (root / "notebooks" / name / "lesson.md").write_text(text, encoding="utf-8")


def translate(root, part, **texts):
    catalogue = catalogues.read(root, "es", part)
    for message in catalogue:
        for start, text in texts.items():
            if str(message.id).lstrip("# ").startswith(start):
                message.string = text
    catalogues.write(catalogue, catalogues.path_of(root, "es", part))


def add_spanish(root):
    for package in ("rocedu", "rocteach"):
        (root / package).mkdir(exist_ok=True)
    catalogues.update(root, "es")


@pytest.mark.slow
def test_a_lesson_and_its_translation_are_one_folder(tmp_path, lesson, rocteach):
    append(lesson / "lesson.md", f"\n{PREDICTION}{PRINTING}")
    add_lesson(tmp_path, "other", "---\nplace: 1\n---\n\n# Another lesson\n")
    assert "lesson.es.po: not translated: 'a comment'" in rocteach("translate", "es")
    translate(tmp_path, LESSON, How="# Una lección", Half='La "mitad" es {1 / 2}')
    translate(tmp_path, "specificity/exercises", The="Los enfermos no cuentan.")
    translate(tmp_path, "messages", No="Todavía no.")
    assert "need translating" in rocteach("build", "specificity", "specificity-es", "other-es")

    english, spanish = (
        nbformat.read(notebook_path(tmp_path, "solutions", name), 4).cells
        for name in ("specificity", "specificity-es")
    )
    assert english[0].source.endswith("We estimate 10 minutes.")
    (check,) = (cell for cell in english if cell.id == "test-specificity_at")
    assert "specificity_at: right" in check.outputs[0].data["text/plain"]
    assert spanish[0].source == "# Una lección"
    assert spanish[-2].outputs[0].text == 'La "mitad" es 0.5\n'

    text = notebook_path(tmp_path, "release", "specificity-es").read_text(encoding="utf-8")
    packed = unpack(text)
    assert "np.mean(score" not in text
    assert packed["rocedu/datasets/clinic.csv"] == (lesson / "clinic.csv").read_bytes()
    messages = packed["rocedu/generated/locale/es/LC_MESSAGES/rocedu.mo"]
    assert "Todavía".encode() in messages and b"Los enfermos" in messages

    installed = tmp_path / "rocedu" / "generated"
    assert (installed / "data" / "clinic.csv").exists()
    checks = json.loads((installed / "checks.json").read_bytes())["exercises"]
    assert [check["name"] for check in checks] == ["specificity_at"]

    # Its exercise, prediction, data and translations have left no trace in the other lesson.
    others = [notebook_path(tmp_path, folder, "other-es") for folder in ("release", "solutions")]
    before = [path.read_bytes() for path in others]
    shutil.rmtree(lesson)
    others[0].unlink()
    rocteach("build", "other-es")
    assert [path.read_bytes() for path in others] == before


def test_lessons_come_in_the_order_of_their_places(tmp_path, lesson):
    add_lesson(tmp_path, "a", "---\nplace: 10\n---\n# A")
    add_lesson(tmp_path, "z", "\ufeff\r\n--- \r\nplace: 1\r\n---\r\n# Z")
    assert list(lessons(tmp_path)) == ["z", "specificity", "a"]
    check_layout(tmp_path)


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("lesson.md", "---\nplace", "place", "must begin with"),
        ("lesson.md", "place: 1.5\n", "", "missing required field `place`"),
        ("lesson.md", "data:", "date:", "unknown field `date`"),
        ("lesson.md", "[clinic.csv]", "[clinic.csv", "front matter"),
        ("lesson.md", "[clinic.csv]", "[clinics.csv]", "asks for clinics.csv"),
        ("lesson.md", "[clinic.csv]", "[../common/open.md]", "asks for ../common"),
        ("lesson.md", "data: [clinic.csv]\n", "", "nothing reads clinic.csv"),
        ("lesson.md", "def specificity_at", "def novel", "asks for novel, so define it"),
        ("lesson.md", ' role="answer"', "", "has specificity_at, so give it a cell"),
        ("lesson.md", "def specificity_at", "class A", "defines no function"),
        ("lesson.md", '"answer"', '"awnser"', "unknown role 'awnser'"),
        ("lesson.md", '{{ minutes("core") }}', "{{minutes(core)}}", "in the form"),
        ("exercises.py", "at(y, score, t).fpr", "at(y, score, t).fdr", "line 6: AttributeError"),
    ],
)
def test_a_lesson_that_is_set_up_wrongly_is_refused(tmp_path, lesson, file, old, new, says):
    edit(lesson / file, old, new)
    with pytest.raises(UserError, match=says):
        build(tmp_path)
    assert not (tmp_path / "release").exists()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("specificity/exercises.py", "specificity/exercise.py", "nothing reads exercise.py"),
        ("specificity/lesson.md", "specificity/text.md", "specificity is not a lesson"),
        ("specificity/lesson.md", "short.md", "short.md is not a lesson"),
        ("specificity/exercises.py", "specificity/lesson.pt.po", "in none of the languages"),
        ("specificity", "lesson-2", "name the folder"),
        ("specificity", "quiz", "name the folder"),
    ],
)
def test_a_file_that_is_out_of_place_is_refused(tmp_path, lesson, old, new, says):
    (lesson.parent / old).rename(lesson.parent / new)
    with pytest.raises(UserError, match=says):
        check_layout(tmp_path)


def test_two_lessons_cannot_share_a_place_or_a_name(tmp_path, lesson):
    append(lesson / "lesson.md", f"\n{PREDICTION}")
    shutil.copytree(lesson, lesson.with_name("twin"))
    with pytest.raises(UserError, match="specificity_at is defined in .* and again in"):
        check_layout(tmp_path)
    (lesson.with_name("twin") / "exercises.py").unlink()
    with pytest.raises(UserError) as refused:
        check_layout(tmp_path)
    for thing in ("the place 1.5", "the prediction p", "the data file clinic.csv"):
        assert f"twin: specificity has {thing} too" in str(refused.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "says"),
    [
        ('```python role="use"\n1 / 0\n```', "ZeroDivisionError"),
        ("It is 0.4<!--= x -->.\n\n```python\nx = 0.5\n```", "0.4 is quoted, but x gives 0.5"),
    ],
)
def test_a_lesson_that_fails_when_it_runs_is_not_built(tmp_path, lesson, cells, says):
    shutil.rmtree(lesson)
    add_lesson(tmp_path, "short", f"---\nplace: 1\n---\n\n# Short\n\n\n{cells}\n")
    with pytest.raises(UserError, match=says):
        build(tmp_path, ["short"])
    assert not (tmp_path / "release").exists()


def test_a_translation_goes_stale_when_its_english_changes(tmp_path, lesson):
    def problems():
        return [p for p in catalogues.problems(tmp_path, "es") if "'# " in p and "lesson.es" in p]

    edit(lesson / "lesson.md", "minutes.", "minutes, not 2<!--= 1 + 1 -->.")
    add_spanish(tmp_path)
    translate(tmp_path, LESSON, How="# Una lección")
    assert problems() == []

    edit(lesson / "lesson.md", "1 + 1", "4 / 2")
    assert problems() == []

    edit(lesson / "lesson.md", "in peace", "alone")
    assert ["not translated" in problem for problem in problems()] == [True]
    catalogues.update(tmp_path, "es")
    assert ["older than its English" in problem for problem in problems()] == [True]
    assert "# Una lección" not in catalogues.usable(tmp_path, "es", LESSON).values()


def test_a_translation_cannot_change_the_code(tmp_path, lesson):
    append(lesson / "lesson.md", PRINTING)
    add_spanish(tmp_path)
    translate(tmp_path, LESSON, Half="La mitad es {1 / 3}")
    assert any("{fields} differ" in problem for problem in catalogues.problems(tmp_path, "es"))
    assert catalogues.usable(tmp_path, "es", LESSON) == {}


@pytest.mark.parametrize("code", ["klingon", "en", "en_GB", "../es"])
def test_a_language_needs_a_code_of_its_own(tmp_path, code):
    with pytest.raises(UserError, match="language code|already has"):
        catalogues.update(tmp_path, code)


def test_only_marked_text_in_code_is_translated():
    source = '''\
def f(x):
    """One.

    Two.
    """
    ### BEGIN SOLUTION
    return g("# plain", _("three"), _(f"four {x}"))  # five
    ### END SOLUTION
x = "?"  # @param ["?"]'''
    cell = Cell("code", source, "", "", "", "")
    assert texts(cell) == ["One.\n\nTwo.", "three", "four {x}", "five"]
    expected = source.replace('_("three")', '"three"').replace('_(f"four {x}")', 'f"four {x}"')
    assert rewrite(cell, str) == expected


@pytest.mark.parametrize(
    "options",
    ["- [ ] A\n  > a\n- [ ] B\n  > b", "- [x] A\n  > a\n- [x] B\n  > b", "- [x] A\n- [ ] B\n  > b"],
)
def test_a_prediction_needs_one_right_option_and_every_explanation(options):
    with pytest.raises(UserError, match="exactly one"):
        prediction.parse(f"Which?\n\n{options}")
