"""The commands that need no record."""

from typing import Any, Literal

from forecheck._cluster import Client, by_trial
from forecheck._host import Host, Reports, result_of
from forecheck._options import FilePath, Player, Pool
from forecheck.results import AttackResult, ChallengeResult, PlanResult, SimulateResult


def _run(command: str, arguments: dict[str, Any], *, has_html: bool = False) -> Reports:
    options = dict(arguments)
    client = options.pop("client", None)
    host = Host(command).set_options(options)
    host.wants_html = has_html
    return host.run(by_trial(host, client))


def simulate(
    check: Player | None = None,
    *,
    rule: str | None = None,
    nature: Player | None = None,
    pool: Pool | None = None,
    forecaster: Player = "truth",
    days: int = 365,
    trials: int | None = None,
    level: float = 0.05,
    seed: int = 0,
    distance: float | None = None,
    segment_size: int | None = None,
    epsilon: float | None = None,
    replays: int | None = None,
    threads: int | None = None,
    client: Client | None = None,
) -> SimulateResult:
    """How often does a forecaster pass a check, on outcomes that we make up?

    ``simulate("kuiper", nature="iid(p=0.3)", forecaster="base_rate")``. The command
    ``forecheck list`` shows what can be named.

    Parameters
    ----------
    check : str or function(forecast, outcome) -> bool
        What judges each game. A function that takes ``rng`` gets a seeded NumPy generator.
    rule : str
        In place of a check, a condition on the game's figures: ``"ece < 0.05"``.
    nature : str or function(history) -> probability
        What draws the outcomes. A function may also take ``days``.
    pool : str, path or list of natures
        In place of a nature, many, to measure completeness and soundness.
    forecaster : str or function(history) -> probability
        Who forecasts. A function may also take ``days`` and ``rng``.
    days, trials : int
        The length of a game, and the games against each nature (1000; 100 with a pool).
    level : float
        The check's false alarms, and the intervals' misses.
    distance, segment_size
        Count passes made while further than this from the truth, on the first of every so many
        days.
    epsilon, replays
        With a pool: a rate that counts as seldom (0.05), and replays of each sequence (40).
    threads : int
        At most this many; all cores if left out, or one if any player is a function.
    client : dask.distributed.Client
        Play the games on its workers. The result is the same.
    """
    return result_of(SimulateResult, _run("simulate", locals(), has_html=True))


def attack(
    check: Player | None = None,
    *,
    rule: str | None = None,
    days: int = 365,
    pool: Pool = "standard",
    also_on: Pool | None = None,
    out: FilePath | None = None,
    slack: float = 0.1,
    rounds: int | None = None,
    samples: int | Literal["paper"] = 1,
    trials: int = 500,
    gameable_above: float = 0.5,
    level: float = 0.05,
    seed: int = 0,
    threads: int | None = None,
    client: Client | None = None,
) -> AttackResult:
    """Could someone who knows nothing pass this check? Builds that forecaster.

    ``attack(lambda p, y: abs(p.mean() - y.mean()) < 0.05, days=100)``

    Parameters
    ----------
    check : str or function(forecast, outcome) -> bool
        The check to attack. A function that takes ``rng`` gets a seeded NumPy generator.
    rule : str
        In place of a check, a condition on a record's figures: ``"ece < 0.05"``.
    days : int
        The rows in a record that the check judges.
    pool, also_on : str, path or list of natures
        Where the cheater must pass, and where else to try it. A nature may be a
        function(history) -> probability.
    out : path
        Save the cheater, for ``replay`` and ``simulate``.
    slack, rounds, samples
        Training: how far below the truth's pass rate it may end; its rounds (enough for the
        slack); and its games for each round and nature.
    trials, gameable_above, level
        The verdict: fresh games against each nature; the pass rate to be shown on every one; and
        the chance that the bound is wrong.
    threads : int
        At most this many; all cores if left out, or one if any player is a function.
    client : dask.distributed.Client
        Play the fresh games on its workers; training stays here. The result is the same.
    """
    return result_of(AttackResult, _run("attack", locals(), has_html=True))


def plan(
    *,
    base_rate: float | None = None,
    gain: float | None = None,
    skill: float | None = None,
    advantage: float | None = None,
    sd: float | None = None,
    check: str | None = None,
    distance: float | None = None,
    level: float = 0.05,
    power: float = 0.8,
    lead: int = 1,
    rows_per_step: int = 1,
) -> PlanResult:
    """How many forecasts does a study need?

    ``plan(base_rate=0.3, gain=0.05).rows``

    Parameters
    ----------
    base_rate, gain, skill
        To show knowledge: how often the event happens, and the Brier score that the forecasts
        save on the base rate's, or the same as a share of it.
    advantage, sd
        To show that one forecaster beats another: the difference in their Brier scores, and its
        standard deviation on one row.
    check, distance
        For a theorem's check: ``"biased(alpha=A, beta=B)"``, or ``"segment(k=K)"`` with the
        distance from the truth to certify.
    level, power
        The chance of a false alarm that you accept, and the chance of success that you want.
    lead, rows_per_step
        How many steps ahead forecasts will be made, and how many rows will share each time.
    """
    return result_of(PlanResult, _run("plan", locals()))


def challenge(
    name: Literal["diagonal", "factoring", "pspace", "permutation", "impostor"],
    file: FilePath | None = None,
    *,
    forecaster: Player | None = None,
    epsilon: float | None = None,
    seed: int = 0,
    bits: int | None = None,
    days: int | None = None,
    tapes: int | None = None,
    exponent: float | None = None,
    number: int | str | None = None,
    padded: bool = False,
    deadline: float | None = None,
    check: Player | None = None,
    level: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    trials: int | None = None,
    threads: int | None = None,
) -> ChallengeResult:
    """Plays a check that can be passed without knowledge only by solving a hard problem.

    ``challenge("factoring", number=8051).answer``

    Parameters
    ----------
    name, file
        The challenge and, for pspace, a QDIMACS file.
    forecaster : str or function(history) -> probability
        Put this one to the test.
    epsilon : float
        The least chance for the answer that passes (0.01).
    bits, days, tapes, exponent
        Sizes: of a random number (128) or the permutation (16); of the game; the sets of coins
        that a diagonal is built against (1024); the permutation's hardness, as in the paper.
    number, padded, deadline
        Factoring: your own number; play bits^3 days; when to give up, in seconds (30).
    check, level, alpha, beta, trials
        Impostor: the check to get past, a string or a function, and its level; the share of days
        on which the forecasts lean, and how far; the games for each rate.
    """
    return result_of(ChallengeResult, _run("challenge", locals()))
