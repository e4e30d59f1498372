from typing import Any

from odoo import api, fields, models

from ...core.blueprint.document import Blueprint

VERSIONS_KEPT = 100


class AiBlueprintVersion(models.Model):
    _name = "ai.blueprint.version"
    _description = "Blueprint Version"
    _order = "id desc"
    _rec_name = "note"

    blueprint_id = fields.Many2one("ai.blueprint", required=True, index=True, ondelete="cascade")
    number = fields.Integer("Version", required=True)
    note = fields.Char("Change")
    step_count = fields.Integer("Steps")
    content = fields.Json(prefetch=False)

    def action_restore(self) -> None:
        self.ensure_one()
        self.blueprint_id._store(Blueprint.from_json(self.content), self.env._("Restored version %s", self.number))

    @api.model
    def _keep(self, record: Any, note: str) -> None:
        """Add a version, unless no more than positions changed since the last."""
        blueprint = record._snapshot()
        versions = self.search([("blueprint_id", "=", record.id)])
        last = Blueprint.from_json(versions[0].content) if versions else Blueprint()
        if last.unplaced() == blueprint.unplaced():
            return
        values = {"number": versions[:1].number + 1, "step_count": len(blueprint.steps), "content": blueprint.to_json()}
        # sudo: users may only read the history, which is written for them.
        self.sudo().create({"blueprint_id": record.id, "note": note, **values})
        versions[VERSIONS_KEPT - 1 :].sudo().unlink()
