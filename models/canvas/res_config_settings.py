from odoo import fields, models

from ...core.canvas.client import base_url
from ..tools.errors import for_user
from .workflow_deployment import GROUP

KEY = "n8n_api_key"


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    group_sam_canvas = fields.Boolean("Workflows", group="ai_sam_base.group_sam_user", implied_group=GROUP)
    sam_n8n_url = fields.Char("n8n URL", config_parameter="ai_sam_base.n8n_url")
    sam_n8n_api_key = fields.Char("n8n API Key", compute="_compute_sam_n8n_api_key", inverse="_inverse_sam_n8n_api_key")
    sam_n8n_has_api_key = fields.Boolean(default=lambda self: bool(self.env["ai.settings"]._text("n8n_api_key")))
    # Not stored, or installing would work the default out for earlier rows, before the catalogue has a table.
    sam_n8n_type_count = fields.Integer(store=False, default=lambda self: self.env["n8n.simple.node"].search_count([]))

    def _compute_sam_n8n_api_key(self) -> None:
        """The key can be replaced, but never read back into a browser."""
        self.sam_n8n_api_key = False

    def _inverse_sam_n8n_api_key(self) -> None:
        for settings in self.filtered("sam_n8n_api_key"):
            self.env["ai.provider.key"]._store(KEY, settings.sam_n8n_api_key, settings.sam_n8n_url or "")
            # The address may have been saved earlier, when there was no key to ask that server with.
            self._follow_n8n_server()
        self.invalidate_recordset(["sam_n8n_api_key"])

    def set_values(self) -> None:
        deployments = self.env["workflow.deployment"]
        former, was_on = deployments._server(), self.default_get(["group_sam_canvas"])["group_sam_canvas"]
        self.env["ai.provider.key"]._bind(KEY, former)
        if self.sam_n8n_url:
            with for_user(self.env):
                self.sam_n8n_url = base_url(self.sam_n8n_url)
        elif self.sam_n8n_has_api_key:
            self.env["ai.provider.key"]._remove(KEY)
        result = super().set_values()
        if self.group_sam_canvas != was_on:
            is_on = [("id", "=", self.env.ref(GROUP).id), ("implied_by_ids", "!=", False)]
            self.env.ref("ai_sam_base.cron_workflow_status").toggle("res.groups", is_on)
        if deployments._server() != former:
            self._follow_n8n_server()
        return result

    def _follow_n8n_server(self) -> None:
        self.env["workflow.deployment"].search([("is_gone", "=", False)])._follow_server()
