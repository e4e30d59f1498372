from ....core.flow import Json
from ....core.parts import Cell
from ....core.schema import NUMERIC, TEMPORAL
from .tables import Heading, Tables


class RawTables(Tables):
    """For a spreadsheet, which formats numbers and dates itself, and makes its own totals."""

    def _totals(self, headings: list[Heading], rows: list[Json]) -> list[list[Cell]]:
        return []

    def _cell(self, heading: Heading, row: Json) -> Cell:
        value, kind = row[heading.key], heading.field.type
        if value is None:
            return Cell(text="")
        if kind in NUMERIC and isinstance(value, int | float):
            currency = heading.currency and row.get(heading.currency)
            return Cell(text="", value=value, currency=currency[1] if isinstance(currency, list) else "")
        is_moment = kind in TEMPORAL and isinstance(value, str) and value[:1].isdigit()
        if is_moment and heading.period in (None, "day", "week", "month"):
            return Cell(text="", moment=f"{value}-01" if heading.period == "month" else value[:19])
        return super()._cell(heading, row)
