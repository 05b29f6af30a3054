"""Turns tables and arrays in memory into what the C++ reader takes."""

import math
from collections.abc import Mapping
from typing import Any

from forecheck._errors import InputError
from forecheck._files import OpenTable

# The options that name one column, and so can be an array in its place.
_COLUMN_OPTIONS = (
    "outcome",
    "forecaster",
    "category",
    "baseline",
    "time",
    "event",
    "issued",
    "segment",
    "successes",
    "trials",
    "by",
    "weight",
)
_ARROW_FORMATS = {"f4": b"f", "f8": b"g", "i8": b"l", "u8": b"L"}


class ArrowTable:
    """Anything with the Arrow C stream interface."""

    def __init__(self, table: Any, name: str) -> None:
        self.table = table
        self.name = name

    def open(self) -> OpenTable:
        try:
            return OpenTable(self.table.__arrow_c_stream__())
        except (ValueError, TypeError, NotImplementedError) as error:
            raise InputError(
                f"{self.name}: cannot be given as Arrow: {'; '.join(map(str, error.args))}\n"
                "  Give each column one type and a name of its own, or leave it out."
            ) from error


def _text_of(value: object) -> bytes:
    text = "" if value is None else str(value)
    if isinstance(value, float) and math.isfinite(value):
        text = text.removesuffix(".0")
    return b"" if text == "NaT" else text.encode()


def _laid_out(name: str, values: Any) -> tuple[int, tuple[bytes, ...]]:
    """The column's length; and its name, Arrow format and buffers."""
    import numpy as np

    if np.ma.isMaskedArray(values):
        values = values.tolist()
    array = np.asarray(values)
    if array.ndim != 1:
        raise InputError(
            f'the column "{name}" has the shape {array.shape}\n  Give it one value for each row.'
        )
    kind = array.dtype.kind
    if kind in "iuf":
        layout = f"{kind}{4 if array.dtype == np.float32 else 8}"
        return len(array), (name.encode(), _ARROW_FORMATS[layout], array.astype(layout).tobytes())
    if kind == "b":
        return len(array), (name.encode(), b"b", np.packbits(array, bitorder="little").tobytes())
    if kind == "M":
        days = array.astype("datetime64[D]")
        array = days if (days == array)[~np.isnat(array)].all() else array
    texts = [_text_of(value) for value in (array.astype(str) if kind == "S" else array)]
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int64)
    return len(array), (name.encode(), b"U", offsets.tobytes(), b"".join(texts))


class Columns:
    """A copy of some arrays, by name."""

    def __init__(self, columns: Mapping[Any, Any]) -> None:
        laid_out = {str(name): _laid_out(str(name), values) for name, values in columns.items()}
        lengths = {length for length, _ in laid_out.values()}
        if len(lengths) > 1:
            listed = ", ".join(f'"{name}" has {length:,}' for name, (length, _) in laid_out.items())
            raise InputError(
                f"the columns differ in length: {listed}\n  Give each one value for each row."
            )
        indexes = [values.index for values in columns.values() if hasattr(values, "iloc")]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise InputError(
                "the series have different indexes, so their rows may not match\n"
                "  Put them in one DataFrame or, to match by position, pass .to_numpy()."
            )
        self._table = OpenTable(
            columns=tuple(column for _, column in laid_out.values()), rows=max(lengths, default=0)
        )

    def open(self) -> OpenTable:
        return self._table


def _forecast_columns(forecast: Any) -> tuple[dict[str, Any], dict[str, object]]:
    """The columns in `forecast=`, and the options that name them."""
    import numpy as np

    if isinstance(forecast, Mapping):
        columns = {str(name): values for name, values in forecast.items()}
        return columns, {"forecast": list(columns)}
    if hasattr(forecast, "columns"):
        raise InputError(
            "forecast is a table, whose columns could be forecasters or categories\n"
            "  Pass a dict of arrays for forecasters, or a two-dimensional array for categories."
        )
    if np.ndim(forecast) != 2 or np.shape(forecast)[1] < 2:
        return {"forecast": forecast}, {"forecast": "forecast"}
    columns = {f"forecast_{k}": column for k, column in enumerate(np.asanyarray(forecast).T)}
    labelled = ",".join(f"{k}={name}" for k, name in enumerate(columns))
    return columns, {"forecast": None, "categories": f"forecast:{labelled}"}


def table_of_arrays(options: Mapping[str, Any]) -> tuple[Columns, dict[str, Any]]:
    """Gathers the options that are arrays into a table, and has the options name its columns."""
    columns: dict[str, Any] = {}
    named = dict(options)

    def is_array(value: object) -> bool:
        return value is not None and not isinstance(value, str)

    if is_array(options.get("forecast")):
        if options.get("categories") is not None:
            raise InputError("categories names columns, but there is no table\n  Leave it out.")
        columns, naming = _forecast_columns(options["forecast"])
        named |= naming
    for option in _COLUMN_OPTIONS:
        if not is_array(options.get(option)):
            continue
        if option in columns:
            raise InputError(f'a forecaster is called "{option}"\n  Give it another name.')
        columns[option], named[option] = options[option], option
    if not columns:
        raise InputError(
            "there is no record\n  Pass a path or a table, or arrays: forecast=p, outcome=y."
        )
    return Columns(columns), named
