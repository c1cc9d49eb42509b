import pytest

from tests.browser import jupyterlab


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    if not jupyterlab.find_chromium():
        pytest.skip("there is no Chromium on PATH, so the tests in a real browser did not run")
    with jupyterlab.running(tmp_path_factory.mktemp("jupyterlab")) as running:
        yield running
