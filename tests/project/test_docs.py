import re

import pytest

import rocedu
from tests.project.pythons import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_every_link_leads_to_a_file():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', page.read_text(encoding="utf-8"))
    ]
    assert links and [path for path in links if not path.exists()] == []


@pytest.mark.parametrize(
    ("module", "page"),
    [(rocedu, "reference"), (rocedu.plots, "reference"), (rocedu.simulators, "simulators")],
)
def test_every_public_name_is_documented(module, page):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert [name for name in module.__all__ if not re.search(rf"[`.]{name}\b", text)] == []
