from itertools import pairwise

from odoo import api, fields, models

from ...core.blueprint.document import Blueprint
from ...core.blueprint.hand_edits import HandEdits
from ...core.blueprint.placement import placed_like
from .ai_blueprint import AiBlueprint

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
    is_complete = fields.Boolean("Complete")
    is_by_hand = fields.Boolean("Edited by Hand")

    def action_restore(self) -> None:
        record = self.ensure_one().blueprint_id
        blueprint = placed_like(self._snapshot(), record._snapshot())
        record._store(blueprint, self.env._("Restored version %s", self.number), self.is_complete)

    def _snapshot(self) -> Blueprint:
        return Blueprint.from_json(self.content) if self else Blueprint()

    @api.model
    def _keep(self, record: AiBlueprint, note: str, is_by_hand: bool = False) -> None:
        """Add a version. A move, or a change of Complete, only brings the last one up to date."""
        blueprint = record._snapshot()
        versions = self.search([("blueprint_id", "=", record.id)])
        last = versions[:1]
        values = {"content": blueprint.to_json(), "is_complete": record.is_complete}
        if last._snapshot().unplaced() == blueprint.unplaced():
            # sudo: users may only read the history, which is written for them.
            last.sudo().write(values)
            return
        values |= {"number": last.number + 1, "step_count": len(blueprint.steps), "is_by_hand": is_by_hand}
        # sudo: as above
        self.sudo().create({"blueprint_id": record.id, "note": note, **values})
        versions[VERSIONS_KEPT - 1 :].sudo().unlink()

    @api.model
    def _hand_edits(self, record: AiBlueprint) -> HandEdits:
        versions = self.search([("blueprint_id", "=", record.id)], order="id")
        edits = HandEdits()
        for before, after in pairwise(versions):
            if after.is_by_hand:
                edits.add(before._snapshot(), after._snapshot())
        # A step that was written on its own has no version yet.
        edits.add(versions[-1:]._snapshot(), record._snapshot())
        return edits
