"""Finding a conversation again."""

from odoo import models
from odoo.fields import Domain
from odoo.tools import SQL, Query

COMBINING_MARKS = r"[\u0300-\u036f]"
# Unicode does not take these apart.
STROKED, UNSTROKED = "øłđı", "oldi"


def mentioning(text: str) -> Domain:
    """Conversations with this text in their name, in what was said, or in the name of a place where it was asked."""

    def is_in_name(conversations: models.BaseModel, alias: str, query: Query) -> SQL:
        return _contains(conversations._field_to_sql(alias, "name", query), text)

    def is_in_message(messages: models.BaseModel, alias: str, query: Query) -> SQL:
        content = messages._field_to_sql(alias, "content", query)
        place = SQL("%s ->> 'label'", messages._field_to_sql(alias, "location", query))
        return SQL("(%s OR %s)", _contains(content, text), _contains(place, text))

    said = Domain("role", "!=", "tool") & Domain.custom(to_sql=is_in_message)
    return Domain.custom(to_sql=is_in_name) | Domain("message_ids", "any", said)


def _contains(whole: SQL, text: str) -> SQL:
    return SQL("strpos(%s, %s) > 0", _plain(whole), _plain(SQL("%s", text)))


def _plain(text: SQL) -> SQL:
    """Without case or accents. Odoo's ``ilike`` ignores accents only where PostgreSQL has the extension unaccent."""
    unmarked = SQL("regexp_replace(normalize(%s, NFKD), %s, '', 'g')", text, COMBINING_MARKS)
    return SQL("translate(lower(%s), %s, %s)", unmarked, STROKED, UNSTROKED)
