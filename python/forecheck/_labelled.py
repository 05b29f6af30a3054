"""xarray's arrays, aligned by their coordinates and laid out as rows."""

from collections.abc import Iterator, Mapping
from typing import Any

from forecheck._errors import InputError
from forecheck._tables import Columns, table_of_arrays

_MEMBERS = {"member", "members", "ensemble", "ensemble_member", "ens", "realization", "number"}
_MEMBERS |= {"sample", "draw"}
_LEVELS = {"quantile", "quantiles", "level", "levels", "q", "tau"}
_LEADS = {"lead", "lead_time", "leadtime", "step", "horizon", "prediction_timedelta"}
_ISSUES = {"init", "init_time", "issued", "reftime", "forecast_reference_time", "cutoff"}


def is_labelled(value: object) -> bool:
    return type(value).__module__.startswith("xarray.")


def _labelled_in(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | tuple | list) and not is_labelled(value):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _labelled_in(item)
    elif is_labelled(value):
        yield value


def has_labelled(value: object) -> bool:
    return any(True for _ in _labelled_in(value))


def _is_dated(array: Any, dim: str) -> bool:
    return bool(array[dim].dtype.kind == "M") or hasattr(array[dim].values.flat[0], "calendar")


def _inner_dim(array: Any, shared: set[str]) -> str | None:
    """The dimension of members or quantiles: by its name, or else the one that outcomes lack."""
    named = [dim for dim in array.dims if str(dim).lower() in _MEMBERS | _LEVELS]
    lacking = [dim for dim in array.dims if dim not in shared]
    found = [dim for dim in named if dim in lacking] or [
        dim
        for dim in lacking
        if str(dim).lower() not in _LEADS | _ISSUES and array[dim].dtype.kind not in "mM"
    ]
    if len(found) > 1:
        raise InputError(
            f"the outcomes lack the dimensions {found}\n"
            '  Call that of the members "member", and give the outcomes any other.'
        )
    return str(found[0]) if found else None


class _Grid:
    """The rows that some arrays span together. Each coordinate is the union of theirs."""

    def __init__(self, arrays: list[Any], outcome: Any) -> None:
        import xarray as xr

        shared = set(map(str, outcome.dims))
        frames = [
            xr.zeros_like(one.isel({inner: 0}, drop=True) if inner else one, bool)
            for one, inner in ((one, _inner_dim(one, shared)) for one in arrays)
        ]
        try:
            aligned = xr.align(*frames, join="outer", fill_value=False)
            self.frame = xr.broadcast(*aligned)[0]
        except ValueError as error:
            raise InputError(
                f"the arrays cannot be aligned: {error}\n"
                "  Give each dimension a coordinate, with no value twice."
            ) from error
        self.frame = self.frame.sortby(
            [dim for dim in self.frame.dims if dim in self.frame.indexes]
        )
        dims = sorted(map(str, self.frame.dims))
        times = [dim for dim in dims if _is_dated(self.frame, dim)] or [
            dim for dim in dims if dim.lower() in {"time", "date", "day", "t"} | _ISSUES
        ]
        leads = [d for d in dims if d.lower() in _LEADS or self.frame[d].dtype.kind == "m"]
        if len(times) > 1 or len(leads) > 1:
            raise InputError(
                f"the dimensions {times + leads} could each be the time or the lead\n"
                "  Keep one of each, or select from the others."
            )
        self.time, self.lead = next(iter(times), None), next(iter(leads), None)
        self.goes_by_start = str(self.time).lower() in _ISSUES  # Or else the time is the outcome's.
        self.series = [dim for dim in dims if dim not in (self.time, self.lead)]
        self.frame = self.frame.transpose(*times, *leads, *self.series)

    def rows_of(self, array: Any) -> Any:
        """A value for each row or, with members or quantiles, a matrix."""
        inner = _inner_dim(array, set(map(str, self.frame.dims)))
        if inner is not None and inner.lower() in _LEVELS and inner in array.indexes:
            array = array.sortby(inner)
        own = {dim: self.frame[dim].values for dim in array.indexes if dim in self.frame.indexes}
        whole = array.reindex(own).variable.set_dims(
            {**self.frame.sizes, **({inner: array.sizes[inner]} if inner else {})}
        )
        return whole.values.reshape((self.frame.size, -1) if inner else -1)

    def keys(self) -> dict[str, Any]:
        """The options for the time, the time of issue or the lead, and the series."""
        import numpy as np

        def along(dim: str) -> Any:
            values = self.rows_of(self.frame[dim])
            return values.astype(str) if values.dtype.kind == "O" else values

        keys: dict[str, Any] = {}
        if self.time is not None:
            keys["time"] = along(self.time)
        if self.lead is not None and self.time is not None:
            leads = along(self.lead)
            if leads.dtype.kind != "m":
                keys["lead"] = leads
            elif not self.goes_by_start:
                keys["issued"] = keys["time"] - leads
            else:
                keys["issued"], keys["time"] = keys["time"], keys["time"] + leads
        if self.series:
            names = self.frame[self.series[0]].astype(str).astype(object)
            for dim in self.series[1:]:
                names = names + " " + self.frame[dim].astype(str).astype(object)
            keys["series"] = np.asarray(self.rows_of(names), object)
        return keys


def _at_valid_times(outcome: Any, forecast: Any) -> Any:
    """Forecasts that go by their start and lead get the outcome of the time that they are for."""
    dated = [dim for dim in outcome.dims if _is_dated(outcome, dim)]
    starts = [dim for dim in forecast.dims if _is_dated(forecast, dim)]
    leads = [dim for dim in forecast.dims if forecast[dim].dtype.kind == "m"]
    if len(dated) != 1 or len(starts) != 1 or len(leads) != 1 or leads[0] in outcome.dims:
        return outcome
    if dated == starts and "valid_time" not in forecast.coords:
        return outcome
    import numpy as np

    valid = (forecast[starts[0]] + forecast[leads[0]]).reset_coords(drop=True)
    known = outcome.reset_coords(drop=True).rename({dated[0]: "_valid"})
    return known.reindex(_valid=np.unique(valid)).sel(_valid=valid).drop_vars("_valid")


def _from_dataset(dataset: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """With the variables that the options name in place of their names."""
    if not hasattr(dataset, "data_vars"):
        raise InputError("the record is one array\n  Pass it by keyword: members=a, outcome=b.")
    named = dict(options)
    for keyword in ("forecast", "members", "point", "outcome", "weight"):
        value = options.get(keyword)
        if value is None or has_labelled(value):
            continue
        names = value.split(",") if isinstance(value, str) else list(value)
        if missing := [name for name in names if name not in dataset.data_vars]:
            raise InputError(f"there is no variable {missing[0]!r}\n  They are {list(dataset)}.")
        is_one = keyword in ("outcome", "weight")
        named[keyword] = dataset[names[0]] if is_one else {name: dataset[name] for name in names}
    return named


def _replaced(value: Any, change: Any) -> Any:
    if is_labelled(value):
        return change(value)
    if isinstance(value, Mapping):
        return {key: _replaced(item, change) for key, item in value.items()}
    return tuple(_replaced(item, change) for item in value) if has_labelled(value) else value


def table_of_labelled(dataset: Any, given: Mapping[str, Any]) -> tuple[Columns, dict[str, Any]]:
    options = dict(given) if dataset is None else _from_dataset(dataset, given)
    outcome = options.pop("outcome", None)
    forecasts = list(_labelled_in(options))
    if outcome is None or not is_labelled(outcome) or not forecasts:
        if all(one.ndim == 1 for one in _labelled_in(given)) and dataset is None:
            return table_of_arrays(given)
        raise InputError(
            "only one of the forecasts and the outcomes has coordinates\n"
            "  Give both as xarray arrays or, to match by position, neither."
        )
    spread = _at_valid_times(outcome, forecasts[0])
    grid = _Grid([*forecasts, spread], spread)
    grid.goes_by_start |= spread is not outcome or "valid_time" in forecasts[0].coords
    outcome = spread
    for one in _labelled_in(options.get("forecast")):
        levels = [dim for dim in one.indexes if str(dim).lower() in _LEVELS]
        if levels and levels[0] not in outcome.dims:
            options["levels"] = sorted(one[levels[0]].values.tolist())
    options = _replaced(options, grid.rows_of) | {"outcome": grid.rows_of(outcome)}
    is_ordered = not any(options.get(flag) for flag in ("unordered", "file_order", "cohort"))
    for keyword, values in grid.keys().items():
        if (is_ordered or keyword == "series") and options.get(keyword) is None:
            options[keyword] = values
    if isinstance(by := options.get("by"), str) and by in grid.frame.dims:
        groups = grid.frame[by]
        is_span = groups.dtype.kind == "m"  # Such a group is named by its hours.
        options["by"] = grid.rows_of(groups.dt.total_seconds() / 3600 if is_span else groups)
    return table_of_arrays(options)


def columns_of_dataset(dataset: Any) -> Columns:
    """Each variable is a column, or a matrix if it has members or quantiles."""
    variables = {str(name): one for name, one in dataset.data_vars.items() if one.ndim > 0}
    inner = {dim for dim in dataset.dims if str(dim).lower() in _MEMBERS | _LEVELS}
    widest = max(variables.values(), key=lambda one: len(set(one.dims) - inner))
    shared = widest.isel(dict.fromkeys(inner & set(widest.dims), 0))
    variables = {k: one for k, one in variables.items() if set(one.dims) <= {*shared.dims, *inner}}
    grid = _Grid(list(variables.values()), shared)
    grid.goes_by_start |= "valid_time" in dataset.coords
    columns = grid.keys() | {name: grid.rows_of(one) for name, one in variables.items()}
    return Columns(columns, False, [name for name, one in columns.items() if one.ndim == 2])
