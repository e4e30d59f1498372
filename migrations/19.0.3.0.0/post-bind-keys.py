from odoo import SUPERUSER_ID, api
from odoo.sql_db import Cursor


def migrate(cr: Cursor, version: str) -> None:
    """Each stored key now belongs to the address in force.

    An endpoint from the environment may be unknown to the process that upgrades. SAM then asks for the key again.
    """
    env = api.Environment(cr, SUPERUSER_ID, {})
    keys, settings = env["ai.provider.key"], env["ai.settings"]
    keys._bind("api_key", settings._base_url())
    keys._bind("n8n_api_key", settings._text("n8n_url"))
