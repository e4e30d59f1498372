from collections.abc import Sequence
from typing import Any

from odoo import api, fields, http, models

from odoo.addons.base.models.res_users import check_identity

from ...core.flow import Json
from ...core.mcp import clients, oauth
from ..criteria.res_config_settings import GROUP as CRITERIA_GROUP
from ..mcp.res_users_apikeys import READ_SCOPE, SCOPE, SCOPES
from .res_users_apikeys import KEY_SCOPE

UNSCOPED = "all"
DEFAULT_DAYS = 90


class ResUsersApikeysDescription(models.TransientModel):
    _inherit = "res.users.apikeys.description"

    # Each further value is a key's scope. Its label also describes the key once it is made.
    sam_scope = fields.Selection(
        [
            (UNSCOPED, "For everything that I can do"),
            (KEY_SCOPE, "Only for SAM's criteria chat"),
            (SCOPE, "Only for an assistant that reads and proposes changes"),
            (READ_SCOPE, "Only for an assistant that reads"),
        ],
        "Use",
        default=UNSCOPED,
    )
    sam_obstacle = fields.Char("Why the Key Would Not Work", compute="_compute_sam_obstacle")
    sam_sign_in_url = fields.Char("Address for Signing In", compute="_compute_sam_sign_in_url")

    @api.depends("sam_scope")
    def _compute_sam_sign_in_url(self) -> None:
        known = self.env["ai.oauth.client"]
        self.sam_sign_in_url = False if known._obstacle() else known._base_url() + oauth.RESOURCE

    @api.depends("sam_scope")
    def _compute_sam_obstacle(self) -> None:
        for description in self:
            obstacle = ""
            if description.sam_scope in SCOPES and not self.env["ai.settings"]._serves_mcp():
                obstacle = self.env._("SAM's MCP server is off. An administrator can turn it on in Settings > SAM.")
            elif description.sam_scope == KEY_SCOPE and not self.env.user.has_group(CRITERIA_GROUP):
                obstacle = self.env._("Evaluations are off. An administrator can turn them on in Settings > SAM.")
            description.sam_obstacle = obstacle

    @api.model
    def default_get(self, fields: Sequence[str], *args: Any, **kwargs: Any) -> Json:
        defaults = super().default_get(fields, *args, **kwargs)
        if "duration" in fields and self.env.context.get("default_sam_scope") in (KEY_SCOPE, *SCOPES):
            # With Odoo's one day, the key's program would stop working tomorrow.
            allowed = [int(days) for days, _label in self._selection_duration()]
            defaults["duration"] = str(max(days for days in allowed if days <= DEFAULT_DAYS))
        return defaults

    @check_identity  # After the password prompt, Odoo resumes only a method that bears this mark itself.
    def make_key(self, *args: Any, **kwargs: Any) -> Json:
        scope = self.sam_scope  # Odoo deletes the wizard once it has made the key
        if scope in (UNSCOPED, False):
            return super().make_key(*args, **kwargs)
        label = dict(self.fields_get(["sam_scope"])["sam_scope"]["selection"])[scope]
        action = super(ResUsersApikeysDescription, self.with_context(sam_key_scope=scope)).make_key(*args, **kwargs)
        action["context"]["default_sam_use"] = label
        if scope not in SCOPES:
            return action
        settings = clients.settings(self._sam_mcp_url(), action["context"]["default_key"], self.env.cr.dbname)
        action["context"] |= {f"default_sam_mcp_{name}": text for name, text in settings.items()}
        view = self.env.ref("ai_sam_base.res_users_apikeys_show_view_form_mcp")
        return {**action, "name": self.env._("Connect an Assistant"), "views": [(view.id, "form")]}

    def _sam_mcp_url(self) -> str:
        """Unless it is frozen, the base URL is only where an administrator last logged in."""
        # sudo: system parameters are readable by administrators only
        if self.env["ir.config_parameter"].sudo().get_param("web.base.url.freeze"):
            return f"{self.browse().get_base_url()}/sam/mcp"
        return f"{http.request.httprequest.url_root}sam/mcp"
