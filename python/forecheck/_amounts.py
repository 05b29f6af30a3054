"""The keywords for forecasts of amounts, as columns and the options that name them."""

from collections.abc import Mapping
from typing import Any

from forecheck._errors import InputError


def as_matrix(name: str, values: Any) -> Any:
    """Doubles that already lie row by row are not copied."""
    import numpy as np

    try:
        masked = np.ma.isMaskedArray(values)
        matrix = np.ascontiguousarray(
            values.astype(float).filled(np.nan) if masked else values, float
        )
    except (TypeError, ValueError) as error:
        raise InputError(
            f'"{name}" is not a matrix of numbers: {error}\n  Give NaN for a gap.'
        ) from error
    if matrix.ndim not in (1, 2) or matrix.size == 0:
        raise InputError(
            f'"{name}" has the shape {matrix.shape}\n'
            "  Give it a row for each outcome, and a column for each quantile or member."
        )
    return matrix.reshape(len(matrix), -1)


def _by_name(value: Any, name: str) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return {str(key): one for key, one in value.items()}
    return {} if value is None else {name: value}


def amount_columns(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any], list[str]]:
    """For a record given as arrays: its columns, the options that name them, and the matrices."""
    members = _by_name(options.get("members"), "members")
    quantiles = (
        {} if options.get("levels") is None else _by_name(options.get("forecast"), "forecast")
    )
    columns = members | quantiles
    if len(columns) < len(members) + len(quantiles):
        raise InputError("members and forecast have a name in common\n  Give each its own.")
    matrices = list(columns)
    named: dict[str, Any] = {"members": list(members), "interval": []}
    if quantiles:
        named["forecast"] = list(quantiles)
    for name, ends in _by_name(options.get("interval"), "interval").items():
        pair = ends.T if getattr(ends, "shape", ())[1:] == (2,) else ends
        if len(pair) != 2:
            raise InputError(f'"{name}" is not an interval\n  Pass interval=(lower, upper).')
        columns[f"{name} lower"], columns[f"{name} upper"] = getattr(pair, "values", pair)
        named["interval"].append(f"{name}:{name} lower,{name} upper")
    if points := _by_name(options.get("point"), "point"):
        columns |= points
        named["point"] = list(points)
    for keyword, noun in (("quantiles", "quantile"), ("value_at_risk", "value at risk")):
        if isinstance(given := options.get(keyword), Mapping):
            columns |= {f"{noun} {level}": values for level, values in given.items()}
            named[keyword] = f"{keyword}:" + ",".join(f"{p}={noun} {p}" for p in given)
    return columns, {key: one for key, one in named.items() if one or key in options}, matrices


def with_column_lists(options: Mapping[str, Any]) -> dict[str, Any]:
    """For a table: a list of plain column names is one forecaster, and a dict has several."""
    named = dict(options)
    if isinstance(points := options.get("point"), Mapping):
        named["point"] = [f"{name}:{column}" for name, column in points.items()]
    for keyword in ("members", "interval", "distribution"):
        value = options.get(keyword)
        if isinstance(value, Mapping):
            named[keyword] = [
                f"{name}:{one if isinstance(one, str) else ','.join(one)}"
                for name, one in value.items()
            ]
        elif value is not None and not isinstance(value, str):
            items = list(value)
            if not all(isinstance(item, str) for item in items):
                raise InputError(
                    f"{keyword} holds numbers, but there is a table too\n"
                    "  Name the table's columns, or leave the table out."
                )
            if not any(mark in item for item in items for mark in "*:,("):
                named[keyword] = ",".join(items)
    return named
