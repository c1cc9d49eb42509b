"""What `report` gives back."""

from pathlib import Path
from typing import Any

from rocedu.classes import ClassNames
from rocedu.i18n import _, language
from rocedu.reporting import layout, records, wording
from rocedu.reporting.arguments import Options
from rocedu.reporting.evidence import Difference
from rocedu.reporting.measuring import Model


def _of_each_model(name: str, meaning: str) -> Any:
    def get(report: "Report") -> Any:
        values = {model: getattr(numbers, name) for model, numbers in report._models.items()}
        return values.get(None, values)

    return property(get, doc=meaning)


class Report:
    """A report's numbers. For several models, each is a dict under their names."""

    auc = _of_each_model("auc", "The area under the ROC curve.")
    auc_interval = _of_each_model("auc_interval", "Its 95% interval, or None.")
    ap = _of_each_model("ap", "Average precision.")
    ap_interval = _of_each_model("ap_interval", "Its 95% interval, or None.")
    brier = _of_each_model("brier", "The Brier score, or None unless the scores are probabilities.")
    calibration = _of_each_model("calibration", "The slope, intercept and bins, or None.")
    useful_range = _of_each_model("useful_range", "Thresholds with sure net benefit, or None.")
    positives_needed = _of_each_model("positives_needed", "How many can make `min_recall` sure.")
    points = _of_each_model("points", "The operating points, by criterion.")
    groups = _of_each_model("groups", "Each group's numbers, by its label.")

    def __init__(
        self,
        models: dict[Any, Model],
        differences: dict[Any, Difference],
        options: Options,
        class_names: tuple[str, str] | None,
    ) -> None:
        self.comparisons = {name: found.delong for name, found in differences.items()}
        self._differences = differences
        self._models, self._options, self._class_names = models, options, class_names
        self._shown_in_cell: int | None = None

    def __str__(self) -> str:
        return layout.plain(self._blocks())

    def __repr__(self) -> str:
        # Short, because a Python prompt prints it right below the report itself.
        return "<rocedu report: see .auc, .ap, .points, .records(table) and .save(path)>"

    def records(self, table: str = "points") -> list[dict[str, Any]]:
        """A table's rows as dicts of plain values, for `pandas.DataFrame` or `csv.DictWriter`.

        table: "models", "points", "groups", "comparisons" or "calibration".
        """
        return records.of(table, self._models, self._differences)

    def save(self, path: str | Path) -> None:
        """Write the report as one HTML page, which needs no other file and no network."""
        page = layout.page(_("Model report"), language(), self._panels().apart(), self._card())
        Path(path).expanduser().write_text(page, encoding="utf-8")

    def show(self) -> None:
        """Show it in a notebook. Elsewhere print it, and leave its figure open."""
        from IPython import get_ipython
        from IPython.display import display
        from matplotlib import pyplot as plt

        shell, figure = get_ipython(), self._panels().together()
        self._shown_in_cell = shell and shell.execution_count
        if not hasattr(shell, "kernel"):
            print(self)
            return
        display(figure)
        plt.close(figure)  # Or the notebook would show it again when the cell ends.
        display({"text/html": self._card(), "text/plain": str(self)}, raw=True)

    def _ipython_display_(self) -> None:
        """As the last line of the cell that made it, nothing more; of a later cell, the report."""
        from IPython import get_ipython

        if self._shown_in_cell != get_ipython().execution_count:
            self.show()

    def _blocks(self) -> list[layout.Block]:
        blocks: list[layout.Block] = [*wording.warnings(self._models)]
        if self._class_names:
            names = ClassNames.of(self._class_names)
            text = _("A high score points to “{positive}”, and a low one to “{negative}”.")
            blocks.append(
                layout.Note(text.format(positive=names.positive, negative=names.negative))
            )
        return blocks + wording.findings(self._models, self._differences, self._options)

    def _card(self) -> str:
        return layout.card(self._blocks(), warned=bool(wording.warnings(self._models)))

    def _panels(self) -> Any:
        from rocedu.reporting.figures import Panels

        return Panels(self._models, self._options, self._class_names)
