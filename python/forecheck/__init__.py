"""Does this forecaster know anything, and could someone who knows nothing pass your check?

Each function is the command of the same name, and its keywords are that command's flags:
``--file-order`` is ``file_order=True``. The types of the results are in ``forecheck.results``.

>>> import forecheck
>>> result = forecheck.audit(forecast=[0.9, 0.2, 0.7, 0.1], outcome=[1, 0, 1, 0])
>>> round(result.forecasters[0].scores.brier, 4)
0.0375
"""

from forecheck import results
from forecheck._core import version as _version
from forecheck._errors import InputError, ResultWarning
from forecheck._games import attack, challenge, plan, simulate
from forecheck._records import audit, backtest, compare, replay, score
from forecheck._scorer import scorer

__version__: str = _version

__all__ = [
    "InputError",
    "ResultWarning",
    "attack",
    "audit",
    "backtest",
    "challenge",
    "compare",
    "plan",
    "replay",
    "results",
    "score",
    "scorer",
    "simulate",
]
