"""An instructor can leave Colab's offers of code switched on."""

from traitlets.config import Config

from rocteach.building.releasing import release
from rocteach.course.master import load_notebook
from rocteach.material import ROOT, notebook_path


def test_the_documented_setting_leaves_the_offers_on(tmp_path):
    master = load_notebook(notebook_path(ROOT, "source", "stage1"))
    assert release(master, tmp_path).metadata.colab.generative_ai_disabled is True
    config = Config()
    config.HideColabAI.enabled = False
    assert "generative_ai_disabled" not in release(master, tmp_path, config).metadata.colab
