from psycopg2.extras import Json

from odoo.sql_db import Cursor
from odoo.tools.sql import column_exists

from odoo.addons.ai_sam_base.core.chat.claims import figures_in
from odoo.addons.ai_sam_base.core.chat.figures import Evidence, check


def migrate(cr: Cursor, version: str) -> None:
    defaults = {"parts": [], "figures": None, "names": []}
    cr.execute("UPDATE ai_message SET step = %s || step WHERE step IS NOT NULL", [Json(defaults)])
    if column_exists(cr, "ai_message", "has_new_figures"):
        _mark_figures(cr)


def _mark_figures(cr: Cursor) -> None:
    """Version 1 warned of a whole answer that had a figure and no query. Now each such figure is marked."""
    cr.execute(
        """SELECT answer.id, answer.content, question.content
           FROM ai_message answer JOIN ai_message question ON question.id = answer.question_id
           WHERE answer.has_new_figures AND NOT EXISTS (
               SELECT FROM ai_message WHERE question_id = question.id AND step ->> 'source' IS NOT NULL
           )"""
    )
    for id_, answer, question in cr.fetchall():
        verdict = check(answer, [Evidence(list(figures_in(question)))])
        cr.execute("UPDATE ai_message SET verdict = %s WHERE id = %s", [Json(verdict.as_json()), id_])
