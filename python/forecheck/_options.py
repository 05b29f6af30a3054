"""The types of the arguments."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class ArrowStream(Protocol):
    """A pandas, Polars or Arrow table, or anything else with the Arrow C stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


FilePath: TypeAlias = str | os.PathLike[str]
OneTable: TypeAlias = "FilePath | ArrowStream | Mapping[str, ArrayLike]"
Data: TypeAlias = "OneTable | Sequence[FilePath]"
# A name, or several; or, where there is no table, the values themselves.
Column: TypeAlias = "str | Sequence[str] | ArrayLike"
Label: TypeAlias = str | float
Player: TypeAlias = str | Callable[..., object]
Pool: TypeAlias = FilePath | Player | Sequence[Player]


class RecordOptions(TypedDict, total=False):
    """How to read a record. Each is the flag of the same name."""

    forecast: "Column | Mapping[str, ArrayLike] | None"
    constant: Label | Sequence[Label] | None
    forecaster: "Column | None"
    categories: str | Sequence[str] | Mapping[Any, str] | None
    category: "Column | None"
    order: str | Sequence[Label] | None
    baseline: "Column | None"
    percent: bool
    odds: bool
    sum_tolerance: float | None
    outcome: "Column | None"
    happened: Label | None
    thresholds: Label | Sequence[float] | None
    truth: "OneTable | None"
    time: "Column | None"
    file_order: bool
    unordered: bool
    event: "Column | None"
    keep: Literal["first", "last"] | None
    issued: "Column | None"
    lead: int | None
    independent: bool
    segment: "Column | None"
    segment_size: int | None
    successes: "Column | None"
    trials: "Column | None"
    by: "Column | None"
    where: str | Sequence[str] | None
    weight: "Column | None"
    na: Label | Sequence[Label] | None
    delimiter: str | None
    encoding: str | None
    date_format: str | None


RECORD_HELP = """
    The record
    ----------
    data : path, list of paths, table or dict of arrays
        A CSV, JSON Lines, Parquet, Arrow or xlsx file; a folder of Parquet files; or a pandas,
        Polars or Arrow table. If it is left out, options that would name a column are arrays.
    forecast : column or list of columns
        Probabilities, each column a forecaster. With no table: an array, a dict of arrays by
        forecaster, or an array with a column for each of the outcomes 0, 1, 2, ...
    outcome : column
        0/1, true/false, yes/no or a label. A column with a usual name need not be named.
    constant, baseline
        A fixed probability, as a forecaster. A forecaster that the others have to beat.
    forecaster, category, order, categories
        Long form: who forecast, and for which category. Wide form: ``{label: column}``.
    percent, odds, sum_tolerance
        Forecasts run from 0 to 100, or are decimal odds. How far categories may sum from 1.
    happened, thresholds, truth
        The label that is the event. Cuts for an amount. Another table, with the outcomes.
    time, file_order, unordered
        The columns that order the rows; or they are in order; or they have none.
    event, keep, issued, lead, independent
        What one event is, which of its forecasts counts, and what may depend on what.
    segment, segment_size, successes, trials
        Repeated trials of one probability.
    by, where, weight
        A result for each group. Rows to keep, as in ``"region=north"``. Weights, for score only.
    na, delimiter, encoding, date_format
        More spellings of a missing value, and what settles an ambiguous file.
"""
