from odoo.models import BaseModel

from ....core.changes.preview import Deed
from ....core.flow import Json, ToolError
from .gate import Gate, Refusal


class Attachment:
    """A copy of a file of the conversation, so that it outlives that, and has the record's readers."""

    def __init__(self, gate: Gate, record: BaseModel, values: Json) -> None:
        self.env = gate.env
        self.file = self.env["ir.attachment"].search([("id", "=", values["id"])])
        if not self.file:
            raise ToolError(self.env._("The file was deleted with its conversation."))
        if not record.has_access("write"):
            raise Refusal(self.env._("You may not attach a file to this record."))

    def describe(self) -> Deed:
        return Deed(kind="attachment", label=self.env._("Attach a file"), text=self.file.name, rows=[])

    def run(self, record: BaseModel) -> BaseModel:
        values = {name: self.file[name] for name in ("name", "raw", "mimetype")}
        copy = record.env["ir.attachment"].create({**values, "res_model": record._name, "res_id": record.id})
        # As the chatter does, so that a bill shows its PDF beside the form.
        if hasattr(record, "_message_set_main_attachment_id"):
            record._message_set_main_attachment_id(copy)
        return copy
