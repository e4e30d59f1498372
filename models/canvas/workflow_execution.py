from odoo import api, fields, models
from odoo.fields import Command

from ...core.flow import Json

STATUSES = [
    ("new", "Queued"),
    ("running", "Running"),
    ("waiting", "Waiting"),
    ("success", "Succeeded"),
    ("error", "Failed"),
    ("crashed", "Crashed"),
    ("canceled", "Cancelled"),
    ("unknown", "Unknown"),
]
UNFINISHED = ("new", "running", "waiting")


class WorkflowExecution(models.Model):
    _name = "workflow.execution"
    _description = "Workflow Execution"
    _order = "started_at desc, id desc"
    # An error can quote whatever a stranger sent to the workflow.
    _hidden_from_sam = ("error", "fingerprint")

    deployment_id = fields.Many2one("workflow.deployment", required=True, ondelete="cascade")
    canvas_id = fields.Many2one(related="deployment_id.canvas_id", store=True, index=True)
    n8n_id = fields.Char("Id in n8n", required=True)
    status = fields.Selection(STATUSES, required=True)
    mode = fields.Char("Started By")
    started_at = fields.Datetime("Started")
    stopped_at = fields.Datetime("Ended")
    error = fields.Text()
    fingerprint = fields.Char(help="Of the version that ran, so that it is not shown on another.")
    node_run_ids = fields.One2many("workflow.execution.node", "execution_id", "Nodes")

    _n8n_id_unique = models.Constraint("UNIQUE (deployment_id, n8n_id)", "This execution has been fetched already.")

    @api.depends("canvas_id.name", "n8n_id")
    def _compute_display_name(self) -> None:
        for execution in self:
            execution.display_name = f"{execution.canvas_id.name} #{execution.n8n_id}"

    def _record(self, deployment: models.BaseModel, run: Json) -> models.BaseModel:
        nodes = [Command.create(_with_known_status(node)) for node in run.pop("nodes")]
        values = _with_known_status(run) | {"deployment_id": deployment.id, "node_run_ids": [Command.clear(), *nodes]}
        # sudo: executions are written only with what n8n answered.
        stored = self.sudo().search([("deployment_id", "=", deployment.id), ("n8n_id", "=", run["n8n_id"])])
        if stored:
            stored.write(values)
        return (stored or stored.create(values)).with_env(self.env)


def _with_known_status(values: Json) -> Json:
    return values if values["status"] in dict(STATUSES) else values | {"status": "unknown"}
