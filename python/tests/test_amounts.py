"""Forecasts of amounts, from arrays and from tables, against `scores` and SciPy."""

import numpy as np
import polars as pl
import pytest
import xarray as xr
from scipy import stats
from scores.probability import crps_for_ensemble

import forecheck

LEVELS = [0.1, 0.5, 0.9]


@pytest.fixture(name="record")
def simulated_record():
    coins = np.random.default_rng(14)
    centres = coins.normal(size=300)
    members = centres[:, None] + coins.normal(size=(300, 9))
    return centres + coins.normal(size=300), members, centres[:, None] + stats.norm.ppf(LEVELS)


def scores_of(*data, **options):
    return forecheck.score(*data, **options).forecasters[0].scores


def test_an_ensemble_agrees_with_scores_however_it_lies_in_memory(record):
    y, members, _ = record
    members[::7, 3] = np.nan
    ours = scores_of(members=members, outcome=y)
    for method, figure in (("ecdf", ours.crps), ("fair", ours.crps_fair)):
        arrays = xr.DataArray(members, dims=["row", "member"]), xr.DataArray(y, dims="row")
        assert figure == pytest.approx(float(crps_for_ensemble(*arrays, "member", method=method)))
    table = pl.DataFrame(members).with_columns(y=y)
    assert scores_of(members=np.asfortranarray(members), outcome=y) == ours
    assert scores_of(members=np.ma.masked_invalid(members), outcome=y) == ours
    assert scores_of(table, members="column_*") == ours
    assert scores_of(table, members=table.columns[:-1]) == ours


def test_quantiles_are_the_same_as_a_matrix_a_dict_or_a_table(record):
    y, _, quantiles = record
    ours = scores_of(forecast=quantiles, levels=np.array(LEVELS), outcome=y)
    excess = quantiles - y[:, None]
    assert ours.pinball == pytest.approx((((excess > 0) - np.array(LEVELS)) * excess).mean())
    assert ours.coverage == {
        "0.8": pytest.approx(((excess[:, 0] <= 0) & (excess[:, 2] >= 0)).mean())
    }
    table = dict(zip("abc", quantiles.T, strict=True)) | {"y": y}
    assert scores_of(table, quantiles=dict(zip(LEVELS, "abc", strict=True))) == ours
    assert scores_of(quantiles=dict(zip(LEVELS, quantiles.T, strict=True)), outcome=y) == ours
    interval = scores_of(interval=(table["a"], table["c"]), coverage=0.8, outcome=y)
    assert interval == scores_of(table, interval=("a", "c"), coverage=0.8)
    assert interval.coverage == ours.coverage


def test_the_callers_matrix_is_never_changed(record):
    y, _, quantiles = record
    crossed = quantiles[:, ::-1].copy()
    with pytest.raises(forecheck.InputError, match="pass sort_quantiles="):
        forecheck.score(forecast=crossed, levels=LEVELS, outcome=y)
    mended = scores_of(forecast=crossed, levels=LEVELS, outcome=y, sort_quantiles=True)
    assert mended == scores_of(forecast=quantiles, levels=LEVELS, outcome=y)
    assert (crossed == quantiles[:, ::-1]).all()


def test_a_matrix_of_the_wrong_shape_is_refused(record):
    y, members, quantiles = record
    with pytest.raises(forecheck.InputError, match="differ in length"):
        forecheck.score(members=members.T, outcome=y)
    with pytest.raises(forecheck.InputError, match="lists 2 levels"):
        forecheck.score(forecast=quantiles, levels=[0.1, 0.9], outcome=y)


@pytest.mark.parametrize(
    ("law", "log_density"),
    [
        ("t(location=m, scale=2, df=4)", lambda y, m: stats.t.logpdf(y, 4, m, 2)),
        ("lognormal(meanlog=m, sdlog=2)", lambda y, m: stats.lognorm.logpdf(y, 2, 0, np.exp(m))),
        ("poisson(mean=m)", stats.poisson.logpmf),
        ("negative_binomial(mean=m, size=3)", lambda y, m: stats.nbinom.logpmf(y, 3, 3 / (3 + m))),
    ],
)
def test_log_scores_agree_with_scipy(law, log_density):
    table = {"y": np.array([1, 4, 9]), "m": np.array([0.5, 3.0, 2.0])}
    expected = -log_density(table["y"], table["m"]).mean()
    assert scores_of(table, distribution=law).log == pytest.approx(expected)


def test_several_forecasters_are_audited_compared_and_drawn(record):
    y, members, _ = record
    both = {"informed": members, "blind": np.random.default_rng(0).permutation(members)}
    audit = forecheck.audit(members=both, outcome=y, file_order=True)
    assert [one.knowledge.shown for one in audit.forecasters] == [True, False]
    assert "coverage_0.8" in audit.to_pandas().columns
    assert audit.plot().axes
    compared = forecheck.compare(members=both, outcome=y, file_order=True, baseline="blind")
    assert compared.pairs[0].better == "informed"
    first, second = compared.ranking
    assert first.relative_skill == pytest.approx(first.crps / second.crps)


def test_weights_count_in_the_skill_against_a_baseline():
    table = {"new": [1.0, 0.0], "old": [2.0, 4.0], "y": [0.0, 0.0], "w": [3, 1]}
    options = {"quantiles": ["new:0.5=new", "old:0.5=old"], "baseline": "old", "weight": "w"}
    scores = forecheck.score(table, **options).forecasters[0].scores
    assert scores.baseline_skill == pytest.approx(1 - 3 / 10)


@pytest.mark.parametrize("width", [2, 3, 8, 9, 16, 17, 23])
def test_a_matrix_that_is_read_once_still_shows_each_fault(width):
    levels = np.arange(1, width + 1) / (width + 1)
    sound = np.tile(np.arange(width, dtype=float), (70, 1))
    y = np.zeros(70)
    for column in range(width):
        faulty = sound.copy()
        faulty[67, column] = np.nan
        with pytest.warns(match="Dropped 1 forecast"):
            forecheck.score(forecast=faulty, levels=levels, outcome=y)
        assert "1 member is missing" in str(forecheck.score(members=faulty, outcome=y))
        faulty[67, column] = width if column == 0 else column - 1.5
        for outcomes in (y, np.where(np.arange(70) == 67, np.nan, y)):
            with pytest.raises(forecheck.InputError, match="cross"):
                forecheck.score(forecast=faulty, levels=levels, outcome=outcomes)
    for column, huge in ((0, -1e101), (-1, 1e101)):
        faulty = sound.copy()
        faulty[3, column] = huge
        for options in ({"forecast": faulty, "levels": levels}, {"members": faulty}):
            with pytest.raises(forecheck.InputError, match="too large"):
                forecheck.score(outcome=y, **options)
