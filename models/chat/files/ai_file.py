import base64
from dataclasses import asdict
from datetime import timedelta
from typing import Any, Literal

from odoo import api, fields, models
from odoo.exceptions import UserError

from ....core.files import prompt
from ....core.files.limits import MAX_FILES_A_MESSAGE, MAX_SCANNED_PAGES, READING_SECONDS, FileError
from ....core.files.reading import read_text, run
from ....core.files.shapes import Excerpt, Kind
from ....core.flow import Json, TurnError
from ....core.location.url import to_id
from ....core.text import shorten, storable
from ...tools.errors import for_user

MAX_NAME_LENGTH = 200
MAX_UNSENT = 50
OPENING_LENGTH = 4000  # characters
UNSENT_LIFETIME = timedelta(days=1)


class AiFile(models.Model):
    """A file that a user gave SAM. Its attachment follows this record's rule, and so is that user's alone."""

    _name = "ai.file"
    _description = "SAM File"
    _order = "id"

    name = fields.Char(required=True)
    user_id = fields.Many2one("res.users", index=True)
    conversation_id = fields.Many2one("ai.conversation", index="btree_not_null", help="Unset until it is sent.")
    attachment_id = fields.Many2one("ir.attachment", index="btree_not_null")
    opening = fields.Json(help="Its kind and its first pages.")

    def unlink(self) -> Literal[True]:
        self.check_access("unlink")
        # sudo: deleting an attachment takes the right to write on its record, which users lack here
        self.sudo().attachment_id.unlink()
        return super().unlink()

    def _upload(self, name: str, content: bytes) -> "AiFile":
        """Raises UserError for a file that SAM cannot read, and then stores nothing."""
        self.env["ai.panel"]._check_user()
        if self.search_count([("user_id", "=", self.env.uid), ("conversation_id", "=", False)]) >= MAX_UNSENT:
            raise UserError(self.env._("You have %s files that were never sent. Try again tomorrow.", MAX_UNSENT))
        name = shorten(storable(name), MAX_NAME_LENGTH)
        opening = self._read_opening(name, content)
        # sudo: users only read files, so that none skips these checks
        file = self.sudo().create({"name": name, "user_id": self.env.uid, "opening": asdict(opening)})
        values = {"name": name, "raw": content, "res_model": self._name, "res_id": file.id}
        if opening.mimetype:
            values["mimetype"] = opening.mimetype
        file.attachment_id = file.env["ir.attachment"].create(values)
        # Or a search of attachments would bring its text into other conversations.
        file.attachment_id.index_content = False
        return file.sudo(False)

    def _read_opening(self, name: str, content: bytes) -> Excerpt:
        length = min(OPENING_LENGTH, self.env["ai.settings"]._profile().result_characters)
        with for_user(self.env):
            country = self.env.company.country_code or ""
            opening = read_text(content, READING_SECONDS, name=name, offset=0, length=length, country=country)
        if opening.kind == Kind.SCAN and (opening.pages or 0) > MAX_SCANNED_PAGES:
            raise UserError(
                self.env._("This PDF has no text, and a scan can have at most %s pages.", MAX_SCANNED_PAGES)
            )
        return opening

    def _for_message(self, ids: Any) -> "AiFile":
        if not isinstance(ids, list | tuple) or len(ids) > MAX_FILES_A_MESSAGE:
            raise TurnError(
                "invalid_input", self.env._("A message takes a list of at most %s files.", MAX_FILES_A_MESSAGE)
            )
        wanted = {to_id(id_) or 0 for id_ in ids}
        found = self.search([("id", "in", list(wanted)), ("user_id", "=", self.env.uid)])
        if len(found) < len(wanted):
            raise TurnError("invalid_input", self.env._("A file of this message is gone. Add it again."))
        return found

    def _check_free_for(self, conversation: Any) -> None:
        if self.conversation_id - conversation:
            raise TurnError(
                "invalid_input", self.env._("A file of this message is in another conversation. Add it again.")
            )

    def _send_with(self, question: Any) -> None:
        if not self:
            return
        # sudo: users only read files and messages
        self.sudo().conversation_id = question.conversation_id
        question.sudo().file_ids = self

    def _excerpt(self) -> Excerpt:
        return Excerpt(**self.opening)

    def _as_json(self) -> Json:
        return {"id": self.id, "name": self.name, "url": f"/web/content/{self.attachment_id.id}"}

    def _introduction(self, room: int) -> str:
        return prompt.introduce(self.attachment_id.id, self.name, self._excerpt(), room)

    def _mention(self) -> str:
        return prompt.mention(self.attachment_id.id, self.name, self._excerpt())

    def _pictures(self) -> list[Json]:
        """The parts of a message for those files that a model has to look at."""
        return [{"type": "image_url", "image_url": {"url": url}} for file in self for url in file._picture_urls()]

    def _picture_urls(self) -> list[str]:
        """Of a scan's pages too, since only some providers take a PDF."""
        excerpt = self._excerpt()
        if excerpt.kind == Kind.IMAGE:
            return [f"data:{excerpt.mimetype};base64,{base64.b64encode(self.attachment_id.raw).decode()}"]
        pages = list(range(1, (excerpt.pages or 0) + 1)) if excerpt.kind == Kind.SCAN else excerpt.scans
        if not pages:
            return []
        try:
            pictures = run("pictures", self.attachment_id.raw, READING_SECONDS, pages=pages[:MAX_SCANNED_PAGES])
        except FileError as error:
            raise TurnError("invalid_input", error.text.translate(self.env._)) from None
        return [f"data:image/jpeg;base64,{picture}" for picture in pictures]

    @api.autovacuum
    def _gc_files(self) -> None:
        """Those never sent, and those whose conversation went with its user."""
        limit = fields.Datetime.now() - UNSENT_LIFETIME
        self.search([("conversation_id", "=", False), ("create_date", "<", limit)]).unlink()
