"""A scorer for scikit-learn."""

import math
import warnings
from functools import cache
from typing import Any

from forecheck._errors import InputError, ResultWarning
from forecheck._records import audit, score

# Each figure's sign, so that greater is better, as scikit-learn has it.
_SCORES = {"skill": 1, "auc": 1, "accuracy": 1, "brier": -1, "log": -1}
# These need a whole audit. Each is a part of its result, and that part's key.
_FINDINGS = {
    "knowledge_log_e": (1, "knowledge", "log_e"),
    "calibration_log_e": (-1, "calibration", "log_e"),
    "ece": (-1, "calibration", "ece"),
    "top_label_ece": (-1, "calibration", "top_label_ece"),
}


def _weighted(outcome: Any, forecast: Any, sample_weight: Any = None) -> None:
    """Its signature tells scikit-learn what a scorer takes."""


class Scorer:
    """make_scorer's own scorer routes the metadata. It cannot score, as it drops the classes."""

    def __init__(self, figures: tuple[str, ...]) -> None:
        from sklearn.metrics import make_scorer

        self.figures = figures
        self._router = make_scorer(_weighted, response_method="predict_proba")

    def __repr__(self) -> str:
        return f"forecheck.scorer({', '.join(map(repr, self.figures))})"

    def set_score_request(self, **requests: Any) -> "Scorer":
        self._router.set_score_request(**requests)
        return self

    def get_metadata_routing(self) -> Any:
        return self._router.get_metadata_routing()

    def _accept_sample_weight(self) -> bool:
        return True

    def __call__(
        self, estimator: Any, features: Any, outcome: Any, sample_weight: Any = None
    ) -> float | dict[str, float]:
        import numpy as np

        places = {label: str(place) for place, label in enumerate(estimator.classes_)}
        labels = np.asarray(outcome).ravel().tolist()
        # A fold may hold a class that training never saw, and that so has no chance.
        outcomes = [places.setdefault(label, str(len(places))) for label in labels]
        known = np.asarray(estimator.predict_proba(features), dtype=float)
        chances = np.pad(known, ((0, 0), (0, len(places) - known.shape[1])))

        weights = None if sample_weight is None else np.asarray(sample_weight, float)
        if weights is not None and (unweighable := set(self.figures) & set(_FINDINGS)):
            raise InputError(
                f"{min(unweighable)} cannot take sample_weight\n  Use one of {', '.join(_SCORES)}."
            )

        @cache
        def judged(is_event: bool, needs_audit: bool) -> Any:
            forecast = chances[:, 1] if is_event else chances
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ResultWarning)  # A search tries bad models too.
                job = audit if needs_audit else score
                result = job(
                    forecast=forecast, outcome=outcomes, weight=weights, unordered=True, threads=1
                )
            return result.forecasters[0]

        found: dict[str, float] = {}
        for name in self.figures:
            # Two classes are one event, as scikit-learn has them, but for the figures of classes.
            is_event = len(places) == 2 and name not in ("accuracy", "top_label_ece")
            sign, part, key = _FINDINGS.get(name) or (_SCORES[name], "scores", name)
            value = getattr(getattr(judged(is_event, name in _FINDINGS), part), key, None)
            if value is None or math.isinf(value):
                why = (
                    "undefined: the fold has only one outcome, or this figure needs other classes"
                    if value is None
                    else "infinite: the model gave no chance to something that happened"
                )
                warnings.warn(f"{name} is {why}.", ResultWarning, stacklevel=2)
            found[name if sign > 0 else f"neg_{name}"] = math.nan if value is None else sign * value
        return found if len(found) > 1 else next(iter(found.values()))


def scorer(*figures: str) -> Scorer:
    """For ``scoring=`` in scikit-learn's ``cross_validate``, ``GridSearchCV`` and the like.

    ``scorer()`` gives the Brier skill: 1 is perfect, and 0 is the fold's own base rate. It may
    instead give auc, accuracy, brier, log, ece, top_label_ece, knowledge_log_e or
    calibration_log_e. Where less is better the figure is negated and, among several, named
    ``neg_NAME``. A fold's rows are taken to be independent, and an undefined figure is NaN, with
    a warning. The first five take ``sample_weight``.
    """
    known = [*_SCORES, *_FINDINGS]
    for name in figures:
        if name not in known:
            raise InputError(f"a scorer has no figure {name!r}\n  It has {', '.join(known)}.")
    return Scorer(figures or ("skill",))
