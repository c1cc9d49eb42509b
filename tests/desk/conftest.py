import pytest

from tests.desk.serving import Client, running_desk
from tests.reports.conftest import chromium, unrun  # noqa: F401


@pytest.fixture(autouse=True)
def _jupyters_files_stay_here(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("jupyter")))


@pytest.fixture
def address(classroom):
    with running_desk(classroom.root) as served:
        yield served


@pytest.fixture
def client(address):
    return Client(address)
