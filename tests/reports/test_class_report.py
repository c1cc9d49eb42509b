"""What the instructor reads: the class report, the marks file and the terminal."""

import csv
import shlex
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from rocteach.commands.term import mark, totals
from rocteach.reports.escaping import write_csv
from rocteach.samples import WRONG, blank, hand_in
from tests.classroom import MOODLE, moodle
from tests.reports.pages import scrolls_sideways, text_of


def report(classroom, lesson="stage1"):
    return classroom.output(f"{lesson}-report.html").read_bytes()


@pytest.mark.usefixtures("unrun")
def test_an_untouched_notebook_needs_you_and_each_student_links_to_their_feedback(classroom):
    files = {"João #1/x.ipynb": hand_in("stage1"), "ben/x.ipynb": blank("stage1")}
    classroom.grade("stage1", classroom.hand_in(files))
    needs_you = text_of(report(classroom), "#needs-you")
    assert "wrong file" in needs_you and "rocteach grade stage1 --accept ben" in needs_you
    links = BeautifulSoup(report(classroom), "html.parser").select("#students a")
    assert [classroom.output(unquote(link["href"])).is_file() for link in links] == [True, True]


@pytest.mark.slow
@pytest.mark.usefixtures("run_once")
@pytest.mark.parametrize("folder", ["ana o'neil", "$ana", "Lima, Ana_101_assignsubmission_file"])
def test_a_choice_between_two_files_gives_both_scores_and_commands_to_copy(classroom, folder):
    files = {
        f"{folder}/a.ipynb": hand_in("stage1"),
        f"{folder}/b.ipynb": hand_in("stage1", bodies={"roc_points": None}),
    }
    classroom.grade("stage1", classroom.hand_in(files))
    for said in (text_of(report(classroom), "#needs-you"), classroom.said):
        assert "earns 20 automatic points" in said and "earns 16 automatic points" in said
    commands = BeautifulSoup(report(classroom), "html.parser").select(".command")
    scores = set()
    for *start, ruling in (shlex.split(command.text) for command in commands):
        assert start == ["rocteach", "grade", "stage1", "--give"]
        [row] = classroom.grade("stage1", give=[ruling]).values()
        scores.add((row["status"], row["score"]))
    assert scores == {("graded", "20"), ("graded", "16")}


@pytest.mark.slow
@pytest.mark.usefixtures("run_once")
def test_pass_rates_and_mistakes_count_an_exercise_that_is_worth_nothing(classroom):
    classroom.set_points("stage1", "test_accuracy_at", 0)
    wrong = {name: WRONG[name][0] for name in ("accuracy_at", "true_positive_rate")}
    files = {"ana/x.ipynb": hand_in("stage1"), "ben/x.ipynb": hand_in("stage1", bodies=wrong)}
    classroom.grade("stage1", classroom.hand_in(files))
    page = BeautifulSoup(report(classroom), "html.parser")
    rates = {row.code.text: row["title"] for row in page.select("#rates .rate")}
    assert rates["accuracy_at"] == "1 full, 0 part, 1 none"
    assert rates["true_positive_rate"] == "1 full, 1 part, 0 none"
    assert "true_positive_rate" in text_of(report(classroom), "#mistakes")


@pytest.mark.slow
@pytest.mark.usefixtures("unrun")
def test_a_penalty_and_the_change_that_it_makes_show_everywhere(classroom):
    handins = classroom.hand_in({moodle("João Lima", 102): hand_in("stage1", ["0072"])})
    classroom.grade("stage1", handins, MOODLE)
    assert "Late, with nothing taken off: João Lima_102" in text_of(report(classroom), "p")
    row = classroom.grade("stage1", late_penalty=25)["João Lima_102"]
    assert (row["score"], row["penalty"], row["name"]) == ("15", "5", "João Lima")
    assert "points taken off for late work: 5" in row["notes"]
    assert "João Lima_102: 20 -> 15" in classroom.said
    assert "João Lima_102: 20 → 15" in text_of(report(classroom), "#changes")
    feedback = classroom.feedback(classroom.results.works[0].student.key, "stage1")
    assert "You earned 20. Points taken off for late work: 5." in feedback


@pytest.mark.slow
@pytest.mark.usefixtures("unrun")
def test_blind_marking_stays_blind_in_everything_that_the_instructor_reads(classroom, capsys):
    files = {
        moodle("Participant", 101, "Ana Silva.ipynb"): hand_in("stage1", ["s0071"]),
        moodle("Participant", 102, "Lima 1.ipynb"): hand_in("stage1", ["s0072"], written="One"),
        moodle("Participant", 102, "Lima 2.ipynb"): hand_in("stage1", ["s0072"], written="Two"),
        moodle("Participant", 103, "Souza.pdf"): b"%PDF",
    }
    classroom.grade("stage1", classroom.hand_in(files))
    mark("stage1", classroom.root)
    totals(classroom.root)
    outputs = [path for path in classroom.output("").iterdir() if path.suffix != ".zip"]
    assert len(outputs) == 5
    for text in [classroom.said, capsys.readouterr().out, *(p.read_text("utf-8") for p in outputs)]:
        assert [word for word in ("s007", "Silva", "Lima", "Souza") if word in text] == []


WORD_LINES = """(word) => {
  const name = document.querySelector("#needs-you .row b");
  const [range, start] = [new Range(), name.textContent.indexOf(word)];
  range.setStart(name.firstChild, start);
  range.setEnd(name.firstChild, start + word.length);
  return range.getClientRects().length;
}"""


@pytest.mark.slow
@pytest.mark.usefixtures("unrun")
@pytest.mark.parametrize("width", [390, 700])
def test_on_a_narrow_screen_names_stay_whole(classroom, visit, width):
    name = "Maria Aparecida Albuquerque Vasconcellos"
    files = {moodle(name, 101, f"{n}{'x' * 90}.ipynb"): hand_in("stage1", written=n) for n in "ab"}
    classroom.grade("stage1", classroom.hand_in(files))
    page = visit(classroom.output("stage1-report.html"), width)
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    assert not scrolls_sideways(page)
    assert [page.evaluate(WORD_LINES, word) for word in name.split()] == [1, 1, 1, 1]


def test_no_text_becomes_a_formula_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "a.csv", [["=1", " +1", "a;@b", "a\n-b", -1.5, None, "\ud800"]])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as stream:
        assert [*csv.reader(stream)] == [["'=1", "' +1", "a;'@b", "a -b", "-1.5", "", "?"]]
