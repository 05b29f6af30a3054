import base64

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy.special import softmax
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.naive_bayes import GaussianNB

import forecheck
from conftest import ROOT, fewest_hits, most_hits

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")


def drawn(rng, chances):
    return (rng.uniform(size=(len(chances), 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)


@pytest.fixture(scope="module")
def forest():
    features, y = load_digits(return_X_y=True)
    model = RandomForestClassifier(40, random_state=0)
    return cross_val_predict(model, features, y, cv=3, method="predict_proba"), y


def test_a_timid_forest_has_a_large_top_label_ece(forest):
    chances, y = forest
    result = forecheck.audit(forecast=chances, outcome=y, unordered=True)
    (model,) = result.forecasters
    confidence, right = chances.max(axis=1), chances.argmax(axis=1) == y
    bins = np.minimum((confidence * 10 + 1e-9).astype(int), 9)
    assert model.scores.accuracy == pytest.approx(accuracy_score(y, chances.argmax(axis=1)))
    assert model.calibration.top_label_ece == pytest.approx(
        np.abs(np.bincount(bins, right - confidence)).sum() / len(y)
    )
    assert model.calibration.top_label_ece > 4 * model.calibration.ece
    assert "ECE averaged over the categories" in " ".join(str(result).split())
    assert "Recalibrating could cut" in str(result)


def test_the_top_label_alone_gives_the_same_audit(forest):
    chances, y = forest
    whole = forecheck.audit(forecast=chances, outcome=y, top_label=True, unordered=True)
    top = forecheck.audit(
        forecast=np.log(chances.max(axis=1)),
        logprob=True,
        predicted=chances.argmax(axis=1),
        outcome=y,
        unordered=True,
    )
    one, other = whole.forecasters[0], top.forecasters[0]
    assert one.calibration.rejected and one.knowledge.shown and other.knowledge.shown
    assert one.scores.brier == pytest.approx(other.scores.brier)
    assert one.calibration.log_e == pytest.approx(other.calibration.log_e)


def test_a_thousand_classes_are_judged_and_not_listed():
    rng = np.random.default_rng(1)
    truth = softmax(rng.normal(0, 3, (1500, 1000)), axis=1)
    y = drawn(rng, truth)
    hindsight = np.tile(np.bincount(y, minlength=1000) / len(y), (len(y), 1))
    result = forecheck.audit(
        forecast={"truth": truth, "rates": hindsight}, outcome=y, unordered=True
    )
    assert [one.knowledge.shown for one in result.forecasters] == [True, False]
    assert not result.forecasters[0].calibration.rejected
    head = str(result).split("\n\n")[0]
    assert "1,000 categories" in head and len(head) < 300


def test_knowing_only_the_rates_of_many_classes_is_not_knowledge():
    rng = np.random.default_rng(2)
    rates = np.tile(softmax(rng.normal(0, 1.5, 60)), (600, 1))
    found = [
        forecheck.audit(forecast=rates, outcome=drawn(rng, rates), unordered=True)
        for _ in range(20)
    ]
    assert sum(result.forecasters[0].knowledge.shown for result in found) <= most_hits(0.05, 20)


def test_a_comparison_gives_the_difference_in_auc(frame):
    (pair,) = forecheck.compare(frame, forecast=["good", "noisy"]).pairs
    gap = roc_auc_score(frame.outcome, frame.good) - roc_auc_score(frame.outcome, frame.noisy)
    assert 0 < pair.auc.lower < pair.auc.difference == pytest.approx(gap)


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits])
def test_the_scorer_agrees_with_scikit_learns_own(load):
    features, y = load(return_X_y=True)
    y = np.array([f"class, {label}" for label in y])
    model = RandomForestClassifier(10, random_state=0)
    ours = cross_validate(
        model, features, y, scoring=forecheck.scorer("accuracy", "brier", "knowledge_log_e"), cv=2
    )
    theirs = cross_validate(model, features, y, scoring="accuracy", cv=2)
    assert ours["test_accuracy"] == pytest.approx(theirs["test_score"])
    assert (ours["test_neg_brier"] < 0).all() and (ours["test_knowledge_log_e"] > 20).all()
    skill = cross_validate(model, features, y, scoring=forecheck.scorer(), cv=2)["test_score"]
    assert ((skill > 0.5) & (skill < 1)).all()


def test_the_scorer_picks_a_model_on_several_processes():
    search = GridSearchCV(
        GaussianNB(), {"var_smoothing": [1e3, 1e-9]}, scoring=forecheck.scorer(), n_jobs=2
    )
    assert search.fit(*load_breast_cancer(return_X_y=True)).best_params_ == {"var_smoothing": 1e-9}
    with pytest.raises(forecheck.InputError, match="no figure 'f1'"):
        forecheck.scorer("f1")


def test_results_display_in_a_jupyter_kernel():
    sources = [
        "import forecheck\nresult = forecheck.audit('examples/rain.csv')\nresult",
        "result.plot(0)",
        "forecheck.backtest('examples/loans.csv', grade='grade')",
        "forecheck.compare('examples/rain.csv').to_pandas()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": ROOT}}).execute()
    # Each shows one thing, and no stray text.
    audit, plot, backtest, table = (
        output.data for (output,) in (c.outputs for c in notebook.cells)
    )
    assert "KNOWS SOMETHING" in audit["text/html"] and "KNOWS SOMETHING" in audit["text/plain"]
    assert base64.b64decode(plot["image/png"]).startswith(b"\x89PNG")
    assert "Jeffreys" in backtest["text/html"]
    assert "<table" in table["text/html"]


@pytest.mark.parametrize("knows", [False, True])
def test_a_thousand_predicted_classes_of_five_rows_hide_nothing_and_give_nothing(knows):
    rng = np.random.default_rng(3)
    shown = 0
    for _ in range(10):
        predicted = rng.integers(1000, size=5000)
        confidence = rng.beta(4, 1.2, 5000) if knows else rng.beta(12, 4, 1000)[predicted]
        label = np.where(rng.uniform(size=5000) < confidence, predicted, -1)
        result = forecheck.audit(
            forecast=confidence, predicted=predicted, outcome=label, unordered=True
        )
        shown += result.forecasters[0].knowledge.shown
    assert shown >= fewest_hits(0.95, 10) if knows else shown <= most_hits(0.05, 10)


def test_predictions_that_are_spelled_otherwise_are_refused():
    with pytest.raises(forecheck.InputError, match="never"):
        forecheck.audit(forecast=[0.9] * 40, predicted=["c1", "c2"] * 20, outcome=[1, 2] * 20)
