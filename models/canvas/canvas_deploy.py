from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.canvas.addresses import addresses
from ...core.canvas.api_body import MAX_NAME, api_body
from ...core.canvas.deployment import Review
from ...core.canvas.fingerprint import digest
from ...core.canvas.workflow import Workflow
from ...core.flow import Json
from ..tools.errors import for_user
from .canvas import Canvas


class CanvasDeploy(models.TransientModel):
    _name = "canvas.deploy"
    _description = "Deploy a Workflow"

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, readonly=True, ondelete="cascade")
    digest = fields.Char(readonly=True, help="Of what was reviewed, so that nothing else is deployed.")
    revision = fields.Integer(readonly=True)
    sent_name = fields.Char(readonly=True)
    n8n_version = fields.Char(readonly=True, help="What n8n had when this was reviewed.")
    server = fields.Char(readonly=True)
    code = fields.Text("Nodes That Run Code", readonly=True)
    hosts = fields.Text("Hosts Named", readonly=True)
    computed = fields.Text("Address Set at Run Time", readonly=True)
    credentials = fields.Text(readonly=True)
    unknown = fields.Text("Not in the Catalogue", readonly=True)
    problems = fields.Text(readonly=True)
    is_live = fields.Boolean(readonly=True)
    changed_in_n8n = fields.Boolean(readonly=True)

    def _review(self, canvas: Canvas) -> models.BaseModel:
        client = canvas.deployment_id._client()
        canvas.deployment_ids._follow_server()
        deployment = canvas.deployment_id
        remote = deployment._remote()
        if deployment:
            deployment._note(remote)
        if not remote:
            with suppress(UserError):  # the review needs no n8n, and confirming it looks again
                remote = self._left_by_earlier_try(canvas)
        body = self._body(canvas, remote)
        review = asdict(Review.of(body, self.env["n8n.simple.node"]._catalogue()))
        review["problems"] = [*self._problems(canvas)]
        version = remote and remote.get("versionId")
        return self.create(
            {key: "\n".join(lines) or False for key, lines in review.items()}
            | {"canvas_id": canvas.id, "digest": self._digest(canvas, body, remote), "sent_name": body["name"]}
            | {"revision": canvas.revision}
            | {"server": client.host, "is_live": bool(remote and remote.get("active")), "n8n_version": version}
            | {"changed_in_n8n": bool(remote and canvas.state != "draft" and version != deployment.n8n_version)}
        )

    def _problems(self, canvas: Canvas) -> Iterator[str]:
        survey = canvas._survey()
        for issue in survey.issues():
            if issue.level == "problem":
                yield ": ".join(filter(None, (issue.node, issue.text.translate(self.env._))))
        running = self.env["workflow.deployment"].search([("is_active", "=", True), ("canvas_id", "!=", canvas.id)])
        taken = {
            (method, hook["path"]): deployment.canvas_id.name
            for deployment in running.canvas_id.mapped("deployment_id").filtered("is_active")
            for hook in deployment.webhooks or ()
            for method in hook.get("methods", [hook["method"]])
        }
        rivals = {node: taken[address] for node, address in addresses(survey.workflow.nodes) if address in taken}
        for node, other in rivals.items():
            yield self.env._('%(node)s: The active workflow "%(other)s" listens on this path.', node=node, other=other)

    def _left_by_earlier_try(self, canvas: Canvas) -> Json | None:
        """n8n may have stored the workflow though its answer never came, and under the name it had then."""
        client = canvas.deployment_id._client()
        # sudo: the earlier try may have been a colleague's.
        reviews = self.sudo().search([("canvas_id", "=", canvas.id), ("sent_name", "!=", False)])
        with for_user(self.env):
            for name in {canvas.name[:MAX_NAME], *reviews.mapped("sent_name")}:
                if found := client.marked_workflow(name, canvas._own_id()):
                    return found
        return None

    def _body(self, canvas: Canvas, remote: Json | None) -> Json:
        catalogue, former = self.env["n8n.simple.node"]._catalogue(), canvas.deployment_id.setting_names or ()
        return api_body(canvas._workflow(), canvas.name, remote, catalogue, former)

    def _digest(self, canvas: Canvas, body: Json, remote: Json | None) -> str:
        return digest([body, canvas.deployment_id._client().url, bool(remote and remote.get("active"))])

    def _is_unseen(self, remote: Json | None) -> bool:
        """Whether n8n has a version that nobody reviewed, other than the one that a try without answer left."""
        if not remote or remote.get("versionId") == (self.n8n_version or None):
            return False
        theirs = Workflow({"nodes": remote["nodes"], "connections": remote["connections"]})
        return self.canvas_id._fingerprint(theirs) != self.canvas_id._fingerprint()

    def action_confirm(self) -> Json | None:
        canvas = self.ensure_one().canvas_id
        changed = UserError(self.env._("The workflow has changed since this review. Close it and deploy again."))
        if canvas.revision != self.revision:
            raise changed
        remote = canvas.deployment_id._remote() or self._left_by_earlier_try(canvas)
        body = self._body(canvas, remote)
        if self._digest(canvas, body, remote) != self.digest or self._is_unseen(remote):
            raise changed
        refusal = canvas.deployment_id._send(canvas, body, remote)
        if not refusal:
            return None
        if canvas.state == "active":
            message = self.env._("n8n refused to publish this version, so the earlier one runs on. %s", refusal)
        else:
            message = self.env._("n8n refused to publish this version, and the workflow is not running. %s", refusal)
        return canvas._notice(message, then={"type": "ir.actions.act_window_close"})
