"""A workbook is read as it looks on screen."""

import openpyxl
import pytest

import forecheck
from conftest import INSTALLED, run


def test_a_workbook_is_numbered_as_on_screen(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Forecasts"], [], ["forecast", "outcome"], [0.5, 1], ["#DIV/0!", 0]]:
        book.active.append(row)
    book.create_sheet("Other")
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(forecheck.InputError, match=r'a\.xlsx, row 5, column "forecast": "#DIV/0!"'):
        forecheck.score(tmp_path / "a.xlsx")


def test_the_sheet_that_has_the_columns_is_read(tmp_path):
    path, book = tmp_path / "a.xlsx", openpyxl.Workbook()
    book.active.title = "Notes"
    for row in [["prob", "the chance"], ["outcome", "what happened"], ["rows", "=1+1"]]:
        book.active.append(row)

    def add_sheet(title, chance):
        sheet = book.create_sheet(title)
        for row in [["prob", "outcome"], [chance, 1]]:
            sheet.append(row)
        book.save(path)

    def brier(**options):
        return forecheck.score(path, **options).forecasters[0].scores.brier

    add_sheet("First try", 0.5)
    assert brier() == 0.25
    add_sheet("Second", 0.75)
    with pytest.raises(forecheck.InputError, match=r'several sheets .*"First try", "Second"'):
        brier()
    assert (brier(sheet="First try"), brier(sheet="second")) == (0.25, 0.0625)
    assert "--sheet 'First try'" in run(INSTALLED, "score", path).stderr
    assert run(INSTALLED, "score", path, "--sheet", "First try").returncode == 0
    with pytest.raises(forecheck.InputError, match='no sheet or table "Third"'):
        brier(sheet="Third")


def test_a_workbook_is_read_as_it_looks(tmp_path):
    book = openpyxl.Workbook()
    for row in [["region", "forecast", "outcome"], ["N", 0.5, 1], [None, 0.5, 0], ["S", 0.5, 1]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("Lists").append(["N", "S"])
    book["Lists"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    scored = forecheck.score(tmp_path / "a.xlsx", by="region").forecasters
    assert [(one.group, one.rows) for one in scored] == [("N", 2), ("S", 1)]
    book.active["B3"] = "=1/2"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(forecheck.InputError, match="cell B3: the formula has no saved value"):
        forecheck.score(tmp_path / "a.xlsx")


def test_a_header_may_be_merged_down(tmp_path):
    book = openpyxl.Workbook()
    for row in [["forecast", "outcome"], [None, None], [0.5, 1], [0.5, 0]]:
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    assert forecheck.score(tmp_path / "a.xlsx").forecasters[0].rows == 2
