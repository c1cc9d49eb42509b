"""A lesson's variables, packed so that its example lines also run in the page's Python."""

import base64
import io
import pickle
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from rocteach.building.site.in_browser import PACKAGES, RecordedModel

MOST_BYTES = 1_500_000  # of one variable, packed


class _Pickler(pickle.Pickler):
    """Refuses whatever the page could not unpickle, and so every function of the lesson."""

    def reducer_override(self, value: Any) -> Any:
        named = value if isinstance(value, type | FunctionType) else type(value)
        if named.__module__.partition(".")[0] not in PACKAGES:
            raise pickle.PicklingError(named)
        # The page's integers have 32 bits, and np.bincount, for one, refuses wider ones.
        is_wide = isinstance(value, np.ndarray) and value.dtype == np.int64
        if is_wide and np.abs(value).max(initial=0) < 2**31:
            return np.asarray, (value.astype(np.int32), int)
        return NotImplemented

    def persistent_id(self, value: Any) -> Any:
        return vars(value) if isinstance(value, RecordedModel) else None


def pack(variables: Mapping[str, Any], wanted: Collection[str]) -> dict[str, str]:
    """Those of the `wanted` variables, or of "all", that hold data or a fitted classifier."""
    tables = [one for one in variables.values() if isinstance(one, np.ndarray) and one.ndim == 2]
    packed = {}
    for name, value in sorted(variables.items()):
        is_wanted = wanted == "all" or name in wanted
        if not is_wanted or name.startswith("_") or isinstance(value, ModuleType | FunctionType):
            continue
        with suppress(pickle.PicklingError, TypeError, AttributeError, ValueError):
            if hasattr(value, "predict_proba"):
                rows = [table for table in tables if table.shape[1] == value.n_features_in_]
                value = RecordedModel.of(value, np.concatenate(rows))
            text = packed_text(value)
            if len(text) <= MOST_BYTES:
                packed[name] = text
    return packed


def packed_text(value: Any) -> str:
    """What `in_browser.unpacked` reads."""
    file = io.BytesIO()
    _Pickler(file, protocol=4).dump(value)
    return base64.b64encode(zlib.compress(file.getvalue())).decode()
