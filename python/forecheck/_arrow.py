"""Makes pyarrow's batches safe for the C++ reader, and gives it only the types that it has."""

import json
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import chain
from typing import Any

from forecheck._errors import import_extra
from forecheck._pandas import MOST_ITEMS

_WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"]
_UNITS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "T": "m"}
_UNITS |= {"s": "s", "S": "s", "ms": "ms", "L": "ms", "us": "us", "U": "us", "ns": "ns", "N": "ns"}


def _pyarrow(part: str = "") -> Any:
    return import_module(f"pyarrow{part}")


def _frequency_of(field: Any) -> str | None:
    """That of a column of pandas periods. Their type is known only if pandas has been used."""
    if getattr(field.type, "extension_name", None) == "pandas.period":
        return str(field.type.freq)
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return None


def _spelled_periods(column: Any, frequency: str) -> Any:
    """They are stored as counts from 1970, which would pass unseen by every guard on dates."""
    import numpy as np

    pa = _pyarrow()
    unit, _, anchor = frequency.lstrip("0123456789").partition("-")
    counts = np.array(column.fill_null(0).to_pylist(), np.int64)
    if unit == "W":  # Its last day.
        unit, counts = "D", 7 * counts - 4 + _WEEKDAYS.index(anchor or "SUN")
    elif unit == "B":
        unit, counts = "D", (counts + 3) // 5 * 7 + (counts + 3) % 5 - 3
    if unit == "Q":
        texts = [f"{1970 + count // 4}Q{count % 4 + 1}" for count in counts]
    else:
        texts = [str(time).replace("T", " ") for time in counts.astype(f"M8[{_UNITS[unit]}]")]
        texts = [f"{text}:00" for text in texts] if _UNITS[unit] == "h" else texts
    return pa.array(texts, pa.string(), mask=np.array(column.is_null().to_pylist(), bool))


def _plain_type(kind: Any) -> Any:
    pa = _pyarrow()
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _plain_type(kind.value_type), kind.ordered)
    if pa.types.is_fixed_size_binary(kind):
        return pa.binary()
    return pa.float64() if pa.types.is_float16(kind) else kind


def _items_of(name: str, column: Any, widths: dict[str, int]) -> Iterator[tuple[str, Any]]:
    """Those of short lists of numbers. The first batch settles how many there are."""
    pa, compute = _pyarrow(), _pyarrow(".compute")
    if not (pa.types.is_floating(item := column.type.value_type) or pa.types.is_integer(item)):
        return
    lengths = compute.list_value_length(column)
    width = widths.setdefault(name, compute.max(lengths).as_py() or 0)
    for place in range(width if width <= MOST_ITEMS else 0):
        long_enough = compute.if_else(compute.greater(lengths, place), column, None)
        yield f"{name}.{place}", compute.list_element(long_enough, place).cast(_plain_type(item))


def _plain_columns(
    name: str, field: Any, column: Any, widths: dict[str, int]
) -> Iterator[tuple[str, Any]]:
    """A struct gives a column for each of its fields, under a dotted name."""
    pa = _pyarrow()
    if isinstance(column, pa.ExtensionArray):
        is_flag = column.type.extension_name == "arrow.bool8"
        column = column.storage.cast(pa.bool_()) if is_flag else column.storage
    if frequency := _frequency_of(field):
        yield name, _spelled_periods(column, frequency)
    elif pa.types.is_run_end_encoded(column.type):
        yield from _plain_columns(name, field, _pyarrow(".compute").run_end_decode(column), widths)
    elif pa.types.is_struct(column.type) and column.type.num_fields > 0:
        for part, values in zip(column.type, column.flatten(), strict=True):
            yield from _plain_columns(f"{name}.{part.name}", part, values, widths)
    else:
        kind = _plain_type(column.type)
        yield name, column if kind == column.type else column.cast(kind)
        if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
            yield from _items_of(name, column, widths)


def _named_ranges(schemas: Sequence[Any]) -> tuple[str, list[range]] | None:
    """pandas keeps an evenly spaced index only as metadata."""
    names, ranges = set(), []
    for schema in schemas:
        levels = (schema.pandas_metadata or {}).get("index_columns", [])
        if len(levels) != 1 or not isinstance(levels[0], dict) or levels[0]["name"] is None:
            return None
        names.add(str(levels[0]["name"]))
        ranges.append(range(levels[0]["start"], levels[0]["stop"], levels[0]["step"]))
    return (names.pop(), ranges) if len(names) == 1 else None


def _with_index(reader: Any, name: str, ranges: list[range]) -> Any:
    import numpy as np

    table = reader.read_all()
    table.validate(full=True)
    # The metadata outlives a change to the rows. pandas then drops the index too.
    if name not in table.column_names and table.num_rows == sum(map(len, ranges)):
        index = np.concatenate([np.arange(part.start, part.stop, part.step) for part in ranges])
        table = table.append_column(name, [index])
    return table.to_reader()


def plain_stream(table: Any, name: str, parts: Sequence[Any] = ()) -> object:
    """A capsule of the table's stream. `parts` has the schemas of the files that it joins."""
    pa = import_extra("pyarrow", "arrow", f"{name}: reading it")
    reader = table.to_reader() if isinstance(table, pa.Table) else table
    if not isinstance(reader, pa.RecordBatchReader):
        reader = pa.RecordBatchReader.from_stream(table)
    if index := _named_ranges(parts or [reader.schema]):
        reader = _with_index(reader, *index)

    widths: dict[str, int] = {}

    def plain(batch: Any) -> Any:
        batch.validate(full=True)  # The C++ reader trusts every offset and code.
        named = [
            part
            for field, column in zip(reader.schema, batch.columns, strict=True)
            for part in _plain_columns(field.name, field, column, widths)
        ]
        return pa.record_batch([column for _, column in named], [name for name, _ in named])

    batches = (plain(batch) for batch in reader if batch.num_rows > 0)
    if (first := next(batches, None)) is None:
        empty = [pa.nulls(0, field.type) for field in reader.schema]
        first = plain(pa.record_batch(empty, schema=reader.schema))
    return pa.RecordBatchReader.from_batches(
        first.schema, chain([first], batches)
    ).__arrow_c_stream__()
