"""The types of the results. Their attributes are the JSON's keys, which docs/output.md explains.

Infinity is a float here. What is undefined, or a verdict that was withheld, is None.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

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
    rows: int | None  # This and the rest are not under if_independent.
    more_rows: int | None
    more_steps: int | None
    toned_down: bool | None
    recalibrated: bool | None
    backwards: bool | None
    rival: str | None
    rivals: list[str] | None


class Calibration(Fields):
    rejected: bool | None
    log_e: float | None
    log_e_needed: float | None
    largest_term: str | None  # This and the rest are not under if_independent.
    ece: float | None
    vacuous: bool | None
    expected: float | None
    observed: int | None
    slope: float | None
    intercept: float | None


class Claims(Fields):
    knowledge: Knowledge
    calibration: Calibration


class Distance(Fields):
    lower: float
    upper: float
    segments: int
    dropped_segments: int
    anytime_valid: bool


class Timing(Fields):
    ordered: bool | None
    steps: int | None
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


class AuditedForecaster(ScoredForecaster, Claims):
    distance: Distance | None
    timing: Timing
    if_independent: Claims | None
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
    verdicts_withheld: str | None
    unmet: list[str]

    def _rows(self) -> Iterator[Row]:
        for forecaster in self.forecasters:
            passes = {f"passed_{check.name}": check.passed for check in forecaster.checks}
            yield dict(flattened(forecaster)) | passes


class Place(Fields):
    name: str
    group: str | None
    rank: int
    rows: int
    coverage: float
    brier: float | None
    charged_brier: float | None
    relative_skill: float | None
    wis: float | None  # These four are only for amounts.
    crps: float | None
    charged: float
    levels: list[float] | None
    wins: int | None
    losses: int | None
    winner: bool | None


class Edge(Fields):
    estimate: float | None
    lower: float | None
    upper: float | None
    better: str | None
    log_e_first: float | None
    log_e_second: float | None
    log_e_needed: float | None
    p_value: float | None


class DieboldMariano(Fields):
    statistic: float
    p_value: float


class Pair(Edge):
    first: str
    second: str
    group: str | None
    rows: int
    advantage: float | None
    more_rows: int | None
    more_steps: int | None
    sd: float | None
    log_advantage: float | None
    diebold_mariano: DieboldMariano | None
    design_effect: float | None
    if_independent: Edge | None


class CompareResult(ChartedResult):
    """Its table has a row for each pair."""

    notes: list[str]
    level: float
    verdicts_withheld: str | None
    ranking: list[Place]
    pairs: list[Pair]

    def _rows(self) -> Iterator[Row]:
        return (dict(flattened(pair)) for pair in self.pairs)


class PlanResult(Result):
    """Its table is one row."""

    rows: int
    rows_hopeful: int | None
    steps: int
    rows_two_sided: int | None
    paper_rows: int | None
    level: float
    power: float | None


class Bounds(Fields):
    lower: float
    upper: float


class LowestRate(Bounds):
    pass_rate: float
    nature: int


class Soundness(Bounds):
    share: float
    epsilon: float


class ReliableSequences(Bounds):
    share: float
    nature: int
    replays: int


class StrongSoundness(Bounds):
    rate: float
    nature: int
    distance: float
    mean_distance: float
    far: int


class SimulatedNature(Fields):
    nature: str
    trials: int
    passed: int
    truth_passed: int | None
    sequences: int | None
    reliable_sequences: int | None
    passed_far: int | None


class SimulateResult(ChartedResult):
    """Its table has a row for each nature."""

    notes: list[str]
    check: str
    forecaster: str
    days: int
    seed: int
    level: float
    trials: int
    passed: int
    pass_rate: float
    lower: float
    upper: float
    vacuous: int
    undefined: int
    completeness: LowestRate | None
    weak_soundness: LowestRate | None
    soundness: Soundness | None
    reliable_sequences: ReliableSequences | None
    strong_soundness: StrongSoundness | None
    natures: list[SimulatedNature]

    def _rows(self) -> Iterator[Row]:
        return (dict(flattened(nature)) for nature in self.natures)


class PassRates(Fields):
    honest: float
    first_round: float
    cheater: float
    cheater_lower: float
    attacker: float
    attacker_lower: float


class AttackedNature(PassRates):
    name: str
    spec: str
    words: str
    trials: int | None
    in_training: bool
    truth_passes: bool


class AttackedPool(Fields):
    pool: str
    pool_size: int
    beaten: int
    truth_passes: int
    beaten_where_truth_passes: int
    truth_failure_rate: float
    worst: PassRates
    natures: list[AttackedNature]


class WeightedNature(Fields):
    name: str
    weight: float


class Obstacle(Fields):
    reason: Literal["nature", "mixture", "too_few_trials", "too_few_rounds"]
    honest: float
    natures: list[WeightedNature]


class Attacker(Fields):
    name: str
    spec: str | None
    how: str
    pass_rate: float
    games: int
    certified: bool
    worst: float | None
    worst_lower: float | None
    beaten: int | None
    beaten_where_truth_passes: int | None


class WithKnowledge(Fields):
    honest: float
    first_round: float
    attacker: float


class Rounded(Fields):
    decimals: int
    attacker: float


class Remedies(Fields):
    games: int
    with_knowledge: WithKnowledge
    rounded: list[Rounded]


class OwnModel(Fields):
    name: str
    if_right: float
    attacker: float


class Likeness(Fields):
    rows: int
    rate: float | list[float]
    persistence: float
    season: float
    models: list[OwnModel]
    blocks: int
    blocks_passed: int


class AttackResult(ChartedResult, AttackedPool):
    """Its table has a row for each nature. ``trained`` is false for those only in ``also_on``."""

    notes: list[str]
    verdict: Literal["gameable", "resisted"]
    gameable_where_truth_passes: bool
    attacker: str
    attackers: list[Attacker]
    remedies: Remedies | None
    like: Likeness | None
    why: Obstacle | None
    check: str
    days: int
    exact: bool
    rounds: int
    samples: int | None
    trials: int | None
    gameable_above: float
    level: float
    seed: int
    also_on: AttackedPool | None

    def _rows(self) -> Iterator[Row]:
        for pool in (self, self.also_on):
            for nature in pool.natures if pool else ():
                yield dict(flattened(nature), trained=nature.in_training)


class ReplayResult(Result):
    """Its table has a row for each forecast, and with two outcomes ``audit`` reads it as it is."""

    notes: list[str]
    days: int
    seed: int
    blocks: int
    passed: int
    block_passed: list[bool]
    labels: list[str]
    outcomes: list[int]
    forecasts: list[float] | list[list[float]]

    def _rows(self) -> Iterator[Row]:
        for forecast, outcome in zip(self.forecasts, self.outcomes, strict=True):
            if isinstance(forecast, list):
                named = zip(self.labels, forecast, strict=True)
                row: Row = {f"forecast_{label}": p for label, p in named}
                yield row | {"outcome": self.labels[outcome]}
            else:
                yield {"forecast": forecast, "outcome": outcome}


class Game(Fields):
    nature: str
    days: int
    forecaster: str
    role: Literal["truth", "honest", "ignorant", "given"]
    trials: int
    passed: int
    log_mass: float | None
    fails_from: int | None
    fails_by: int | None


class Extractor(Fields):
    forecaster: str
    trials: int
    most_trials: int


class ChallengeResult(Result):
    """Its table has a row for each game. Each challenge adds attributes of its own."""

    challenge: str
    answer: Any
    epsilon: float | None
    extractor: Extractor | None
    games: list[Game]

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def _rows(self) -> Iterator[Row]:
        return (dict(flattened(game)) for game in self.games)
