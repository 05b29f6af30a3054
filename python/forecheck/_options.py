"""The types of the arguments, for type checkers. Nothing else reads the TypedDicts."""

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


class RunOptions(TypedDict, total=False):
    threads: int | None


class RecordOptions(RunOptions, total=False):
    forecast: "Column | Mapping[str, ArrayLike] | None"
    constant: Label | Sequence[Label] | None
    forecaster: "Column | None"
    categories: str | Sequence[str] | Mapping[Any, str] | None
    category: "Column | None"
    order: str | Sequence[Label] | None
    baseline: "Column | None"
    baseline_odds: "Column | None"
    top_label: bool
    predicted: "Column | None"
    logprob: bool
    percent: bool
    odds: bool
    odds_format: Literal["decimal", "american"] | None
    sum_tolerance: float | None
    outcome: "Column | None"
    happened: Label | None
    thresholds: Label | Sequence[Label] | None
    always: Label | None
    truth: "OneTable | None"
    truth_key: str | Sequence[str] | None
    time: "Column | None"
    file_order: bool
    unordered: bool
    event: "Column | None"
    keep: Literal["first", "last", "average"] | None
    issued: "Column | None"
    closes: "Column | None"
    drop_late: bool
    lead: int | str | None
    series: "Column | None"
    cohort: "Column | None"
    independent: bool
    allow: str | Sequence[str] | None
    segment: "Column | None"
    segment_size: int | None
    successes: "Column | None"
    by: "Column | None"
    where: str | Sequence[str] | None
    min_rows: int | None
    hub: FilePath | None
    target: str | None
    na: Label | Sequence[Label] | None
    sheet: str | None
    delimiter: str | None
    encoding: str | None
    date_format: str | None


class ScoreOptions(RecordOptions, total=False):
    crowd: bool
    quantiles: "str | Sequence[str] | Mapping[float, Column] | None"
    levels: "str | ArrayLike | None"
    quantile_level: "Column | None"
    interval: "Column | Mapping[str, Column] | None"
    coverage: float | None
    members: "Column | Mapping[str, Column] | None"
    member: "Column | None"
    distribution: str | Sequence[str] | Mapping[str, str] | None
    transform: Literal["log1p", "sqrt"] | None
    value_at_risk: "str | Sequence[str] | Mapping[float, Column] | None"
    sort_quantiles: bool
    point: "Column | Mapping[str, Column] | None"
    season: int | None
    floor: float | None
    above: float | None
    below: float | None
    strict: bool
    weight: "Column | None"
    trials: "Column | None"


class CompareOptions(ScoreOptions, total=False):
    rank: str | None
    score: str | None
    against: str | None
    require: str | Sequence[str] | None
    decoys: bool
    seed: int
    level: float
    final: bool


class ReplayOptions(RecordOptions, total=False):
    trials: "Column | None"
    seed: int


class AuditOptions(ScoreOptions, total=False):
    require: str | Sequence[str] | None
    rule: Player | None
    given: str | Sequence[str] | None
    scan: str | Sequence[str] | None
    last: int | None
    level: float
    seed: int
    curves: bool
    final: bool


class BacktestOptions(RunOptions, total=False):
    forecast: "Column | Mapping[str, ArrayLike] | None"
    outcome: "Column | None"
    successes: "Column | None"
    trials: "Column | None"
    forecaster: "Column | None"
    percent: bool
    happened: Label | None
    thresholds: Label | Sequence[Label] | None
    truth: "OneTable | None"
    truth_key: str | Sequence[str] | None
    event: "Column | None"
    by: "Column | None"
    where: str | Sequence[str] | None
    allow: str | Sequence[str] | None
    na: Label | Sequence[Label] | None
    sheet: str | None
    delimiter: str | None
    encoding: str | None
    date_format: str | None
    grade: "Column | None"
    cohort: "Column | None"
    correlation: float | None
    level: float
    require: str | Sequence[str] | None


class PlanOptions(TypedDict, total=False):
    base_rate: float | None
    gain: float | None
    skill: float | None
    advantage: float | None
    sd: float | None
    check: str | None
    distance: float | None
    level: float
    power: float
    lead: int
    rows_per_step: int


class GameOptions(RunOptions, total=False):
    rule: str | None
    levels: "str | ArrayLike | None"
    days: int
    pool: Pool | None
    trials: int | None
    level: float
    seed: int


class SimulateOptions(GameOptions, total=False):
    nature: Player | None
    forecaster: Player
    distance: float | None
    segment_size: int | None
    epsilon: float | None
    replays: int | None


class AttackOptions(GameOptions, RecordOptions, total=False):
    like: "OneTable | None"
    trials_column: "Column | None"
    also_on: Pool | None
    out: FilePath | None
    slack: float
    rounds: int | None
    samples: int | Literal["paper"]
    gameable_above: float


class ChallengeOptions(RunOptions, total=False):
    forecaster: Player | None
    epsilon: float | None
    seed: int
    bits: int | None
    days: int | None
    tapes: int | None
    exponent: float | None
    number: int | str | None
    padded: bool
    deadline: float | None
    check: Player | None
    level: float | None
    alpha: float | None
    beta: float | None
    trials: int | None
