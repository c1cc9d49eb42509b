"""Two simulated groups with one ROC curve: which of their rates can be made equal."""

import numpy as np
from ipywidgets import Widget

from rocedu import style
from rocedu.formatting import percent
from rocedu.i18n import _
from rocedu.simulators.kit import normal, parts
from rocedu.simulators.kit.panel import Panel
from rocedu.simulators.kit.shapes import Marks, Path, Shape, Text, boxes
from rocedu.simulators.kit.widget import Control, Frame, Row, Simulator

BELLS = {"A": Panel(20, 36, 340, 84), "B": Panel(20, 176, 340, 84)}
ROC = Panel(432, 36, 224, 224)
COLUMNS = [(370, 45), (425, 50), (518, 85)]
TABLE_TOP, PITCH = 330, 24
SHADING = 0.35
LOW, HIGH, SPREAD, D = 0, 90, 10, 2
HEALTHY_MEAN = {"A": 40, "B": 30}  # The same illness reads ten points lower in group B.
THRESHOLD_A, PREVALENCE_A = 50, 0.2


def two_groups() -> Widget:
    """Move group B's threshold and prevalence, and try to match group A's three rates."""
    ticks = [((score - LOW) / (HIGH - LOW), str(score)) for score in range(10, HIGH, 10)]
    backdrop: list[Shape] = [
        *(BELLS[name].title(_("Group {name}").format(name=name)) for name in BELLS),
        *BELLS["A"].x_axis("", ticks),
        *BELLS["B"].x_axis(_("Score (simulated)"), ticks),
        *parts.class_label(20, 44, False, _("Healthy"), 82),
        *parts.class_label(290, 44, True, _("Sick"), 70),
        *_shading_key(20, False, _("false alarms")),
        *_shading_key(290, True, _("misses")),
        *_bells("A", THRESHOLD_A),
        *parts.roc_axes(ROC),
        parts.roc_title(ROC, normal.auc(D)),
        parts.curve(ROC.at(*normal.rates(D, 90))),
    ]
    controls = [
        Control(_("Threshold in B"), {t: str(t) for t in range(30, 61)}, THRESHOLD_A),
        Control(_("Prevalence in B"), {p: f"{p:.0%}" for p in (0.05, 0.1, 0.2, 0.4)}, PREVALENCE_A),
    ]
    rows = [Row(0, 306, (0, 380, 680)), Row(306, 420, (150, 530), is_numbers=True)]
    return Simulator(controls, backdrop, _draw, 420, rows)


def _rates(group: str, t: float, prevalence: float) -> tuple[float, float, float]:
    """The miss rate, the false positive rate and precision."""
    z = (t - HEALTHY_MEAN[group]) / SPREAD
    fpr, tpr = normal.share_above([z, z - D]).tolist()
    return 1 - tpr, fpr, tpr * prevalence / (tpr * prevalence + fpr * (1 - prevalence))


def _shading_key(x: float, sick: bool, text: str) -> list[Shape]:
    """What the shaded part of a class's bell is, to stand under the name of the class."""
    colour = parts.look(sick)[1]
    swatch = Path(boxes(x, 57, x + 10, 67), fill=colour, opacity=SHADING)
    return [swatch, Text(x + 15, 62, text, colour=colour, room=74 if sick else 90)]


def _bells(group: str, t: float) -> list[Shape]:
    """Each class's scores, with its mistakes shaded, and the threshold."""
    panel, shapes = BELLS[group], list[Shape]()

    def line(mean: float, start: float, end: float) -> np.ndarray:
        score = np.linspace(start, end, 46)
        height = 0.9 * np.exp(-(((score - mean) / SPREAD) ** 2) / 2)
        return panel.at((score - LOW) / (HIGH - LOW), height)

    for sick, mistakes in ((False, (t, HIGH)), (True, (LOW, t))):
        mean, colour = HEALTHY_MEAN[group] + sick * D * SPREAD, parts.look(sick)[1]
        shapes.append(parts.shade(panel, line(mean, *mistakes), colour, SHADING))
        shapes.append(Path(line(mean, LOW, HIGH), colour, 2, dashed=sick))
    return [*shapes, Path(panel.at((t - LOW) / (HIGH - LOW), [0, 1.05]), style.INK, 2)]


def _draw(t: float, prevalence: float) -> Frame:
    a, b = _rates("A", THRESHOLD_A, PREVALENCE_A), _rates("B", t, prevalence)
    shapes = _bells("B", t)
    for name, rates, marker, side in (("A", a, "s", (-11, -11)), ("B", b, "D", (12, 11))):
        point = ROC.at(rates[1], 1 - rates[0])
        shapes.append(Marks(point, marker, style.HIGHLIGHT, style.INK, 6))
        x, y = point + side
        shapes.append(Text(x, y, name, "middle", 13, bold=True))

    names = [_("Miss rate"), _("False positive rate"), _("Precision")]
    equal = [abs(x - y) < 0.01 for x, y in zip(a, b, strict=True)]
    cells = [["A", "B"]]
    for i, (name, x, y, same) in enumerate(zip(names, a, b, equal, strict=True), 1):
        middle = TABLE_TOP + PITCH * i
        shapes += [parts.band(156, 524, middle, PITCH - 2)] * same
        shapes.append(Text(162, middle, name, room=160))
        cells.append([percent(x), percent(y), _("about equal") if same else _("unequal")])
    shapes += parts.table(COLUMNS, TABLE_TOP, PITCH, cells)

    if all(equal):
        verdict = _("All three rates match. Now change B's prevalence, and try again.")
    elif equal[0] and equal[1]:
        verdict = _("The error rates match, but a flag means something else in each group.")
    elif equal[2]:
        verdict = _("A flag means the same in both groups, but their error rates differ.")
    else:
        verdict = _("The groups share one ROC curve, but stand at different points of it.")
    sentence = _(
        "Group A has a threshold of {t_a} and a prevalence of {share_a}; group B, {t_b} and "
        "{share_b}. Of the sick, {miss_a} are missed in A and {miss_b} in B."
    ).format(
        t_a=THRESHOLD_A,
        t_b=t,
        share_a=f"{PREVALENCE_A:.0%}",
        share_b=f"{prevalence:.0%}",
        miss_a=percent(a[0]),
        miss_b=percent(b[0]),
    )
    return Frame(shapes, f"{sentence} {verdict}")
