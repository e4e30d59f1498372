from typing import Any

from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.flow import Change, Json


class AiChange(models.Model):
    """An edit that SAM made to one of its own records, and the way back."""

    _name = "ai.change"
    _description = "SAM Change"
    _order = "id"

    user_id = fields.Many2one("res.users", required=True, ondelete="cascade", default=lambda self: self.env.uid)
    flow = fields.Char(required=True)
    tool = fields.Char(help="The tool that made the change, if the flow did not make it itself.")
    res_model = fields.Char(required=True)
    res_id = fields.Integer(required=True)
    lines = fields.Json()
    undo_data = fields.Json()
    is_undone = fields.Boolean("Undone")
    summary = fields.Text("Edits", compute="_compute_summary")

    @api.depends("res_model", "res_id")
    @api.depends_context("uid")
    def _compute_display_name(self) -> None:
        for change in self:
            record = self.env.get(change.res_model, self).browse(change.res_id).exists()
            is_readable = record._name == change.res_model and record and record.has_access("read")
            change.display_name = record.display_name if is_readable else self.env._("A record that is gone")

    @api.depends("lines")
    def _compute_summary(self) -> None:
        for change in self:
            change.summary = "\n".join(change.lines or ())

    def action_undo(self) -> None:
        self.undo()

    def undo(self) -> Json:
        self.ensure_one()
        self.check_access("read")
        if self.is_undone:
            raise UserError(self.env._("This change is already undone."))
        if not (record := self.env[self.res_model].browse(self.res_id).exists()):
            raise UserError(self.env._("The record that was changed no longer exists."))
        self._maker()._undo(record, self.undo_data or {})
        # sudo: users only read changes, so that nobody can forge what an undo writes
        self.sudo().is_undone = True
        return self._as_json()

    def _maker(self) -> Any:
        name = f"ai.tool.{self.tool}" if self.tool else f"ai.flow.{self.flow}"
        # Its addon may be gone, and the base refuses.
        return self.env.get(name, self.env["ai.sam.tool"])

    def _keep(self, change: Change | None, flow: str, tool: str | None = None) -> "AiChange":
        if not change:
            return self.browse()
        values = {
            "res_model": change.model,
            "res_id": change.record_id,
            "lines": change.lines,
            "undo_data": change.undo,
        }
        # sudo: as above
        return self.sudo().create({**values, "flow": flow, "tool": tool})

    def _as_json(self) -> Json:
        return {
            "type": "change",
            "id": self.id,
            "model": self.res_model,
            "record_id": self.res_id,
            "lines": self.lines or [],
            "undone": self.is_undone,
        }
