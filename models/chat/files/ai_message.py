from odoo import fields, models

from ....core.files.shapes import Kind
from ....core.flow import Json


class AiMessage(models.Model):
    _inherit = "ai.message"

    # Many, since a question that is asked again takes its files along.
    file_ids = fields.Many2many("ai.file")

    def _with_files(self, text: str, room: int = 0, with_pictures: bool = False) -> str | list[Json]:
        """A question as the model reads it. Its files' first pages may take ``room`` characters in all."""
        files = self.file_ids
        text = "\n\n".join([text, *(file._introduction(room // len(files)) for file in files)])
        if with_pictures and (pictures := files._pictures()):
            return [{"type": "text", "text": text}, *pictures]
        return text

    def _document_id(self) -> int | None:
        """The attachment of a question's only file, if that is a document and not a list."""
        if len(self.file_ids) == 1 and self.file_ids._excerpt().kind in (Kind.PDF, Kind.SCAN, Kind.IMAGE, Kind.DOCX):
            return self.file_ids.attachment_id.id
        return None
