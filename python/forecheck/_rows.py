"""The tables of those results that need more than a row for each item of one list."""

from collections.abc import Iterator
from typing import Any

from forecheck._result import ChartedResult, Result, Row, flattened


class AuditRows(ChartedResult):
    """A row for each forecaster in each group."""

    forecasters: list[Any]

    def _rows(self) -> Iterator[Row]:
        for forecaster in self.forecasters:
            passes = {f"passed_{check.name}": check.passed for check in forecaster.checks}
            yield dict(flattened(forecaster)) | passes


class AttackRows(ChartedResult):
    """A row for each nature, with those of ``also_on``."""

    also_on: Any

    def _rows(self) -> Iterator[Row]:
        for pool in (self, self.also_on):
            yield from (dict(flattened(nature)) for nature in getattr(pool, "natures", ()))


class ReplayRows(Result):
    """A row for each forecast. With two outcomes, ``audit`` reads it as it is."""

    labels: list[str]
    outcomes: Any
    forecasts: Any

    def _rows(self) -> Iterator[Row]:
        for forecast, outcome in zip(self.forecasts, self.outcomes, strict=True):
            if isinstance(forecast, list):
                named = zip(self.labels, forecast, strict=True)
                row: Row = {f"forecast_{label}": p for label, p in named}
                yield row | {"outcome": self.labels[outcome]}
            else:
                yield {"forecast": forecast, "outcome": outcome}
