"""Each function's keywords, as the C++ library describes them."""

import difflib
import inspect
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple, TypeVar

from forecheck import _core

Function = TypeVar("Function", bound=Callable[..., object])


class Option(NamedTuple):
    name: str
    type: str
    default_text: str
    placeholder: str
    help: str
    group: str
    is_positional: bool

    @property
    def default(self) -> object:
        if self.type == "bool":
            return False
        if self.default_text.isdigit():
            return int(self.default_text)
        text = self.default_text
        return float(text) if text and self.type == "float" else text or None


@cache
def options_of(command: str) -> dict[str, Option]:
    """By keyword."""
    return {row[0].replace("-", "_"): Option(*row) for row in _core.describe(command)}


def refuse_unknown(command: str, keywords: Iterable[str]) -> None:
    known = [keyword for keyword, option in options_of(command).items() if not option.is_positional]
    for keyword in set(keywords).difference(known):
        close = difflib.get_close_matches(keyword, known, 1)
        raise TypeError(
            f"{command}() got an unexpected keyword argument '{keyword}'"
            + (f". Did you mean '{close[0]}'?" if close else "")
        )


def described(function: Function) -> Function:
    """Shows what ``**options`` takes to help(), and to a notebook's completion."""
    signature = inspect.signature(function)
    own = [p.replace(annotation=p.empty) for p in signature.parameters.values()][:-1]
    options = [item for item in options_of(function.__name__).items() if not item[1].is_positional]
    added = [
        inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for keyword, option in options
        if keyword not in signature.parameters
    ]
    function.__dict__["__signature__"] = signature.replace(parameters=own + added)
    lines = [inspect.getdoc(function) or ""]
    for group, members in groupby(options, lambda item: item[1].group):
        lines += ["", group, "-" * len(group)]
        lines += [f"{key} : {one.placeholder or one.type}\n    {one.help}" for key, one in members]
    function.__doc__ = "\n".join(lines)
    return function
