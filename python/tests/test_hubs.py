"""Folders in the hubverse's layout."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import forecheck
from conftest import BINARY, REAL, json_of, needs_real_records, run

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

FLU = "wk inc flu hosp"
WEEKS = pd.date_range("2024-01-06", periods=12, freq="7D")
LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95]


def write_hub(folder, forecasts, name, truth):
    """Each file has its columns in an order of its own, as the models' files do."""
    rng = np.random.default_rng(0)
    for (model, date), rows in forecasts.groupby(["model_id", "reference_date"]):
        own = folder / "model-output" / model
        own.mkdir(parents=True, exist_ok=True)
        columns = rng.permutation(rows.columns.drop("model_id"))
        rows[columns].to_csv(own / f"{date}-{model}.csv", index=False)
    (folder / "target-data").mkdir()
    truth.to_csv(folder / "target-data" / name, index=False)
    return folder


@pytest.fixture(scope="module")
def flusight(tmp_path_factory):
    forecasts = pd.read_csv(REAL / "flusight" / "forecasts.csv.gz", dtype=str)
    truth = pd.read_csv(REAL / "flusight" / "truth_2024-04-27.csv", dtype=str)
    series = truth.rename(columns={"date": "target_end_date", "value": "observation"})
    series = series[["target_end_date", "location", "observation"]].assign(target=FLU)
    return write_hub(tmp_path_factory.mktemp("hub"), forecasts, "time-series.csv", series)


@needs_real_records
def test_one_command_gives_cdcs_relative_wis_and_a_report(flusight, tmp_path):
    report = tmp_path / "report.html"
    options = ["--hub", flusight, "--target", FLU, "--transform", "log1p", "--html", report]
    result = json_of("compare", *options, "--final")
    published = pd.read_csv(REAL / "flusight" / "published_relative_wis.csv", index_col=0)
    ours = {place["name"]: round(place["relative_skill"], 2) for place in result["ranking"]}
    assert len(ours) == 28
    assert ours == published.loc["Vermont"].to_dict()
    behind = {
        pair["first"] if pair["ahead"] == pair["second"] else pair["second"]
        for pair in result["pairs"]
        if pair["ahead"]
    }
    assert set(result["best_set"]) == set(ours) - behind - set(result["best_set_left_out"])
    assert "UMass-flusion" in report.read_text()


def simulated(kind):
    """Two models, at the locations 01 and 1, which are not the same place."""
    rng = np.random.default_rng(1)
    rows, truth = [], []
    for location in ["01", "1"]:
        amounts = dict(
            zip(WEEKS.strftime("%F"), rng.normal(50, 5, len(WEEKS)).round(), strict=True)
        )
        for (date, amount), horizon in ((item, h) for item in amounts.items() for h in (0, 1)):
            made = (pd.Timestamp(date) - pd.Timedelta(weeks=horizon)).strftime("%F")
            task = {
                "target": FLU,
                "target_end_date": date,
                "location": location,
                "output_type": kind,
            }
            for model, miss in [("team-good", 1), ("team-baseline", 4)]:
                centre = amount + rng.normal(0, miss)
                parts = {
                    "quantile": {level: norm.ppf(level, centre, miss) for level in LEVELS},
                    "sample": dict(enumerate(rng.normal(centre, miss, 6))),
                    "pmf": {"low": (low := norm.cdf(50.5, centre, miss)), "high": 1 - low},
                }[kind]
                own = {"model_id": model, "reference_date": made, "horizon": horizon, "y": amount}
                rows += [task | own | {"output_type_id": k, "value": v} for k, v in parts.items()]
            values = (
                {"low": int(amount <= 50), "high": int(amount > 50)}
                if kind == "pmf"
                else {None: amount}
            )
            if horizon == 0:
                truth += [
                    task | {"output_type_id": k, "oracle_value": v} for k, v in values.items()
                ]
    return pd.DataFrame(rows), pd.DataFrame(truth)


def small_hub(folder, kind="quantile"):
    forecasts, truth = simulated(kind)
    return write_hub(folder, forecasts.drop(columns="y"), "oracle-output.csv", truth)


@pytest.mark.parametrize(
    ("kind", "option"), [("quantile", "quantile_level"), ("sample", "member"), ("pmf", "category")]
)
def test_a_hub_scores_as_its_joined_table_does(tmp_path, kind, option):
    table = simulated(kind)[0]
    if kind == "pmf":
        table["y"] = np.where(table.y <= 50, "low", "high")
    joined = forecheck.score(
        table,
        forecast="value",
        forecaster="model_id",
        event="target_end_date,location,horizon",
        **{option: "output_type_id"},
    )
    hub = forecheck.score(hub=small_hub(tmp_path, kind))
    name = {"quantile": "wis", "sample": "crps", "pmf": "brier"}[kind]
    found, expected = (
        {one.name: getattr(one.scores, name) for one in result.forecasters}
        for result in (hub, joined)
    )
    assert found == pytest.approx(expected)
    assert [one.rows for one in hub.forecasters] == [48, 48]
    assert forecheck.audit(hub=tmp_path).verdicts_withheld is None
    assert forecheck.compare(hub=tmp_path).ranking[0].name == "team-good"


def test_the_latest_version_of_an_outcome_counts(tmp_path):
    forecasts, truth = simulated("quantile")
    series = truth.rename(columns={"oracle_value": "observation"})
    series = series[["target", "target_end_date", "location", "observation"]]
    versions = pd.concat(
        [series.assign(as_of="2024-06-01"), series.assign(as_of="2024-04-01", observation=0)]
    )
    write_hub(tmp_path / "revised", forecasts.drop(columns="y"), "time-series.csv", versions)
    plain = forecheck.score(hub=small_hub(tmp_path / "plain")).to_rows()
    assert forecheck.score(hub=tmp_path / "revised").to_rows() == plain
    assert forecheck.score(hub=tmp_path / "revised", where="as_of<=2024-05-01").to_rows() != plain


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    file = small_hub(tmp_path) / "model-output" / "team-good" / "2024-01-13-team-good.csv"
    whole = forecheck.score(hub=tmp_path).to_rows()
    pd.read_csv(file, dtype={"location": str}, float_precision="round_trip").to_parquet(
        file.with_suffix(".parquet")
    )
    file.unlink()
    assert forecheck.score(hub=tmp_path).to_rows() == whole
    assert "2024-01-13-team-good.parquet" in run(BINARY, "score", "--hub", tmp_path).stderr
    file.write_text("location,value\n01,oops\n")
    without_it = run(BINARY, "score", "--hub", tmp_path)
    assert without_it.returncode == 0 and file.name in without_it.stderr


def test_a_wrong_target_or_folder_is_explained(tmp_path):
    with pytest.raises(forecheck.InputError, match="no files in model-output"):
        forecheck.score(hub=tmp_path)
    with pytest.raises(forecheck.InputError, match=FLU):
        forecheck.score(hub=small_hub(tmp_path), target="deaths")


def test_empty_files_and_folders_and_unknown_places_are_named(tmp_path):
    output = small_hub(tmp_path) / "model-output"
    (output / "team-idle").mkdir()
    (output / "team-good" / "2024-06-01-team-good.csv").touch()
    for file in (output / "team-baseline").iterdir():
        pd.read_csv(file).assign(location="US").drop_duplicates(
            ["horizon", "output_type_id"]
        ).to_csv(file, index=False)
    said = {one.code: one.message for one in forecheck.score(hub=tmp_path).diagnostics}
    assert "2024-06-01-team-good.csv" in said["unread_files"]
    assert "team-baseline" in said["missing_outcomes"] and "no_forecasts" not in said
    assert "team-idle" in str(forecheck.score(hub=tmp_path))
