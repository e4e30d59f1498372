from odoo.sql_db import Cursor


def migrate(cr: Cursor, version: str) -> None:
    """Odoo keeps the table of a model that is gone. This one held an hour's counts, which turns now carry."""
    cr.execute("DROP TABLE IF EXISTS ai_blueprint_draft")
