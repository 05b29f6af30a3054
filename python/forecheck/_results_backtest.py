"""The result of `backtest`."""

from collections.abc import Iterator

from forecheck._result import ChartedResult, Fields, Row, flattened


class GradeCell(Fields):
    forecaster: str
    group: str | None
    cohort: str | None
    grade: str | None
    rows: int
    pd: float
    expected: float
    observed: int
    rate: float
    rate_lower: float
    rate_upper: float
    binomial_p: float
    jeffreys_p: float
    vasicek_p: float | None
    light: str | None


class GradeTotal(GradeCell):
    """Its grade or its cohort is None where it is a total over those."""

    auc: float | None  # These are only for a total over the grades.
    auc_lower: float | None
    auc_upper: float | None
    gini: float | None
    gini_lower: float | None
    gini_upper: float | None


class GreenDecoy(Fields):
    name: str
    value: float | None
    meets_requirements: bool | None


class BacktestedForecaster(Fields):
    name: str
    group: str | None
    rows: int
    red: int
    amber: int
    red_by_chance: float
    amber_by_chance: float
    too_low: int
    decoys: list[GreenDecoy]


class BacktestResult(ChartedResult):
    """Its table has a row for each grade in each cohort."""

    notes: list[str]
    level: float
    correlation: float | None
    unmet: list[str]
    forecasters: list[BacktestedForecaster]
    cells: list[GradeCell]
    totals: list[GradeTotal]

    def _rows(self) -> Iterator[Row]:
        return (dict(flattened(cell)) for cell in self.cells)
