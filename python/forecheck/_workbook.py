"""The stored values of an xlsx workbook, those of hidden rows too."""

import datetime
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from forecheck._errors import import_extra


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    unworked_cell: str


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


def _unworked_cell(values: Any, formulas: Any) -> str:
    """The first formula that has no saved value, if there is one."""
    formulas.reset_dimensions()  # Some writers state them wrongly, which would cut rows off.
    for cell in (cell for row in formulas.iter_rows() for cell in row if cell.data_type == "f"):
        saved = values[cell.coordinate]
        if saved.value is None and saved.data_type == "n":  # An empty result is of type text.
            return str(cell.coordinate)
    return ""


def workbook_sheets(name: str) -> list[Sheet]:
    """The visible ones that have any data."""
    load = import_extra("openpyxl", "xlsx", f"{name}: reading it").load_workbook
    sheets, formulas = [], None
    # The warnings are about styles.
    with Path(name).open("rb") as file, warnings.catch_warnings(action="ignore"):
        for sheet in load(file, data_only=True).worksheets:
            if sheet.sheet_state != "visible" or not any(map(any, rows := _rows_of(sheet))):
                continue
            unworked = ""
            if not all(map(all, rows)):
                formulas = formulas or load(file, read_only=True)
                unworked = _unworked_cell(sheet, formulas[sheet.title])
            sheets.append(Sheet(sheet.title, rows, unworked))
    return sheets
