from odoo.api import Environment
from odoo.tools import escape_psql

from .models.keys.res_users_apikeys import KEY_SCOPE
from .models.mcp.res_users_apikeys import SCOPES


def uninstall_hook(env: Environment) -> None:
    """What SAM keeps in Odoo's own tables. Left there, a key would work again after the next installation."""
    env["ir.config_parameter"].search([("key", "=like", f"{escape_psql('ai_sam_base.')}%")]).unlink()
    env["res.users.apikeys"].search([("scope", "in", [KEY_SCOPE, *SCOPES])]).unlink()
    # Their attachments would pass to whoever got the same ids next.
    env["ai.file"].search([]).unlink()
