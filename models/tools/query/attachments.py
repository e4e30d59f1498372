"""Which files a call may reach: those of records that it may read, and those of its own conversation."""

from typing import Any

from odoo import fields
from odoo.models import BaseModel

from ....core.files.limits import check_size
from ....core.flow import Json, ToolError
from ....core.location.url import to_id
from ....core.parts import Source
from ....core.secrets import strip_tokens
from ....core.text import shorten
from ....core.tools.context import ToolContext
from ...location.records.access import MAX_NAME_LENGTH, Access
from .sources import source

MAX_LISTED = 20


class Attachments:
    def __init__(self, access: Access, context: ToolContext) -> None:
        self.access = access
        self.env = access.env
        self.uploads = context.file_ids
        described = self.env["ai.schema"]._describe("ir.attachment")
        self.are_excluded = not described or not {"name", "raw", "datas"} <= described.fields.keys()

    def add_to(self, model: str, rows: list[Json]) -> None:
        """Each record's newest ones."""
        if self.are_excluded:
            return
        ids = [row["id"] for row in rows]
        domain = [("res_model", "=", model), ("res_id", "in", ids), ("res_field", "in", self._holders(model))]
        found = self.env["ir.attachment"].search_fetch(domain, ["name", "res_id"], order="id desc")
        by_record = found.grouped("res_id")
        for row in rows:
            files = by_record.get(row["id"], ())
            row["attachments"] = [{"id": file.id, "name": name_of(file)} for file in files[:MAX_LISTED]]
            if len(files) > MAX_LISTED:
                row["attachments_in_all"] = len(files)

    def require(self, id_: int) -> Any:
        found = self.env["ir.attachment"].search([("id", "=", to_id(id_) or 0)])
        if not found or not (found.id in self.uploads or self._is_in_reach(found)):
            raise ToolError(f"Attachment {id_} is not among those this user can see. odoo_read lists a record's.")
        if found.type == "url":
            raise ToolError(f"{name_of(found)!r} is a link to a web address, not a file. SAM fetches nothing.")
        check_size(found.file_size)
        return found

    def source(self, attachment: BaseModel) -> Source:
        name = name_of(attachment)
        found = source(self.env, name, attachment._name, [["id", "=", attachment.id]], 1, {})
        return found | {"label": name, "url": f"/web/content/{attachment.id}"}

    def _is_in_reach(self, attachment: Any) -> bool:
        model = attachment.res_model
        if self.are_excluded or not model or not self.access.schema(model):
            return False
        record = self.env[model].browse(attachment.res_id).exists()
        return bool(record) and record.has_access("read") and attachment.res_field in self._holders(model)

    def _holders(self, model: str) -> list[str | bool]:
        """No field, as in the chatter, or a file field that is not hidden. A picture's many sizes are left out."""
        shown, every = self.access.require(model).fields, self.env[model]._fields
        return [False, *(name for name in shown if type(every.get(name)) is fields.Binary)]


def name_of(attachment: Any) -> str:
    return shorten(strip_tokens(attachment.name), MAX_NAME_LENGTH)
