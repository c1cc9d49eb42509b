"""Made-up hand-ins: a released notebook, changed as a student might change it."""

import json
from dataclasses import dataclass

from nbformat import v4
from nbgrader import utils

from rocteach import material
from rocteach.grading.engine import Result
from rocteach.grading.gradebook import Marks, read_marks
from rocteach.grading.limits import Limits
from rocteach.grading.master import load_notebook

QUICK = Limits(call_seconds=1.5, memory=2**28)
ESSAY = "Lower the threshold: a missed patient costs more than a second test."
TPR = "true_positive_rate"
RIGHT_BODY = "    return np.sum((score >= t) & (y == 1)) / np.sum(y == 1)"


def tpr(body=RIGHT_BODY):
    return f"def {TPR}(y, score, t):\n{body}"


def inside(code):
    """A right answer that first does `code`."""
    return tpr("".join(f"    {line}\n" for line in code.split("\n")) + RIGHT_BODY)


def cell(source, kind="code"):
    outputs = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **outputs}


class Notebook:
    """Each method changes the notebook and returns it. Cells are known by grade id or role."""

    def __init__(self, assignment="stage1", root=material.ROOT):
        self.assignment, self.root = assignment, root
        self.json = load_notebook(material.notebook_path(root, "release", assignment))
        self.cells = self.json["cells"]

    def at(self, name):
        for index, found in enumerate(self.cells):
            about = found["metadata"]
            if name in (
                about.get("nbgrader", {}).get("grade_id"),
                about.get("rocedu", {}).get("role"),
            ):
                return index
        raise KeyError(name)

    def text(self, name):
        return self.cells[self.at(name)]["source"]

    def solve(self):
        master = load_notebook(material.notebook_path(self.root, "source", self.assignment))
        for solved in filter(utils.is_solution, master.cells):
            if solved.cell_type == "code":
                self.put(solved.metadata.nbgrader.grade_id, solved.source)
        return self

    def write(self, essay=ESSAY):
        return self.put("written", self.text("written").split("\n")[0] + "\n\n" + essay)

    def put(self, name, source):
        self.cells[self.at(name)]["source"] = source
        return self

    def append(self, name, source):
        return self.put(name, f"{self.text(name)}\n{source}")

    def above(self, name, source, kind="code"):
        self.cells.insert(self.at(name), cell(source, kind))
        return self

    def below(self, name, source, kind="code"):
        self.cells.insert(self.at(name) + 1, cell(source, kind))
        return self

    def last(self, source, kind="code"):
        self.cells.append(cell(source, kind))
        return self

    def delete(self, name):
        del self.cells[self.at(name)]
        return self

    def duplicate(self, name):
        self.cells.insert(self.at(name), json.loads(json.dumps(self.cells[self.at(name)])))
        return self

    def reverse(self):
        self.cells.reverse()
        return self

    def colab(self):
        self.json["nbformat_minor"] = 0
        self.json["metadata"] = {
            "kernelspec": {"name": "conda-env-x", "display_name": "Other"},
            "widgets": {"application/vnd.jupyter.widget-state+json": {"a1": {"model_name": "M"}}},
        }
        for found in self.cells:
            found["metadata"]["id"] = found.pop("id", "x")
        return self

    def bare(self):
        self.json["metadata"] = {}
        for found in self.cells:
            found["metadata"] = {}
            found.pop("id", None)
        return self

    def earlier(self):
        """As another release: other prose and archive, one cell more and one fewer."""
        for found in self.cells:
            if found["cell_type"] == "markdown" and "nbgrader" not in found["metadata"]:
                found["source"] = found["source"].replace(" the ", " that ").replace(" a ", " one ")
        self.put("setup", self.text("setup").replace('_archive = "', '_archive = "AAAA'))
        return self.delete("use").above("answer", "An aside that was dropped later.", "markdown")

    def __bytes__(self):
        return json.dumps(self.json).encode()


def solved(assignment="stage1"):
    return Notebook(assignment).solve()


@dataclass
class Graded:
    result: Result
    marks: Marks
    page: str

    @property
    def lost(self):
        """The points of each exercise that did not earn all four."""
        tests = {k[5:]: v for k, v in self.marks.points.items() if k.startswith("test_")}
        return {name: points for name, points in tests.items() if points != 4}

    @property
    def notes(self):
        return "; ".join(self.result.notes)


def grade_one(grader, notebook, student="ana"):
    edition = notebook.assignment
    (result,) = grader.grade([(student, edition, bytes(notebook))])
    assert result.error is None
    page = grader.feedback(student, edition).read_text(encoding="utf-8")
    return Graded(result, read_marks(grader.course, edition)[student], page)


def mark_by_hand(course, student, grade_id, points, comment=None):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(grade_id, "stage1", "stage1", student)
        grade.manual_score, grade.needs_manual_grade = points, False
        if comment:
            gradebook.find_comment(grade_id, "stage1", "stage1", student).manual_comment = comment
        gradebook.db.commit()


def nbgrader_cell(grade_id, source, grade=False, solution=False):
    about = {"grade_id": grade_id, "grade": grade, "solution": solution, "locked": grade}
    about |= {"schema_version": 3, "task": False, **({"points": 4} if grade else {})}
    return v4.new_code_cell(source, metadata={"nbgrader": about})


def add_to_master(root, answers=(), tests=(), appended="", points=4):
    """Edit stage1 as an instructor: new cells, and more code or other points in one test cell."""
    path = material.notebook_path(root, "source", "stage1")
    master = load_notebook(path)
    (test,) = (c for c in master.cells if f'hidden_test("{TPR}"' in c.source)
    test.source += f"\n{appended}"
    test.metadata.nbgrader.points = points
    at = master.cells.index(test) + 1
    master.cells[at:at] = [
        *(nbgrader_cell(*answer, solution=True) for answer in dict(answers).items()),
        *(nbgrader_cell(*test, grade=True) for test in dict(tests).items()),
    ]
    path.write_text(json.dumps(master), encoding="utf-8")
