"""Hubs and ordinary files that were once refused, or read wrongly with no warning."""

import json
import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest
from scipy.stats import nbinom, norm, poisson
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import cross_validate

import forecheck
from conftest import BINARY, ROOT, json_of, most_hits, run

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

CASES = ROOT / "tests" / "fixtures" / "cases"
COUNTS = ["--successes", "defaults", "--trials", "obligors"]


@pytest.fixture
def hubs(tmp_path):
    with tarfile.open(CASES / "hubs.tar.gz") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def codes(result):
    return [one["code"] for one in result["diagnostics"]]


def refusal(*arguments):
    done = run(BINARY, *arguments)
    assert done.returncode == 2
    return done.stderr


@pytest.mark.parametrize(
    ("hub", "flags", "model", "score", "value"),
    [
        ("seasonal-peak", [], "b-late", "wis", 357.333),
        ("target-key", ["--target", "case"], "a-x", "wis", 333.333),
        ("as-of", ["--where", "as_of<=2023-02-11"], "a-x", "wis", 35.833),
        ("origin-and-horizon", [], "a-x", "wis", 4.3333),
        ("missing-task-id", [], "a-x", "wis", 18.333),
        ("oracle-by-horizon", [], "a-x", "wis", 5),
        ("ordinal-order", [], "a-near", "rps", 0.2103),
    ],
)
def test_a_hub_is_read_by_its_configuration(hubs, hub, flags, model, score, value):
    scored = json_of("score", "--hub", hubs / hub, *flags)["forecasters"]
    scores = {one["name"]: one["scores"][score] for one in scored}
    assert scores[model] == pytest.approx(value, rel=3e-4)


def test_versions_may_be_folders_and_models_may_lie_elsewhere(hubs):
    hub = hubs / "as-of"
    series = hub / "target-data" / "time-series.csv"
    for version, rows in pd.read_csv(series).groupby("as_of"):
        (folder := series.with_suffix("") / f"as_of={version}").mkdir(parents=True)
        rows.drop(columns="as_of").to_csv(folder / "part.csv", index=False)
    series.unlink()
    (hub / "model-output").rename(hub / "forecasts")
    (hub / "hub-config").mkdir()
    (hub / "hub-config" / "admin.json").write_text(json.dumps({"model_output_dir": "forecasts"}))
    (one,) = json_of("score", "--hub", hub, "--where", "as_of<=2023-02-11")["forecasters"]
    assert one["scores"]["wis"] == pytest.approx(35.833, rel=1e-4)
    assert '"case", "death"' in refusal("score", "--hub", hubs / "target-key")


def write_hub(folder, rng, layout, weeks=150, every=1, knows=False):
    """One model, which repeats the last week unless it knows the next."""
    dates = pd.date_range("2021-01-02", periods=weeks + 2, freq="7D").strftime("%Y-%m-%d")
    y = (1000 + rng.normal(0, 10, weeks + 2).cumsum()).round(2)
    rows = [
        (dates[week], horizon, dates[week + horizon], "US", "quantile", level, y[week + horizon], q)
        for week in range(0, weeks, every)
        for horizon in range(layout != "observed", 3)
        for noise in [rng.normal(0, 3)]
        for level in (0.1, 0.5, 0.9)
        for q in [y[week + horizon * knows] + (horizon > 0) * (10 * norm.ppf(level) + noise)]
    ]
    names = "origin_date horizon target_end_date location output_type output_type_id y value"
    table = pd.DataFrame(rows, columns=names.split())
    truth = pd.DataFrame({"target_end_date": dates, "location": "US", "observation": y})
    if layout == "undated":
        table = table.drop(columns="target_end_date")
        truth = table[["origin_date", "horizon", "location"]].assign(oracle_value=table.y)
    (folder / "target-data").mkdir(parents=True)
    truth.drop_duplicates().to_csv(folder / "target-data" / "oracle-output.csv", index=False)
    (folder / "model-output" / "m").mkdir(parents=True)
    table.drop(columns="y").to_csv(folder / "model-output" / "m" / "all-m.csv", index=False)
    return folder


def is_shown(hub, *flags):
    return json_of("audit", "--hub", hub, *flags)["forecasters"][0]["knowledge"]["shown"]


@pytest.mark.parametrize(("layout", "every"), [("observed", 1), ("undated", 1), ("plain", 2)])
def test_repeating_the_last_week_is_no_knowledge_and_seeing_the_next_is(tmp_path, layout, every):
    rng = np.random.default_rng(1)
    made = [write_hub(tmp_path / str(i), rng, layout, every=every, knows=i == 0) for i in range(21)]
    shown = [is_shown(hub, "--where", "horizon=1") for hub in made]
    assert shown[0]
    assert sum(shown[1:]) <= most_hits(0.05, 20)


def test_the_cases_that_repeat_the_last_week(hubs):
    assert not is_shown(hubs / "own-date-column")
    assert not is_shown(hubs / "horizon-0-observed", "--where", "horizon=1")
    assert not is_shown(hubs / "no-target-date", "--where", "horizon=1")


def test_each_bad_file_is_named_and_the_rest_are_read(hubs):
    files = sorted((hubs / "one-bad-file" / "model-output" / "uni-trend").iterdir())
    lines = files[0].read_text().splitlines(keepends=True)
    files[0].write_text("".join(lines[:2]))
    files[5].write_text("".join(lines)[:-25])
    files[9].write_bytes(bytes(range(256)))
    result = json_of("score", "--hub", hubs / "one-bad-file")
    assert [one["rows"] for one in result["forecasters"]] == [180, 174, 162]
    for name in ["2024-12-07-lab-seir.csv", files[0].name, files[5].name, files[9].name]:
        assert name in " ".join(result["warnings"])


def test_the_seasons_table_has_what_hubs_publish(hubs):
    hub = hubs / "one-bad-file"
    shutil.rmtree(hub / "model-output" / "lab-seir")
    (hub / "model-output" / "hub-baseline").rename(hub / "model-output" / "quantileBaseline")
    table = forecheck.compare(hub=hub).to_pandas("ranking").set_index("name")
    scores = forecheck.score(hub=hub).to_pandas().set_index("name")
    own, base = scores.loc["uni-trend"], scores.loc["quantileBaseline"]
    columns = ["relative_skill", "relative_mae", "coverage_50", "coverage_95", "coverage"]
    assert list(table.loc["uni-trend", columns]) == pytest.approx(
        [own.wis / base.wis, own.mae / base.mae, own["coverage_0.5"], own["coverage_0.95"], 1]
    )
    assert len(forecheck.compare(hub=hub, by="horizon").to_pandas("ranking")) == 4


def test_means_are_point_forecasts(hubs):
    for file in (hubs / "origin-and-horizon" / "model-output").rglob("*.csv"):
        table = pd.read_csv(file).query("output_type_id == 0.5")
        table.assign(output_type="mean", output_type_id="NA").to_csv(file, index=False)
    (one,) = json_of("score", "--hub", hubs / "origin-and-horizon")["forecasters"]
    assert (one["form"]["type"], one["scores"]["mae"]) == ("point", 3)


@pytest.mark.parametrize(
    ("file", "flags", "score", "value"),
    [
        (
            "negative-members.csv",
            "--member draw --forecast value --transform log1p --floor 0",
            "crps",
            0.6,
        ),
        ("large-size.csv", "--distribution negative_binomial(mean=mu,size=1e15)", "log", 2.0786),
        (
            "levels-0-and-1.csv",
            "--quantiles 0=least,0.25=low,0.5=mid,0.75=high,1=most",
            "wis",
            2 / 3,
        ),
        ("yes-no-counts.tsv", "--successes yes --trials yes+no", "brier", 0.13),
        ("gamma.csv", "--distribution gamma(shape=shape,rate=rate)", "crps", 0.5405),
        ("ensemble-threshold.csv", "--members m* --thresholds 1", "brier", 0.2292),
        ("interval-score.csv", "--interval lo,hi --coverage 0.8", "width", {"0.8": 10}),
        ("interval-score.csv", "--interval lo,hi --coverage 0.8", "interval_score", {"0.8": 22.5}),
        ("infinite-interval.csv", "--interval lo,hi --coverage 0.9", "coverage", {"0.9": 10 / 12}),
        ("infinite-interval.csv", "--interval lo,hi --coverage 0.9", "wis", "inf"),
    ],
)
def test_a_case_gives_its_value(file, flags, score, value):
    scores = json_of("score", CASES / file, *flags.split())["forecasters"][0]["scores"]
    assert scores[score] == pytest.approx(value, abs=1e-4)


def test_an_infinite_interval_can_be_audited_and_compared():
    words = [CASES / "infinite-interval.csv", "--interval", "lo,hi", "--coverage", "0.9"]
    assert "row 11" in json_of("audit", *words)["warnings"][0]
    assert json_of("compare", *words, "--quantiles", "b:0.05=lo,0.95=hi")["pairs"][0]["rows"] == 12


def test_a_first_column_with_no_name_can_be_named():
    words = ["score", CASES / "unnamed-index.csv", "--interval", "Lo 80,Hi 80", "--coverage", "0.8"]
    words += ["--truth", CASES / "unnamed-index-truth.csv", "--event"]
    assert "@1" in refusal(*words, "month")
    (one,) = json_of(*words, "@1", "--truth-key", "@1=month")["forecasters"]
    assert one["scores"]["wis"] == pytest.approx(1.4)


@pytest.mark.parametrize("total", ["Total,,", "2023,All,", ",,", "2023,Grand total,"])
def test_a_total_is_refused(tmp_path, total):
    text = (CASES / "total-row.csv").read_text()
    (file := tmp_path / "t.csv").write_text(text.replace("Total,,", total))
    for command in ["score", "backtest"]:
        assert "row 8" in refusal(command, file, *COUNTS)
        assert json_of(command, file, *COUNTS, "--allow", "total_row")


def test_the_hint_that_leaves_out_a_total_works():
    words = ["backtest", CASES / "total-row.csv", *COUNTS]
    assert "--where 'year!=Total'" in refusal(*words)
    assert json_of(*words, "--where", "year!=Total")["totals"][-1]["rows"] == 30650


def test_what_looks_wrong_is_warned_of(tmp_path):
    quantiles = ["--quantiles", "0.1=lo,0.9=hi"]
    assert "cut_short" in codes(json_of("score", CASES / "cut-short.csv", *quantiles))
    (whole := tmp_path / "whole.csv").write_text((CASES / "cut-short.csv").read_text() + "3.25")
    assert "cut_short" not in codes(json_of("score", whole, *quantiles))
    twins = json_of("backtest", CASES / "twin-grades.csv", *COUNTS, "--grade", "grade")
    assert "twin_names" in codes(twins)
    table = {f"p{i}": [i, 2.0] for i in range(1, 6)} | {"pop_idr": [0.3, 0.5], "y": [1.0, 3.0]}
    assert "pop_idr" in forecheck.score(table, members="p*").warnings[0]
    assert not forecheck.score(table, members="p[0-9]").warnings
    by_group = ["--quantile-level", "q", "--forecast", "v", "--by", "target"]
    assert not json_of("score", CASES / "levels-by-group.csv", *by_group)["warnings"]


def test_messages_name_the_real_cause(tmp_path):
    zones = ["--time", "t", "--date-format", "%d/%m/%Y %H:%M %Z"]
    assert "zone" in refusal("audit", CASES / "zone-names.csv", *zones)
    members = ["--member", "draw", "--forecast", "value", "--transform", "log1p"]
    assert "--floor 0" in refusal("score", CASES / "negative-members.csv", *members)
    assert "--point" in refusal("score", CASES / "point-forecasts.csv", "--forecast", "a,b")
    (grid := tmp_path / "a.nc").write_bytes(b"CDF\x01" + bytes(40))
    assert "NetCDF" in refusal("score", grid)
    (late := tmp_path / "a.jsonl").write_text('{"p":0.5,"y":1}\n' * 200_000 + '{"q":0.5,"y":1}\n')
    assert "2 MiB" in refusal("score", late, "--forecast", "q")


def test_a_table_is_not_written_over_its_input_and_holds_no_escape_code(tmp_path):
    loans = pd.DataFrame({"grade": ["\x1b[31mA", "B"], "pd": 0.5, "y": [0, 1]})
    loans.to_csv(file := tmp_path / "loans.csv", index=False)
    assert "\x1b" not in run(BINARY, "backtest", file, "--grade", "grade", "--csv").stdout
    assert run(BINARY, "backtest", file, "--csv", table := tmp_path / "t.csv").returncode == 0
    counts = ["--successes", "observed", "--trials", "rows"]
    assert "overwrite" in refusal("backtest", table, *counts, "--csv", table)


@pytest.mark.parametrize(
    ("options", "number"),
    [
        ({}, "{:.2f}".format),
        ({}, "{:,.2f}".format),
        ({"sep": "\t", "lineterminator": "\r\n"}, "{:E}".format),
        ({"sep": ";", "encoding": "utf-8-sig"}, lambda x: f"{x:.2f}".replace(".", ",")),
        ({"sep": ";"}, lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,"))),
        ({"quoting": 1, "index": True}, " {:+.2f} ".format),
    ],
)
def test_amounts_score_the_same_however_they_are_saved(tmp_path, options, number):
    rng = np.random.default_rng(2)
    table = pd.DataFrame(np.sort(rng.normal(0, 3000, (40, 4))).round(2), columns=list("abcy"))
    table.map(number).to_csv(file := tmp_path / "t.csv", **{"index": False} | options)
    for form in [{"members": "a,b,c"}, {"quantiles": "0.1=a,0.5=b,0.9=c"}]:
        saved, clean = (forecheck.score(one, **form).forecasters[0].scores for one in (file, table))
        assert (saved.wis or saved.crps) == pytest.approx(clean.wis or clean.crps)


def test_a_long_table_may_call_its_values_predicted():
    table = {"date": [1, 1], "q": [0.25, 0.75], "predicted": [1.0, 3.0], "observed": [2.0, 2.0]}
    assert forecheck.score(table, quantile_level="q").forecasters[0].scores.wis == 0.5


@pytest.mark.parametrize(
    ("law", "text"),
    [
        (poisson(40), "poisson(mean=m)"),
        (poisson(20_000), "poisson(mean=m)"),
        (nbinom(0.3, 0.3 / 500.3), "negative_binomial(mean=m, size=0.3)"),
        (nbinom(5, 5 / 205), "negative_binomial(mean=m, size=5)"),
    ],
)
def test_the_crps_of_counts_has_four_digits_under_a_transform(law, text):
    counts, y = np.arange(200_000), int(law.ppf(0.7))
    exact = ((law.cdf(counts) - (counts >= y)) ** 2 * np.log1p(1 / (counts + 1))).sum()
    table = {"m": [law.mean()], "y": [y]}
    scores = forecheck.score(table, distribution=text, transform="log1p").forecasters[0].scores
    assert scores.crps == pytest.approx(exact, rel=2e-4)


def test_an_outcome_far_below_a_floored_normal_has_a_finite_log_score():
    result = forecheck.score({"m": [40.0], "y": [0.0]}, distribution="normal(mean=m,sd=1,floor=0)")
    assert result.forecasters[0].scores.log == pytest.approx(-norm.logcdf(-40))


def test_the_scorer_takes_weights_and_says_why_a_figure_is_undefined():
    rng = np.random.default_rng(3)
    features, weights = rng.normal(size=(200, 2)), rng.exponential(size=200)
    y = features[:, 0] + rng.normal(size=200) > 0
    model = LogisticRegression().fit(features, y)
    wanted = -brier_score_loss(y, model.predict_proba(features)[:, 1], sample_weight=weights)
    brier = forecheck.scorer("brier")
    assert brier(model, features, y, sample_weight=weights) == pytest.approx(wanted)
    with config_context(enable_metadata_routing=True):
        scores = cross_validate(
            model.set_fit_request(sample_weight=False),
            features,
            y,
            scoring=brier.set_score_request(sample_weight=True),
            cv=[(np.arange(200), np.arange(200))],
            params={"sample_weight": weights},
        )
    assert scores["test_score"] == pytest.approx([wanted])
    with pytest.warns(forecheck.ResultWarning, match="only one outcome"):
        assert np.isnan(forecheck.scorer("auc")(model, features[y], y[y]))
