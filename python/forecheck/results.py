"""The types of the results. Their attributes are the JSON's keys, which docs/output.md explains.

Infinity is a float here. What is undefined, or a verdict that was withheld, is None.
"""

from forecheck._results_audit import *  # noqa: F403
from forecheck._results_backtest import *  # noqa: F403
from forecheck._results_compare import *  # noqa: F403
from forecheck._results_games import *  # noqa: F403
