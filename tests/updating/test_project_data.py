"""`[project]` in course.toml: part 3 of the project on an instructor's own file."""

import io
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach.building.contents import contents
from rocteach.course.cases import MOST_ROWS, clean_cases
from rocteach.course.settings import load_settings
from rocteach.course.update import Kind, update
from rocteach.errors import UserError
from tests.updating.courses import changed, files, read, small_course, told

OWN = {"path": "ours.csv", "label": "left", "positive": "yes", "about": "A call costs $5 *each*."}


def customers(n=240):
    """A made-up table, with gaps in a column of numbers and in one of text."""
    rng, lines = Random(0), ["região,left,bill,visits"]
    for i in range(n):
        left = i % 4 == 0
        bill = "" if i % 17 == 5 else f"{rng.gauss(1500 + 200 * left, 200):.2f}"
        region = rng.choice(["São Paulo", "Recife", ""])
        lines.append(f"{region},{'yes' if left else 'no'},{bill},{rng.randint(0, 9)}")
    return "\n".join(lines) + "\n"


def cleaned(folder, data, label="left", positive="yes"):
    (folder / "ours.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return clean_cases(folder / "ours.csv", label, positive)


def test_the_clean_copy_has_the_same_values_and_labels_of_0_and_1(tmp_path):
    table = pd.read_csv(io.BytesIO(cleaned(tmp_path, customers())))
    original = pd.read_csv(io.StringIO(customers()))
    assert table.pop("left").tolist() == (original.pop("left") == "yes").tolist()
    pd.testing.assert_frame_equal(table, original)


SAVED = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ",").encode("cp1252"),
    "thousands": lambda text: text.replace(",", ";").replace(".", ",").replace("o;1", "o;R$ 1."),
    "unicode text": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a byte order mark": lambda text: text.encode("utf-8-sig"),
    "a title": lambda text: f"left,,,\n,,,\n{text}",
    "a separator line": lambda text: f"sep=,\n{text}",
    "empty rows and columns": lambda text: text.replace("\n", ",,\n\n"),
    "spaces": lambda text: text.replace(",", " , "),
    "capitals": lambda text: text.replace("left", "LEFT").replace("yes", "Yes", 9),
    "NA": lambda text: text.replace(",,", ",NA,"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_copy(tmp_path, way):
    assert cleaned(tmp_path, SAVED[way](customers())) == cleaned(tmp_path, customers())


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e9, 1e9).map(lambda x: round(x, 4)), min_size=1, max_size=5))
def test_numbers_keep_their_values_under_either_decimal_mark(tmp_path_factory, numbers):
    text = "x;y\n" + "".join(f"{x:,.4f};{i % 2}\n" for i, x in enumerate(numbers * 100))
    for saved in (text, text.translate(str.maketrans(".,", ",."))):
        copy = cleaned(tmp_path_factory.mktemp("numbers"), saved, "y", "1")
        assert [float(line.split(b",")[0]) for line in copy.split()[1:]] == numbers * 100


UNFIT = {
    "no column 'left'. Its titles seem to be: região, gone": customers().replace("left", "gone"),
    "must hold 'yes' and one other value.*'sim' \\(60\\)": customers().replace("yes", "sim"),
    "'yse' \\(1\\)": customers().replace("yes", "yse", 1),
    "row 242 has no value under 'left'": customers() + "Total,,99,9\n",
    "at least 50 rows": customers(120),
    "'bill' holds numbers, but row 242 has 'ask'": customers() + "Recife,no,ask,1\n",
    "over 50 different texts": "id,left\n" + "".join(f"a{i},yes\nb{i},no\n" for i in range(60)),
    "column 5 has no title": customers() + "Recife,no,1,500,2\n",
    "two columns have the title 'bill'": customers().replace("visits", "bill"),
    "no column beside the label": "left\n" + "yes\nno\n" * 60,
    "may have a decimal mark or a thousands": "x;left\n" + "1.500;yes\n900;no\n" * 60,
    "Use one decimal mark": "x;left\n" + "1.5;yes\n2,5;no\n" * 60,
    "over 20,000 rows": "x,left\n" + "1,no\n" * (MOST_ROWS + 1),
    "over 500 features": "left" + ",x" * 501,
    "over 5 MB": b"," * 5_000_001,
    "save it as CSV": b"PK\x03\x04\x14\x00\x06\x00",
    "no column 'left'": b"",
}


@pytest.mark.parametrize("reason", UNFIT)
def test_an_unfit_file_is_refused_with_the_reason(tmp_path, reason):
    with pytest.raises(UserError, match=reason):
        cleaned(tmp_path, UNFIT[reason])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('project = "ours.csv"', "write the line"),
        ('[project]\npath = "ours.csv"\npositive = 1', "give also: label, about"),
        ('[project]\nfile = "ours.csv"', "there is no key 'file'"),
        ("[project]\nresit = true", "Move it above"),
    ],
)
def test_a_mistake_under_project_is_named(tmp_path, text, reason):
    (tmp_path / "course.toml").write_text(text)
    with pytest.raises(UserError, match=reason):
        load_settings(tmp_path)


def test_the_project_can_have_a_weight(tmp_path):
    (tmp_path / "course.toml").write_text("[weights]\nproject = 2")
    assert load_settings(tmp_path).weights == {"project": 2}


def sources(root, assignment="project"):
    return [cell.source for cell in read(root, assignment, "release").cells]


@pytest.mark.slow
def test_own_data_comes_and_goes_with_the_setting(tmp_path):
    root = small_course(tmp_path, lessons=["project"], languages=["en", "pt"])
    before, ours = files(root), sources(root)
    assert "cannot be opened" in told(changed(root, project=OWN), Kind.FAILED)[0].text
    (root / "ours.csv").write_text(customers(), encoding="utf-8")
    assert not update(root, dry_run=True).failed and not (root / "data").exists()

    assert not update(root).failed
    _setup, about, loading = (new for new in sources(root) if new not in ours)
    assert about == r"> A call costs <span>$</span>5 \*each\*." and 'label = "left"' in loading
    assert {about, loading} <= set(sources(root, "project-pt"))
    carried = contents(read(root, "project"), root)
    assert carried["rocedu/datasets/project.csv"] == cleaned(root, customers())
    assert "rocedu/datasets/bank.csv" in carried
    assert not update(root).changes

    assert not changed(root, project=None).failed
    released = "release/project/project.ipynb"
    assert files(root)[released] == before[released]
    assert not (root / "data/project/project.csv").exists()


@pytest.mark.slow
def test_part_3_runs_on_own_data_which_hand_ins_then_hold(tmp_path, monkeypatch, capsys):
    (tmp_path / "ours.csv").write_text(customers(), encoding="utf-8")
    root = small_course(tmp_path, lessons=["project"], project=OWN)
    monkeypatch.setenv("ROCEDU_DATA", str(root / "data" / "project"))
    cells = read(root, "project").cells
    start = next(i for i, cell in enumerate(cells) if "project.csv" in cell.source)
    end = next(i for i, cell in enumerate(cells) if cell.id == "written")
    above = [line for cell in cells[:start] for line in cell.source.splitlines()]
    code = [line for line in above if line.startswith(("import ", "from sklearn", "folds = "))]
    code += [cell.source for cell in cells if cell.id == "answer-threshold_for_budget"]
    code += [cell.source for cell in cells[start:end] if cell.cell_type == "code"]
    exec("\n".join(code).replace("open_test_set = False", "open_test_set = True"), {})
    printed = capsys.readouterr().out
    assert "Features: região, bill, visits" in printed and "15 of 60 = 25.0%" in printed

    (root / "submitted" / "ana" / "project").mkdir(parents=True)
    (root / "ours.csv").write_text(customers(300), encoding="utf-8")
    before = files(root)
    assert "its data cannot change" in told(update(root), Kind.FAILED)[0].text
    assert files(root) == before
