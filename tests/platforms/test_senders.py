from datetime import datetime

import pytest

from rocteach.course.files import Kind
from rocteach.platforms import PLATFORMS, files, find_senders, read_sheet
from tests.platforms import blackboard_model, brightspace_model, canvas_model, moodle_model
from tests.platforms.made_up import ANA, CLASS, dated, notebook_file, unpacked, zipped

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
    "Blackboard": [
        "d.zip/HW_1_ana_attempt_2026-09-14-10-01-02_lab_71_72_x.ipynb||ana",
        "d.zip/HW_1_Bo_Lima_attempt_2026-09-14-10-01-02_w.zip/a/x||bo_lima",
    ],
    "Blackboard, one user": ["Lab_bo_lima_attempt_2026-09-14-10-01-02_x|bo_lima|bo_lima"],
    "Blackboard, two titles": [
        "Lab_ana_attempt_2026-09-14-10-01-02_x||ana",
        "Redo_bo_attempt_2026-09-14-10-01-02_x||bo",
    ],
    "Brightspace": [
        "d.zip/50101-7788 - Ana Lima-Reis - Sep 14, 2026 1001 AM/x|7|Ana Lima-Reis_50101",
        "d.zip/50102-7788 - Bo - 14 September, 2026 9_05 PM - my lab - v2.ipynb||Bo_50102",
        "d.zip/301-7788 - Lab - pair 2 - Sep 14, 2026 905 PM/x||Lab - pair 2_301",
    ],
    "Canvas, groups": [
        "paira_201_9001_lab.ipynb||paira_201",
        "7_203_9002_71_72_lab.ipynb||7_203",
        "8_LATE_205_9003_lab.ipynb||8_205 late",
        "_207_9004_a group named in emoji.ipynb||207",
    ],
}


def senders(*found, sheet=None):
    find_senders(found, ["stage1", "lab"], lambda name: False, sheet)
    return [file.sender for file in found]


@pytest.mark.parametrize("lines", LAYOUTS.values(), ids=LAYOUTS)
def test_senders(lines):
    paths, ids, expected = zip(*(line.split("|") for line in lines), strict=True)
    found = senders(
        *(notebook_file(p, *typed.split()) for p, typed in zip(paths, ids, strict=True))
    )
    assert tuple(s.label + " late" * s.late if s else "" for s in found) == expected


@pytest.mark.parametrize("group", ["team_7", "lab", "7"])
def test_the_sheet_tells_a_canvas_groups_name_from_its_senders_account(group):
    course = canvas_model.Course(CLASS)
    course.add("Lab")
    file = notebook_file(f"{group}_203_9001_71_72_lab.ipynb")
    [sender] = senders(file, sheet=read_sheet(course.export(), "lab"))
    assert (sender.name, sender.account) == (group, "203")


@pytest.mark.parametrize(
    ("path", "blind"),
    [
        ("Participant_101_assignsubmission_file/x", True),
        ("Participante_101_assignsubmission_file/x", True),
        ("anon_a1B2c_9004_x", True),
        ("Ana Silva_101_assignsubmission_file/x", False),
        ("Default group_assignsubmission_file/x", False),
        ("silvaana_101_9001_x", False),
        ("participant/x", False),
    ],
)
def test_a_blind_sender_is_known_as_such(path, blind):
    [sender] = senders(notebook_file(path))
    assert PLATFORMS[sender.platform].is_blind(sender) == blind


def read(folder, download):
    (folder / "d.zip").write_bytes(download)
    found = dict(files(folder / "d.zip", folder))
    senders(*found)
    return found


@pytest.mark.parametrize("model", [moodle_model, canvas_model, blackboard_model, brightspace_model])
def test_later_work_has_a_higher_order_in_any_download(tmp_path, model):
    lab = model.Assignment(CLASS) if model is moodle_model else model.Course(CLASS).add("Lab")
    orders = {}
    for attempt in range(12):
        # The student's own clock runs backwards, and must not count.
        own = zipped((dated("x.ipynb", datetime(2020 - attempt, 1, 1)), b"{%02d" % attempt))
        lab.submit(ANA, {"work.zip": own})
        found = read(tmp_path, lab.download())
        handed_in = {data: file for file, data in found.items() if file.handed_in}
        platform = PLATFORMS[handed_in[b"{%02d" % attempt].sender.platform]
        assert len(handed_in) == (attempt + 1 if platform.lists_attempts else 1)
        assert {file.kind for file in found} <= {Kind.NOTEBOOK, Kind.LITTER}
        for data, file in handed_in.items():
            assert orders.setdefault(data, file.order) == file.order > 0
    assert [*orders.values()] == sorted({*orders.values()})


def test_an_unpacked_download_or_a_zip_without_times_has_no_order(tmp_path):
    name = "Ana_1_assignsubmission_file/x.ipynb"
    found = [file for file, _ in files(unpacked(tmp_path / "a", {name: b"{"}), tmp_path)]
    found += read(tmp_path, zipped((dated(name, datetime(1980, 1, 1)), b"{")))
    assert {file.order for file in found} == {0}


def test_brightspaces_ways_of_writing_a_time():
    times = ["Sep 14, 2026 1205 AM", "14 September, 2026 12:05 AM", "14 de set de 2026 0005"]
    found = [notebook_file(f"1-2 - Ana - {time}/x") for time in [*times, "14 wrz 2026 0005"]]
    senders(*found)
    expected = datetime.fromisoformat("2026-09-14T00:05Z").timestamp()
    assert [file.order for file in found] == [expected] * 3 + [0]
