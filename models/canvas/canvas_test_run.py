import time
import uuid
from typing import Any

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.canvas.client import NoAnswer
from ...core.canvas.errors import N8nError
from ...core.canvas.executions import RunSearch
from ...core.canvas.files import read_json
from ...core.files.limits import MEGABYTE
from ...core.flow import Json
from ..tools.errors import for_user

POLL_DELAYS = (0.2, 0.3, 0.5, 1, 1, 2, 2, 3)  # seconds to wait for a test run to end


class CanvasTestRun(models.TransientModel):
    _name = "canvas.test.run"
    _description = "Test a Workflow"

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, readonly=True, ondelete="cascade")
    payload = fields.Text("Data", default="{}", help="A JSON object: the body of the call, or for GET its query.")
    has_undeployed_changes = fields.Boolean(related="canvas_id.has_undeployed_changes")
    is_edited_in_n8n = fields.Boolean(related="canvas_id.is_edited_in_n8n")
    token = fields.Char(readonly=True, help="Sent with the call, to tell its execution from others.")
    other_runs = fields.Json(readonly=True, help="The ids of executions that are known not to be this call's.")
    http_status = fields.Char("HTTP Status", readonly=True)
    answer = fields.Text(readonly=True)
    trouble = fields.Text(readonly=True, help="Why SAM does not know how the call went.")
    execution_id = fields.Many2one("workflow.execution", readonly=True)
    status = fields.Selection(related="execution_id.status")
    error = fields.Text(related="execution_id.error")
    node_run_ids = fields.One2many(related="execution_id.node_run_ids")

    def action_run(self) -> Json:
        with for_user(self.env):
            payload = read_json(self.ensure_one().payload or "{}", MEGABYTE)
        if not isinstance(payload, dict):
            raise UserError(self.env._('The data must be a JSON object, such as {"amount": 120}.'))
        deployment = self.canvas_id._deployment()
        deployment._refresh_status()
        hook, client = deployment._webhook(), deployment._client()
        self.write(dict.fromkeys(("http_status", "answer", "trouble", "execution_id"), False))
        with for_user(self.env):
            self.write({"token": uuid.uuid4().hex, "other_runs": client.execution_ids(deployment.n8n_id)})
            try:
                status, answer = client.call_webhook(hook["method"], hook["path"], payload, self.token)
                self.write({"http_status": str(status), "answer": answer})
            except NoAnswer as error:  # The workflow may be running all the same.
                self.trouble = error.text.translate(self.env._)
        self._follow(POLL_DELAYS)
        return self._as_dialog()

    def action_refresh(self) -> Json:
        self.ensure_one().trouble = False
        self._follow((0,))
        return self._as_dialog()

    def _follow(self, delays: tuple[float, ...]) -> None:
        """Raises nothing: an error would take back the token of a call that has been made."""
        deployment = self.canvas_id._deployment()
        search = RunSearch(deployment._client(), deployment.n8n_id, self.token, set(self.other_runs or ()))
        search.own_id = self.execution_id.n8n_id or None
        execution = None
        try:
            for delay in delays:
                time.sleep(delay)
                execution = search.look()
                if execution and execution.get("status") not in ("new", "running"):
                    break
        except N8nError as error:
            self.trouble = error.text.translate(self.env._)
        self.other_runs = sorted(search.others)
        if execution:
            self.execution_id = deployment._keep(execution)

    def _as_dialog(self: Any) -> Json:
        return self._get_records_action(name=self.env._("Test Run"), target="new")
