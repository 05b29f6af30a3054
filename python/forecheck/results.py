"""The types of the results. Their attributes are the JSON's keys, which docs/keys.md explains.

Infinity is a float here. What is undefined, or a verdict that was withheld, is None.
"""

# Written by tests/report/keys_test.cpp, which says how to rewrite it.

from __future__ import annotations

from typing import Any

from forecheck._result import ChartedResult, Fields, Result
from forecheck._rows import AttackRows, AuditRows, ReplayRows


class Diagnostic(Fields):
    code: str
    message: str


class Outcomes(Fields):
    column: str
    labels: list[str]
    counts: list[int]


class Scores(Fields):
    brier: float | None
    log: float | None
    spherical: float | None
    rps: float | None
    mcb: float | None
    dsc: float | None
    unc: float | None
    skill: float | None
    baseline_skill: float | None
    auc: float | None
    accuracy: float | None
    wis: float | None
    dispersion: float | None
    overprediction: float | None
    underprediction: float | None
    pinball: float | None
    crps: float | None
    crps_fair: float | None
    mae: float | None
    ae_median: float | None
    rmse: float | None
    bias: float | None
    mase: float | None
    rmsse: float | None
    scaled_wis: float | None
    coverage: dict[str, float] | None
    width: dict[str, float] | None
    interval_score: dict[str, float] | None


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
    label: str
    frequency: float
    mean_forecast: float
    auc: float | None
    mcb: float
    dsc: float
    unc: float
    reliability: list[ReliabilityStep]
    band: list[BandPoint]


class Impossible(Fields):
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
    form: Form | None
    histogram: Histogram | None


class ScoreResult(Result):
    _table = "forecasters"
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    notes: list[str]
    outcome: Outcomes
    baseline: str | None
    forecasters: list[ScoredForecaster]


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
    first_crossed: int | None
    first_crossed_is_exact: bool | None


class Calibration(Fields):
    rejected: bool | None
    log_e: float | None
    log_e_needed: float | None
    proved: bool | None
    off: bool | None
    p_value: float | None
    in_doubt: bool | None
    largest_term: str | None
    vacuous: bool | None
    expected: float | None
    observed: int | None
    ratio: float | None
    ratio_lower: float | None
    ratio_upper: float | None
    first_crossed: int | None
    first_crossed_is_exact: bool | None
    ece: float | None
    top_label_ece: float | None
    slope: float | None
    intercept: float | None
    slope_lower: float | None
    slope_upper: float | None
    intercept_lower: float | None
    intercept_upper: float | None


class Stable(Fields):
    rejected: bool | None
    log_e: float | None
    log_e_needed: float | None
    proved: bool | None
    since: str | None
    since_step: int | None
    rows: int | None
    expected: float | None
    observed: int | None


class Timing(Fields):
    ordered: bool | None
    steps: int | None
    rounds: int | None
    lead: int | None
    cautious: bool | None
    design_effect: float | None


class MarketIsBetter(Fields):
    shown: bool
    log_e: float
    log_e_needed: float
    proved: bool
    ahead: bool
    p_value: float | None


class Market(Fields):
    better: MarketIsBetter
    bets: int
    flat_profit: float
    flat_return: float | None
    kelly_log_growth: float


class Scan(Fields):
    rejected: bool
    proved: bool
    tested: int
    skipped_pairs: bool


class Subgroup(Fields):
    column: str
    description: str
    event: str | None
    rows: int
    expected: float
    observed: int
    log_e: float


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


class Distance(Fields):
    lower: float
    upper: float
    segments: int
    dropped_segments: int
    anytime_valid: bool


class RatioTest(Fields):
    statistic: float
    p_value: float


class TrafficLight(Fields):
    series: str | None
    rows: int
    misses: int
    zone: str


class MissTests(Fields):
    levels: list[float]
    misses: int
    ties: int
    rough: bool
    kupiec: RatioTest
    independence: RatioTest | None
    christoffersen: RatioTest | None
    traffic_light: TrafficLight | None
    series_lights: list[TrafficLight]
    traffic_lights: list[TrafficLight]


class AuditedForecaster(ScoredForecaster):
    knowledge: Knowledge
    calibration: Calibration
    stable: Stable
    timing: Timing
    decoy_rows: int | None
    market: Market | None
    scan: Scan | None
    subgroups: list[Subgroup]
    checks: list[CheckVerdict]
    evidence: list[Checkpoint]
    distance: Distance | None
    backtests: MissTests | None


class AuditResult(AuditRows):
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    notes: list[str]
    outcome: Outcomes
    baseline: str | None
    forecasters: list[AuditedForecaster]
    level: float
    seed: int
    last: int | None
    verdicts_withheld: str | None
    unmet: list[str]
    assumptions: list[str]


class BotRank(Fields):
    name: str
    group: str | None
    rule: str
    rank: int | None


class Place(Fields):
    name: str
    group: str | None
    rows: int
    coverage: float
    rank: int | None
    rank_lower: int | None
    rank_upper: int | None
    rule: str
    score: float | None
    brier: float | None
    charged_brier: float | None
    relative_skill: float | None
    wins: int | None
    losses: int | None
    winner: bool | None
    may_be_best: bool | None
    scored_by: str
    wis: float | None
    crps: float | None
    scaled_wis: float | None
    mae: float | None
    mase: float | None
    rmse: float | None
    rmsse: float | None
    charged: float | None
    levels: list[float] | None
    relative_mae: float | None
    coverage_50: float | None
    coverage_95: float | None
    series_won: float | None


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
    sd: float | None
    log_advantage: float | None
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
    rounds: int | None
    lead: int | None
    p_value: float | None
    diebold_mariano: DieboldMariano | None
    more_rows: int | None
    more_steps: int | None
    design_effect: float | None
    auc: AucDifference | None


class CompareResult(ChartedResult):
    _table = "pairs"
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    notes: list[str]
    level: float
    verdicts_withheld: str | None
    unmet: list[str]
    assumptions: list[str]
    best_set: list[str] | None
    best_set_left_out: list[str] | None
    decoys: list[BotRank]
    advice: list[str]
    ranking: list[Place]
    pairs: list[Pair]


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
    light: str


class GradeTotal(GradeCell):
    auc: float | None
    auc_lower: float | None
    auc_upper: float | None
    gini: float | None
    gini_lower: float | None
    gini_upper: float | None


class BacktestResult(ChartedResult):
    _table = "cells"
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    notes: list[str]
    assumptions: list[str]
    level: float
    correlation: float | None
    unmet: list[str]
    forecasters: list[BacktestedForecaster]
    cells: list[GradeCell]
    totals: list[GradeTotal]


class PlanResult(Result):
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    rows: int
    steps: int
    rows_hopeful: int | None
    rows_two_sided: int | None
    rows_ahead: int | None
    paper_rows: int | None
    level: float
    power: float | None


class LowestRate(Fields):
    pass_rate: float
    lower: float
    upper: float
    nature: int


class Soundness(Fields):
    share: float
    lower: float
    upper: float
    epsilon: float


class ReliableSequences(Fields):
    share: float
    lower: float
    upper: float
    nature: int
    replays: int


class StrongSoundness(Fields):
    rate: float
    lower: float
    upper: float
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
    _table = "natures"
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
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


class Cheapest(Fields):
    name: str
    spec: str | None
    how: str
    pass_rate: float
    games: int
    size: float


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
    nature: str | None
    models: list[OwnModel]
    blocks: int
    blocks_passed: int


class WeightedNature(Fields):
    name: str
    weight: float


class Obstacle(Fields):
    reason: str
    honest: float
    natures: list[WeightedNature]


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


class AttackResult(AttackRows):
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    notes: list[str]
    verdict: str
    headline: str
    gameable_where_truth_passes: bool
    attacker: str
    attackers: list[Attacker]
    cheapest: Cheapest | None
    remedies: Remedies | None
    like: Likeness | None
    why: Obstacle | None
    check: str
    days: int
    levels: list[float]
    exact: bool
    rounds: int
    samples: int | None
    trials: int | None
    gameable_above: float
    level: float
    seed: int
    pool: str
    pool_size: int
    beaten: int
    truth_passes: int
    beaten_where_truth_passes: int
    truth_failure_rate: float
    worst: PassRates
    natures: list[AttackedNature]
    also_on: AttackedPool | None


class ReplayResult(ReplayRows):
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    notes: list[str]
    days: int
    seed: int
    blocks: int
    passed: int
    block_passed: list[bool]
    labels: list[str]
    levels: list[float]
    outcomes: list[int] | list[float]
    forecasts: list[float] | list[list[float]]


class Sequences(Fields):
    single: str
    turns: str
    machines: str
    mixture: str


class Impostor(Fields):
    sequence: str
    tries: int
    seed: int | None
    distance: float
    pass_lower: float


class Dependence(Fields):
    sampled_seeds: int
    accepted_seeds: int
    entropy_of_days: float


class Extractor(Fields):
    forecaster: str
    trials: int
    most_trials: int


class Game(Fields):
    nature: str
    days: int
    forecaster: str
    role: str
    trials: int
    passed: int
    log_mass: float | None
    fails_from: int | None
    fails_by: int | None


class ChallengeResult(Result):
    _table = "games"
    schema: int
    warnings: list[str]
    diagnostics: list[Diagnostic]
    challenge: str
    answer: Any
    tapes: int
    fresh_tape_bound: float
    sequences: Sequences
    number: str
    bits: int
    gave_up: bool
    variables: int
    clauses: int
    rounds: int
    truth_error: float
    answer_error: float
    prime: str
    generator: str
    image: str
    check: str
    randomized: bool
    least_distance: float | None
    seed_bits: int | None
    by_advice: Impostor | None
    by_seed: Impostor | None
    dependence: Dependence | None
    epsilon: float | None
    extractor: Extractor | None
    games: list[Game]
