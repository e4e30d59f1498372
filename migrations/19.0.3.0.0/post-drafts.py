from odoo.sql_db import Cursor

DELETED = 2**31 - 1  # counts like the id of a blueprint, and is none


def migrate(cr: Cursor, version: str) -> None:
    """The count of new blueprints moves to the turns that drafted them. Odoo would keep its table."""
    cr.execute(
        """UPDATE ai_turn SET drafted_blueprint = coalesce(draft.blueprint_id, %s)
           FROM ai_blueprint_draft draft
           WHERE ai_turn.id = (
               SELECT max(id) FROM ai_turn
               WHERE user_id = draft.user_id AND flow = 'blueprint' AND date_trunc('second', create_date) <= draft.date
           )""",
        [DELETED],
    )
    cr.execute("DROP TABLE ai_blueprint_draft")
