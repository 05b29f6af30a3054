"""What pandas holds that Arrow cannot, or would give another meaning."""

import math
from typing import Any


def text_of(value: Any) -> str | None:
    """As a file would spell it, or None if it is missing."""
    if isinstance(value, float):
        return None if math.isnan(value) else str(value).removesuffix(".0")
    if value is None or type(value).__name__ == "NAType" or str(value) == "NaT":
        return None
    # A week is spelled FIRST/LAST, and its outcome is known on the last day.
    return str(value).rpartition("/")[2] if hasattr(value, "asfreq") else str(value)


def dates_in(index: Any) -> dict[str, Any]:
    """The levels of an index that hold dates, by name."""
    levels = map(index.get_level_values, range(index.nlevels))
    return {
        str(level.name or f"index_{place}"): level
        for place, level in enumerate(levels)
        if level.inferred_type.startswith(("date", "period"))
    }


def _needs_spelling(column: Any) -> bool:
    import pandas as pd

    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    kind = pd.api.types.infer_dtype(values)
    is_sparse = isinstance(column.dtype, pd.SparseDtype)
    return is_sparse or kind in ("period", "interval") or kind.startswith("mixed")


def exportable(frame: Any) -> Any:
    """A shallow copy, so that columns added to the frame later do not reach its charts."""
    frame = frame.copy(deep=False)
    if any(
        _needs_spelling(level.to_series())
        for level in getattr(frame.index, "levels", [frame.index])
    ):
        frame = frame.reset_index(allow_duplicates=True)
    for place, (_, column) in enumerate(frame.items()):
        if _needs_spelling(column):
            frame.isetitem(place, [text_of(value) for value in column])
    return frame
