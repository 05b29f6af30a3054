"""The results of `score` and `audit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from forecheck._result import ChartedResult, Fields, Result, Row, flattened


class Scores(Fields):
    """A float or None for each score that the library describes, whether named here or not."""

    _undeclared = float
    brier: float | None
    log: float | None
    spherical: float | None
    rps: float | None
    auc: float | None
    mcb: float | None
    dsc: float | None
    unc: float | None
    skill: float | None
    baseline_skill: float | None
    # The rest are only for amounts.
    wis: float | None
    dispersion: float | None
    overprediction: float | None
    underprediction: float | None
    pinball: float | None
    crps: float | None
    crps_fair: float | None
    ae_median: float | None
    coverage: dict[str, float] | None  # By nominal level, such as "0.9".

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> float | None: ...


class ReliabilityStep(Fields):
    from_: float
    to: float
    frequency: float
    rows: int


class BandPoint(Fields):
    forecast: float
    lower: float
    upper: float
    rows: int


class Event(Fields):
    """The record's event, or one category against the rest."""

    label: str
    frequency: float
    mean_forecast: float
    auc: float | None
    mcb: float
    dsc: float
    unc: float
    reliability: list[ReliabilityStep]  # These two only with curves=True.
    band: list[BandPoint]


class Impossible(Fields):
    """Rows whose outcome was given probability 0."""

    count: int
    file: str | None
    first_row: int | None


class Form(Fields):
    type: str
    levels: list[float] | None
    members: int | None


class Histogram(Fields):
    edges: list[float]
    shares: list[float]


class ScoredForecaster(Fields):
    name: str
    group: str | None
    rows: int
    dropped: int
    scores: Scores
    events: list[Event]
    impossible: Impossible
    form: Form | None  # These two are only for amounts.
    histogram: Histogram | None


class Claim(Fields):
    shown: bool | None
    log_e: float | None
    log_e_needed: float | None
    p_value: float | None
    p_needed: float | None


class Knowledge(Claim):
    beats_base_rate: Claim
    rows: int | None
    more_rows: int | None
    more_steps: int | None
    toned_down: bool | None
    recalibrated: bool | None
    backwards: bool | None
    copied: float | None
    explains: float | None
    rival: str | None
    rivals: list[str] | None
    first_crossed: int | None  # Only with curves=True.


class Calibration(Fields):
    rejected: bool | None
    proved: bool | None
    off: bool | None
    in_doubt: bool | None
    p_value: float | None
    log_e: float | None
    log_e_needed: float | None
    largest_term: str | None
    ece: float | None
    top_label_ece: float | None
    vacuous: bool | None
    expected: float | None
    observed: int | None
    slope: float | None
    intercept: float | None
    first_crossed: int | None  # Only with curves=True.


class Stable(Fields):
    rejected: bool | None
    proved: bool | None
    log_e: float | None
    log_e_needed: float | None
    since: str | None  # This and the rest are None unless the fault can be dated.
    since_step: int | None
    rows: int | None
    expected: float | None
    observed: int | None


class Scan(Fields):
    rejected: bool
    proved: bool
    tested: int
    skipped_pairs: bool


class Subgroup(Fields):
    column: str
    description: str
    event: str | None  # None where it is that the top label is right.
    rows: int
    expected: float
    observed: int
    log_e: float


class MarketIsBetter(Fields):
    shown: bool
    proved: bool
    ahead: bool
    p_value: float | None
    log_e: float
    log_e_needed: float


class Market(Fields):
    better: MarketIsBetter
    bets: int
    flat_profit: float
    flat_return: float | None
    kelly_log_growth: float


class Distance(Fields):
    lower: float
    upper: float
    segments: int
    dropped_segments: int
    anytime_valid: bool


class Timing(Fields):
    ordered: bool | None
    steps: int | None
    rounds: int | None
    lead: int | None
    cautious: bool | None
    design_effect: float | None


class CheckVerdict(Fields):
    name: str
    passed: bool | None
    statistic: float | None
    threshold: float | None
    p_value: float | None
    vacuous: bool
    passed_without_knowledge: list[str]


class Checkpoint(Fields):
    rows: int
    knowledge_log_e: float
    calibration_log_e: float
    step: int
    time: str | None
    estimated: bool


class AuditedForecaster(ScoredForecaster):
    knowledge: Knowledge
    calibration: Calibration
    stable: Stable
    scan: Scan | None
    subgroups: list[Subgroup]
    market: Market | None
    distance: Distance | None
    timing: Timing
    decoy_rows: int | None
    checks: list[CheckVerdict]
    evidence: list[Checkpoint]  # Only with curves=True.


class Outcomes(Fields):
    column: str
    labels: list[str]
    counts: list[int]


class ScoreResult(Result):
    """Its table has a row for each forecaster in each group."""

    notes: list[str]
    outcome: Outcomes
    baseline: str | None
    forecasters: list[ScoredForecaster]

    def _rows(self) -> Iterator[Row]:
        return (dict(flattened(forecaster)) for forecaster in self.forecasters)


class AuditResult(ChartedResult):
    """Its table has a row for each forecaster in each group."""

    notes: list[str]
    outcome: Outcomes
    baseline: str | None
    forecasters: list[AuditedForecaster]
    level: float
    seed: int
    last: int | None
    verdicts_withheld: str | None
    unmet: list[str]

    def _rows(self) -> Iterator[Row]:
        for forecaster in self.forecasters:
            passes = {f"passed_{check.name}": check.passed for check in forecaster.checks}
            yield dict(flattened(forecaster)) | passes
