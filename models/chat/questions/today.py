"""What needs a user now: a count for each of their questions that has rows."""

from functools import partial
from typing import Any

from odoo.api import Environment
from odoo.exceptions import UserError
from odoo.fields import Domain

from ....core.flow import Json, ToolError
from ....core.tools.arguments import QueryArguments
from ...location.records.read_only import LIVE_SECONDS, attempt, read_only
from ...tools.query.rows import Rows

MAX_COUNT = 1000
QUERY_KEYS = {"model", "domain", "terms", "include_archived"}
CONTEXTS: dict[str, Json] = {
    # The list of Odoo's own "My Activities", in which a row opens its document.
    "mail.activity": {"list_view_ref": "mail.mail_activity_view_tree_open_target"},
    "mail.message": {"list_view_ref": "ai_sam_base.mail_message_view_list"},
}


class Today:
    def __init__(self, env: Environment) -> None:
        self.env = env["ai.sam.user"]._env()
        mine = Domain("is_in_today", "=", True) & Domain("user_id", "in", [False, env.uid])
        self.questions = self.env["ai.sam.question"].search(mine)
        # sudo: who hid a line is closed to users; this is only whether they did themselves
        self.hidden = self.questions.filtered(lambda question: env.user in question.sudo().hidden_user_ids)

    def lines(self) -> list[Json]:
        wanted = (self.questions - self.hidden).filtered(self._is_for_user)
        lines = []
        with read_only(self.env, LIVE_SECONDS, [question._arguments().get("model") for question in wanted]):
            for question in wanted:
                # What could not be counted is said to be so: with no line, nothing would seem to wait.
                found = attempt(self.env, partial(self._count, question)) or {"count": None}
                if found["count"] != 0:
                    lines.append({"id": question.id, "name": question.name, **found})
        return lines

    def _is_for_user(self, question: Any) -> bool:
        if question.group and not self.env.user.has_group(question.group):
            return False
        return bool(question.user_id or self.env["ai.schema"]._describe(question._arguments().get("model")))

    def _count(self, question: Any) -> Json:
        try:
            query = question._query()
            context, given = query.context(), query.arguments
            arguments = QueryArguments(**{key: given[key] for key in given.keys() & QueryArguments.model_fields})
            rows = Rows(query.env["ai.data.tool"]._access(context), arguments, context, corrects=True)
        except (ToolError, UserError):
            # One of everyone's may need an app or a field that this user lacks.
            return {"count": None if question.user_id else 0}
        count = rows.records.search_count(rows.domain, limit=MAX_COUNT + 1)
        source = {"name": question.name, "model": rows.model.name, "domain": rows.domain, "view": "list"}
        source["context"] = rows.context | CONTEXTS.get(rows.model.name, {})
        line = {"count": min(count, MAX_COUNT), "is_capped": count > MAX_COUNT, "source": source}
        if rows.scope == "all":  # else its rows depend on a screen, which a model cannot name
            line["query"] = arguments.model_dump(include=QUERY_KEYS, exclude_defaults=True)
        return line
