from typing import Any

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.flow import Change, Json


class AiChange(models.Model):
    """An edit that SAM made to one of its own records, and the way back."""

    _name = "ai.change"
    _description = "SAM Change"
    _order = "id"

    user_id = fields.Many2one("res.users", required=True, ondelete="cascade", default=lambda self: self.env.uid)
    question_id = fields.Many2one("ai.message", ondelete="cascade", index="btree_not_null")
    flow = fields.Char(required=True)
    res_model = fields.Char(required=True)
    res_id = fields.Integer(required=True)
    lines = fields.Json()
    undo_data = fields.Json()
    is_undone = fields.Boolean()

    def undo(self) -> Json:
        self.ensure_one()
        self.check_access("read")
        if self.is_undone:
            raise UserError(self.env._("This change is already undone."))
        if not (record := self.env[self.res_model].browse(self.res_id).exists()):
            raise UserError(self.env._("The record that was changed no longer exists."))
        self.env[f"ai.flow.{self.flow}"]._undo(record, self.undo_data or {})
        # sudo: users only read changes, so that nobody can forge what an undo writes
        self.sudo().is_undone = True
        return self._as_json()

    def _keep(self, change: Change | None, flow: str, question: Any = None) -> Any:
        if not change:
            return self.browse()
        values = {
            "res_model": change.model,
            "res_id": change.record_id,
            "lines": change.lines,
            "undo_data": change.undo,
        }
        # sudo: as above
        return self.sudo().create({**values, "flow": flow, "question_id": question.id if question else False})

    def _as_json(self) -> Json:
        return {
            "id": self.id,
            "model": self.res_model,
            "record_id": self.res_id,
            "lines": self.lines or [],
            "undone": self.is_undone,
        }
