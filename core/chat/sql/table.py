"""The screen as one table with plain English column names, which is all that a small model sees of it."""

import dataclasses
import re
from dataclasses import dataclass
from typing import Any

from ...flow import ToolError
from ...names import tokens
from ...paths import Path
from ...schema import NUMERIC, TEMPORAL, TO_MANY
from ...text import shorten
from .question import keys, telling_keys

NAME = "name"
ME = "me"
EVERY = "every"
SCOPES = {"t": "screen", "ticked": "selection", EVERY: "all"}  # by the name of the table
_RESERVED = {"from", "to", "order", "group", "select", "where", "by", "in", "on", "default", "references", "end"}
_RESERVED |= {"id", "index", "limit", "check", "table", "values", "case", "left", "right", ME, *SCOPES}


@dataclass(eq=False)
class Column:
    """A field of the screen's model, of a record that it links to, or of its lines. Or else a filter, as a flag."""

    name: str
    path: Path  # with labels in the user's language
    label: str
    terms: list[str]  # what it is called in English
    choices: dict[str, str] = dataclasses.field(default_factory=dict)  # English labels, by key
    domain: Any = None
    is_main: bool = False  # offered whatever the question

    def __post_init__(self) -> None:
        self.field = self.path.field
        self.is_line = Path(self.path.steps[:-1]).is_many
        self.is_away = len(self.path.steps) > 1 and not self.is_line
        self.is_list = self.field.type in TO_MANY
        self.is_number = self.field.type in NUMERIC
        self.is_date = self.field.type in TEMPORAL
        self.is_flag = self.field.type == "boolean"


@dataclass
class Table:
    """``columns`` come in the order of their importance."""

    title: str
    is_one_record: bool
    columns: dict[str, Column] = dataclasses.field(default_factory=dict)

    def add(self, column: Column) -> Column:
        """A field is added once, and is known by every label that it comes with."""
        if column.domain is None and (known := self.at(column.path.name)):
            known.terms += column.terms
            return known
        if column.name in self.columns or column.name in _RESERVED:
            kind = (column.field.relation or column.field.type).rpartition(".")[2]
            column.name = f"line_{column.name}" if column.is_line else f"{column.name}_{kind}"
        while column.name in self.columns:
            column.name += "_"
        self.columns[column.name] = column
        return column

    def at(self, path: str) -> Column | None:
        return next((one for one in self.columns.values() if one.path.name == path and one.domain is None), None)

    @property
    def main(self) -> list[Column]:
        return [column for column in self.columns.values() if column.is_main]

    @property
    def name(self) -> Column:
        return next(iter(self.columns.values()))

    def column(self, written: str) -> Column:
        """The column that a model means. It may write the plural, another of its labels, or "customer_name"."""
        if written.lower() in self.columns or written.lower() == NAME:
            return self.columns.get(written.lower(), self.name)
        for wanted in (keys(written), keys(re.sub(r"(?i)_(name|id)$", "", written))):
            for column in self.columns.values():
                if set(wanted) in (set(keys(term)) for term in (column.name, *column.terms)):
                    return column
        near = [column for column in self.main if telling_keys(written) <= set(keys(column.name))]
        if len(near) != 1:
            raise ToolError(f"there is no column {shorten(written, 40)}")
        return near[0]

    def describe(self) -> str:
        heading = "One row" if self.is_one_record else self.title
        return f"{inert(heading)}: t({', '.join(column.name for column in self.main)})"


def slug(label: str) -> str:
    words = tokens(re.sub(r"\(.*?\)|[+#]", "", label))
    name = "_".join(words)[:40]
    return name if name[:1].isalpha() else f"c_{name}"


def inert(text: str) -> str:
    """Stored text as a short SQL string, which can neither end itself nor start a line."""
    return shorten(" ".join(text.split()), 80).replace("'", "''")
