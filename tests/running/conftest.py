import pytest

from tests.running.grading import Grader, make_course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("running") / "Métodos (2) [turma A]"
    (root / "data" / "stage2").mkdir(parents=True)
    (root / "data" / "stage2" / "loans.csv").write_text("y\n1\n", encoding="utf-8")
    return make_course(root, "stage1", "stage1-pt", "stage2")


@pytest.fixture(scope="module")
def grade(course):
    with Grader(course) as grader:
        yield grader
