"""What the package raises and warns of."""

import importlib
from typing import Any


class InputError(ValueError):
    """Bad input or options. The message says where, what and how to fix it."""

    __module__ = "forecheck"


class ResultWarning(UserWarning):
    """The job ran, but something may be wrong. Each is also in the result's ``warnings``."""

    __module__ = "forecheck"


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """A module that only some users need."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        raise ModuleNotFoundError(
            f"{purpose} needs {package}, which forecheck's extra [{extra}] brings\n"
            f"  Run: pip install {package}",
            name=package,
        ) from error
