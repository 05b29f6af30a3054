"""Where a model fails, and since when."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import forecheck
from conftest import fewest_hits, most_hits

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

DAYS = pd.date_range("2025-01-01", periods=365)
CHANGE = 243
ROWS_A_DAY = 200


def loans(rng, odds_ratio, rows=50_000):
    """Ten columns of numbers and ten of labels. A twentieth of the rows is the subgroup."""
    table = {f"c{i}": rng.normal(size=rows) for i in range(10)}
    table |= {f"c{i}": rng.integers(20, size=rows) for i in range(10, 20)}
    name = f"c{rng.integers(20)}"
    column = table[name]
    inside = column == 7 if column.dtype.kind == "i" else column > np.quantile(column, 0.95)
    p = expit(rng.normal(-2.2, 0.8, rows))
    y = rng.uniform(size=rows) < expit(logit(p) + np.log(odds_ratio) * inside)
    return table | {"p": p, "y": y}, name


def scanned(table):
    columns = [name for name in table if name.startswith("c")]
    return forecheck.audit(table, unordered=True, scan=columns, require="subgroups")


def test_a_scan_names_a_subgroup_whose_odds_are_doubled():
    rng = np.random.default_rng(1)
    named = 0
    for _ in range(30):
        table, column = loans(rng, 2)
        result = scanned(table)
        found = result.forecasters[0].subgroups
        named += bool(result.unmet) and column in found[0].column.split(",")
        assert all(one.observed > one.expected for one in found[:1])
    print(f"named in {named} of 30")
    assert named >= fewest_hits(0.9, 30)


def test_a_scan_seldom_finds_anything_in_a_correct_model():
    rng = np.random.default_rng(2)
    found = sum(bool(scanned(loans(rng, 1)[0]).forecasters[0].subgroups) for _ in range(40))
    print(f"found in {found} of 40")
    assert found <= most_hits(0.05, 40)


def test_a_scan_counts_each_fault_once_and_finds_one_that_takes_two_columns():
    rng = np.random.default_rng(3)
    rows = 40_000
    region, rate = rng.choice(["north", "south"], rows), rng.uniform(size=rows)
    shift = np.where((region == "north") == (rate > 0.5), 0.6, -0.6)
    table = {"region": region, "rate": rate, "p": np.full(rows, 0.5)}
    table["y"] = rng.uniform(size=rows) < expit(shift)
    (model,) = forecheck.audit(table, unordered=True, scan="region,rate").forecasters
    assert not model.calibration.rejected
    assert [one.column for one in model.subgroups] == ["region,rate"] * 4
    assert sum(one.rows for one in model.subgroups) == rows
    assert sum(one.observed for one in model.subgroups) == table["y"].sum()


def nightly(rng, stuck, shock=0.0):
    """The truth. With a shock, each day's rows move together, and the forecasts allow for it."""
    days = len(DAYS)
    p = rng.beta(2, 8, (days, ROWS_A_DAY))
    shared = rng.uniform(size=(days, 1))
    y = np.where(rng.uniform(size=p.shape) < shock, shared, rng.uniform(size=p.shape)) < p
    if stuck:
        p[CHANGE:] = 0.02
    return pd.DataFrame({"date": DAYS.repeat(ROWS_A_DAY), "p": p.ravel(), "y": y.ravel()})


@pytest.mark.parametrize(("independent", "delay"), [(False, 10), (True, 2)])
def test_a_stuck_model_is_caught_soon_and_the_change_is_dated(independent, delay):
    rng = np.random.default_rng(4)
    for _ in range(5):
        record = nightly(rng, stuck=True)
        for days in [CHANGE + delay, len(DAYS)]:
            result = forecheck.audit(
                record[: days * ROWS_A_DAY], independent=independent, require="stable"
            )
            assert result.unmet
            since = pd.Timestamp(result.forecasters[0].stable.since)
            assert abs((since - DAYS[CHANGE]).days) <= 7


def test_a_correct_model_is_seldom_unstable_though_its_days_move_together():
    rng = np.random.default_rng(5)
    records = (nightly(rng, stuck=False, shock=0.5)[::10] for _ in range(100))
    alarms = sum(forecheck.audit(record).forecasters[0].stable.rejected for record in records)
    print(f"alarms in {alarms} of 100")
    assert alarms <= most_hits(0.05, 100)


def test_stable_is_not_printed_unless_it_fails():
    rng = np.random.default_rng(6)
    assert "stable" not in str(forecheck.audit(nightly(rng, stuck=False))).lower()
    assert "NOT STABLE" in str(forecheck.audit(nightly(rng, stuck=True)))


def test_the_last_steps_show_whether_it_still_knows_anything():
    rng = np.random.default_rng(7)
    record = nightly(rng, stuck=False)
    broken = record.assign(p=record.p.where(record.date < DAYS[-60], 0.2))
    options = {"independent": True, "require": "knowledge"}
    assert forecheck.audit(broken, **options).forecasters[0].knowledge.shown
    assert forecheck.audit(broken, last=60, **options).unmet
    recent = forecheck.audit(record, last=60, **options)
    assert not recent.unmet and recent.forecasters[0].rows == 60 * ROWS_A_DAY


def test_history_gives_no_credit_for_a_season_in_the_last_steps():
    rng = np.random.default_rng(8)
    dates = pd.date_range("2020-01-01", periods=1500)
    p = expit(2 * np.sin(2 * np.pi * np.arange(len(dates)) / 365.25))
    shown = 0
    for _ in range(40):
        record = {"date": dates, "p": p, "y": rng.uniform(size=len(p)) < p}
        shown += forecheck.audit(record, last=250).forecasters[0].knowledge.shown
    assert shown <= most_hits(0.05, 40)


def test_a_model_that_is_stuck_at_zero_is_dated_and_a_silent_one_is_named():
    record = nightly(np.random.default_rng(9), stuck=False)
    late = record.date >= DAYS[CHANGE]
    (model,) = forecheck.audit(record.assign(p=record.p.mask(late, 0))).forecasters
    assert model.stable.since == str(DAYS[CHANGE].date())
    silent = forecheck.audit(record.assign(p=record.p.mask(late)), require="stable")
    assert "gone_silent" in [one.code for one in silent.diagnostics]


def test_a_bias_that_is_everywhere_is_blamed_on_no_column():
    rng = np.random.default_rng(10)
    table = {
        "x": rng.normal(size=20_000),
        "p": np.full(20_000, 0.2),
        "y": rng.uniform(size=20_000) < 0.3,
    }
    assert "nearly everywhere" in " ".join(
        str(forecheck.audit(table, unordered=True, scan="x")).split()
    )
