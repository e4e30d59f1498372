import json
from dataclasses import replace
from typing import Any

from odoo import models

from ...core.flow import Brief, Event, Json
from ...core.turns.turn import Turn
from ..chat.ai_flow_assistant import Plan


class AiFlowCanvas(models.AbstractModel):
    """The assistant's loop. Its location also holds the revision that the model last saw, for canvas_edit to check."""

    _name = "ai.flow.canvas"
    _inherit = "ai.flow.assistant"
    _description = "SAM Canvas Flow"

    _record_model = "canvas"

    def _find_record(self, location: Json) -> int | None:
        return self.env["canvas"]._at(location).id or None

    def _prepare(self, brief: Brief) -> Plan:
        plan, canvas = super()._prepare(brief), self.env["canvas"].browse(brief.record_id)
        # The node that a chat is about may be removed during the turn; its canvas stays.
        place = {"model": canvas._name, "record_id": canvas.id, "revision": canvas.revision}
        return replace(plan, location=plan.location | place)

    @classmethod
    def _run_call(cls, turn: Turn, call: Json, label: str, location: Json, env: Any) -> tuple[Json, list[Event]]:
        message, events = super()._run_call(turn, call, label, location, env)
        location["revision"] = json.loads(message["content"]).get("revision", location["revision"])
        return message, events

    def _undo(self, record: Any, undo: Json) -> None:
        record._revert(undo)
