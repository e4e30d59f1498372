import json
from pathlib import Path

from odoo.sql_db import Cursor


def migrate(cr: Cursor, version: str) -> None:
    _open_domains_to_upgrades(cr)
    cr.execute("ALTER TABLE ai_change ADD COLUMN IF NOT EXISTS tool varchar")
    cr.execute("UPDATE ai_change SET tool = 'canvas_edit' WHERE flow = 'canvas' AND res_model = 'canvas'")


def _open_domains_to_upgrades(cr: Cursor) -> None:
    """Version 1 kept no record of what it shipped, so ``domains.json`` has it."""
    cr.execute("ALTER TABLE ai_location_domain ADD COLUMN IF NOT EXISTS shipped jsonb")
    shipped = json.loads(Path(__file__).with_name("domains.json").read_text(encoding="utf-8"))
    for name, values in shipped.items():
        cr.execute(
            """WITH opened AS (
                   UPDATE ir_model_data SET noupdate = false WHERE module = 'ai_sam_base' AND name = %s RETURNING res_id
               )
               UPDATE ai_location_domain SET shipped = %s FROM opened WHERE id = opened.res_id""",
            [name, json.dumps(values)],
        )
