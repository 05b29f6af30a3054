"""The commands that need no record."""

from typing import Any, Literal, Unpack

from forecheck._cluster import Client, by_trial
from forecheck._host import Host, result_of
from forecheck._keywords import described
from forecheck._options import (
    AttackOptions,
    ChallengeOptions,
    FilePath,
    PlanOptions,
    Player,
    SimulateOptions,
)
from forecheck._records import add_table
from forecheck.results import AttackResult, ChallengeResult, PlanResult, SimulateResult


@described
def simulate(
    check: Player | None = None, *, client: Client | None = None, **options: Unpack[SimulateOptions]
) -> SimulateResult:
    """How often does a forecaster pass a check, on outcomes that we make up?

    ``simulate("kuiper", nature="iid(p=0.3)", forecaster="base_rate")``

    A check may be a ``function(forecast, outcome) -> bool``, and a forecaster or a nature a
    ``function(history) -> probability``, which may also take ``days``. A check or forecaster that
    takes ``rng`` gets a seeded NumPy generator. With a function, a job runs on one thread unless
    given ``threads``. A pool is a name, a path or a list of natures. With a Dask ``client`` the
    games are played on its workers, and the result is the same.

    With ``levels`` the outcomes are amounts, and a forecast has a quantile for each level. Only the
    check may then be a function.
    """
    host = Host("simulate", wants_html=True).set_options({"check": check, **options})
    return result_of(SimulateResult, host.run(by_trial(host, client)))


@described
def attack(
    check: Player | None = None, *, client: Client | None = None, **options: Unpack[AttackOptions]
) -> AttackResult:
    """Could someone who knows nothing pass this check? Builds that forecaster.

    ``attack(lambda p, y: abs(p.mean() - y.mean()) < 0.05, days=100)``

    ``like`` is a file or a table whose outcomes the pool should resemble. It is read as ``audit``
    would, except that the column of trials is ``trials_column``.

    Checks, natures and pools are as in ``simulate``, and may be functions. With a Dask ``client``
    the fresh games are played on its workers, training stays here, and the result is the same.
    """
    host = Host("attack", wants_html=True)
    given: dict[str, Any] = {"check": check, **options}
    for keyword in ("like", "truth"):
        if given.get(keyword) is not None:
            given[keyword] = add_table(host, given[keyword], keyword)
    host.set_options(given)
    return result_of(AttackResult, host.run(by_trial(host, client)))


@described
def plan(**options: Unpack[PlanOptions]) -> PlanResult:
    """How many forecasts does a study need?

    ``plan(base_rate=0.3, gain=0.05).rows``
    """
    return result_of(PlanResult, Host("plan").set_options(options).run())


@described
def challenge(
    name: Literal["diagonal", "factoring", "pspace", "permutation", "impostor"],
    file: FilePath | None = None,
    **options: Unpack[ChallengeOptions],
) -> ChallengeResult:
    """Plays a check that can be passed without knowledge only by solving a hard problem.

    ``challenge("factoring", number=8051).answer``

    ``file`` is the formula for pspace, in QDIMACS. The forecaster and the check may be functions,
    as in ``simulate``.
    """
    host = Host("challenge").set_options(options, name=name, file=file)
    return result_of(ChallengeResult, host.run())
