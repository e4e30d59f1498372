"""The screen as one table with plain column names, which is all that a small model sees of it."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz

from ...flow import ToolError
from ...names import tokens
from ...schema import NUMERIC, TEMPORAL, FieldInfo
from ...text import shorten
from .question import keys

NAME = "name"
MAX_HINTS = 7
PARTIES = ("res.partner", "res.users", "hr.employee", "hr.employee.public")
_RESERVED = {"from", "to", "order", "group", "select", "where", "by", "in", "on", "default", "references", "end"}


@dataclass(eq=False)
class Column:
    """A field of the screen's model, or of its lines if ``lines`` names their list."""

    name: str
    label: str
    field: FieldInfo
    lines: str | None = None
    is_listed: bool = False  # the list view has it, if only as an option
    is_offered: bool = False
    is_named: bool = False
    hints: list[str] = dataclasses.field(default_factory=list)

    @property
    def path(self) -> str:
        return f"{self.lines}.{self.field.name}" if self.lines else self.field.name

    @property
    def is_number(self) -> bool:
        return self.field.type in NUMERIC

    @property
    def is_party(self) -> bool:
        return self.field.relation in PARTIES

    @property
    def is_date(self) -> bool:
        return self.field.type in TEMPORAL


@dataclass
class Table:
    """``columns`` come in the order of their importance."""

    title: str
    is_one_record: bool
    columns: dict[str, Column] = dataclasses.field(default_factory=dict)

    def add(self, label: str, info: FieldInfo, lines: str | None = None) -> Column:
        """A field is added once, under the first label that it comes with."""
        if known := self.at(f"{lines}.{info.name}" if lines else info.name):
            return known
        name = slug(label)
        while name in self.columns or name in _RESERVED:
            name = f"line_{name}" if lines else f"{name}_"
        self.columns[name] = Column(name, label, info, lines)
        return self.columns[name]

    def at(self, path: str) -> Column | None:
        return next((column for column in self.columns.values() if column.path == path), None)

    def like(self, pattern: str) -> Column | None:
        """The first column whose field's name fits, trying the pattern's alternatives in their order."""
        for choice in pattern.split("|"):
            for column in self.columns.values():
                if re.fullmatch(choice, column.field.name):
                    return column
        return None

    def offered(self) -> list[Column]:
        return [column for column in self.columns.values() if column.is_offered]

    def column(self, written: str) -> Column:
        """The column that a model means. It often writes a synonym or the plural."""
        if column := self.columns.get(written.lower()):
            return column
        wanted = set(keys(written))
        fits: list[Iterable[Column]] = [
            (column for column in self.columns.values() if set(keys(column.name)) == wanted),
            (column for column in self.offered() if wanted <= set(keys(column.name))),
            (column for column in self.offered() if set(keys(column.name)) < wanted),
            (column for column in self.offered() if fuzz.ratio(column.name, written.lower()) > 85),
        ]
        if column := next((column for found in fits for column in found), None):
            return column
        raise ToolError(f"there is no column {shorten(written, 40)}")

    def describe(self) -> str:
        heading = f"One {self.title}" if self.is_one_record else self.title
        lines = [f"{_inert(heading)}: t({', '.join(column.name for column in self.offered())})"]
        for column in self.offered():
            if values := list(dict.fromkeys(column.hints))[:MAX_HINTS]:
                lines.append(f"{column.name}: " + ", ".join(f"'{_inert(value)}'" for value in values))
        return "\n".join(lines)


def slug(label: str) -> str:
    words = tokens(re.sub(r"\(.*?\)|[+#]", "", label))
    name = "_".join(words)[:40]
    return name if name[:1].isalpha() else f"c_{name}"


def _inert(text: str) -> str:
    """Stored text as a short SQL string, which can neither end itself nor start a line."""
    return shorten(" ".join(text.split()), 60).replace("'", "''")
