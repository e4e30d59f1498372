"""A spreadsheet or a CSV attachment as a table of a workspace."""

import re

from odoo.tools import split_every

from ....core.files.columns import Column
from ....core.files.reading import read_sheet
from ....core.flow import Json
from ....core.tools.arguments import TableArguments
from ....core.tools.deadline import checkpoint
from ....core.tools.kinds import Kind
from ....core.tools.sql.dates import type_of_text
from ....core.tools.sql.meaning import Meaning, Type
from ....core.tools.sql.statement import Statement
from ....core.tools.workspace import Workspace
from .attachments import Attachments

BATCH_SIZE = 2000
DAY_NUMBERS = range(32_874, 54_789)  # 1990 to 2050


class SheetLoader:
    def __init__(self, attachments: Attachments, table: TableArguments, statement: Statement) -> None:
        env, file = attachments.env, attachments.require(table.attachment or 0)
        chosen = table.model_dump(include={"sheet", "header_row", "keep_rows"})
        country = env.company.country_code or ""
        self.sheet = read_sheet(file.raw or b"", env["ai.toolbox"]._timeout(), country=country, **chosen)
        every = self.sheet.columns.items()
        self.columns = {name: column for name, column in every if not column.reading_of or statement.names(name)}
        cautions = [*self.sheet.cautions, *(column.caution for column in self.columns.values() if column.caution)]
        self.notes = list(map(str, cautions))
        self.source = attachments.source(file)
        if cautions:
            self.source["cautions"] = [caution.translate(env._) for caution in cautions]

    def load(self, workspace: Workspace, name: str) -> None:
        workspace.create(name, {key: "NUMERIC" if one.is_numeric else "TEXT" for key, one in self.columns.items()})
        for rows in split_every(BATCH_SIZE, zip(*(column.values for column in self.columns.values()), strict=True)):
            workspace.insert(name, rows)
            checkpoint()

    def meanings(self) -> dict[str, Meaning]:
        return {name: self._meaning(name, column) for name, column in self.columns.items()}

    def _meaning(self, name: str, column: Column) -> Meaning:
        doubt = self._doubt(name, column)
        if column.is_numeric:
            return Meaning(Type.NUMBER, Kind.UNKNOWN, has_data=True, doubt=doubt)
        texts = {str(value) for value in column.values if value is not None}
        types = set(map(type_of_text, texts))
        if types and Type.TEXT not in types:
            return Meaning(Type.DATETIME if Type.DATETIME in types else Type.DATE, has_data=True)
        # SQLite makes the right number of a code such as 00501, and of no other text.
        if not doubt and (word := min((text for text in texts if not re.fullmatch(r"\d+", text)), default="")):
            doubt = f"{name} is text, such as {word[:40]!r}."
        return Meaning(Type.TEXT, has_data=True, is_prose=True, doubt=doubt, is_unordered=bool(column.doubt))

    def _doubt(self, name: str, column: Column) -> str:
        if not column.doubt:
            return ""
        readings = [f"{key} ({one.caution})" for key, one in self.sheet.columns.items() if one.reading_of == name]
        if not readings:
            return str(column.doubt)
        return f"{column.doubt} In its place the SQL can name: {'; '.join(readings)}. If unsure, ask the user which."

    def about(self) -> Json:
        notes = [*self.notes, *(self._doubt(name, column) for name, column in self.columns.items() if column.doubt)]
        for name, column in self.columns.items():
            if column.is_numeric and all(value is None or value in DAY_NUMBERS for value in column.values):
                notes.append(f"If {name} holds a spreadsheet's day numbers, date({name} + 2415018.5) gives dates.")
        about: Json = {"rows": self.sheet.size, "header_row": self.sheet.header_row, "notes": notes}
        if units := {name: column.unit for name, column in self.columns.items() if column.unit}:
            about["units"] = units
        return about
