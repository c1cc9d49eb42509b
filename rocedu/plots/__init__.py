"""The lessons' figures. Each takes arrays and an optional `ax`, and returns the axes."""

from rocedu.plots.areas import ap_area, auc_area_strips, pair_grid
from rocedu.plots.axes import mark, panels
from rocedu.plots.curves import roc_landmarks
from rocedu.plots.decisions import cost_curve, equal_cost_line
from rocedu.plots.many_classes import auc_by_class
from rocedu.plots.scores import confusion, histograms, lineup
from rocedu.plots.uncertainty import intervals, log_reliability, reliability, spread
from rocedu.plots.usefulness import decision_curve

__all__ = [
    "ap_area",
    "auc_area_strips",
    "auc_by_class",
    "confusion",
    "cost_curve",
    "decision_curve",
    "equal_cost_line",
    "histograms",
    "intervals",
    "lineup",
    "log_reliability",
    "mark",
    "pair_grid",
    "panels",
    "reliability",
    "roc_landmarks",
    "spread",
]
