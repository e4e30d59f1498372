import time
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError

from ...core.canvas.client import Client, base_url
from ...core.canvas.deployment import read_execution, webhooks
from ...core.flow import Json
from .errors import for_user
from .workflow_execution import UNFINISHED

FETCHED = 20  # executions at a time
POLL_DELAYS = (0.2, 0.3, 0.5, 1, 1, 2, 2, 3)  # seconds to wait for a test run to end


class WorkflowDeployment(models.Model):
    """A canvas on one n8n server. It is apart from the canvas so that an editor cannot point it at another workflow."""

    _name = "workflow.deployment"
    _description = "Workflow Deployment"
    _rec_name = "n8n_id"
    _hidden_from_sam = ("server", "webhooks")  # together they start the workflow

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, ondelete="cascade")
    server = fields.Char(required=True, groups="ai_sam_base.group_sam_deployer")
    n8n_id = fields.Char("Id in n8n", required=True)
    n8n_version = fields.Char()
    revision = fields.Integer()
    is_active = fields.Boolean()
    webhooks = fields.Json(groups="ai_sam_base.group_sam_deployer")

    _one_for_each_server = models.Constraint("UNIQUE (canvas_id, server)", "This workflow is deployed already.")

    def _server(self) -> str:
        return self.env["ai.settings"]._text("n8n_url")

    def _on_current_server(self) -> models.BaseModel:
        # sudo: anyone who reads a canvas sees its status, but only deployers see the server.
        return self.filtered(lambda deployment: deployment.sudo().server == self._server())

    @api.model
    def _client(self) -> Client:
        """The only way to n8n, so the only place that checks the group."""
        if not self.env.user.has_group("ai_sam_base.group_sam_deployer"):
            raise AccessError(self.env._('Only members of the group "Workflow Deployer" can act on n8n.'))
        key = self.env["ai.settings"]._text("n8n_api_key")
        if not self._server() or not key:
            raise UserError(
                self.env._("No n8n is connected. An administrator sets its URL and API key in Settings > SAM.")
            )
        with for_user(self.env):
            return Client(base_url(self._server()), key)

    def _remote(self) -> Json | None:
        """The workflow as n8n has it now, unless it was never sent or has been deleted there."""
        client = self._client()
        with for_user(self.env):
            return client.workflow(self.n8n_id) if self else None

    def _send(self, canvas: Any, body: Json, remote: Json | None) -> None:
        client = self._client()
        # sudo: deployers send workflows that they cannot edit. The lock keeps two from creating one each.
        canvas.sudo().lock_for_update()
        with for_user(self.env):
            saved = client.save(body, remote["id"] if remote else None)
        values = {
            "n8n_id": saved["id"],
            "n8n_version": saved.get("versionId"),
            "is_active": bool(saved.get("active")),
            "revision": canvas.revision,
            "webhooks": webhooks(saved, saved["id"]),
        }
        # sudo: deployments are written only with what n8n answered.
        deployment = self.sudo()
        if deployment:
            deployment.write(values)
        else:
            deployment.create(values | {"canvas_id": canvas.id, "server": self._server()})

    def _set_active(self, active: bool) -> None:
        with for_user(self.env):
            saved = self._client().set_active(self.n8n_id, active) if active or self._remote() else {}
        self._note(saved)

    def _note(self, remote: Json) -> None:
        listening = webhooks(remote, self.n8n_id) if remote else []
        # sudo: deployments are written only with what n8n answered.
        self.sudo().write({"is_active": bool(remote.get("active")), "webhooks": listening})

    def _refresh(self) -> None:
        self._note(self._remote() or {})
        self._fetch_executions()

    def _fetch_executions(self) -> models.BaseModel:
        """Returns those that are new or were unfinished."""
        client, executions = self._client(), self.env["workflow.execution"]
        with for_user(self.env):
            ids = [str(row["id"]) for row in client.executions(self.n8n_id, FETCHED)]
            known = executions.search([("deployment_id", "=", self.id), ("n8n_id", "in", ids)])
            done = set(known.filtered(lambda execution: execution.status not in UNFINISHED).mapped("n8n_id"))
            found = [read_execution(client.execution(n8n_id)) for n8n_id in reversed(ids) if n8n_id not in done]
        return executions._record(self, known, found)

    def _webhook(self) -> Json:
        self._client()
        if not self.is_active:
            raise UserError(self.env._("Activate the workflow first: n8n answers only for active workflows."))
        if not self.webhooks:
            raise UserError(self.env._("Only a workflow that starts with a Webhook node can be run from here."))
        return self.webhooks[0]

    def _test_run(self, payload: Json) -> tuple[int, str, models.BaseModel]:
        """Calls the webhook. Returns its HTTP status, its answer and the execution, if n8n has saved one."""
        hook = self._webhook()
        self._fetch_executions()
        earlier = self.canvas_id.execution_ids
        with for_user(self.env):
            status, answer = self._client().call_webhook(hook["method"], hook["path"], payload)
        for delay in POLL_DELAYS if status // 100 in (2, 5) else ():
            time.sleep(delay)
            fresh = (self._fetch_executions() - earlier)[:1]
            if fresh and fresh.status not in ("new", "running"):
                break
        return status, answer, (self.canvas_id.execution_ids - earlier).sorted()[:1]
