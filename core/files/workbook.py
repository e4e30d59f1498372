"""A table as an XLSX file."""

import io
from collections.abc import Iterable, Sequence
from datetime import date, datetime

import xlsxwriter

Content = str | float | date | None
MAX_CELL_LENGTH = 32_767  # Excel's own
MIN_WIDTH, MAX_WIDTH = 12, 50
MEASURED_ROWS = 200


def write_workbook(sheets: Iterable[tuple[str, Sequence[Sequence[Content]]]]) -> bytes:
    """Each sheet has a name and rows, of which the first is its header."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        # Built-in formats, which a spreadsheet shows in its user's own way.
        moments = {date: workbook.add_format({"num_format": 14}), datetime: workbook.add_format({"num_format": 22})}
        for name, rows in sheets:
            sheet = workbook.add_worksheet(name[:31])
            sheet.freeze_panes(1, 0)
            for column, cells in enumerate(zip(*rows[:MEASURED_ROWS], strict=False)):
                longest = max(len(str(cell or "")) for cell in cells)
                sheet.set_column(column, column, min(max(longest + 2, MIN_WIDTH), MAX_WIDTH))
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    # Never write(), which takes "=1+1" and "{=1+1}" for formulas.
                    if isinstance(cell, str):
                        sheet.write_string(number, column, _as_plain_text(cell), None if number else bold)
                    elif isinstance(cell, date):
                        sheet.write_datetime(number, column, cell, moments[type(cell)])
                    elif cell is not None:
                        sheet.write_number(number, column, cell)
    return file.getvalue()


def _as_plain_text(text: str) -> str:
    """XlsxWriter takes a text between these tags for its own markup, and would write it unescaped."""
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "
    return text[:MAX_CELL_LENGTH]
