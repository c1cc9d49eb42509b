"""What stands in a release where the solution was, in the notebook's language."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from rocedu.i18n import N_, _, languages, using

_TEXT_STUB = N_("YOUR ANSWER HERE")


def text_stubs() -> set[str]:
    """The written answer's stub, in every language."""
    stubs = set()
    for language in languages():
        with using(language):
            stubs.add(_(_TEXT_STUB))
    return stubs


class ClearSolutionsInLanguage(ClearSolutions):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        with using(nb.metadata.get("rocedu", {}).get("language", "en")):
            code = "# " + _("YOUR CODE HERE") + "\nraise NotImplementedError()"
            self.code_stub: dict[str, str] = {**self.code_stub, "python": code}
            self.text_stub = _(_TEXT_STUB)
        return super().preprocess(nb, resources)
