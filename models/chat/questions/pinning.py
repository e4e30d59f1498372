"""From a query in a conversation to the values of a saved question that will mean the same later."""

import json
import re
from datetime import datetime, time
from typing import Any

from odoo import fields
from odoo.tools import get_lang

from ....core.chat.likeness import queries_in
from ....core.flow import Json
from ....core.questions.moving_days import Calendar, written_in
from ....core.text import shorten
from ....core.tools.arguments import MAX_ROWS
from .ai_sam_question import MAX_NAME_LENGTH

EARLIER_QUESTIONS = 5
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
# With these, a day's first or last second says the same as the day.
_WHOLE_DAY = {">=": time.min, "<": time.min, "<=": time(23, 59, 59), ">": time(23, 59, 59)}


def can_pin(reply: Any) -> bool:
    """A file goes with its conversation, so a query of one cannot be kept."""
    if not (query := reply._query_as_called()):
        return False
    tables = query["arguments"].get("tables") or {}
    return not any(table.get("attachment") for table in tables.values())


def values_of(reply: Any) -> Json:
    question, query = reply.question_id, reply._query()
    tool, arguments = query["tool"], _whole(query["tool"], query["arguments"])
    location = _location(question, arguments)
    calendar, text = _calendar(reply, tool), json.dumps(arguments)
    earlier = question.conversation_id._questions(EARLIER_QUESTIONS, before=question.id)
    asked = question + earlier.filtered(lambda other: _may_have_named(other, written_in(text)))
    moving_days = {
        "arguments": calendar.moving_in(text, asked.mapped("content")),
        "search_domain": calendar.moving_in(json.dumps(location.get("search_domain"))),
    }
    return {
        "name": shorten(" ".join(question.content.split()), MAX_NAME_LENGTH),
        "tool": tool,
        "arguments": arguments,
        "location": location,
        "moving_days": {key: days for key, days in moving_days.items() if days},
        "reply_id": reply.id,
    }


def _location(question: Any, arguments: Json) -> Json:
    """No more of the screen than the query needs, since colleagues can read it."""
    place = dict(question.location or {})
    if all(query.get("scope", "all") == "all" for query in queries_in(arguments)):
        return {"company_ids": place.get("company_ids")}
    place.pop("label", None)
    # For a filter on a hidden field, the screen has the ids of the rows that matched then.
    domain = place.pop("hidden_filter", place.get("search_domain"))
    return place | {"facets": [], "search_domain": _in_days(question, domain)}


def _may_have_named(question: Any, days: set[str]) -> bool:
    """Not if its own queries were about other days."""
    queries = list(filter(None, (reply._query() for reply in question.reply_ids)))
    return not queries or bool(days & written_in(json.dumps(queries)))


def _whole(tool: str, arguments: Json) -> Json:
    """A list that fitted its page today may not next week. Of a top three, the three are all."""
    arguments = {key: value for key, value in arguments.items() if key not in ("show", "offset")}
    is_limit_meant = "limit" in arguments and (arguments.get("order") or not arguments["limit"])
    if tool in ("odoo_search", "odoo_aggregate") and not is_limit_meant:
        arguments["limit"] = MAX_ROWS
    return arguments


def _calendar(reply: Any, tool: str) -> Calendar:
    """Of the day on which the query was written: a choice waits for its click, while a retry writes anew."""
    question = reply.question_id
    is_chosen = "chosen" in (question.reply_ids[-1:].memo or {})
    written = question if is_chosen else reply
    env = question.env["ai.sam.user"]._env((question.location or {}).get("company_ids"))
    day = fields.Date.context_today(env["base"], written.create_date)
    fiscal = [env["ai.sam.report"]._fiscal_year(day)[0]] if tool == "odoo_report" else []
    return Calendar(day, int(get_lang(env).week_start), [env.lang or "en"], fiscal)


def _in_days(records: Any, domain: Any) -> Any:
    """The web client bounds a period in UTC, which summer time would shift. Odoo reads a day as a local one."""
    if not isinstance(domain, list):
        return domain
    if len(domain) == 3 and isinstance(domain[2], str) and _TIME.fullmatch(domain[2]):
        name, operator, value = domain
        local = fields.Datetime.context_timestamp(records, datetime.fromisoformat(value))
        return [name, operator, str(local.date())] if _WHOLE_DAY.get(operator) == local.time() else domain
    return [_in_days(records, term) for term in domain]
