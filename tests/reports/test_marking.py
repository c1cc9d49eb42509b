"""What goes into the marking page: the answers, the pair's choices and the guides."""

import base64
import json
from dataclasses import replace

import pytest

from rocteach.commands.term import mark
from rocteach.course.folder import Course
from rocteach.errors import UserError
from rocteach.reports import quoting
from rocteach.reports.guides import load_guide
from rocteach.samples import hand_in
from tests.reports.pages import page_data, text_of

pytestmark = pytest.mark.usefixtures("unrun")

ATTACHED, SAVED = (base64.b64encode(b"\x89PNG" + name).decode() for name in (b"attached", b"saved"))


@pytest.fixture(scope="module")
def course(new_course):
    return Course.open(new_course)


def test_every_written_answer_has_a_question_a_model_and_a_guide_in_its_language(course):
    masters = [master for master in course.masters.values() if master.written]
    assert len(masters) >= 12
    for master in masters:
        guide = load_guide(course, master, "written_answer")
        english = load_guide(course, course.master(master.lesson), "written_answer")
        assert len(guide.ticks) > 1 and guide.key == english.key
        assert (guide.ticks == english.ticks) == (master.language == "en"), master.assignment
        assert sum(tick.value for tick in guide.ticks) == master.points["written_answer"]
        question = quoting.question(master, "written_answer")
        assert len(question) > 100 and "next cell" not in question and "célula" not in question
        assert len(quoting.model_answer(master, "written_answer")) > 100


def own_guide(course, folder, data, name="stage1.md", assignment="stage1"):
    (folder / "guides").mkdir(exist_ok=True)
    (folder / "guides" / name).write_bytes(data)
    return load_guide(replace(course, root=folder), course.master(assignment), "written_answer")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_courses_own_guide_comes_first_and_is_scaled_to_the_points(course, tmp_path, encoding):
    text = "Be kind.\r\n\r\n* (1,5) É\r\n  right.\r\n* (.5)\u00a0Is short.\r\n"
    guide = own_guide(course, tmp_path, text.encode(encoding), assignment="stage1-pt")
    assert [(tick.text, tick.value) for tick in guide.ticks] == [("É right.", 3), ("Is short.", 1)]


@pytest.mark.parametrize("bullet", ["-\u00a0", "  - ", "• ", "2. ", "-", ""])
def test_no_point_is_lost_to_its_bullet(course, tmp_path, bullet):
    guide = own_guide(course, tmp_path, f"- (1) a\n\n{bullet}(1) b".encode())
    assert [tick.text for tick in guide.ticks] == ["a", "b"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"- Is right.", "must begin with its value"),
        (b"- (-1) Is wrong.", "must begin with its value"),
        (b"Nothing.", "from 1 to 9 points"),
        (b"- (1) a\n" * 10, "from 1 to 9 points"),
    ],
)
def test_a_faulty_guide_is_refused(course, tmp_path, data, cause):
    with pytest.raises(UserError, match=cause):
        own_guide(course, tmp_path, data)


def test_a_translation_must_have_the_guides_points(course, tmp_path):
    own_guide(course, tmp_path, b"- (1) a\n- (1) b")
    with pytest.raises(UserError, match="the same 2 points"):
        own_guide(course, tmp_path, b"- (1) a", "stage1.pt_BR.md", "stage1-pt")


def test_a_pairs_answer_comes_once_with_its_picture_its_choices_and_its_outputs(classroom):
    notebook = json.loads(hand_in("lab", ["ana", "ben"], written="See ![](attachment:image.png)"))
    for cell in notebook["cells"]:
        if cell["id"] == "written":
            cell["attachments"] = {"image.png": {"image/png": ATTACHED}}
        elif 'choice_of_model = "RF"' in cell["source"]:
            cell["source"] = cell["source"].replace('"RF"', '"kNN"', 1)
            cell["outputs"] = [{"output_type": "stream", "text": "finds <31> of 52"}]
        elif "open_test_set = False" in cell["source"]:
            cell["source"] = cell["source"].replace("= False", "= True")
            cell["outputs"] = [{"output_type": "display_data", "data": {"image/png": SAVED}}]
    classroom.grade("lab", classroom.hand_in({"lab.ipynb": json.dumps(notebook).encode()}))
    [answer] = page_data(*mark("lab", classroom.root))["answers"]
    shown = text_of(answer["choices"], "pre")
    assert shown.startswith('choice_of_model = "kNN" wanted_recall = 0.8 finds <31> of 52')
    assert "open_test_set = True" in shown and SAVED in answer["choices"]
    assert ATTACHED in answer["html"] and ATTACHED in classroom.feedback("ben", "lab")


@pytest.mark.slow
def test_a_split_gives_each_answer_to_one_marker_and_shares_the_unmarked_evenly(classroom):
    files = {f"s{n}/x.ipynb": hand_in("stage1", written=f"{n}" * (n < 9)) for n in range(11)}
    classroom.grade("stage1", classroom.hand_in(files))
    for number in range(3):
        classroom.mark_by_hand(f"s{number}", "stage1", 4)
    whole = mark("stage1", classroom.root)
    parts = [page_data(path)["answers"] for path in mark("stage1", classroom.root, 3)]
    labels = sorted(label for part in parts for answer in part for label in answer["labels"])
    assert labels == sorted(f"s{n}" for n in range(11))
    assert [sum(a["standing"] is None and not a["blank"] for a in p) for p in parts] == [2, 2, 2]
    assert not whole[0].exists()
    with pytest.raises(UserError, match="1 or more"):
        mark("stage1", classroom.root, 0)
