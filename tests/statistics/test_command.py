"""`rocteach report`."""

import pytest
from typer.testing import CliRunner

import rocedu
from rocteach.cli import app
from rocteach.commands import scores_file

Y, SCORE = (column[::5].tolist() for column in rocedu.load_simulated())
SCORE = [round(score, 3) for score in SCORE]
SITES = ["Évora", "Porto"] * 60
CLEAN = "sick,risk,site\n" + "".join(
    f"{y},{s},{g}\n" for y, s, g in zip(Y, SCORE, SITES, strict=True)
)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(content, options=""):
        (tmp_path / "s.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(app, f"report s.csv --label sick --score risk {options}")

    return command


def printed(*args, **options):
    return f"{rocedu.report(*args, show=False, **options)}\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + SEMICOLONS,
        "Scores, by risk;;\n;;\n" + SEMICOLONS + ";;\n\n",
        CLEAN.replace("sick,risk", " Sick , RISK").replace("Porto", "PORTO ", 9),
        CLEAN.replace("\n1,", "\nTRUE,").replace("\n0,", "\nFalse,"),
        SEMICOLONS.replace("\n1;", "\n1,00;").replace("\n0;", "\n0,00;"),
        '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    ],
    ids=range(10),
)
def test_a_file_as_spreadsheets_save_it_gives_the_report_of_its_numbers(run, content):
    assert run(content, "--groups site").stdout == printed(Y, SCORE, groups=SITES)


def test_the_options_reach_the_report_and_the_page_is_saved(run, tmp_path):
    other = [round(1 - score / 2, 4) for score in SCORE]
    labels, ids = [["no", "<b>yes"][y] for y in Y], [f"p{i // 2}" for i in range(120)]
    rows = [",".join(map(str, row)) for row in zip(labels, SCORE, other, ids, SITES, strict=True)]
    titles = "sick,risk,other,id,site"
    (tmp_path / "t.csv").write_text("\n".join([titles, *rows[60:]]), encoding="utf-8")
    numbers = {"threshold": 0.5, "min_recall": 0.8, "max_fpr": 0.1, "prevalence": 0.05}
    numbers |= {"cost_fp": 1, "cost_fn": 9}
    options = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in numbers.items())
    options += " --score other --pos-label <b>YES --groups site --clusters id --test t.csv"
    result = run("\n".join([titles, *rows]), f"{options} --output page.html")
    assert result.stdout == printed(
        labels,
        {"risk": SCORE, "other": other},
        pos_label="<b>yes",
        clusters=ids,
        test=(labels[60:], {"risk": SCORE[60:], "other": other[60:]}),
        test_groups=SITES[60:],
        test_clusters=ids[60:],
        **numbers,
    )
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;yes" in page and "<b>yes" not in page


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("A title\nid;ill;p\n1;0;0,5", "", "no column 'sick'. Its columns are: 'id', 'ill', 'p'."),
        ("", "", "Its columns are: none"),
        ("sick,risk\n", "", "no rows below"),
        ("sick,risk,risk\n1,2,3", "", "2 columns called 'risk'"),
        ("Title\nsick,risk\n1,0.5\n\n0,n/a", "", "Row 5 of s.csv has 'n/a' in column 'risk'"),
        ("sick,risk\n1,0.5\n0,nan", "", "Row 3 of s.csv has 'nan'"),
        ("sick,risk\n1,0.5\n0,1e999", "", "Row 3 of s.csv has '1e999'"),
        ("sick,risk\n1,0.5\n,0.2", "", "Row 3 of s.csv has nothing in column 'sick'"),
        ("sick,risk\n1,0,5\n0,0,2", "", "Row 2 of s.csv has more values"),
        ('sick,risk\n1,0.5\n0,"0.2\n1,0.7', "", "Row 3 of s.csv cannot be read"),
        ("sick;risk\n1;0,5\n0;0,4\n0;0.2", "", "Row 4 of s.csv has '0.2' in column 'risk', whose"),
        ("sick;risk\n1;900\n0;1.250", "", "Row 3 of s.csv has '1.250'"),
        ("sick,risk\n1,5\n0,4\n1,3\n0,2\n9,1", "", "Row 6 of s.csv has '9' in column 'sick'"),
        ("sick,risk\n1,5\n2,4", "", "holds '1' and '2'. Say which of them"),
        ("sick,risk\nyes,5\nno,4", "--pos-label sim", "and not --pos-label 'sim'"),
        ("sick,risk\n1,5\n1,4", "", "needs both classes"),
        (b"PK\x03\x04", "", "Save its sheet as CSV"),
        (CLEAN, "--min-recall 90", "--min-recall is 90.0. Pass a fraction"),
        (CLEAN, "--cost-fp 1", "as in --cost-fp 1, --cost-fn 10"),
        (CLEAN, "--language xx", "no language 'xx'"),
        (CLEAN, "--output s.csv", "would replace s.csv"),
        (CLEAN, "--test missing.csv", "missing.csv"),
    ],
    ids=range(22),
)
def test_bad_input_is_refused_with_its_cause(run, content, options, message):
    result = run(content, options)
    assert result.exit_code == 1 and message in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("cells", "decimal", "values"),
    [
        (["1,250", "900"], None, [1.25, 900]),
        (["1.250", "900"], ",", [1250, 900]),
        (["1.250", "900"], ".", [1.25, 900]),
        (["1.250", "0.5"], None, [1.25, 0.5]),
        (["1.250,5", "1\xa0000", "\N{MINUS SIGN}2,5E-03"], None, [1250.5, 1000, -0.0025]),
        (["8,3%", "50 %"], None, [0.083, 0.5]),
    ],
)
def test_a_column_has_one_decimal_mark(tmp_path, cells, decimal, values):
    path = tmp_path / "s.csv"
    path.write_text("id;risk\n" + "".join(f"a;{cell}\n" for cell in cells), encoding="utf-8")
    assert scores_file.read(path, ["id", "risk"]).numbers("risk", decimal) == values
