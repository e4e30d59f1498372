import json
import re
from typing import Any, Literal

from odoo import api, fields, models, tools
from odoo.exceptions import UserError

from ....core.chat.likeness import Verified, queries_in
from ....core.chat.sql import language
from ....core.chat.sql.question import Question
from ....core.flow import Json, ToolResult
from ....core.location.place import as_context
from ....core.text import json_object
from ....core.tools.arguments import QueryArguments
from ....core.tools.context import ToolContext
from ....core.tools.terms import Meaning
from ...location.records.access import Access
from ...tools.query.terms import Terms
from ..ai_message import QUERY_TOOLS
from ..sql.wording import Wording

# An edit of one of these is a new claim, which nobody has verified.
VERIFIED_FIELDS = {"name", "wordings", "tool", "arguments", "is_for_anywhere"}
MAX_TRIED_ROWS = 10


class AiSamFeedback(models.Model):
    """One exchange that its user sent to the administrators, and the query that they verified for it."""

    _name = "ai.sam.feedback"
    _inherit = ["ai.cached.mixin"]
    _description = "SAM Feedback"
    _order = "id desc"

    name = fields.Char("Question", required=True)
    wordings = fields.Text("Other Wordings", help="Questions that ask the same, one a line.")
    user_id = fields.Many2one("res.users", "Sent By", readonly=True, ondelete="cascade")
    comment = fields.Text("What Was Wrong", readonly=True)
    answer = fields.Text(readonly=True)
    place = fields.Char("Asked On", readonly=True)
    location = fields.Json(readonly=True)
    is_for_anywhere = fields.Boolean(
        "On Any Screen", default=True, help="Otherwise it answers only on a screen like the one where it was asked."
    )
    tool = fields.Selection(QUERY_TOOLS, "Kind of Query")
    arguments = fields.Text("Query", help='The arguments of the tool, as JSON. "$me" is the user who asks.')
    terms = fields.Json(readonly=True, copy=False, help="What the query's terms meant when it was verified.")
    state = fields.Selection(
        [("new", "New"), ("verified", "Verified")], default="new", required=True, readonly=True, copy=False
    )

    def write(self, vals: Json) -> Literal[True]:
        return super().write({"state": "new", **vals} if VERIFIED_FIELDS & vals.keys() else vals)

    def action_try(self) -> Json:
        """Shows what the query gives the administrator, and stores none of it."""
        result, context = self._run()
        option = {"label": self.name, "tool": self.tool, "arguments": self._verified().call_for(self.env.uid)}
        source = result.source or {}
        lines = [source.get("label", ""), *source.get("cautions", ())]
        if tables := [part for part in result.parts if part["type"] == "table"]:
            rows = [*tables[0]["rows"][:MAX_TRIED_ROWS], *tables[0]["totals"]]
            lines += [" | ".join(cell["text"] for cell in row) for row in rows]
        else:
            env = self.env["ai.sam.user"]._env(context.company_ids)
            lines += [f"{label} {text}".strip() for label, text in Wording(env, option, result).values()]
        params = {"title": self.env._("Result"), "message": "\n".join(lines), "className": "text-prewrap"}
        return {"type": "ir.actions.client", "tag": "display_notification", "params": params | {"sticky": True}}

    def action_verify(self) -> None:
        _result, context = self._run()
        self._check_days()
        meanings = meanings_in(self._verified().arguments, self.env["ai.sam.user"]._env(context.company_ids))
        if own := [meaning.name for meaning in meanings if meaning.user_ids]:
            raise UserError(self.env._("Only you have the term “%s”. Share it, or write its filter out.", own[0]))
        self.write({"state": "verified", "terms": [meaning.definition for meaning in meanings]})

    def _run(self) -> tuple[ToolResult, ToolContext]:
        self.ensure_one()
        self.check_access("write")
        if not self.tool or json_object(self.arguments or "") is None:
            raise UserError(self.env._("Choose the kind of query, and write its arguments as one JSON object."))
        verified, toolbox = self._verified(), self.env["ai.toolbox"]
        if verified.uses_screen and self.is_for_anywhere:
            raise UserError(self.env._('A query for any screen needs the scope "all".'))
        screen = verified.uses_screen and self.env["ai.location.resolver"]._locate(as_context(self.location or {}))
        context = toolbox._tool_context(screen or None, is_admitted=True)
        result = toolbox._call(self.tool, verified.call_for(self.env.uid), context)
        if result.failed:
            raise UserError(self.env._("The query does not work. %s", result.data["error"]))
        return result, context

    def _check_days(self) -> None:
        """The query for "last month" must move on with the calendar."""
        question, today = Question(self.name), fields.Date.context_today(self)
        periods = list(language.periods(question, [language.ENGLISH, language.language_of(self.name)], today, 1))
        if periods and (day := re.search(r"\d{4}-\d\d-\d\d", self.arguments)):
            raise UserError(
                self.env._(
                    "The question says “%(words)s”, but the query has the fixed day %(day)s. "
                    'Write it from today: "today -7d", or "today =1d" for the first of the month.',
                    words=question.quote(periods[0].span),
                    day=day[0],
                )
            )

    def _verified(self) -> Verified:
        arguments, location = json.loads(self.arguments), self.location or {}
        arguments.pop("show", None)
        if isinstance(arguments.get("tables"), str):  # as some models send them
            arguments["tables"] = json_object(arguments["tables"])
        for query in queries_in(arguments):
            query.setdefault("scope", "all")  # the default would depend on where it is asked
        questions = tuple(filter(str.strip, [self.name, *(self.wordings or "").splitlines()]))
        place = (location.get("model"), location.get("record_id"))
        return Verified(questions, self.tool, arguments, self.is_for_anywhere, *place, self.terms or [])

    @api.model
    @tools.ormcache()
    def _all_verified(self) -> tuple[Verified, ...]:
        # sudo: an administrator verified these for everyone; each runs with the rights of the user who asks
        found: Any = self.sudo().search_fetch([("state", "=", "verified")])
        return tuple(one._verified() for one in found if json_object(one.arguments or ""))


def meanings_in(arguments: Json, env: api.Environment) -> list[Meaning]:
    """The terms of a call that works, as this user has them."""
    access = Access(env)
    given = [{"model": query["model"], "terms": query.get("terms") or []} for query in queries_in(arguments)]
    queries = [QueryArguments.model_validate(query) for query in given]
    return [Terms(access).apply(name, access.require(one.model)).meaning for one in queries for name in one.terms]
