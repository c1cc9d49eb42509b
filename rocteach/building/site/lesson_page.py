"""A lesson's page, as Markdown for Sphinx.

Its text and code are the released notebook's, so no solution or hidden test can reach it.
Solutions, where they are wanted, go into a file of their own, which the page fetches when asked.
"""

import re
from dataclasses import asdict
from os.path import commonprefix
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from rocteach.building.lesson import read_lesson
from rocteach.building.site import forms, markup, words
from rocteach.building.site.edition import Edition
from rocteach.building.site.exercises import Trial, solution_in
from rocteach.building.site.markup import raw
from rocteach.building.site.outputs import Outputs
from rocteach.building.site.recording import Output
from rocteach.building.site.sources import Block
from rocteach.building.site.syllabus import Assignment, is_example, role
from rocteach.building.stubs import text_stubs
from rocteach.questions.bank import bank_questions


class LessonPage:
    """`text` is the page. `tasks` are those that finish the lesson, for `work.js`."""

    def __init__(
        self, edition: Edition, assignment: Assignment, outputs: Outputs, trial: Trial, deck: bool
    ) -> None:
        self.edition, self.assignment = edition, assignment
        self.outputs, self.trial = outputs, trial
        self.tasks: list[dict[str, str]] = []
        self._solutions: dict[str, str] = {}  # as HTML, by the cell's id
        chains = forms.chains(assignment.release.cells)
        self._chains = {form.cell: chain for chain in chains for form in chain}
        self.text = self._page(deck)

    def _page(self, has_deck: bool) -> str:
        edition, assignment = self.edition, self.assignment
        name, lesson = assignment.name, assignment.lesson
        notebook = f"notebooks/{name}.ipynb"
        edition.write(notebook, assignment.release_text)
        body = [self._piece(cell) for cell in self._shown_cells()]
        links = markup.render(
            "links",
            name=name,
            notebook=notebook,
            colab=edition.colab and f"{edition.colab}/{name}/{name}.ipynb",
            slides=has_deck and f"slides/{lesson}.html",
            needs_notebook=any(not one.runs_in_page for one in self.trial.exercises.values()),
        )
        settings = {"lesson": lesson, "notebook": notebook, "runtime": edition.runtime}
        if edition.runtime:
            settings["context"] = edition.add_json("variables", self.trial.context)
        if edition.solutions:
            settings["solutions"] = edition.add_json("solutions", self._solutions)
        said = words.translated()
        parts = [f"# {assignment.title}", raw(links), *body, f"## {said['hand_in']}"]
        parts.append(raw(markup.render("hand_in", settings=settings, top=edition.to_top or "./")))
        if bank_questions([lesson]):
            invitation = markup.render("to_practice", lesson=lesson)
            parts += [f"## {said['practise']}", raw(invitation)]
        return "\n\n".join(parts)

    def _shown_cells(self) -> list[NotebookNode]:
        """All but the common opening and closing, which speak of Colab's menus."""
        common = [
            Block("text", cell.source, cell.part, "")
            for cell in read_lesson(self.edition.root, self.assignment.lesson)
            if cell.part == "common" and cell.kind == "markdown"
        ]
        # By their headings, since a course may have an earlier wording of the rest.
        headings = {self.edition.translate(block).partition("\n")[0] for block in common}
        cells = self.assignment.release.cells
        return [cell for cell in cells if cell.source.partition("\n")[0] not in headings]

    def _piece(self, cell: NotebookNode) -> str:
        kind = role(cell)
        if kind == "identity":
            ids = re.search(r"^\w+ = (.*)", cell.source, re.MULTILINE)
            count = ids[1].count('""') if ids else 1
            return raw(markup.render("identity", cell=cell.id, count=count))
        if kind == "predict":
            return self._prediction(cell)
        if kind == "answer":
            return raw(self._exercise(cell))
        if kind == "written":
            return self._written(cell)
        if kind == "text":
            return self._text(cell)
        if cell.id in self._chains:
            return raw(self._form(cell))
        if is_example(cell):
            return self._example(cell)
        return ""

    def _text(self, cell: NotebookNode) -> str:
        text = str(cell.source)
        if cell is self.assignment.title_cell:
            return text.partition("\n")[2]
        if cell.id.removeprefix("ask-") in self.trial.predictions:
            return ""  # The prediction shows it.
        for name, bundle in cell.get("attachments", {}).items():
            for kind, data in bundle.items():
                text = text.replace(f"(attachment:{name}", f"(data:{kind};base64,{data.strip()}")
        return text

    def _prediction(self, cell: NotebookNode) -> str:
        name = cell.metadata.rocedu.name
        if name not in self.trial.predictions:
            return ""
        asked = self.trial.predictions[name]
        return raw(markup.render("prediction", cell=cell.id, name=name, asked=asked))

    def _exercise(self, cell: NotebookNode) -> Markup:
        exercise = self.trial.exercises[cell.id]
        is_checked = exercise.runs_in_page and bool(self.edition.runtime)
        self._add_task("checked" if is_checked else "unchecked", exercise.name, cell)
        self._solutions[cell.id] = markup.render(
            "solution", hints=exercise.hints, code=markup.code(exercise.solution)
        )
        return markup.render(
            "exercise",
            cell=cell.id,
            stub=cell.source,
            name=exercise.name,
            test=exercise.test,
            hints=exercise.hints,
            lacks=exercise.lacks,
            is_checked=is_checked,
            runtime=self.edition.runtime,
            solutions=self.edition.solutions,
        )

    def _written(self, cell: NotebookNode) -> str:
        stub = next((text for text in text_stubs() if text in cell.source), None)
        if stub is None:
            return self._text(cell)
        grade_id = cell.metadata.nbgrader.grade_id
        name = "written" if grade_id == "written_answer" else f"written-{grade_id}"
        self._add_task("written", name, cell)
        solved = solution_in(self.assignment, cell.id)
        around = commonprefix([cell.source.partition(stub)[0], solved])
        self._solutions[cell.id] = markup.render(
            "rubric",
            points=self.assignment.rubrics.get(grade_id, []),
            model_answer=solved.removeprefix(around),
        )
        # An instructor may have put the question itself in the answer's cell.
        label = f"**{words.translated()['your_answer']}**"
        question = cell.source.replace(stub, "").replace(label, "")
        box = markup.render(
            "written", cell=cell.id, name=name, stub=stub, solutions=self.edition.solutions
        )
        return f"{question}\n\n{raw(box)}"

    def _form(self, cell: NotebookNode) -> Markup:
        chain = self._chains[cell.id]
        (form,) = (one for one in chain if one.cell == cell.id)
        name = f"form-{chain[0].fields[0].name}"
        if any(field.is_switch for field in form.fields):
            self._add_task("form", name, cell)
        return markup.render(
            "form",
            cell=cell.id,
            name=name,
            address=form is chain[0] and self.edition.add_json("forms", self._recorded(chain)),
            fields=[asdict(field) for field in form.fields],
            code=markup.code(form.code),
        )

    def _recorded(self, chain: list[forms.Form]) -> list[dict[str, Any]]:
        """For each form, by setting: the `html` for the page, and the `cards` for the notebook."""
        recorded: dict[str, dict[str, Any]] = {form.cell: {} for form in chain}
        for form, setting, code in forms.runs(chain):
            made = self.outputs.steps[form.cell, setting]
            cards = [_card(output) for output in made if "text" in output]
            html = markup.shown(self.edition, made, code)
            recorded[form.cell]["\n".join(setting)] = {"html": html, "cards": cards}
        return list(recorded.values())

    def _example(self, cell: NotebookNode) -> str:
        listing = f"````python\n{cell.source}\n````"
        shown = markup.shown(self.edition, self.outputs.steps.get(cell.id, []), cell.source)
        if not shown:
            return listing
        kind = {"is_form": forms.has_fields(cell), "used": role(cell) == "use"}
        return f"{listing}\n\n{raw(markup.render('outputs', shown=shown, **kind))}"

    def _add_task(self, kind: str, name: str, cell: NotebookNode) -> None:
        self.tasks.append({"kind": kind, "name": name, "anchor": cell.id})


def _card(output: Output) -> dict[str, str]:
    """A printed or displayed output, as a notebook saves it."""
    card = {"text/plain": output["text"]}
    if output["kind"] == "html":
        card["text/html"] = output["html"]
    return card
