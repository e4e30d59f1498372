from dataclasses import dataclass, field
from enum import Enum

Value = int | float | str | None
Row = list[Value]


class Kind(str, Enum):
    PDF = "pdf"
    SCAN = "scan"  # a PDF whose pages hold no text
    IMAGE = "image"
    XLSX = "xlsx"
    DOCX = "docx"
    CSV = "csv"
    TEXT = "text"


@dataclass(frozen=True)
class Excerpt:
    kind: str
    text: str = ""
    next_offset: int | None = None
    pages: int | None = None  # of a PDF
    mimetype: str | None = None  # of what a model may be shown as it is


@dataclass(frozen=True)
class Sheet:
    """``columns`` gives each name its SQLite type. ``notes`` tell all that was left out or is in doubt."""

    columns: dict[str, str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
