"""The stored values of an xlsx workbook, those of hidden rows too."""

import datetime
import warnings
from pathlib import Path
from typing import Any

from forecheck._errors import InputError, import_extra


def _spelled(cell: object) -> str:
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        cell = cell.date()
    return "" if cell is None else str(cell)


def _rows_of(sheet: Any) -> list[list[str]]:
    rows = [[_spelled(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
    # A cell that is merged down a column is about all of those rows, if they hold anything else.
    for merged in sheet.merged_cells.ranges:
        first, end = merged.min_col - 1, merged.max_col
        if merged.max_row > merged.min_row:
            value = rows[merged.min_row - 1][first]
            for row in filter(any, rows[merged.min_row - 1 : merged.max_row]):
                row[first:end] = [value] * (end - first)
    return rows


def _refuse_unworked_formulas(name: str, values: Any, formulas: Any) -> None:
    formulas.reset_dimensions()  # Some writers state them wrongly, which would cut rows off.
    for cell in (cell for row in formulas.iter_rows() for cell in row if cell.data_type == "f"):
        saved = values[cell.coordinate]
        if saved.value is None and saved.data_type == "n":  # An empty result is of type text.
            raise InputError(
                f"{name}, cell {cell.coordinate}: the formula has no saved value\n"
                "  Open the workbook in a spreadsheet program, and save it."
            )


def workbook_rows(name: str) -> list[list[str]]:
    """Those of the one visible sheet that has any data."""
    load = import_extra("openpyxl", "xlsx", f"{name}: reading it").load_workbook
    # The warnings are about styles.
    with Path(name).open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = load(file, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets = {sheet.title: rows for sheet in visible if any(map(any, rows := _rows_of(sheet)))}
        if len(sheets) > 1:
            raise InputError(
                f"{name}: several sheets hold data: {', '.join(map(repr, sheets))}\n"
                "  Save one as a file of its own or, in Python, pass the table that "
                "pandas.read_excel(file, sheet) gives."
            )
        for title, rows in sheets.items():
            if not all(map(all, rows)):
                _refuse_unworked_formulas(name, book[title], load(file, read_only=True)[title])
    return next(iter(sheets.values()), [])
