"""What pandas and Polars hold that Arrow cannot, or would give another meaning."""

import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

MOST_ITEMS = 32  # A longer list is an embedding or a series, and not a forecast.
_MOST_KEYS = 500  # With more, they are data, such as tokens, and not the names of fields.


def text_of(value: Any) -> str | None:
    """As a file would spell it, or None if it is missing."""
    if isinstance(value, float):
        return None if math.isnan(value) else str(value).removesuffix(".0")
    if value is None or type(value).__name__ == "NAType" or str(value) == "NaT":
        return None
    # A week is spelled FIRST/LAST, and its outcome is known on the last day.
    return str(value).rpartition("/")[2] if hasattr(value, "asfreq") else str(value)


def _is_nested(value: Any) -> bool:
    return isinstance(value, Mapping | list | set) or getattr(value, "ndim", 0) > 0


def _spelled_items(name: str, cells: Sequence[Any]) -> Iterator[tuple[str, list[str | None]]]:
    """Those of short lists of numbers."""
    lists: list[Any] = [
        c if isinstance(c, list) or getattr(c, "ndim", 0) > 0 else [] for c in cells
    ]
    width = max(map(len, lists))
    if width <= MOST_ITEMS and all(isinstance(x, Real | None) for items in lists for x in items):
        for k in range(width):
            yield f"{name}.{k}", [text_of(items[k]) if k < len(items) else None for items in lists]


def spelled_columns(name: str, cells: Sequence[Any]) -> Iterator[tuple[str, list[str | None]]]:
    """Python's objects as text. Dicts give a column for each key, under a dotted name."""
    if not any(map(_is_nested, cells)):
        yield name, [text_of(cell) for cell in cells]
        return
    keys = dict.fromkeys(key for cell in cells if isinstance(cell, Mapping) for key in cell)
    if not keys or len(keys) > _MOST_KEYS:
        yield f"{name} [a type that is not read]", [None] * len(cells)
        yield from _spelled_items(name, cells)
        return
    for key in keys:
        parts = [cell.get(key) if isinstance(cell, Mapping) else None for cell in cells]
        yield from spelled_columns(f"{name}.{key}", parts)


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
    places = [place for place, (_, column) in enumerate(frame.items()) if _needs_spelling(column)]
    labels = list(frame.columns)
    parts: dict[str, list[str | None]] = {}
    for place in places:
        (name, texts), *others = spelled_columns(str(labels[place]), list(frame.iloc[:, place]))
        frame.isetitem(place, texts)
        labels[place] = labels[place] if name == str(labels[place]) else name
        parts.update(others)
    if labels != list(frame.columns):
        frame.columns = labels
    for name, texts in parts.items():
        frame[name] = frame.get(name, texts)
    return frame


def exportable_polars(frame: Any) -> Any:
    """Arrow would get a column of objects as their addresses."""
    import polars as pl

    def plain(column: Any) -> Iterator[Any]:
        if column.dtype == pl.Object:
            for name, texts in spelled_columns(column.name, column.to_list()):
                yield pl.Series(name, texts, pl.String)
        elif column.dtype == pl.Struct:
            for field in column.struct.fields:
                yield from plain(column.struct.field(field).alias(f"{column.name}.{field}"))
        elif column.dtype in (pl.List, pl.Array) and column.dtype.inner.is_numeric():
            yield column
            lists = column.cast(pl.List(column.dtype.inner)).list
            width = lists.len().max() or 0
            for k in range(width if width <= MOST_ITEMS else 0):
                yield lists.get(k, null_on_oob=True).alias(f"{column.name}.{k}")
        elif str(column.dtype).endswith("Int128"):
            yield column.cast(pl.String)
        else:
            yield column

    parts = {part.name: part for column in frame.get_columns() for part in plain(column)}
    return pl.DataFrame(list(parts.values()))
