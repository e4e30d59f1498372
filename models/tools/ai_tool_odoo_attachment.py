from pydantic import Field

from odoo import models

from ...core.chat.claims import figures_in
from ...core.files import prompt
from ...core.files.reading import read_text
from ...core.files.shapes import SHEETS, Kind
from ...core.flow import Json, ToolResult
from ...core.tools import kinds
from ...core.tools.arguments import Arguments
from ...core.tools.context import ToolContext
from .query.attachments import Attachments, name_of


class AttachmentArguments(Arguments):
    id: int
    offset: int = Field(0, ge=0, le=10**6, description="Pages to skip")


class AiToolOdooAttachment(models.AbstractModel):
    _name = "ai.tool.odoo_attachment"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Attachment"

    _purpose = "Read the text of a file. odoo_read lists a record's attachments."
    _arguments = AttachmentArguments
    _uses_screen = False

    def _label(self, arguments: Json) -> str:
        return self.env._("Reading a file")

    def _run(self, arguments: AttachmentArguments, context: ToolContext) -> ToolResult:
        attachments = Attachments(self._access(context), context)
        file = attachments.require(arguments.id)
        length, seconds = context.profile.result_characters // 2, self.env["ai.toolbox"]._timeout()
        wanted = {"name": file.name, "offset": arguments.offset, "length": length}
        excerpt = read_text(file.raw or b"", seconds, country=self.env.company.country_code or "", **wanted)
        data: Json = {
            "name": name_of(file),
            "kind": excerpt.kind,
            "text": excerpt.text,
            "next_offset": excerpt.next_offset,
        }
        if excerpt.pages:
            data["pages"] = excerpt.pages
        if excerpt.kind == Kind.IMAGE or excerpt.scans:
            data["notes"] = [
                "This tool cannot read a picture or a scanned page, beyond any text given here. Unless you were shown "
                "it, tell the user so, and do not guess what it shows. A model that can see gets it if they add the "
                "file to a message."
            ]
        elif excerpt.kind in SHEETS:
            data["notes"] = [prompt.as_table(file.id)]
        pages = kinds.Figure(excerpt.pages or 0, kinds.Kind.COUNT, of=self.env._("pages"))
        return ToolResult(
            data, attachments.source(file), figures=[*figures_in(excerpt.exact_text, kinds.Kind.UNKNOWN), pages]
        )
