from odoo import SUPERUSER_ID, api
from odoo.sql_db import Cursor


def migrate(cr: Cursor, version: str) -> None:
    """Each stored key now belongs to the address that is stored with it.

    An endpoint from the environment may be unknown to the process that upgrades. Its key is bound when Settings is
    next saved.
    """
    env = api.Environment(cr, SUPERUSER_ID, {})
    for key, address in (("api_key", "base_url"), ("n8n_api_key", "n8n_url")):
        env["ai.provider.key"]._bind(key, env["ai.settings"]._text(address))
