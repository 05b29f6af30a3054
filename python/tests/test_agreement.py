"""The scores agree with scikit-learn and `scores` on records with ties, zeros and ones."""

import math

import numpy as np
import pytest
import scores.probability
import xarray as xr
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import forecheck

pytestmark = pytest.mark.parametrize("seed", range(12))


def close(value):
    return pytest.approx(value, rel=1e-11, abs=1e-13)


def binary_record(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(20, 5000))
    p = rng.beta(0.4, 0.4, rows).round(1 + seed % 3)
    y = (rng.uniform(size=rows) < p**1.5).astype(int)
    p[:4], y[:4] = [0, 1, 0.5, 0.5], [0, 1, 0, 1]
    return p, y, rng.exponential(size=rows) if seed % 2 else None


def test_binary_scores_agree_with_scikit_learn(seed):
    p, y, weight = binary_record(seed)
    ours = forecheck.score(forecast=p, outcome=y, weight=weight).forecasters[0].scores

    def brier(forecast):
        return metrics.brier_score_loss(y, forecast, sample_weight=weight)

    recalibrated = brier(IsotonicRegression().fit_transform(p, y, sample_weight=weight).clip(0, 1))
    uncertainty = brier(np.full(len(y), np.average(y, weights=weight)))
    assert ours.brier == close(brier(p))
    assert ours.log == close(metrics.log_loss(y, p, sample_weight=weight))
    assert ours.auc == close(metrics.roc_auc_score(y, p, sample_weight=weight))
    assert ours.mcb == close(brier(p) - recalibrated)
    assert ours.dsc == close(uncertainty - recalibrated)
    assert ours.unc == close(uncertainty)


def test_an_impossible_outcome_is_not_clipped(seed):
    p, y, _ = binary_record(seed)
    y[0] = 1
    ours = forecheck.score(forecast=p, outcome=y).forecasters[0].scores
    assert ours.log == math.inf
    assert ours.brier == close(metrics.brier_score_loss(y, p))


def test_binary_scores_agree_with_scores(seed):
    p, y, _ = binary_record(seed)
    (ours,) = forecheck.audit(forecast=p, outcome=y, unordered=True, curves=True).forecasters
    forecast, outcome = xr.DataArray(p), xr.DataArray(y)
    assert ours.scores.brier == close(scores.probability.brier_score(forecast, outcome).item())
    fit = scores.probability.isotonic_fit(forecast, outcome)["regression_func"]
    for step in ours.events[0].reliability:
        assert fit(np.array([step.from_, step.to])) == close([step.frequency] * 2)


def test_categories_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    classes = 3 + seed % 3
    p = rng.multinomial(4, np.ones(classes) / classes, 500) / 4
    p[:classes] = np.eye(classes)
    y = rng.multinomial(1, p).argmax(axis=1)
    (ours,) = forecheck.score(forecast=p, outcome=y).forecasters
    assert ours.scores.brier == close(metrics.brier_score_loss(y, p))
    assert ours.scores.log == close(metrics.log_loss(y, p))
    for k, event in enumerate(ours.events):
        assert event.auc == close(metrics.roc_auc_score(y == k, p[:, k]))
    below = p.cumsum(axis=1).clip(0, 1)
    cuts = [metrics.brier_score_loss(y <= k, below[:, k]) for k in range(classes - 1)]
    assert ours.scores.rps == close(np.mean(cuts))
