"""ROC curves, AUC, precision-recall and thresholds, with the working shown."""

from importlib import import_module
from typing import Any

# Each public name and its module, which is imported when the name is first used.
_HOMES = {
    "load_patients": "data",
    "load_two_models": "data",
    "load_simulated": "data",
    "load_mammography": "data",
    "data_path": "data",
    "threshold_table": "by_hand",
    "auc_by_hand": "by_hand",
    "ap_by_hand": "by_hand",
    "staircase": "plots.curves",
    "precision_recall_plot": "plots.curves",
    "auc_interval": "delong",
    "compare_auc": "delong",
    "report": "reporting",
    "check": "checking",
    "hint": "checking",
    "CheckFailed": "checking",
    "predict": "predictions",
    "explain_slips": "slips",
    "set_language": "i18n",
}
_SUBPACKAGES = ("plots", "simulators")

__all__ = [*_HOMES, *_SUBPACKAGES]


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"rocedu.{name}")
    if name in _HOMES:
        return getattr(import_module(f"rocedu.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'rocedu' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
