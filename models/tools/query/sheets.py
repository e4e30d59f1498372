"""A CSV or XLSX attachment as a table of a workspace."""

from odoo.tools import split_every

from ....core.files.reading import read_sheet
from ....core.flow import Json
from ....core.tools.arguments import TableArguments
from ....core.tools.deadline import checkpoint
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

    def about(self) -> Json:
        return {"rows": len(self.sheet.rows), "notes": self.sheet.notes}
