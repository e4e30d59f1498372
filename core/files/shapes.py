import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

Value = int | float | str | None


class Kind(str, Enum):
    PDF = "pdf"
    SCAN = "scan"  # a PDF whose pages are all pictures
    IMAGE = "image"
    XLSX = "xlsx"
    DOCX = "docx"
    CSV = "csv"
    TEXT = "text"


SHEETS = (Kind.CSV, Kind.XLSX)
IS_RECOGNISED = ": a scan. This text is a scanner's guess, and may be wrong"


@dataclass(frozen=True)
class Excerpt:
    kind: str
    text: str = ""
    next_offset: int | None = None
    pages: int | None = None  # of a PDF
    mimetype: str | None = None
    scans: list[int] = field(default_factory=list)  # the pages that are pictures, from 1

    @property
    def exact_text(self) -> str:
        """That against which a figure counts as checked."""
        return re.sub(rf"(?s){re.escape(IS_RECOGNISED)}.*?(?=\n\[Page \d|\Z)", "", self.text)


class Amount(NamedTuple):
    """A number that its cell shows with a unit."""

    number: float
    unit: str
    text: str

    def __str__(self) -> str:
        return self.text


Cell = Value | Amount


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    is_sum: bool = False  # a formula adds up the rows above
    merged: tuple[int, ...] = ()  # the indexes of the cells that it shares with the row above


class Grid(NamedTuple):
    """A sheet as it is laid out, without its empty rows."""

    name: str
    rows: Iterable[Row]
    is_hidden: bool = False
    has_hidden_cells: bool = False
