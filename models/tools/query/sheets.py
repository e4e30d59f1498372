"""A CSV or XLSX attachment as a table of a workspace."""

from odoo.tools import split_every

from ....core.files.reading import read_sheet
from ....core.flow import Json
from ....core.tools.arguments import TableArguments
from ....core.tools.deadline import checkpoint
from ....core.tools.kinds import Kind
from ....core.tools.sql.dates import type_of_text
from ....core.tools.sql.meaning import Meaning, Type
from ....core.tools.workspace import Workspace
from .attachments import Attachments

BATCH_SIZE = 2000


class SheetLoader:
    def __init__(self, attachments: Attachments, table: TableArguments) -> None:
        file = attachments.require(table.attachment or 0)
        seconds = attachments.env["ai.toolbox"]._timeout()
        self.sheet = read_sheet(file.raw or b"", table.sheet, table.header_row, seconds)
        self.source = attachments.source(file)

    def load(self, workspace: Workspace, name: str) -> None:
        workspace.create(name, self.sheet.columns)
        for rows in split_every(BATCH_SIZE, self.sheet.rows):
            workspace.insert(name, rows)
            checkpoint()

    def meanings(self) -> dict[str, Meaning]:
        meanings = {}
        for index, (name, sql_type) in enumerate(self.sheet.columns.items()):
            if sql_type != "TEXT":
                meanings[name] = Meaning(Type.NUMBER, Kind.UNKNOWN, has_data=True)
                continue
            types = {type_of_text(str(row[index])) for row in self.sheet.rows if row[index] is not None}
            if types and Type.TEXT not in types:
                meanings[name] = Meaning(Type.DATETIME if Type.DATETIME in types else Type.DATE, has_data=True)
            else:
                meanings[name] = Meaning(Type.TEXT, has_data=True, is_prose=True)
        return meanings

    def about(self) -> Json:
        return {"rows": len(self.sheet.rows), "notes": self.sheet.notes}
