"""The results of `plan`, and of the jobs that play games."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from forecheck._result import ChartedResult, Fields, Result, Row, flattened


class PlanResult(Result):
    """Its table is one row."""

    rows: int
    rows_hopeful: int | None
    steps: int
    rows_two_sided: int | None
    rows_ahead: int | None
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
