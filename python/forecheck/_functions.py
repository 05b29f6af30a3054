"""A user's functions as checks, forecasters and natures, in the form that players.cpp calls."""

import inspect
import numbers
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from forecheck._errors import InputError

Function = Callable[..., object]
_MOST_CLASSES = 255
_OUTCOMES = re.compile(
    r"(y|y_?(true|test|obs)|outcome|label|ob|observed|observation|actual|target|truth)s?"
)


def name_of(function: Function) -> str:
    """A word that a catalog string can hold."""
    inner = getattr(function, "func", function)  # A functools.partial has no name of its own.
    name = getattr(inner, "__name__", type(inner).__name__)
    return re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_") or "function"


def _parameters(function: Function) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # Some built-in functions have no signature.
        return {}


def _takes_days(function: Function) -> bool:
    """With a default of its own, it means something else, such as the length of a window."""
    days = _parameters(function).get("days")
    return days is not None and (days.default is days.empty or days.default is None)


def _takes_outcomes_first(function: Function) -> bool:
    """As scikit-learn's metrics do."""
    names = [bool(_OUTCOMES.fullmatch(name.lower())) for name in _parameters(function)]
    return names[:2] == [True, False]


class Check:
    """``function(forecast, outcome[, rng]) -> bool``."""

    def __init__(self, function: Function, name: str) -> None:
        self.function = function
        self.name = name
        self.has_coins = "rng" in _parameters(function)
        self.outcomes_first = _takes_outcomes_first(function)

    def __call__(self, forecasts: bytes, classes: bytes, amounts: bytes, seed: int) -> bool:
        forecast = np.frombuffer(forecasts).copy()
        outcome = (
            np.frombuffer(amounts).copy()
            if amounts
            else np.frombuffer(classes, np.uint16).astype(np.int64)
        )
        width = len(forecast) // max(1, len(outcome))
        coins = {"rng": np.random.default_rng(seed)} if self.has_coins else {}
        pair = [forecast.reshape(-1, width) if width > 1 else forecast, outcome]
        passed = self.function(*(pair[::-1] if self.outcomes_first else pair), **coins)
        if isinstance(passed, bool | np.bool_):
            return bool(passed)
        raise InputError(
            f'the function "{self.name}" returned {type(passed).__name__}, not True or False\n'
            "  A check has to say whether the record passes, as in: return p_value > 0.05"
        )


class Player:
    """``function(history[, days][, rng]) -> probability``, or one for each outcome."""

    def __init__(self, function: Function, name: str) -> None:
        self.function = function
        self.name = name
        self.has_coins = "rng" in _parameters(function)
        self.takes_days = _takes_days(function)

    def start(self, days: int, seed: int) -> Callable[[int, int], list[float]]:
        """Begins a game. The result takes the day, from 1, and the outcome of the day before."""
        outcomes = np.empty(days, np.int64)
        history = outcomes.view()
        history.flags.writeable = False
        extra: dict[str, Any] = {"days": days} if self.takes_days else {}
        if self.has_coins:
            extra["rng"] = np.random.default_rng(seed)

        def ask(day: int, last: int) -> list[float]:
            if day > 1:
                outcomes[day - 2] = last
            return self._numbers(self.function(history[: day - 1], **extra), day)

        return ask

    def _numbers(self, answer: object, day: int) -> list[float]:
        if isinstance(answer, float | numbers.Real):
            return [float(answer)]
        array = np.asarray(answer)
        if array.ndim > 1 or array.dtype.kind not in "fiub":
            raise InputError(
                f'on day {day:,}, the function "{self.name}" returned {answer!r:.60}\n'
                "  Return the event's probability, or a list with one for each outcome."
            )
        return [float(number) for number in array.flat]

    def classes_as_nature(self, days: int) -> int:
        """Found by asking for the first day."""
        if self.has_coins:
            raise InputError(
                f'the nature "{self.name}" takes rng, but a nature has no coins\n'
                "  Return the next outcome's probability, given only the history."
            )
        return min(max(2, len(self.start(days, 0)(1, 0))), _MOST_CLASSES)
