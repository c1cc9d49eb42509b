import json
import shutil
import sys
import sysconfig
from pathlib import Path
from urllib.error import HTTPError

import pytest

from rocedu import i18n
from rocteach import material
from rocteach.errors import UserError
from rocteach.lessons import lessons
from rocteach.start import copy_lessons
from tests.project.lab import started

LESSONS = [*lessons(), "quiz"]


@pytest.mark.parametrize("language", i18n.languages())
def test_the_lessons_of_one_language_are_copied_in_order(tmp_path, language):
    copies = copy_lessons(tmp_path / "my notes", language.split("_")[0].upper())
    assert [copy.stem for copy in copies] == [material.edition(a, language) for a in LESSONS]
    assert sorted((tmp_path / "my notes").iterdir()) == sorted(copies)
    for copy in copies:
        release = material.notebook_path(material.ROOT, "release", copy.stem)
        assert copy.read_bytes() == release.read_bytes()


def test_a_second_start_keeps_work_and_restores_what_was_deleted(tmp_path):
    first, *_, last = copy_lessons(tmp_path, "en")
    fresh = last.read_bytes()
    first.write_bytes(b"my work")
    last.unlink()
    copy_lessons(tmp_path, "en")
    assert (first.read_bytes(), last.read_bytes()) == (b"my work", fresh)


def test_a_copy_cut_short_is_not_taken_for_work(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_the_disk)
        with pytest.raises(UserError, match="No space left"):
            copy_lessons(tmp_path, "en")
    assert all(json.loads(copy.read_bytes())["cells"] for copy in copy_lessons(tmp_path, "en"))


def test_what_cannot_work_is_refused_with_its_cause(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Cannot put the notebooks in"):
        copy_lessons(tmp_path / "file", "en")
    with pytest.raises(UserError, match="no language 'klingon'. Choose from: en"):
        copy_lessons(tmp_path, "klingon")
    monkeypatch.setattr(material, "ROOT", tmp_path)
    with pytest.raises(UserError, match="A rebuild would overwrite"):
        copy_lessons(tmp_path / "release" / "mine", "en")
    with pytest.raises(UserError, match="rocteach build"):
        copy_lessons(tmp_path / "mine", "en")


@pytest.mark.slow
def test_jupyterlab_opens_the_first_lesson_in_its_language_on_our_kernel(tmp_path, environment):
    # Left behind by another installation, under the same name as ours.
    rival = Path(environment["JUPYTER_DATA_DIR"], "kernels", "python3")
    rival.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (rival / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    own_settings = Path(environment["JUPYTER_CONFIG_DIR"], "jupyter_server_config.json")
    own_settings.parent.mkdir()
    own_settings.write_text(json.dumps({"ServerApp": {"root_dir": str(rival)}}), encoding="utf-8")
    scripts = sysconfig.get_path("scripts")
    command = [shutil.which("rocteach", path=scripts), "start", "--directory", "lições & notas"]

    with started([*command, "--language", "pt"], tmp_path, environment) as lab:
        assert lab.address.path == "/lab/tree/stage1-pt.ipynb"
        assert b"jupyter-config-data" in lab.request(lab.address.path)
        assert json.loads(lab.request("/api/contents/stage1-pt.ipynb"))["writable"]
        with pytest.raises(HTTPError, match="404"):
            lab.request("/formgrader")
        code = "import os, sys; print(repr([sys.prefix, os.get_exec_path()[0], os.getcwd()]))"
        folder = str(tmp_path / "lições & notas")
        assert lab.printed_by(code) == repr([sys.prefix, scripts, folder])
        setting = "/lab/api/settings/@jupyterlab/translation-extension:plugin"
        locale = json.loads(lab.request(setting))["schema"]["properties"]["locale"]["default"]
        assert locale == "pt_BR"
        assert json.loads(lab.request(f"/lab/api/translations/{locale}"))["data"]["jupyterlab"]
