import pytest

from rocteach.building.site.build import build_site
from rocteach.commands.site import syllabus_of
from tests.browser.jupyterlab import find_chromium
from tests.site import browsing


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site, below the top of its server. All tests that use it go to one worker."""
    top, said = tmp_path_factory.mktemp("www"), []
    build_site(top / browsing.SUB_PATH, syllabus_of(), colab=browsing.COLAB, say=said.append)
    return browsing.Site(top / browsing.SUB_PATH, top, said)


@pytest.fixture(scope="module")
def chromium():
    if not find_chromium():
        pytest.skip("there is no Chromium on PATH, so the site was not tried in a browser")
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def address(site):
    with browsing.served(site.top) as top:
        yield f"{top}{browsing.SUB_PATH}/"


@pytest.fixture
def visit(chromium, address):
    """Opens a page for a new visitor. A console error or a request to elsewhere fails the test."""
    visitors = []

    def open_page(path, covered=False, **options):
        visitors.append(browsing.Visitor(chromium, address, **options))
        return visitors[-1].open(path, covered)

    open_page.visitors = visitors
    yield open_page
    for visitor in visitors:
        visitor.context.close()
    assert [trouble for visitor in visitors for trouble in visitor.troubles] == []
