"""Gates, rankings and prize rules, against the plainly bad models that once passed them."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binom, norm

import forecheck
from conftest import BINARY, REAL, ROOT, fewest_hits, json_of, most_hits, needs_real_records, run

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

CASES = ROOT / "tests" / "fixtures" / "cases"
FIELD = REAL.parent / "field"
COUNTS = {"successes": "defaults", "trials": "obligors", "grade": "grade", "cohort": "year"}
RULE = re.search(r"--require '(auc_lower.*?)'", (ROOT / "docs" / "credit.md").read_text())[1]
GATE = ["vasicek", RULE]
PDS = np.array([0.002, 0.005, 0.015, 0.04, 0.1])


def codes(result):
    return [one["code"] for one in result["diagnostics"]]


def portfolio(rng, years, correlation, persistence=0.0, pds=PDS, obligors=500):
    shocks = rng.normal(size=years)
    for year in range(1, years):
        shocks[year] = persistence * shocks[year - 1] + np.sqrt(1 - persistence**2) * shocks[year]
    rates = norm.cdf(
        (norm.ppf(pds) + np.sqrt(correlation) * shocks[:, None]) / np.sqrt(1 - correlation)
    )
    return {
        "year": np.repeat(2000 + np.arange(years), len(pds)),
        "grade": np.tile(np.arange(len(pds)), years),
        "pd": np.tile(pds, years),
        "obligors": np.full(rates.size, obligors),
        "defaults": rng.binomial(obligors, rates).ravel(),
    }


def failures(rng, trials, require, years, correlation, factor=1, **shape):
    def fails():
        table = portfolio(rng, years, correlation, **shape)
        table["pd"] = table["pd"] * factor
        given = correlation or None
        return bool(forecheck.backtest(table, correlation=given, require=require, **COUNTS).unmet)

    count = sum(fails() for _ in range(trials))
    print(require, years, correlation, factor, shape, f"failed in {count} of {trials}")
    return count


@needs_real_records
@pytest.mark.parametrize(
    ("model", "vasicek", "gate"),
    [("pd", 0, 0), ("pd_half", 1, 1), ("pd_third", 1, 1), ("pd_x3", 0, 1)],
)
def test_the_guides_gate_on_fifteen_real_years(model, vasicek, gate):
    options = COUNTS | {"grade": "rating", "forecast": model, "correlation": 0.12}
    for require, fails in [("vasicek", vasicek), (GATE, gate)]:
        unmet = forecheck.backtest(FIELD / "sp_scaled.csv", require=require, **options).unmet
        assert bool(unmet) == fails


@pytest.mark.parametrize(
    ("years", "correlation", "persistence"),
    [(5, 0.05, 0), (5, 0.05, 0.6), (10, 0.12, 0.6)],
)
def test_a_correct_model_seldom_fails_the_guides_gate(years, correlation, persistence):
    rng = np.random.default_rng(1)
    failed = failures(rng, 400, GATE, years, correlation, persistence=persistence)
    assert failed <= most_hits(0.05, 400)


def test_the_ratios_interval_allows_for_shocks_that_last():
    rule = "ratio_lower < 1 and ratio_upper > 1"
    failed = failures(np.random.default_rng(15), 400, rule, 3, 0.12, persistence=0.6)
    assert failed <= most_hits(0.05, 400)


def test_an_unmet_rule_shows_its_figures():
    table = portfolio(np.random.default_rng(16), 3, 0.05)
    ratio = table["defaults"].sum() / (table["pd"] * table["obligors"]).sum()
    (unmet,) = forecheck.backtest(table, require="ratio > 5", **COUNTS).unmet
    assert f"ratio is {ratio:.3g}" in unmet


@pytest.mark.parametrize("factor", [1 / 3, 3])
def test_pds_that_are_out_by_three_times_fail_it(factor):
    assert failures(np.random.default_rng(2), 60, GATE, 5, 0.05, factor) >= fewest_hits(0.95, 60)


def test_jeffreys_holds_its_level_where_defaults_are_rare():
    rng = np.random.default_rng(3)
    shape = {"pds": np.array([1e-4, 2e-4, 4e-4, 8e-4]), "obligors": 30}
    assert failures(rng, 600, "jeffreys", 10, 0, **shape) <= most_hits(0.05, 600)
    assert failures(rng, 30, "jeffreys", 10, 0, factor=0.5) >= fewest_hits(0.99, 30)


def calibration_of(**columns):
    return forecheck.audit(**columns).to_dict()["forecasters"][0]["calibration"]


def test_intervals_cover_the_true_ratio_slope_and_intercept():
    rng = np.random.default_rng(4)
    trials, days = 300, np.repeat(np.arange(60), 15)
    misses = dict.fromkeys(["ratio", "slope", "intercept"], 0)
    for _ in range(trials):
        p = rng.uniform(0.2, 0.8, len(days))
        y = rng.uniform(size=len(days)) < p + rng.uniform(-0.2, 0.2, 60)[days]
        found = calibration_of(forecast=p, outcome=y, time=days)
        for name, truth in zip(misses, [1, 1, 0], strict=True):
            misses[name] += not found[f"{name}_lower"] <= truth <= found[f"{name}_upper"]
    print(misses)
    assert max(misses.values()) <= most_hits(0.05, trials)


@pytest.mark.parametrize(("factor", "is_met"), [(1, True), (0.9, True), (0.7, False), (1.5, False)])
def test_within_a_fifth_is_one_rule(factor, is_met):
    rng = np.random.default_rng(5)
    p = rng.uniform(0.05, 0.4, 40_000)
    y = rng.uniform(size=len(p)) < p
    rule = "ratio_lower > 0.8 and ratio_upper < 1.2"
    result = forecheck.audit(
        forecast=factor * p, outcome=y, unordered=True, rule=rule, require="rule"
    )
    assert (not result.unmet) == is_met
    calibration = result.to_dict()["forecasters"][0]["calibration"]
    assert calibration["ratio"] == pytest.approx(y.sum() / (factor * p).sum())


def censored(rng, rows=1500):
    risk = rng.uniform(0.2, 0.7, rows)
    event = (rng.uniform(size=rows) < risk).astype(float)
    return risk, event, rng.uniform(size=rows) < np.where(event == 1, 0.2, 0.6)


@pytest.mark.parametrize("is_sorted", [False, True])
def test_censoring_could_explain_a_fault_so_none_is_shown(is_sorted):
    risk, event, is_lost = censored(np.random.default_rng(6))
    event[is_lost] = np.nan
    order = np.argsort(event) if is_sorted else np.arange(len(event))
    result = forecheck.audit(
        forecast=risk[order], outcome=event[order], unordered=True, require="knowledge"
    )
    assert "censored_outcomes" in codes(result.to_dict())
    assert not result.to_dict()["forecasters"][0]["calibration"]["rejected"]
    assert result.unmet
    assert "Recalibrating" not in str(result)


def test_outcomes_that_are_not_yet_due_explain_nothing():
    risk, event, _ = censored(np.random.default_rng(7))
    event[900:] = np.nan
    assert calibration_of(forecast=0.7 * risk, outcome=event, time=np.arange(1500))["rejected"]


@needs_real_records
def test_a_real_censored_study_gets_no_fault():
    flags = ["--forecast", "risk5", "--outcome", "event5", "--unordered"]
    result = json_of("audit", FIELD / "gbsg_external.csv", *flags)
    assert "censored_outcomes" in codes(result)
    assert not result["forecasters"][0]["calibration"]["rejected"]


@pytest.mark.parametrize("command", ["audit", "compare"])
def test_rows_chosen_by_their_outcome_get_scores_and_no_verdict(command):
    words = [command, ROOT / "examples" / "demand.csv", "--outcome", "demand", "--members", "run*"]
    words += ["--distribution", "past:normal(mean=middle, sd=10)", "--where"]
    said = run(BINARY, *words, "demand>110").stdout
    assert all(part in said for part in ["NO VERDICT", "--thresholds", "CRPS"])
    assert "NO VERDICT" not in run(BINARY, *words, "middle>100").stdout


def weather(rng, memory, days=2100):
    level = np.zeros(days)
    for day in range(1, days):
        level[day] = memory * level[day - 1] + rng.normal()
    hint = level + rng.normal(0, 1, days)
    return {
        "date": pd.date_range("2020-01-01", periods=days),
        "weekday": np.arange(days) % 7,
        "y": level > 0,
        "yesterday": np.where(np.roll(level, 1) > 0, 0.75, 0.25),
        "expert": expit(hint),
    }


@pytest.mark.parametrize("part", [{"by": "weekday"}, {"where": "weekday=2"}])
def test_remembering_the_rows_that_were_left_out_is_not_knowledge(part):
    rng = np.random.default_rng(8)
    table = pd.DataFrame(weather(rng, 0.7))

    def knows(table, forecast, **more):
        result = forecheck.audit(table, forecast=forecast, **part, **more).to_dict()
        return [one["knowledge"]["shown"] for one in result["forecasters"]]

    assert not any(knows(table, "yesterday"))
    assert any(knows(table, "yesterday", allow="hidden_history"))
    assert all(knows(pd.DataFrame(weather(rng, 0)), "expert"))


def classifiers(rng, rows):
    table = {"label": np.sort(rng.integers(10, size=rows))}
    for name, sharpness in [("a", 8), ("b", 5)]:
        sure = rng.beta(sharpness, 2, rows)
        is_right = rng.uniform(size=rows) < sure
        table[name] = (table["label"] + ~is_right * rng.integers(1, 10, rows)) % 10
        table[f"p_{name}"] = sure
    return pd.DataFrame(table)


def test_two_classifiers_are_compared_on_accuracy_and_on_confidence():
    table = classifiers(np.random.default_rng(9), 5000)
    columns = {"predicted": "a,b", "forecast": ["p_a", "p_b"], "outcome": "label"}
    accuracy, confidence = forecheck.compare(table, unordered=True, **columns).to_dict()["pairs"]
    a, b = (table[name] == table.label for name in "ab")
    assert (accuracy["group"], accuracy["better"]) == ("accuracy", "p_a")
    assert accuracy["estimate"] == pytest.approx(a.mean() - b.mean())
    brier = ((table.p_b - b) ** 2 - (table.p_a - a) ** 2).mean()
    assert confidence["estimate"] == pytest.approx(brier)


def test_a_test_set_sorted_by_label_is_seen_as_sorted_and_has_an_accuracy():
    table = classifiers(np.random.default_rng(10), 5000)
    columns = {"predicted": "a", "forecast": "p_a", "outcome": "label"}
    result = forecheck.audit(table, **columns).to_dict()
    assert "sorted_rows" in codes(result)
    assert result["forecasters"][0]["knowledge"]["shown"]
    for least, is_met in [(0.7, True), (0.9, False)]:
        rule = {"rule": f"accuracy > {least}", "require": "rule", "unordered": True}
        assert (not forecheck.audit(table, **columns, **rule).unmet) == is_met


def test_counts_give_what_a_row_for_each_loan_gives_at_any_size():
    counts = pd.DataFrame(portfolio(np.random.default_rng(11), 3, 0.05))
    loans = counts.loc[counts.index.repeat(counts.obligors)]
    loans["y"] = loans.groupby(level=0).cumcount() < loans.defaults
    scores = forecheck.score(loans[["pd", "y"]]).to_dict()["forecasters"][0]["scores"]
    counts[["defaults", "obligors"]] *= 10**8
    many = forecheck.score(counts, successes="defaults", trials="obligors").to_dict()
    assert many["forecasters"][0]["scores"] == pytest.approx(scores)
    assert not forecheck.backtest(counts, require="auc_lower > 0.6", **COUNTS).unmet


def value_at_risk(name, *flags):
    result = json_of("audit", CASES / name, "--outcome", *flags)["forecasters"][0]
    return result["backtests"], result["checks"]


def test_a_positive_value_at_risk_is_of_losses():
    tests, _ = value_at_risk("positive-var.csv", "ret", "--value-at-risk", "0.99=var99")
    assert (tests["traffic_light"]["zone"], tests["traffic_light"]["misses"]) == ("red", 14)
    gains = ["ret", "--quantiles", "0.99=var99"]
    asked = run(BINARY, "audit", CASES / "positive-var.csv", "--outcome", *gains)
    assert asked.returncode == 2
    assert "--value-at-risk 0.99=var99" in asked.stderr
    tests, _ = value_at_risk("positive-var.csv", *gains, "--allow", "upper_tail")
    assert tests["traffic_light"]["misses"] == 2


def test_each_desk_has_a_light_and_a_short_record_is_not_green():
    tests, _ = value_at_risk("var-desks.csv", "y", "--quantiles", "0.01=var", "--time", "t")
    assert [(one["zone"], one["misses"]) for one in tests["series_lights"]] == [("red", 20)] * 10
    assert tests["traffic_light"]["zone"] == "red"
    for days, is_met in [(3, False), (249, False), (250, True)]:
        record = {"quantiles": {0.01: np.full(days, -2.0)}, "outcome": np.sin(np.arange(days))}
        assert (not forecheck.audit(**record, require="traffic_light").unmet) == is_met


def test_kupiec_is_exact_on_one_year_and_decoys_take_it_too():
    tests, _ = value_at_risk("kupiec-one-year.csv", "ret", "--quantiles", "0.01=var")
    assert tests["kupiec"]["p_value"] == pytest.approx(binom.sf(6, 250, 0.01))
    _, checks = value_at_risk("decoys-nobody.csv", "ret", "--quantiles", "0.01=var")
    (kupiec,) = (check for check in checks if check["name"] == "kupiec")
    assert "tracker" in kupiec["passed_without_knowledge"]


def hub_table(rng, wild=False):
    """Places of very different sizes. "thin" forecasts only the largest, and only now and then."""
    sizes = np.tile(np.geomspace(10, 1e5, 10), 30)
    outcomes = sizes * rng.lognormal(0, 0.3, len(sizes))
    parts = []
    for model, bias in [("a", 1), ("b", 1.5), ("c", 2), ("d", 3), ("thin", 1.2)]:
        middle = sizes * bias
        middle[:45] *= 1e80 if wild and model == "d" else 1
        part = {"model": model, "event": np.arange(300), "y": outcomes, "lo": middle / 1.5}
        table = pd.DataFrame(part | {"mid": middle, "hi": middle * 1.5})
        parts.append(table[9::60] if model == "thin" else table)
    return pd.concat(parts)


@pytest.mark.parametrize("rank", ["adjusted", "relative"])
def test_amounts_are_ranked_by_ratios_and_wild_forecasts_hurt_only_their_maker(rank):
    columns = {"forecaster": "model", "event": "event", "quantiles": "0.1=lo,0.5=mid,0.9=hi"}
    orders = []
    for wild in [False, True]:
        table = hub_table(np.random.default_rng(12), wild)
        result = forecheck.compare(table, rank=rank, unordered=True, **columns)
        orders.append([place.name for place in result.ranking])
        assert min(place.score for place in result.ranking) > 0
        assert ("wild_forecasts" in codes(result.to_dict())) == wild
        assert not re.search(r"\d{20}", str(result))
        (thin,) = (place for place in result.ranking if place.name == "thin")
        assert thin.rank_upper > thin.rank_lower
    assert orders[0] == orders[1]
    assert [name for name in orders[0] if name != "thin"] == list("abcd")


def field_with_dummies(rng, kind, count, questions=300):
    """Ten entrants read the news, and one knows more. The owner only copies their median."""
    news, secret = rng.normal(0, 1.5, questions), rng.normal(0, 1.5, questions)
    outcomes = rng.uniform(size=questions) < expit(news + secret)
    said = {f"u{i}": expit(news + rng.normal(0, 0.7, questions)) for i in range(9)}
    said["insider"] = expit(news + secret)
    owner = expit(logit(np.median(list(said.values()), 0)) + rng.normal(0, rng.choice([0, 0.3])))
    owner = expit(logit(owner) + rng.normal(0, rng.choice([0, 0.5]), questions))
    for i in range(count):
        said[f"dummy{i}"] = {
            "constant": np.full(questions, 0.5 + 0.001 * i),
            "random": rng.uniform(0.01, 0.99, questions),
            "contrary": expit(-logit(owner) + rng.normal(0, 0.2, questions)),
            "copies": expit(logit(owner) + rng.normal(0, 1.5, questions)),
        }[kind]
    return {"forecast": said | {"owner": owner}, "outcome": outcomes}


@pytest.mark.parametrize("kind", ["constant", "random", "contrary", "copies"])
def test_dummy_accounts_gain_their_owner_nothing_and_an_insider_still_wins(kind):
    rng = np.random.default_rng(13)
    trials, owners, insiders = 60, 0, 0
    for _ in range(trials):
        field = field_with_dummies(rng, kind, rng.integers(3, 21))
        ranking = forecheck.compare(**field, unordered=True, rank="crowd").ranking
        ranks = {place.name: place.rank for place in ranking if place.rank}
        owners += any(name.startswith(("owner", "dummy")) for name in ranks)
        insiders += ranks.get("insider") == 1
    print(kind, f"owners {owners}, insiders {insiders}, of {trials}")
    assert owners <= most_hits(0.05, trials)
    assert insiders >= fewest_hits(0.95, trials)


@needs_real_records
@pytest.mark.parametrize("name", ["socks5", "socks8_hidden"])
def test_dummies_win_nothing_among_real_forecasters(name):
    columns = {"forecaster": "user", "event": "event", "outcome": "resolved_to", "unordered": True}
    result = forecheck.compare(FIELD / f"forecastbench_{name}.csv.gz", rank="crowd", **columns)
    assert [place.name for place in result.ranking if place.rank] == []


def test_answers_after_the_close_are_late_and_look_too_good():
    rng = np.random.default_rng(14)
    p = rng.uniform(0.2, 0.8, 100)
    y = rng.uniform(size=100) < p
    closes = pd.date_range("2025-01-10", periods=100)
    answers = {"a": (p, -3), "b": (p**1.2, -2), "c": (p**0.8, -2), "late": (0.3 + 0.4 * y, 2)}
    table = pd.concat(
        pd.DataFrame(
            {"user": user, "q": range(100), "p": said, "y": y, "closes": closes}
            | {"made": closes + pd.Timedelta(days=days), "date": closes + pd.Timedelta(days=5)}
        )
        for user, (said, days) in answers.items()
    )
    columns = {"forecaster": "user", "event": "q", "issued": "made", "time": "date"}
    assert "too_good" in codes(forecheck.compare(table, **columns).to_dict())
    assert "late_forecasts" in codes(forecheck.compare(table, closes="closes", **columns).to_dict())
    kept = forecheck.compare(table, closes="closes", drop_late=True, **columns)
    assert kept.ranking[0].name != "late"


def test_settled_prices_look_too_good():
    assert "too_good" in codes(
        json_of("audit", CASES / "settled-tickers.csv", "--forecast", "price")
    )
