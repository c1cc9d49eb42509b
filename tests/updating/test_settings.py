"""course.toml as people type it, and as a form saves it."""

import re

import pytest

from rocteach.course.offered import offered_lessons
from rocteach.course.settings import Settings, load_settings, save_settings, write_template
from rocteach.errors import UserError

EXAMPLE = """\
title = "Avaliação de modelos"
teacher = "Department of Statistics"
languages = ["pt"]  # ours
lessons = ["stage1", "stage2", "stage3", "lab", "quiz"]
given = ["accuracy_at"]   # handed out solved, for no points
resit = true

[weights]
lab = 2  # as agreed
quiz = 1.5
"""
READ = Settings(
    "Avaliação de modelos",
    "Department of Statistics",
    ("pt_BR",),
    ("stage1", "stage2", "stage3", "lab", "quiz"),
    ("accuracy_at",),
    True,
    {"lab": 2, "quiz": 1.5},
)


def saved(root, text, encoding="utf-8"):
    (root / "course.toml").write_bytes(text.encode(encoding))
    return root


def test_the_template_sets_nothing_and_each_of_its_examples_works(tmp_path):
    assert load_settings(tmp_path) == Settings() and Settings().lessons == offered_lessons()
    write_template(tmp_path)
    assert load_settings(tmp_path) == Settings()
    template = (tmp_path / "course.toml").read_text(encoding="utf-8")
    settings = load_settings(saved(tmp_path, re.sub(r"(?m)^# (\w+ = |\[)", r"\1", template)))
    assert all(value != vars(Settings())[key] for key, value in vars(settings).items())
    assert [*settings.assignments][-3:] == ["lab", "quiz", "resit"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (EXAMPLE, "utf-8"),
        (EXAMPLE.replace("\n", "\r\n"), "utf-8-sig"),
        (EXAMPLE, "utf-16"),
        (EXAMPLE, "cp1252"),
        (EXAMPLE.replace("title", "Title").replace("stage2", "Stage 2"), "utf-8"),
        (EXAMPLE.replace('["pt"]', '"PT-br"').replace('"lab",', '"lab", "LAB",'), "utf-8"),
    ],
)
def test_it_is_read_however_it_was_saved(tmp_path, text, encoding):
    assert load_settings(saved(tmp_path, text, encoding)) == READ


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"', "no key 'titel'. Choose from: title, teacher, languages"),
        ('title = "x"\nTitle = "y"', "title stands twice"),
        ('title = "x"\ntitle = "y"', "each key once"),
        ("title = 2026", "key title: write a text in quotes"),
        ("\ntitle = “x”", "line 2, cannot be read: title = “x”"),
        ("resit = True", "line 1.*small letters"),
        ('resit = "yes"', "key resit: write true or false"),
        ('languages = ["fr"]', "key languages: .*'fr'. Choose from: en, pt_BR"),
        ("languages = []", "key languages: name at least one of: en"),
        ('lessons = ["stage9"]', "key lessons: there is no lesson 'stage9'. Choose from: stage1"),
        ("lessons = [1, 2]", "key lessons: write a list .* Choose from: stage1"),
        ('lessons = ["stage1", "resit"]', "key lessons: .*write resit = true"),
        ('lessons = ["lab", "quiz"]', "key lessons: the quiz would have no question.*stage5"),
        ('lessons = ["stage1"]\nresit = true', 'key resit: .*Add "quiz"'),
        ('given = ["accuracy"]', "key given: there is no exercise 'accuracy'.*accuracy_at"),
        ("weights = 2", "key weights: write lessons with numbers"),
        ("[weights]\nlabs = 2", "key weights: there is no lesson 'labs'. Choose from"),
        ("[weights]\nlab = -1", "key weights: lab needs a number"),
        ("[weights]\nlab = nan", "key weights: lab needs a number"),
        ("[weights]\nlab = true", "key weights: lab needs a number"),
        ("[weights]\nlab = 1,5", "line 2.*decimal point"),
        ("[weights]\nlab = 1\nLab = 2", "two different weights"),
        ("[weights]\nresit = 2", "Give quiz the weight"),
        ("[weights]\nresit = true", "resit stands below the line"),
        pytest.param("#" * 200_000, "too much", id="large"),
    ],
)
def test_a_mistake_names_the_key_and_the_choices(tmp_path, text, message):
    with pytest.raises(UserError, match=f"(?s)course.toml.*{message}"):
        load_settings(saved(tmp_path, text))


def test_saving_changes_the_values_and_keeps_the_comments(tmp_path):
    changes = {"teacher": None, "languages": ["en"], "weights": {"lab": 3, "stage1": 0}}
    settings = save_settings(saved(tmp_path, EXAMPLE), changes)
    assert settings == load_settings(tmp_path)
    assert (settings.teacher, settings.languages, settings.given) == ("", ("en",), READ.given)
    assert settings.weights == {"lab": 3, "stage1": 0}
    text = (tmp_path / "course.toml").read_text(encoding="utf-8")
    assert re.findall("#.*", text) == re.findall("#.*", EXAMPLE)


def test_a_new_key_is_saved_above_the_tables(tmp_path):
    settings = save_settings(saved(tmp_path, "[weights]\nlab = 2\n"), {"title": 'A "b"'})
    assert settings == load_settings(tmp_path) == Settings('A "b"', weights={"lab": 2})


def test_a_mistake_is_not_saved(tmp_path):
    with pytest.raises(UserError, match="stage9"):
        save_settings(saved(tmp_path, EXAMPLE), {"title": "x", "lessons": ["stage9"]})
    assert load_settings(tmp_path) == READ
