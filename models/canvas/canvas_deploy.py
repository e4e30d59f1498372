from dataclasses import asdict
from typing import Any

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.canvas.deployment import Review, api_body, digest
from ...core.flow import Json


class CanvasDeploy(models.TransientModel):
    _name = "canvas.deploy"
    _description = "Deploy a Workflow"

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, readonly=True, ondelete="cascade")
    digest = fields.Char(readonly=True, help="Of what was reviewed, so that nothing else is deployed.")
    server = fields.Char(readonly=True)
    code = fields.Text("Nodes That Run Code", readonly=True)
    hosts = fields.Text("Hosts Named", readonly=True)
    computed = fields.Text("Address Set at Run Time", readonly=True)
    credentials = fields.Text(readonly=True)
    unknown = fields.Text("Not in the Catalogue", readonly=True)
    problems = fields.Text(readonly=True)
    is_live = fields.Boolean(readonly=True)
    changed_in_n8n = fields.Boolean(readonly=True)

    def _review(self, canvas: Any) -> models.BaseModel:
        body, remote = self._body(canvas)
        survey = canvas._survey()
        review = asdict(Review.of(body, self.env["n8n.simple.node"]._catalogue()))
        review["problems"] = [
            ": ".join(filter(None, (issue.node, issue.text.translate(self.env._))))
            for issue in survey.issues()
            if issue.level == "problem"
        ]
        return self.create(
            {key: "\n".join(lines) or False for key, lines in review.items()}
            | {"canvas_id": canvas.id, "digest": self._digest(canvas, body, remote)}
            | {"server": canvas.deployment_id._client().host, "is_live": bool(remote and remote.get("active"))}
            | {"changed_in_n8n": bool(remote and remote.get("versionId") != canvas.deployment_id.n8n_version)}
        )

    def _body(self, canvas: Any) -> tuple[Json, Json | None]:
        remote = canvas.deployment_id._remote()
        return api_body(canvas._workflow(), canvas.name, remote), remote

    def _digest(self, canvas: Any, body: Json, remote: Json | None) -> str:
        return digest(
            [body, canvas.deployment_id._client().url, remote and (remote.get("versionId"), remote.get("active"))]
        )

    def action_confirm(self) -> None:
        canvas = self.ensure_one().canvas_id
        body, remote = self._body(canvas)
        if self._digest(canvas, body, remote) != self.digest:
            raise UserError(self.env._("The workflow has changed since this review. Close it and deploy again."))
        canvas.deployment_id._send(canvas, body, remote)
