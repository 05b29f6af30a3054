import csv
import io

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from sklearn.metrics import roc_auc_score

import forecheck
from conftest import (
    BINARY,
    FAILURE_PROBABILITY,
    REAL,
    ROOT,
    most_hits,
    needs_real_records,
    reference,
    run,
)

LOANS = ROOT / "examples" / "loans.csv"
PDS = np.array([0.002, 0.01, 0.03, 0.1, 0.25])
COUNTS = {"successes": "defaults", "trials": "obligors", "grade": "rating", "cohort": "year"}


def vasicek_p(defaults, obligors, pd, correlation):
    def given(z):
        shifted = (stats.norm.ppf(pd) + correlation**0.5 * z) / (1 - correlation) ** 0.5
        return stats.norm.pdf(z) * stats.binom.sf(defaults - 1, obligors, stats.norm.cdf(shifted))

    return integrate.quad(given, -9, 9, limit=200)[0]


def portfolio(rng, years, correlation=0.0, factor=1.0):
    shock = np.repeat(rng.normal(size=years), len(PDS))
    pds = np.tile(PDS, years)
    threshold = stats.norm.ppf(factor * pds) + correlation**0.5 * shock
    return {
        "year": np.repeat(np.arange(years), len(PDS)),
        "rating": np.tile(np.arange(len(PDS)), years),
        "pd": pds,
        "obligors": np.full(len(pds), 300),
        "defaults": rng.binomial(300, stats.norm.cdf(threshold / (1 - correlation) ** 0.5)),
    }


@needs_real_records
def test_the_sp_record_agrees_with_scipy():
    path = REAL / "sp_defaults" / "derived_pd.csv"
    result = forecheck.backtest(path, correlation=0.12, **COUNTS)
    cells = {(int(cell.cohort), cell.grade): cell for cell in result.cells}
    known = reference("sp_defaults")
    assert len(cells) == len(known["by_year_and_grade"]) == 75
    for row in known["by_year_and_grade"]:
        cell, k, n, p = (
            cells[row["year"], row["rating"]],
            row["defaults"],
            row["obligors"],
            row["pd"],
        )
        posterior = stats.beta(k + 0.5, n - k + 0.5)
        assert (cell.rows, cell.observed) == (n, k)
        assert cell.expected == pytest.approx(n * p)
        assert cell.binomial_p == pytest.approx(row["binomial_p"], rel=1e-8)
        assert cell.binomial_p == pytest.approx(stats.binom.sf(k - 1, n, p), rel=1e-8)
        assert cell.jeffreys_p == pytest.approx(row["jeffreys_p"], rel=1e-8)
        assert cell.jeffreys_p == pytest.approx(posterior.cdf(p), rel=1e-8)
        assert cell.rate_upper == pytest.approx(posterior.ppf(0.975))
        assert cell.vasicek_p == pytest.approx(vasicek_p(k, n, p, 0.12), rel=1e-5)
    b = cells[2000, "B"]
    assert (round(b.binomial_p, 6), round(b.jeffreys_p, 6)) == (0.002371, 0.001926)
    assert round(b.vasicek_p, 4) == 0.2238
    assert result.totals[-1].auc == pytest.approx(known["auc"])
    assert sum(cell.light != "green" for cell in forecheck.backtest(path, **COUNTS).cells) == 13


def test_loans_and_their_counts_give_one_table():
    loans = pd.read_csv(LOANS, comment="#").rename(columns={"grade": "rating"})
    counts = loans.groupby(["year", "rating", "pd"], as_index=False).agg(
        defaults=("defaulted", "sum"), obligors=("defaulted", "size")
    )
    by_loan = forecheck.backtest(loans, grade="rating", cohort="year")
    by_count = forecheck.backtest(counts.sample(frac=1, random_state=0), **COUNTS)
    pd.testing.assert_frame_equal(by_loan.to_pandas(), by_count.to_pandas())
    for total in by_loan.totals[:5]:
        year = loans[loans.year == int(total.cohort)]
        assert total.auc == pytest.approx(roc_auc_score(year.defaulted, year.pd))
        assert total.gini_lower < total.gini == pytest.approx(2 * total.auc - 1)


@pytest.mark.parametrize("correlation", [None, 0.12])
def test_lights_come_by_chance_as_often_as_is_said(correlation):
    years = 600
    table = portfolio(np.random.default_rng(1), years, correlation or 0)
    (model,) = forecheck.backtest(table, correlation=correlation, **COUNTS).forecasters
    # Years are independent, and each has from 0 to 5 such lights (Bernstein's inequality).
    for seen, said in [(model.red, model.red_by_chance), (model.amber, model.amber_by_chance)]:
        log = np.log(2 / FAILURE_PROBABILITY)
        most = len(PDS) if correlation else 1
        assert abs(seen - said) < (2 * most * said * log) ** 0.5 + 2 * most * log / 3


def test_the_gate_spares_a_right_model_in_a_bad_year_and_stops_a_wrong_one():
    rng = np.random.default_rng(2)

    def stops(gate, factor):
        table = portfolio(rng, 8, 0.02, factor)
        return bool(forecheck.backtest(table, correlation=0.02, require=gate, **COUNTS).unmet)

    assert sum(stops("vasicek", 1) for _ in range(60)) <= most_hits(0.05, 60)
    assert all(stops("vasicek", 3.5) for _ in range(10))


def test_the_models_that_are_said_to_be_green_are_green():
    loans = pd.read_csv(LOANS, comment="#")
    options = {"cohort": "year", "require": "green"}
    result = forecheck.backtest(loans, grade="grade", **options)
    inflated, single = result.forecasters[0].decoys
    assert result.unmet and inflated.meets_requirements and single.meets_requirements
    cautious = loans.assign(pd=(loans.pd * inflated.value).clip(upper=1))
    assert not forecheck.backtest(cautious, grade="grade", **options).unmet
    assert not forecheck.backtest(loans.assign(pd=single.value), **options).unmet
    assert forecheck.backtest(loans.assign(pd=0.9 * single.value), **options).unmet
    strict = forecheck.backtest(loans, grade="grade", require="auc_lower > 0.6 and ece < 0.03")
    assert not strict.unmet
    assert [decoy.meets_requirements for decoy in strict.forecasters[0].decoys] == [False, False]


def test_bins_gaps_and_certain_forecasts_lose_no_loan():
    table = {
        "pd": [0, 0.001, 0.0015, 0.3, 1, None],
        "y": [1, 0, 0, 1, 1, 1],
        "year": [1, 1, None, 2, 2, 2],
    }
    with pytest.warns(forecheck.ResultWarning):
        result = forecheck.backtest(table, cohort="year")
    assert [(cell.cohort, cell.grade, cell.light) for cell in result.cells] == [
        ("1", "0% to 0.01%", "red"),
        ("1", "0.1% to 0.2%", "green"),
        ("2", "20% to 35%", "green"),
        ("2", "99% to 100%", "green"),
        ("(missing)", "0.1% to 0.2%", "green"),
    ]
    assert result.forecasters[0].decoys[0].value is None


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "@x", "-", "007", "1-2", 'B, "watch"', "é", "BBB+"]
    pd.DataFrame({"grade": names, "pd": np.arange(1, 9) / 10, "y": 0}).to_csv(
        tmp_path / "in.csv", index=False
    )
    command = ["backtest", "in.csv", "--grade", "grade", "--na", "none", "--csv"]
    printed = run(BINARY, *command, cwd=tmp_path).stdout
    assert run(BINARY, *command, "out.csv", cwd=tmp_path).returncode == 0
    assert (tmp_path / "out.csv").read_text() == printed
    rows = list(csv.DictReader(io.StringIO(printed.removeprefix("\ufeff"))))
    assert [row["grade"] for row in rows] == [*(f"'{name}" for name in names[:5]), *names[5:], ""]
    assert rows[-1]["rows"] == "8"
    assert run(BINARY, *command, "in.csv", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"require": "vasicek"}, "needs the obligors' correlation"),
        ({"require": "knowledge"}, "no requirement"),
        ({"require": "ginny > 0"}, "ginny"),
        ({"correlation": 1}, "below 1"),
        ({"grade": "grade,year"}, "one column each"),
        ({"grade": "rating"}, "rating"),
    ],
)
def test_bad_options_are_explained(options, words):
    with pytest.raises(forecheck.InputError, match=words):
        forecheck.backtest(LOANS, **options)


def test_a_model_that_is_low_in_every_thin_cell_fails_on_its_total():
    rng = np.random.default_rng(3)
    loans = {"grade": rng.integers(15, size=4000), "year": rng.integers(20, size=4000)}
    loans |= {"pd": np.full(4000, 0.02), "y": rng.uniform(size=4000) < 0.045}
    result = forecheck.backtest(loans, grade="grade", cohort="year", require="binomial")
    assert result.unmet and "All the loans together are RED" in str(result)


def test_pds_that_were_cleared_on_default_or_are_percentages_are_caught():
    loans = pd.read_csv(LOANS, comment="#")
    cleared = loans.assign(pd=loans.pd.mask((loans.defaulted == 1) & (loans.year == 2023)))
    with pytest.warns(forecheck.ResultWarning, match="109 loans with no PD"):
        assert forecheck.backtest(cleared, require="no_red").unmet
    with pytest.warns(forecheck.ResultWarning, match="60 loans with no PD"):
        assert not forecheck.backtest(
            loans.assign(pd=loans.pd.mask(loans.index % 100 == 0)), require="gini > 0"
        ).unmet
    with pytest.warns(forecheck.ResultWarning, match="percentages"):
        forecheck.backtest(loans[loans.grade == "A"].assign(pd=0.4))


def test_a_european_spreadsheet_with_quarters_is_read_in_order(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Zeit;Klasse;pd;defaulted\nQ1 2021;A;0,015;0\nQ4 2020;B;0,1;1\n"
    )
    cells = forecheck.backtest(tmp_path / "a.csv", grade="Klasse", cohort="Zeit").cells
    assert [(cell.cohort, cell.pd) for cell in cells] == [("Q4 2020", 0.1), ("Q1 2021", 0.015)]
