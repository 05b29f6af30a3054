"""Brier, log, AUC and CORP of a one-forecaster record, by scikit-learn and model-diagnostics.

Usage: peer_libraries.py FILE
"""

import json
import sys

import polars as pl
from model_diagnostics.scoring import SquaredError, decompose
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score


def main() -> None:
    table = pl.read_csv(sys.argv[1], columns=["prob", "outcome"])
    prob, outcome = table["prob"].to_numpy(), table["outcome"].to_numpy()
    parts = decompose(outcome, prob, scoring_function=SquaredError()).row(0, named=True)
    scores = {
        "brier": brier_score_loss(outcome, prob),
        "log": log_loss(outcome, prob),
        "auc": roc_auc_score(outcome, prob),
        "mcb": parts["miscalibration"],
        "dsc": parts["discrimination"],
    }
    print(json.dumps({"forecasters": [{"scores": scores}]}))


if __name__ == "__main__":
    main()
