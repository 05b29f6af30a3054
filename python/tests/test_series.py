"""Point forecasts, backtests of time series, extremes and labelled arrays."""

from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import scoringrules
import xarray as xr
from scores.probability import tail_tw_crps_for_ensemble
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

import forecheck
from conftest import INSTALLED, REAL, ROOT, fewest_hits, json_of, most_hits, needs_real_records

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

FIELD = REAL.parent / "field"
EXAMPLE = ROOT / "examples" / "backtest.csv"


def read(path):
    return pd.read_csv(path, comment="#", parse_dates=["ds", "cutoff"])


def scores_of(*data, **options):
    return {one.name: one.scores for one in forecheck.score(*data, **options).forecasters}


def notes_of(result):
    return " ".join(one.message for one in result.diagnostics)


@pytest.mark.parametrize(
    ("path", "model", "season"),
    [
        (EXAMPLE, "Smooth", 7),
        pytest.param(FIELD / "vic_cv.csv.gz", "MSTL", 24, marks=needs_real_records),
        pytest.param(FIELD / "retail_cv.csv.gz", "ETS", 12, marks=needs_real_records),
    ],
)
def test_scores_agree_with_utilsforecast_and_scoringrules(path, model, season):
    table = read(path)
    ours = scores_of(path)[model]
    pooled = table[["y", model]].assign(unique_id=0)
    for name in ["mae", "rmse", "bias"]:
        assert getattr(ours, name) == pytest.approx(
            getattr(losses, name)(pooled, [model])[model][0]
        )
    scaled = [partial(loss, seasonality=season) for loss in (losses.mase, losses.rmsse)]
    peers = evaluate(table, scaled, [model], table[["unique_id", "ds", "y"]])
    peers = peers.groupby("metric")[model].mean()
    assert [ours.mase, ours.rmsse] == pytest.approx([peers.mase, peers.rmsse])
    low, high = table[f"{model}-lo-80"].to_numpy(), table[f"{model}-hi-80"].to_numpy()
    assert ours.width["0.8"] == pytest.approx((high - low).mean())
    interval = scoringrules.interval_score(table.y.to_numpy(), low, high, 0.2, backend="numpy")
    assert ours.interval_score["0.8"] == pytest.approx(interval.mean())
    assert scores_of(table.sample(frac=1, random_state=0))[model].mase == pytest.approx(ours.mase)


@needs_real_records
def test_real_backtests_are_ranked_with_no_flag():
    assert "SeasonalNaive, is beaten by MSTL" in str(forecheck.compare(FIELD / "vic_cv.csv.gz"))
    retail = forecheck.compare(read(FIELD / "retail_cv.csv.gz"))
    assert retail.ranking[0].scored_by == "scaled_wis"
    ahead = {(pair.first, pair.second): pair.ahead for pair in retail.pairs}
    assert (ahead["ETS", "Naive"], ahead["SeasonalNaive", "ETS"]) == ("ETS", None)


def test_a_training_table_gives_the_first_rows_their_scale():
    table = read(EXAMPLE)
    outcomes, later = table[["unique_id", "ds", "y"]], table[table.cutoff >= "2025-03-01"]
    scale = partial(losses.mase, seasonality=7)
    wanted = evaluate(later, [scale], ["Smooth"], outcomes).Smooth.mean()
    train = outcomes[outcomes.ds < later.ds.min()]
    assert scores_of(later, truth=train)["Smooth"].mase == pytest.approx(wanted)
    assert scores_of(later.drop(columns="y"), truth=outcomes)["Smooth"].mase == pytest.approx(
        wanted
    )
    ranking = forecheck.compare(later, truth=train, score="mase").ranking
    assert (ranking[0].mase, ranking[0].rows) == (pytest.approx(wanted), len(later))


@pytest.mark.parametrize(
    "names",
    [
        "M-q-10 M-q-50 M-q-90",
        "M_ql0.1 M_ql0.5 M_ql0.9",
        "M.lo.80 M.median M.hi.80",
        "M_LO_80 M M_HI_80",
    ],
)
def test_quantiles_that_are_named_by_level_are_one_model(names):
    table = read(EXAMPLE)
    renamed = dict(zip(["Smooth-lo-80", "Smooth", "Smooth-hi-80"], names.split(), strict=True))
    found = scores_of(table.rename(columns=renamed))
    assert set(found) == {"M", "SeasonalNaive"}
    assert found["M"].wis == scores_of(table)["Smooth"].wis


def test_models_whose_names_look_like_levels_stay_apart():
    table = read(EXAMPLE)[["unique_id", "ds", "cutoff", "y"]]
    names = ["ARIMA_q_1", "ARIMA_q_2", "ensemble", "ensemble_median"]
    assert list(scores_of(table.assign(**dict.fromkeys(names, 40)))) == names


def test_prophet_and_autogluon():
    table = read(EXAMPLE)
    names = {"Smooth": "yhat", "Smooth-lo-80": "yhat_lower", "Smooth-hi-80": "yhat_upper"}
    shop = table[table.unique_id == "shop1"]
    prophet = shop.rename(columns=names)[["ds", "cutoff", "y", *names.values()]]
    wanted = scores_of(shop)["Smooth"]
    assert "coverage=" in notes_of(forecheck.score(prophet))
    assert scores_of(prophet)["yhat"].mae == wanted.mae
    assert scores_of(prophet, coverage=0.8)["yhat"].wis == wanted.wis

    names = {"unique_id": "item_id", "ds": "timestamp", "y": "target", "Smooth": "0.5"}
    gluon = table.rename(columns=names | {"Smooth-lo-80": "0.1", "Smooth-hi-80": "0.9"})
    is_last = table.cutoff == table.cutoff.max()
    last = gluon.loc[is_last, ["item_id", "timestamp", "0.1", "0.5", "0.9"]].assign(mean=0)
    ours = scores_of(last, truth=gluon[["item_id", "timestamp", "target"]])["forecast"]
    wanted = scores_of(table[is_last], truth=table[["unique_id", "ds", "y"]])["Smooth"]
    assert [ours.wis, ours.mase] == pytest.approx([wanted.wis, wanted.mase])


def test_naive_baselines_leads_and_series_won():
    table = read(EXAMPLE)
    own = table.groupby("unique_id").y
    lead = (table.ds - table.cutoff).dt.days
    last = own.shift(1).where(lead == 1).groupby([table.unique_id, table.cutoff]).ffill()
    for name, values in [("naive", last), ("seasonal_naive", own.shift(7))]:
        result = forecheck.compare(table, point="Smooth", baseline=name, score="mae")
        places = {place.name: place for place in result.ranking}
        errors = (values - table.y).abs()
        assert places[name].mae == pytest.approx(errors.mean())
        gains = (errors - (table.Smooth - table.y).abs()).groupby(table.unique_id).sum()
        assert places["Smooth"].series_won == (gains > 0).mean()
    by_lead = forecheck.score(table, point="Smooth", by="lead").forecasters
    wanted = (table.Smooth - table.y).abs().groupby(lead.astype(str)).mean()
    assert {one.group: one.scores.mae for one in by_lead} == pytest.approx(wanted.to_dict())
    assert len(forecheck.compare(table, by="lead").ranking) == 6
    assert not any(one.knowledge.shown for one in forecheck.audit(table, by="lead").forecasters)
    page = forecheck.compare(table).to_html()
    assert "further ahead" in page and "Which series are hardest?" in page


def test_a_win_in_squared_error_is_never_proved():
    result = forecheck.compare(EXAMPLE, score="rmse")
    assert result.ranking[0].rmse == pytest.approx(scores_of(EXAMPLE)["Smooth"].rmse)
    assert (result.pairs[0].ahead, result.pairs[0].proved) == ("Smooth", False)


def test_series_with_no_scale_are_counted():
    ys = {"moving": [1, 3, 2, 5, 4], "zero": [0] * 5, "constant": [7] * 5, "short": [2]}
    rows = [(name, t, y, y + 1, y + 2) for name, own in ys.items() for t, y in enumerate(own)]
    table = pd.DataFrame(rows, columns=["series", "date", "y", "a", "b"])
    result = forecheck.score(table, point="a")
    assert result.forecasters[0].scores.mase == pytest.approx((1 / 2 + 1 / 1.5 + 1 / 2) / 3)
    assert "7 rows with no more than a season" in notes_of(result)
    assert "6 rows whose history repeats" in notes_of(result)
    flat = table[table.series != "moving"]
    assert scores_of(flat, point="a")["a"].mase is None
    assert forecheck.compare(flat, point="a,b").ranking[0].scored_by == "mae"
    with pytest.raises(forecheck.InputError, match="no row has a scale"):
        forecheck.compare(flat, point="a,b", score="mase")


def test_a_true_mean_or_median_is_not_biased_and_a_shifted_point_is():
    rng = np.random.default_rng(1)
    trials, faults, known = 60, {"mean": 0, "median": 0, "high": 0}, 0
    for _ in range(trials):
        size = rng.lognormal(0, 0.5, 400)
        points = {"mean": size, "median": size * np.log(2), "high": size * 1.5}
        for one in forecheck.audit(point=points, outcome=rng.exponential(size)).forecasters:
            faults[one.name] += one.calibration.rejected
            known += one.name == "mean" and one.knowledge.shown
    assert max(faults["mean"], faults["median"]) <= most_hits(0.05, trials)
    assert min(faults["high"], known) >= fewest_hits(0.95, trials)


def test_weighted_scores_agree_with_scores_and_scoringrules():
    rng = np.random.default_rng(2)
    members, y = rng.gamma(2, 2, (200, 11)), rng.gamma(2, 2, 200)
    labelled = xr.DataArray(members, dims=["t", "member"]), xr.DataArray(y, dims="t")
    for side, tail in [("above", "upper"), ("below", "lower")]:
        wanted = tail_tw_crps_for_ensemble(*labelled, "member", 5, tail=tail)
        ours = scores_of(members=members, outcome=y, **{side: 5})["members"]
        assert ours.crps == pytest.approx(float(wanted))
    table = {"m": members[:, 0], "y": y}
    (ours,) = scores_of(table, distribution="normal(mean=m, sd=2)", above=2, below=6).values()
    wanted = scoringrules.crps_cnormal(y.clip(2, 6), table["m"], 2.0, 2.0, 6.0, backend="numpy")
    assert ours.crps == pytest.approx(wanted.mean())
    (ours,) = scores_of(table, distribution="gamma(shape=m, rate=0.7)").values()
    wanted = scoringrules.crps_gamma(y, table["m"], 0.7, backend="numpy")
    assert ours.crps == pytest.approx(wanted.mean())


@needs_real_records
def test_weighted_scores_agree_on_innsbruck():
    table = pd.read_csv(FIELD / "ibk_rain.csv.gz")
    numbers = table.select_dtypes("number").to_numpy()
    y, members = numbers[:, 0].copy(), numbers[:, 1:12].copy()
    wanted = scoringrules.twcrps_ensemble(y, members, 10, estimator="nrg", backend="numpy")
    assert scores_of(members=members, outcome=y, above=10)["members"].crps == pytest.approx(
        wanted.mean()
    )


@pytest.fixture
def grid():
    rng = np.random.default_rng(3)
    places = {"time": pd.date_range("2024-01-01", periods=40), "station": ["a", "b", "c"]}
    y = xr.DataArray(rng.normal(size=(40, 3)), places, list(places))
    members = y + xr.DataArray(rng.normal(size=(40, 3, 5)), dims=[*places, "member"])
    wanted = scores_of(members=members.values.reshape(120, 5), outcome=y.values.ravel())
    return members, y, wanted["members"].crps


def test_labelled_arrays_are_scored_in_any_order(grid):
    members, y, wanted = grid
    turned = y.isel(time=slice(None, None, -1), station=[2, 0, 1]).T
    for order in permutations(members.dims):
        ours = scores_of(members=members.transpose(*order), outcome=turned)["members"]
        assert ours.crps == pytest.approx(wanted)
    audited = forecheck.audit(members=members.rename(member="run"), outcome=turned)
    assert audited.forecasters[0].knowledge.shown
    assert forecheck.score(members=members[5:], outcome=y[:-5]).forecasters[0].rows == 90
    quantiles = members.quantile([0.9, 0.5, 0.1], "member")
    by_position = np.quantile(members.values.reshape(120, 5), [0.1, 0.5, 0.9], axis=1).T
    assert scores_of(forecast=quantiles, outcome=turned)["forecast"].wis == pytest.approx(
        scores_of(forecast=by_position, levels="0.1,0.5,0.9", outcome=y.values.ravel())[
            "forecast"
        ].wis
    )
    with pytest.raises(forecheck.InputError, match="coordinates"):
        forecheck.score(members=members, outcome=y.values)


def test_forecasts_by_start_and_lead_meet_the_outcomes_that_they_are_for(grid):
    _, y, _ = grid
    leads = pd.to_timedelta([1, 2], "D")
    ahead = xr.concat([y.shift(time=-days) + days for days in (1, 2)], pd.Index(leads, name="lead"))
    result = forecheck.score(point=ahead.rename(time="init_time"), outcome=y, by="lead")
    assert [one.scores.bias for one in result.forecasters] == pytest.approx([1, 2])


def test_a_dataset_and_its_netcdf_file(grid, tmp_path):
    members, y, wanted = grid
    dataset = xr.Dataset({"runs": members.T, "obs": y})
    assert scores_of(dataset, members="runs", outcome="obs")["runs"].crps == pytest.approx(wanted)
    dataset.to_netcdf(file := tmp_path / "a.nc", engine="scipy")
    result = json_of("audit", file, "--members", "runs", program=INSTALLED)
    assert result["forecasters"][0]["scores"]["crps"] == pytest.approx(wanted)
