"""What all results share. A result holds the C++ reports, and works nothing out."""

import html
import json
import os
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from forecheck import _core
from forecheck._errors import InputError, import_extra
from forecheck._pieces import JsonPieces

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Row = dict[str, Any]

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="forecheck {version}">
<title>forecheck</title>
{body}
</html>
"""
_WARNING_STYLE = "max-width: 60em; padding: 0.3em 0.8em; border-left: 4px solid #d55e00"


_hints: Callable[[type], dict[str, Any]] = cache(typing.get_type_hints)


def _typed(value: Any, hint: Any) -> Any:
    if value is None:
        return None
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        hint = typing.get_args(hint)[0]
    if isinstance(value, list):
        return [_typed(item, next(iter(typing.get_args(hint)), Any)) for item in value]
    if isinstance(value, dict) and typing.get_origin(hint) is dict:
        return {key: _typed(item, typing.get_args(hint)[1]) for key, item in value.items()}
    if isinstance(value, dict):
        return (hint if isinstance(hint, type) and issubclass(hint, Fields) else Fields)(value)
    # JSON spells infinity as text, but a forecaster may be called "inf" too.
    return float(value) if hint is float else value


class Fields:
    """A JSON object whose keys are read-only attributes. The key ``from`` is ``from_``."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        hints = _hints(type(self))
        for key, value in fields.items():
            name = "from_" if key == "from" else key
            self.__dict__[name] = _typed(value, hints.get(name, Any))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a result cannot be changed")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _public(self) == _public(other)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in _public(self).items())
        return f"{type(self).__name__}({listed})"


def _public(fields: Any) -> dict[str, Any]:
    if isinstance(fields, Result):
        fields._read_long_list()
    return {name: value for name, value in vars(fields).items() if not name.startswith("_")}


def flattened(fields: Fields, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every single value in it, named by its path."""
    for name, value in _public(fields).items():
        if isinstance(value, Fields):
            yield from flattened(value, prefix if name == "scores" else f"{prefix}{name}_")
        elif isinstance(value, dict):
            yield from ((f"{prefix}{name}_{key}", item) for key, item in value.items())
        elif not isinstance(value, list) and name != "schema":
            # A missing part gets no column of its own, beside those of the rows that have it.
            parts = typing.get_args(_hints(type(fields)).get(name))
            if not any(isinstance(part, type) and issubclass(part, Fields) for part in parts):
                yield prefix + name, value


class Result(Fields):
    """Its attributes are the keys of the command's JSON, and it prints as the command does."""

    warnings: list[str]

    _table: ClassVar[str] = ""  # The list that has an item for each row of its table.
    _text: str
    _json: JsonPieces
    _unread: str | None  # The key of a long list, until its items are first wanted.
    _html: str
    _charts: str
    _make_html: Callable[[], tuple[str, str]] | None

    def __init__(
        self,
        text: str,
        json_text: str | JsonPieces,
        page: str = "",
        charts: str = "",
        make_html: Callable[[], tuple[str, str]] | None = None,
    ) -> None:
        pieces = JsonPieces([json_text.encode()]) if isinstance(json_text, str) else json_text
        fields = json.loads(pieces.frame() if pieces.is_long else pieces.whole())
        unread = pieces.long_key() if pieces.is_long else None
        fields.pop(unread, None)
        super().__init__(fields)
        self.__dict__.update(_text=text, _json=pieces, _unread=unread, _html=page, _charts=charts)
        self.__dict__.update(_make_html=None if page else make_html)

    def _read_long_list(self) -> None:
        if (key := self._unread) is not None:
            (hint,) = typing.get_args(_hints(type(self))[key])
            self.__dict__.update({key: list(map(hint, self._json.items())), "_unread": None})

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name == self.__dict__.get("_unread"):
                self._read_long_list()
            return object.__getattribute__(self, name)

    def __repr__(self) -> str:
        return self._text.rstrip("\n")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._text, self._json, self._html, self._charts)

    def _repr_html_(self) -> str:
        """The warnings too, since a notebook's reader may have silenced them."""
        warned = (f'<p style="{_WARNING_STYLE}">{html.escape(w)}</p>' for w in self.warnings)
        text = html.escape(repr(self))
        # These classes keep a notebook from reading a name such as $x$ as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f'<pre style="white-space: pre; overflow-x: auto">{text}</pre>{"".join(warned)}</div>'
        )

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with ``--json``. Infinity is ``"inf"`` there."""
        parsed: dict[str, Any] = json.loads(self._json.whole())
        return parsed

    def _rows(self) -> Iterator[Row]:
        items = getattr(self, self._table) if self._table else [self]
        return (dict(flattened(item)) for item in items)

    def to_rows(self, table: str | None = None) -> list[Row]:
        """A tidy table, as a dict for each row. pandas and Polars both take it.

        ``table`` names another of the result's lists, such as a comparison's ``"ranking"``.
        """
        items = None if table is None else getattr(self, table, None)
        if table is not None and not (
            isinstance(items, list) and all(isinstance(item, Fields) for item in items)
        ):
            raise InputError(f"the result has no table {table!r}\n  Name one of its lists.")
        rows = list(self._rows()) if items is None else [dict(flattened(one)) for one in items]
        columns = dict.fromkeys(name for row in rows for name in row)
        return [columns | row for row in rows]

    def to_pandas(self, table: str | None = None) -> "DataFrame":
        """``to_rows()`` as a DataFrame."""
        pandas = import_extra("pandas", "pandas", "to_pandas()")
        frame: DataFrame = pandas.DataFrame(self.to_rows(table))
        return frame

    def _page(self) -> str:
        return _PAGE.format(version=_core.version, body=self._repr_html_())

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """The report as one page that opens offline, which is also written to `path` if given.

        It replaces no file but an earlier report.
        """
        page = self._page()
        if path is not None:
            _core.write_html(page.encode(), os.fsencode(path))
        return page


class ChartedResult(Result):
    """A result whose report has charts."""

    def _made(self, part: str) -> str:
        if self._make_html is not None:
            page, charts = self._make_html()
            self.__dict__.update(_html=page, _charts=charts, _make_html=None)
        if not self.__dict__[part]:
            raise InputError(
                "this result was copied without its record, and charts need it\n"
                "  Call to_html() before pickling it."
            )
        return str(self.__dict__[part])

    def _page(self) -> str:
        return self._made("_html")

    def plot(self, chart: int | None = None) -> "Figure":
        """The report's charts, as a matplotlib figure: all of them, or one kind, from 0."""
        import_extra("matplotlib", "plot", "plot()")
        from forecheck._plots import draw_report

        return draw_report(self._made("_charts"), chart)
