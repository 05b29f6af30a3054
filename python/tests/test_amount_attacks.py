"""Attacks on rules for intervals and value at risk, as a user runs them."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import forecheck
from conftest import BINARY, REAL, ROOT, json_of, most_hits, needs_real_records, run

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

RETURNS = REAL.parent / "more" / "sp500_var" / "risk_forecasts.csv"
COVERAGE = ("0.05,0.5,0.95", "math.abs(coverage_90 - 0.9) < 0.05")
BACKTESTS = ("0.01", "kupiec_p > 0.05 and christoffersen_p > 0.05")
SMALL = {"trials": 60, "rounds": 20, "days": 250}


@pytest.mark.parametrize(
    ("levels", "rule"),
    [
        COVERAGE,
        BACKTESTS,
        ("0.01", "traffic_light == 0"),
        ("0.975", "kupiec_p > 0.4 and christoffersen_p > 0.4 and traffic_light < 1"),
        ("0.1,0.25,0.75,0.9", "math.abs(coverage_50 - 0.5) + math.abs(coverage_80 - 0.8) < 0.03"),
        ("0.05", "miss_rate > 0.02 and miss_rate < 0.03"),
    ],
)
def test_rules_that_count_misses_are_gameable_and_can_be_passed_more_cheaply(levels, rule):
    result = forecheck.attack(rule=rule, levels=levels, **SMALL).to_dict()
    assert result["headline"] == "gameable"
    if (levels, rule) in (COVERAGE, BACKTESTS):
        assert 0.5 < result["cheapest"]["size"] < 1


def test_knowledge_resists_where_only_the_truth_sees_the_day():
    pool = ["hidden(of=mean)", "hidden(of=spread)", "noise(shock=0.1, memory=0.85)"]
    result = forecheck.attack("knowledge", levels=[0.05, 0.5, 0.95], pool=pool, **SMALL).to_dict()
    assert (result["headline"], result["beaten"], result["truth_passes"]) == ("resisted", 0, 2)
    assert result["cheapest"] is None


def test_a_rule_that_falls_on_most_natures_is_partly_gameable():
    pool = [f"noise(persistence={phi})" for phi in (0.7, 0.8, 0.9)] + ["hidden(of=mean)"]
    result = forecheck.attack(rule="skill > 0.1", levels=0.5, pool=pool, **SMALL)
    assert "PARTLY GAMEABLE" in str(result)
    assert (result.to_dict()["headline"], result.to_dict()["beaten"]) == ("partly_gameable", 3)
    assert not result.to_dict()["gameable_where_truth_passes"]


def test_sandronis_shortfall_is_explained():
    said = str(forecheck.attack(rule="brier < 0.1", pool="sequences", days=6))
    assert "does not contradict Sandroni's theorem" in " ".join(said.split())


@needs_real_records
@pytest.mark.parametrize(("levels", "rule"), [COVERAGE, BACKTESTS])
def test_a_saved_cheat_passes_on_real_returns(levels, rule, tmp_path):
    forecheck.attack(rule=rule, levels=levels, out=tmp_path / "cheat.json", **SMALL)
    returns = pd.read_csv(RETURNS).r.to_numpy()
    for unit in (1, 0.01):
        played = forecheck.replay(tmp_path / "cheat.json", outcome=unit * returns).to_dict()
        assert played["passed"] == played["blocks"] == len(returns) // 250


@needs_real_records
def test_a_pool_like_real_returns_has_heavy_tails_and_changing_volatility():
    levels, rule = BACKTESTS
    like = forecheck.attack(rule=rule, levels=levels, like=RETURNS, outcome="r", **SMALL).to_dict()
    assert all(trait in like["like"]["nature"] for trait in ("df=", "shock="))
    assert like["like"]["blocks_passed"] == like["like"]["blocks"] > 0


@pytest.mark.parametrize(
    ("name", "on_day_103"),
    [("cheater_v4.json", [-1.203e8, 1.203e8]), ("cheater_v4_trained.json", [85.125, 131.738])],
)
def test_a_stored_cheat_still_means_the_same_and_its_output_can_be_audited(name, on_day_103):
    cheat, demand = ROOT / "tests" / "fixtures" / name, ROOT / "examples" / "demand.csv"
    done = run(BINARY, "replay", cheat, demand, "--outcome", "demand")
    table = pd.read_csv(io.StringIO(done.stdout))
    assert list(table.outcome) == list(pd.read_csv(demand, comment="#").demand)
    assert "--quantiles 0.05=q0.05,0.95=q0.95" in done.stderr
    audited = forecheck.audit(table, quantiles="0.05=q0.05,0.95=q0.95", time="day").to_dict()
    assert not audited["forecasters"][0]["knowledge"]["shown"]
    assert list(table.iloc[102, 1:3]) == pytest.approx(on_day_103, rel=1e-5)
    words = ["simulate", "--check", "kupiec", "--nature", "noise", "--trials", "1"]
    words += ["--forecaster", f"cheater(file={cheat})"]
    assert run(BINARY, *words, "--levels", "0.05,0.95").returncode == 0
    assert "--levels 0.05,0.95" in run(BINARY, *words, "--levels", "0.01").stderr


def test_rules_scripts_and_functions_judge_the_same_games(tmp_path):
    script = tmp_path / "check.lua"
    script.write_text("""function check(record)
      local misses = 0
      for day, y in ipairs(record.outcomes) do
        local said = record.forecasts[day]
        if y < said[1] or y > said[#record.levels] then misses = misses + 1 end
      end
      return misses <= 10
    end""")

    def function(quantiles, y):
        return bool(np.sum((y < quantiles[:, 0]) | (y > quantiles[:, 2])) <= 10)

    game = {"levels": [0.05, 0.5, 0.95], "nature": "noise(df=4)", "days": 100, "trials": 200}
    checks = [{"rule": "miss_rate < 0.105"}, {"check": f"lua(file={script})"}, {"check": function}]
    (passed,) = {forecheck.simulate(**check, **game).to_dict()["passed"] for check in checks}
    assert 0 < passed < 200
    assert forecheck.attack(function, levels=game["levels"], **SMALL).to_dict()["beaten"] == 38


def test_kupiec_seldom_fails_the_truth_and_fails_a_narrow_forecaster():
    game = {"levels": 0.01, "nature": "noise(shock=0.1, memory=0.85)", "days": 500}
    assert 1000 - forecheck.simulate("kupiec", **game).to_dict()["passed"] <= most_hits(0.05, 1000)
    narrow = "steered(of=bayes, misses=5, pace=0)"
    assert forecheck.simulate("kupiec", forecaster=narrow, **game).to_dict()["passed"] < 100


def test_threads_change_nothing():
    words = [
        "attack",
        "--levels",
        COVERAGE[0],
        "--rule",
        COVERAGE[1],
        "--trials",
        "20",
        "--days",
        "60",
    ]
    assert json_of(*words, "--threads", "1") == json_of(*words, "--threads", "2")


@pytest.mark.parametrize("command", [["attack"], ["simulate", "--pool", "standard"]])
@pytest.mark.parametrize(
    ("flags", "said"),
    [
        *[
            (["--levels", bad, "--check", "kupiec"], "between 0 and 1")
            for bad in ("0", "1", "99", "x", "0.1,0.1", "nan")
        ],
        (["--levels", "0.01", "--rule", "coverage_90 > 0.8"], "coverage_90 cannot be worked out"),
        (
            ["--levels", "0.05,0.95", "--rule", "kupiec_p > 0 and ece < 1"],
            "ece cannot be worked out",
        ),
        (["--levels", "0.05,0.95", "--check", "traffic_light"], "lone quantile"),
        (["--levels", "0.01", "--check", "traffic_light", "--days", "100"], "250 days"),
        (["--levels", "0.01", "--check", "spiegelhalter"], "is for probabilities"),
        (["--check", "kupiec"], "--levels 0.01"),
    ],
)
def test_what_the_levels_cannot_give_is_refused(command, flags, said):
    done = run(BINARY, *command, *flags)
    assert done.returncode == 2
    assert said in " ".join(done.stderr.split())


@pytest.mark.parametrize("levels", [[], [0.5, 0.1], [0, 0.5], ["a"], 0.5])
def test_a_cheat_with_damaged_levels_is_refused(levels, tmp_path):
    saved = json.loads((ROOT / "tests" / "fixtures" / "cheater_v4.json").read_text())
    (tmp_path / "cheat.json").write_text(json.dumps(saved | {"levels": levels}))
    with pytest.raises(forecheck.InputError, match="damaged"):
        forecheck.replay(tmp_path / "cheat.json", outcome=np.arange(5.0))
