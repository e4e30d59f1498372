from typing import Any

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.canvas.files import read_json
from ...core.files.limits import MEGABYTE
from ...core.flow import Json
from ..tools.errors import for_user


class CanvasTestRun(models.TransientModel):
    _name = "canvas.test.run"
    _description = "Test a Workflow"

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, readonly=True, ondelete="cascade")
    payload = fields.Text("Data", default="{}", help="A JSON object: the body of the call, or for GET its query.")
    has_undeployed_changes = fields.Boolean(related="canvas_id.has_undeployed_changes")
    is_edited_in_n8n = fields.Boolean(related="canvas_id.is_edited_in_n8n")
    http_status = fields.Char("HTTP Status", readonly=True)
    answer = fields.Text(readonly=True)
    execution_id = fields.Many2one("workflow.execution", readonly=True)
    status = fields.Selection(related="execution_id.status")
    error = fields.Text(related="execution_id.error")
    node_run_ids = fields.One2many(related="execution_id.node_run_ids")

    def action_run(self) -> Json:
        with for_user(self.env):
            payload = read_json(self.ensure_one().payload or "{}", MEGABYTE)
        if not isinstance(payload, dict):
            raise UserError(self.env._('The data must be a JSON object, such as {"amount": 120}.'))
        status, answer, execution = self.canvas_id._deployment()._test_run(payload)
        self.write({"http_status": str(status), "answer": answer, "execution_id": execution.id})
        return self._as_dialog()

    def _as_dialog(self: Any) -> Json:
        return self._get_records_action(name=self.env._("Test Run"), target="new")
