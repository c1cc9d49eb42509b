import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocteach.classroom.download import ZipName
from rocteach.classroom.names import folder_name
from tests.classroom.made_up import paper, sent

# Each line: a path, the id typed in that notebook, and the sender that must be found.
LAYOUTS = {
    "folders": ["ana/x||ana", "bo/stage1/x|77|bo", "cy/v1/x|1|cy", "cy/v2/x|2|cy"],
    "one folder": ["ana/x|77|ana"],
    "one folder, as in nbgrader": ["ana/stage1/x||ana"],
    "one folder, two tries": ["ana/v1/x|ana|ana", "ana/v2/x||ana"],
    "wrapped": ["class/ana/x||ana", "class/bo/x||bo"],
    "wrapped twice and zipped": ["d.zip/a/b/ana/x||ana", "d.zip/a/b/bo/x||bo"],
    "one folder, wrapped": ["class/ana/x|ana|ana"],
    "one folder, zipped": ["d.zip/ana/x||ana"],
    "a stray among folders": ["ana/x|1|ana", "bo/x|2|bo", "x|3|"],
    "a zip each": ["ana.zip/x|ana|ana", "b.zip/my work/x|2|"],
    "a Mac's litter": ["ana/x||ana", "__MACOSX/ana/._x||", ".ipynb_checkpoints/x||"],
    "Drive": ["x|1|", "y|2|"],
    "Drive, zipped": ["d.zip/Stage 1/x|1|", "d.zip/Stage 1/y|2|"],
    "Drive, zipped, one file": ["d.zip/Stage 1/x|1|"],
    "Drive, with a subfolder": ["x|1|", "y|2|", "late/z|3|"],
    "Drive, by section": [f"{'AB'[i % 2]}/{i}|{i}|" for i in range(6)],
    "Drive, names like Canvas's": ["ana_2024_1_x|1|", "bo_2024_1_x|2|"],
    "Drive, a pair's ids in the name": ["ours_71_72_final|72|"],
    "Moodle": [
        "d.zip/top/Ana Silva_101_assignsubmission_file/x|7|Ana Silva_101",
        "d.zip/top/Bo_102_assignsubmission_file_/w.zip/a/x||Bo_102",
        "d.zip/top/Cy 2_103_assignsubmission_file_lab_1_2_x.ipynb||Cy 2_103",
        "d.zip/top/Default group_assignsubmission_file/x||Default group",
        "d.zip/top/blank.ipynb||",
    ],
    "Canvas": [
        "top/silvaana_101_9001_stage1-1.ipynb||silvaana_101",
        "top/limajoão_LATE_102_9002_lab_71_72_x.zip/a/x||limajoão_102 late",
        "top/delate_103_text.html||delate_103",
        "top/LATE_anon_a1B2c_9004_x||anon_a1B2c late",
    ],
}


@pytest.mark.parametrize("lines", LAYOUTS.values(), ids=LAYOUTS)
def test_senders(lines):
    paths, ids, expected = zip(*(line.split("|") for line in lines), strict=True)
    papers = [paper(path, *typed.split()) for path, typed in zip(paths, ids, strict=True)]
    for one in papers:
        one.path = tuple(ZipName(part) if part.endswith(".zip") else part for part in one.path)
    senders = [one.sender for one in sent(*papers)]
    assert tuple(s.label + " late" * s.late if s else "" for s in senders) == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aA./\\*[ _\0é", max_size=3) | st.sampled_from(["CON", "x" * 300])))
def test_folder_names_are_safe_and_never_shared(students):
    taken = set()
    for student in students:
        name = folder_name(student, taken)
        assert re.fullmatch(r"\w([\w .@-]{0,60}\w)?", name) and name != "CON"
        assert name.casefold() not in taken
        taken.add(name.casefold())


@pytest.mark.parametrize("student", ["007", "ana.silva@example.org", "João Lima_102"])
def test_an_ordinary_id_is_its_own_folder_name(student):
    assert folder_name(student, set()) == student
