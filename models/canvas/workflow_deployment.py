import logging

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError

from ...core.canvas.addresses import webhooks
from ...core.canvas.api_body import own_settings
from ...core.canvas.client import Client, Refused, base_url, same_server
from ...core.canvas.executions import fingerprint_of_run, read_execution
from ...core.flow import Json
from ..tools.errors import for_user
from .canvas import Canvas
from .workflow_execution import UNFINISHED

_logger = logging.getLogger(__name__)

GROUP = "ai_sam_base.group_sam_canvas"
FETCHED = 20  # executions at a time
PROBED = 5  # workflows that a new URL is asked for, to learn whether it is the same n8n


class WorkflowDeployment(models.Model):
    """A canvas on one n8n server. It is apart from the canvas so that an editor cannot point it at another workflow."""

    _name = "workflow.deployment"
    _description = "Workflow Deployment"
    _rec_name = "n8n_id"
    _hidden_from_sam = ("server", "webhooks", "fingerprint")  # the first two start the workflow

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, ondelete="cascade")
    server = fields.Char(required=True, groups="ai_sam_base.group_sam_deployer")
    n8n_id = fields.Char("Id in n8n", required=True)
    n8n_version = fields.Char()
    former_version = fields.Char(help="Of an earlier deployment, which runs on because n8n refused the latest.")
    setting_names = fields.Json(help="Of the workflow's settings that were sent.")
    revision = fields.Integer()
    deployed_name = fields.Char()
    fingerprint = fields.Char()
    is_active = fields.Boolean()
    is_gone = fields.Boolean("Deleted in n8n")
    is_edited = fields.Boolean("Edited in n8n")
    is_unpublished = fields.Boolean("Refused by n8n")
    webhooks = fields.Json(groups="ai_sam_base.group_sam_deployer")

    _one_for_each_server = models.Constraint("UNIQUE (canvas_id, server)", "This workflow is deployed already.")

    def _server(self) -> str:
        return self.env["ai.settings"]._text("n8n_url")

    def _on_current_server(self) -> models.BaseModel:
        server = self._server()
        # sudo: anyone who reads a canvas sees its status, but only deployers see the server.
        found = self.filtered(lambda deployment: same_server(deployment.sudo().server, server))
        return found.sorted(lambda deployment: (deployment.is_active, deployment.id))[-1:]

    def _follow_server(self) -> None:
        """A new URL may be another name of the same n8n. It is, if it has the workflows sent to the old one."""
        server = self._server()
        settled = self.filtered(lambda deployment: same_server(deployment.server, server)).canvas_id
        elsewhere = self.filtered(lambda deployment: deployment.canvas_id not in settled)
        try:
            for deployments in elsewhere.sorted("id desc").grouped("server").values():
                if any(map(type(self)._is_known_to_server, deployments[:PROBED])):
                    moved = deployments - settled.deployment_ids
                    # sudo: deployments are written only with what n8n answered.
                    moved.sudo().server = server
                    settled |= moved.canvas_id
        except UserError as error:
            _logger.info("Deployments stay with their former n8n URL: %s", error)

    def _is_known_to_server(self) -> bool:
        remote = self._remote()
        # Ids alone could agree by chance, as n8n once counted them from 1.
        return bool(remote and (remote.get("versionId") == self.n8n_version or remote["name"] == self.canvas_id.name))

    @api.model
    def _check_deployer(self) -> None:
        if not self.env.user.has_group(GROUP):
            raise UserError(self.env._("Workflows are off. An administrator can turn them on in Settings > SAM."))
        if not self.env.user.has_group("ai_sam_base.group_sam_deployer"):
            raise AccessError(self.env._('Only members of the group "Workflow Deployer" can act on n8n.'))

    @api.model
    def _client(self) -> Client:
        """The only way to n8n, so it checks the groups for all that goes there."""
        self._check_deployer()
        keys = self.env["ai.provider.key"]
        key, host = keys._for("n8n_api_key", self._server()), keys._host("n8n_api_key")
        if self._server() and host and not key:
            raise UserError(
                self.env._(
                    "The saved n8n API key is for %s, and goes to no other host. "
                    "An administrator enters the key for the new URL in Settings > SAM.",
                    host,
                )
            )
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

    def _send(self, canvas: Canvas, body: Json, remote: Json | None) -> str | None:
        """Returns n8n's reason if it has kept this version as a draft, but refuses to publish it."""
        client = self._client()
        # sudo: deployers send workflows that they cannot edit. The lock keeps two from creating one each.
        canvas.sudo().lock_for_update()
        refusal = former_version = None
        with for_user(self.env):
            try:
                saved = client.save(body, remote["id"] if remote else None, canvas._own_id())
            except Refused as error:
                draft = remote and client.workflow(remote["id"])
                if not remote or not draft or draft.get("updatedAt") == remote.get("updatedAt"):
                    raise
                saved, refusal = draft, error.text.translate(self.env._)
                running = _running(draft).get("versionId")
                if running in (self.n8n_version, self.former_version) and running != draft.get("versionId"):
                    former_version = running
        values = {
            "n8n_id": saved["id"],
            "n8n_version": saved.get("versionId"),
            "former_version": former_version,
            "setting_names": list(own_settings(canvas._workflow())),
            "revision": canvas.revision,
            "deployed_name": canvas.name,
            "fingerprint": canvas._fingerprint(),
            **_status(saved, saved.get("versionId"), former_version),
        }
        # sudo: deployments are written only with what n8n answered.
        deployment = self.sudo()
        if deployment:
            deployment.write(values)
        else:
            deployment.create(values | {"canvas_id": canvas.id, "server": self._server()})
        return refusal

    def _set_active(self, active: bool) -> None:
        remote = self._remote()
        if remote:
            with for_user(self.env):
                remote = self._client().set_active(self.n8n_id, active)
        self._note(remote)

    def _note(self, remote: Json | None) -> None:
        # sudo: deployments are written only with what n8n answered.
        deployment, status = self.sudo(), _status(remote, self.n8n_version, self.former_version)
        if status["is_active"] and not deployment.canvas_id.active:
            deployment.canvas_id.active = True  # switched on in n8n, and what runs is never hidden
        if any((deployment[key] or None) != (value or None) for key, value in status.items()):
            deployment.write(status)

    def _refresh_status(self) -> None:
        self._note(self._remote())

    @api.model
    def _cron_refresh_status(self) -> None:
        """Workflows are also switched on and deleted in n8n itself, which tells nobody."""
        deployments = self.search([("is_gone", "=", False)]).canvas_id.mapped("deployment_id")
        self.env["ir.cron"]._commit_progress(remaining=len(deployments))
        for deployment in deployments:
            try:
                deployment._refresh_status()
            except UserError as error:
                _logger.info("The status of workflows was not refreshed: %s", error)
                self.env["ir.cron"]._commit_progress(remaining=0)
                return
            self.env["ir.cron"]._commit_progress(1)

    def _fetch_executions(self) -> None:
        with for_user(self.env):
            ids = self._client().execution_ids(self.n8n_id, FETCHED)
            domain = [("deployment_id", "=", self.id), ("n8n_id", "in", ids), ("status", "not in", UNFINISHED)]
            done = self.env["workflow.execution"].search(domain).mapped("n8n_id")
            for n8n_id in ids:
                if n8n_id not in done:
                    self._keep(self._client().execution(n8n_id))

    def _keep(self, execution: Json) -> models.BaseModel:
        ran = self.fingerprint
        if not ran or execution.get("workflowVersionId") != self.n8n_version:
            ran = fingerprint_of_run(execution, self.env["n8n.simple.node"]._catalogue())
        return self.env["workflow.execution"]._record(self, read_execution(execution) | {"fingerprint": ran})

    def _webhook(self) -> Json:
        self._client()
        if not self.is_active:
            raise UserError(self.env._("Activate the workflow first: n8n answers only for active workflows."))
        if not self.webhooks:
            raise UserError(self.env._("Only a workflow that starts with a Webhook node can be run from here."))
        return self.webhooks[0]


def _running(remote: Json) -> Json:
    """n8n runs the published version, while its editor may hold a later draft."""
    return remote.get("activeVersion") or remote


def _status(remote: Json | None, deployed_version: str | None, former_version: str | None) -> Json:
    if not remote:
        return {"is_gone": True, "is_active": False, "is_edited": False, "is_unpublished": False, "webhooks": []}
    running = _running(remote)
    is_former = bool(former_version) and running.get("versionId") == former_version
    return {
        "is_gone": False,
        "is_active": bool(remote.get("active")),
        "is_edited": bool(deployed_version) and running.get("versionId") != deployed_version and not is_former,
        "is_unpublished": is_former,
        "webhooks": webhooks(running["nodes"], remote["id"]),
    }
