"""The result of `compare`."""

from collections.abc import Iterator

from forecheck._result import ChartedResult, Fields, Row, flattened


class Place(Fields):
    name: str
    group: str | None
    rank: int | None
    rank_lower: int | None
    rank_upper: int | None
    rule: str
    score: float | None
    rows: int
    coverage: float
    brier: float | None
    charged_brier: float | None
    relative_skill: float | None
    wis: float | None  # These four are only for amounts.
    crps: float | None
    charged: float | None
    levels: list[float] | None
    wins: int | None
    losses: int | None
    winner: bool | None
    may_be_best: bool | None


class BotRank(Fields):
    name: str
    group: str | None
    rule: str
    rank: int | None


class DieboldMariano(Fields):
    statistic: float
    p_value: float


class AucDifference(Fields):
    first: float
    second: float
    difference: float
    lower: float | None
    upper: float | None
    p_value: float | None


class Pair(Fields):
    first: str
    second: str
    group: str | None
    rows: int
    advantage: float | None
    estimate: float | None
    lower: float | None
    upper: float | None
    anytime_valid: bool | None
    better: str | None
    proved: bool | None
    ahead: str | None
    log_e_first: float | None
    log_e_second: float | None
    log_e_needed: float | None
    p_value: float | None
    rounds: int | None
    lead: int | None
    more_rows: int | None
    more_steps: int | None
    sd: float | None
    log_advantage: float | None
    diebold_mariano: DieboldMariano | None
    design_effect: float | None
    auc: AucDifference | None


class CompareResult(ChartedResult):
    """Its table has a row for each pair."""

    notes: list[str]
    level: float
    verdicts_withheld: str | None
    unmet: list[str]
    best_set: list[str] | None
    best_set_left_out: list[str] | None
    decoys: list[BotRank]
    advice: list[str]
    ranking: list[Place]
    pairs: list[Pair]

    def _rows(self) -> Iterator[Row]:
        return (dict(flattened(pair)) for pair in self.pairs)
