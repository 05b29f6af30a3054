"""Turns tables and arrays in memory into what the C++ reader takes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from forecheck._amounts import amount_columns, as_matrix
from forecheck._arrow import plain_stream
from forecheck._errors import InputError
from forecheck._files import OpenTable
from forecheck._keywords import options_of
from forecheck._pandas import dates_in, exportable, exportable_polars, spelled_columns, text_of

# The options that name one column, and so can be an array in its place.
COLUMN_OPTIONS = [
    keyword
    for keyword, option in (options_of("audit") | options_of("backtest")).items()
    if option.placeholder[:3] == "COL"
]
_ARROW_FORMATS = dict(
    zip(["f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"], "fgcsilCSIL", strict=True)
)


class ArrowTable:
    """Anything with the Arrow C stream interface."""

    def __init__(self, table: Any, name: str) -> None:
        if hasattr(table, "isetitem"):
            table = exportable(table)
        elif type(table).__module__.startswith("polars") and hasattr(table, "get_columns"):
            table = exportable_polars(table)
        self.table = table
        self.name = name

    def open(self) -> OpenTable:
        try:
            # Other libraries make none of the rare types, and may come without pyarrow.
            schema = type(getattr(self.table, "schema", None))
            if schema.__module__.startswith("pyarrow") or hasattr(self.table, "isetitem"):
                return OpenTable(plain_stream(self.table, self.name))
            return OpenTable(self.table.__arrow_c_stream__())
        except (ValueError, TypeError, NotImplementedError) as error:
            raise InputError(
                f"{self.name}: cannot be given as Arrow: {'; '.join(map(str, error.args))}\n"
                "  Give each column one type and a name of its own, or leave it out."
            ) from error


def _as_array(name: str, values: Any) -> Any:
    import numpy as np

    if np.ma.isMaskedArray(values):
        values = values.tolist()
    array = np.asarray(values)
    # A gap turns whole numbers into floats, and large identifiers would then merge.
    was_converted = array.dtype.kind == "f" and getattr(values, "dtype", None) is not array.dtype
    if was_converted and array.ndim == 1 and (np.abs(array) >= 2.0**53).any():
        array = np.array(getattr(values, "to_pylist", lambda: list(values))(), object)
    if array.dtype.kind == "U" and not hasattr(values, "dtype"):
        array = np.asarray(values, object)  # Or a NaN among texts would become one.
    if array.shape[1:] not in ((), (1,)) or array.ndim == 0:
        raise InputError(
            f'the column "{name}" has the shape {array.shape}\n  Give it one value for each row.'
        )
    return array.ravel() / np.timedelta64(1, "D") if array.dtype.kind == "m" else array.ravel()


def _arrays_in(name: str, values: Any) -> Iterator[tuple[str, Any]]:
    import numpy as np

    array = _as_array(name, values)
    if array.dtype.kind != "O":
        yield name, array
        return
    for part, texts in spelled_columns(name, array):
        yield part, np.array(texts, object)


def _laid_out(name: str, array: Any) -> tuple[int, tuple[bytes | memoryview | None, ...]]:
    """The column's length; and its name, Arrow format and buffers."""
    import numpy as np

    kind = array.dtype.kind
    present = None
    if kind in "iuf":
        size = 8 if kind == "f" and array.dtype != np.float32 else array.itemsize
        layout = f"{kind}{size}"
        form, buffers = _ARROW_FORMATS[layout], [np.ascontiguousarray(array, layout)]
    elif kind == "b":
        form, buffers = "b", [np.packbits(array, bitorder="little")]
    elif kind == "M" and (unit := np.datetime_data(array.dtype)[0]) not in ("Y", "M"):
        unit = unit if unit in ("ms", "us", "ns") else "s"
        form, buffers = f"ts{unit[0]}:", [np.ascontiguousarray(array, f"M8[{unit}]").view(np.int64)]
        present = (
            np.packbits(~np.isnat(array), bitorder="little") if np.isnat(array).any() else None
        )
    else:
        cells = array.astype(str) if kind == "S" else array
        texts = [(text or "").encode() for text in (cells if kind == "O" else map(text_of, cells))]
        offsets = np.cumsum([0, *map(len, texts)], dtype=np.int64)
        form, buffers = "U", [offsets, np.frombuffer(b"".join(texts), np.uint8)]
    views = (None if buffer is None else buffer.data for buffer in [present, *buffers])
    return len(array), (name.encode(), form.encode(), *views)


class Columns:
    """Some arrays, by name. Numbers and dates that lie as Arrow would have them are not copied."""

    def __init__(
        self, columns: Mapping[Any, Any], adds_dates: bool = True, matrix_names: Sequence[str] = ()
    ) -> None:
        import numpy as np

        indexes = [values.index for values in columns.values() if hasattr(values, "iloc")]
        # A matrix goes beside the table, which gets a column of its rows' numbers.
        matrices = {str(name): as_matrix(str(name), columns[name]) for name in matrix_names}
        columns = {**columns, **{k: np.arange(len(m), dtype=float) for k, m in matrices.items()}}
        laid_out = {
            name: _laid_out(name, array)
            for key, values in columns.items()
            for name, array in _arrays_in(str(key), values)
        }
        lengths = {length for length, _ in laid_out.values()}
        if len(lengths) > 1:
            listed = ", ".join(f'"{name}" has {length:,}' for name, (length, _) in laid_out.items())
            raise InputError(
                f"the columns differ in length: {listed}\n  Give each one value for each row."
            )
        if not all(index.equals(indexes[0]) for index in indexes):
            raise InputError(
                "the series have different indexes, so their rows may not match\n"
                "  Put them in one DataFrame or, to match by position, pass .to_numpy()."
            )
        if indexes and adds_dates:  # As in a table, they show if the rows are shuffled.
            for name, dates in dates_in(indexes[0]).items():
                laid_out.setdefault(name, _laid_out(*next(_arrays_in(name, dates))))
        self._table = OpenTable(
            columns=tuple(column for _, column in laid_out.values()),
            rows=max(lengths, default=0),
            matrices=tuple((name.encode(), matrix.data) for name, matrix in matrices.items()),
        )

    def open(self) -> OpenTable:
        return self._table


def _is_matrix(values: Any) -> bool:
    import numpy as np

    return bool(np.ndim(values) == 2 and np.shape(values)[1] > 1)


def _labels_for(name: str, count: int, order: Any, outcomes: Any) -> Sequence[object]:
    if order is None:
        return ["false", "true"] if count == 2 and _are_flags(outcomes) else range(count)
    labels: Sequence[object] = order.split(",") if isinstance(order, str) else order
    if len(labels) != count:
        raise InputError(
            f"{name} has {count} columns, but order has {len(labels)} labels\n"
            "  Give a label for each column, as in order=model.classes_."
        )
    is_pair = [str(label) for label in labels] == ["0", "1"]
    return _labels_for(name, count, None, outcomes) if is_pair else labels


def _matrix_columns(
    matrices: Mapping[str, Any], options: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, object]]:
    """Each matrix is a forecaster, with a column for each category."""
    import numpy as np

    if len({np.shape(values)[1:] for values in matrices.values()}) > 1:
        listed = ", ".join(f'"{name}" has {np.shape(values)}' for name, values in matrices.items())
        raise InputError(
            f"the forecasts differ in shape: {listed}\n  Give each a column for every category."
        )
    columns: dict[str, Any] = {}
    lists = []
    for name, matrix in matrices.items():
        if any(mark in name for mark in ":,="):
            raise InputError(f'a forecaster is called "{name}"\n  Name it without : , or =.')
        own = {f"{name}_{k}": column for k, column in enumerate(np.asanyarray(matrix).T)}
        labels = _labels_for(name, len(own), options.get("order"), options.get("outcome"))
        lists.append(f"{name}:" + ",".join(map("{}={}".format, labels, own)))
        columns |= own
    return columns, {"forecast": None, "order": None, "categories": lists}


def _forecast_columns(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, object]]:
    """The columns in `forecast=`, and the options that name them."""
    forecast = options["forecast"]
    if not isinstance(forecast, Mapping):
        forecast = {"forecast": forecast}
    columns = {str(name): values for name, values in forecast.items()}
    for name, values in columns.items():
        if len(getattr(values, "columns", ())) > 1:
            raise InputError(
                f"{name} is a table, whose columns could be forecasters or categories\n"
                "  Pass a dict of arrays for forecasters, or a two-dimensional array for "
                "categories."
            )
    if any(map(_is_matrix, columns.values())):
        return _matrix_columns(columns, options)
    return columns, {"forecast": list(columns)}


def _are_flags(outcomes: Any) -> bool:
    if outcomes is None or isinstance(outcomes, str):
        return False
    texts = map(text_of, _as_array("outcome", outcomes))
    return next(filter(None, texts), None) in ("True", "False")


def table_of_arrays(options: Mapping[str, Any]) -> tuple[Columns, dict[str, Any]]:
    """Gathers the options that are arrays into a table, and has the options name its columns."""
    columns, naming, matrix_names = amount_columns(options)
    named = dict(options) | naming

    def is_array(value: object) -> bool:
        return value is not None and not isinstance(value, str)

    if is_array(options.get("forecast")) and "forecast" not in naming:
        if options.get("categories") is not None:
            raise InputError(
                "categories names columns, but there is no table\n  Label the columns with order."
            )
        forecasts, naming = _forecast_columns(options)
        columns |= forecasts
        named |= naming
    for option in [*COLUMN_OPTIONS, "lead"]:
        if not is_array(options.get(option)) or (
            option == "lead" and not hasattr(options[option], "__len__")
        ):
            continue
        if option in columns:
            raise InputError(f'a forecaster is called "{option}"\n  Give it another name.')
        columns[option], named[option] = options[option], option
    if not columns:
        raise InputError(
            "there is no record\n  Pass a path or a table, or arrays: forecast=p, outcome=y."
        )
    return Columns(columns, "time" not in columns, matrix_names), named
