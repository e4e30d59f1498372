import json
from typing import Any, Literal

from pydantic import BaseModel
from pydantic import ValidationError as BadArguments

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tools import format_date, format_list

from ....core.chat.likeness import queries_in
from ....core.flow import Json, Part, ToolError
from ....core.llm import structured
from ....core.questions.moving_days import MovingDay, written_in
from ....core.text import json_object
from ..ai_message import QUERY_TOOLS
from ..feedback.ai_sam_feedback import meanings_in
from .saved_query import SavedQuery

MAX_NAME_LENGTH = 120
MAX_QUESTIONS = 2000  # of one user
MAX_LINES = 40  # of one user in Today


class _Setting(BaseModel):
    """What a query was asked in. A colleague's page reads it too, so it must have its shape."""

    location: Json
    moving_days: dict[Literal["arguments", "search_domain"], dict[str, MovingDay]]


class AiSamQuestion(models.Model):
    """An answer that is kept as its query, and so runs again with no model."""

    _name = "ai.sam.question"
    _description = "SAM Saved Question"
    _order = "sequence, id desc"

    name = fields.Char(required=True, translate=True)
    sequence = fields.Integer(default=10)
    tool = fields.Selection(QUERY_TOOLS, "Kind of Query", required=True)
    arguments = fields.Json("Query", help='The arguments of the tool. "$me" is the user who runs it.')
    location = fields.Json(readonly=True, help="The screen and the companies that it was asked on.")
    moving_days = fields.Json(readonly=True, help="The days in its query that stand for a period such as this month.")
    follows_calendar = fields.Boolean(
        "Follow the Calendar", default=True, help="Otherwise it keeps the days of the answer that was pinned."
    )
    dates_note = fields.Char("Dates", compute="_compute_dates_note")
    reply_id = fields.Many2one("ai.message", readonly=True, copy=False, ondelete="set null")
    user_id = fields.Many2one(
        "res.users",
        "Owner",
        index=True,
        copy=False,
        ondelete="cascade",
        default=lambda self: self.env.uid,
        help="A question with no owner is everyone's.",
    )
    shared_user_ids = fields.Many2many(
        "res.users",
        "ai_sam_question_shared_rel",
        string="Shared With",
        copy=False,
        domain=[("share", "=", False)],
        help="They see the question's name and filter, and the answer that their own rights give.",
    )
    hidden_user_ids = fields.Many2many(
        "res.users", "ai_sam_question_hidden_rel", string="Hidden By", copy=False, groups=fields.NO_ACCESS
    )
    is_in_today = fields.Boolean("Show in Today", help="As a line with the number of its rows, while it has any.")
    group = fields.Char("Only for Group", help="The XML id of a group. Today shows it to no other user.")

    _reply_unique = models.UniqueIndex("(reply_id) WHERE reply_id IS NOT NULL", "This answer is pinned already.")

    @api.depends("arguments", "location", "moving_days", "follows_calendar")
    @api.depends_context("lang")
    def _compute_dates_note(self) -> None:
        for question in self:
            moving = (question.follows_calendar and question.moving_days) or {}
            texts = {"arguments": question.arguments, "search_domain": (question.location or {}).get("search_domain")}
            fixed: set[str] = set()
            for key, text in texts.items():
                fixed |= written_in(json.dumps(text)) - moving.get(key, {}).keys()
            notes = [self.env._("Its period moves with the calendar.")] if moving else []
            if fixed:
                days = [format_date(self.env, day) if len(day) == len("2026-01-31") else day for day in sorted(fixed)]
                notes.append(self.env._("These dates stay as they are: %s.", format_list(self.env, days)))
            question.dates_note = " ".join(notes)

    @api.constrains("tool", "arguments", "location", "moving_days")
    def _check_arguments(self) -> None:
        for question in self:
            try:
                self.env[f"ai.tool.{question.tool}"]._arguments.model_validate(question._arguments())
                _Setting(location=question.location or {}, moving_days=question.moving_days or {})
            except BadArguments as error:
                raise ValidationError(self.env._("The query does not work. %s", structured.explain(error))) from None

    @api.constrains("tool", "is_in_today")
    def _check_today(self) -> None:
        if any(question.is_in_today and not question._has_rows() for question in self):
            raise ValidationError(self.env._("Today shows only lists and totals, since it counts their rows."))
        for owner in self.filtered("is_in_today").user_id:
            if self.search_count([("user_id", "=", owner.id), ("is_in_today", "=", True)]) > MAX_LINES:
                raise ValidationError(self.env._("A user can add at most %s lines to Today.", MAX_LINES))

    @api.constrains("shared_user_ids")
    def _check_colleagues(self) -> None:
        for user in self.shared_user_ids:
            if not self.env["ai.toolbox"].with_user(user)._may_use():
                raise ValidationError(self.env._("%s has no access to SAM, and so could not see it.", user.name))

    @api.constrains("reply_id")
    def _check_reply(self) -> None:
        self.reply_id.sudo(False).check_access("read")

    @api.constrains("user_id")
    def _check_owner(self) -> None:
        """Record rules are not tested again after a write, and a schedule runs with its owner's rights."""
        for owner in self.user_id:
            if owner != self.env.user and not self.env.user._is_superuser():
                raise AccessError(self.env._("A question cannot be given to another user. Share it instead."))
            if self.search_count([("user_id", "=", owner.id)]) > MAX_QUESTIONS:
                raise ValidationError(self.env._("A user can keep at most %s questions.", MAX_QUESTIONS))
        if not self.env["ai.sam.term"]._may_share() and not all(question.user_id for question in self):
            raise AccessError(self.env._("Only an administrator can give a question to everyone."))

    def write(self, vals: Json) -> Literal[True]:
        super().write(vals)
        if "name" in vals:
            # Only SAM's own lines are translated. A colleague with another language must not see the former name.
            for code in {"en_US", *dict(self.env["res.lang"].get_installed())}:
                owned = self.filtered("user_id").with_context(lang=code)
                super(AiSamQuestion, owned).write({"name": vals["name"]})
        return True

    def copy_data(self, *args: Any, **kwargs: Any) -> list[Json]:
        """A colleague's copy is about the companies that they saw."""
        vals_list, own = super().copy_data(*args, **kwargs), self.env.user._get_company_ids()
        for vals in vals_list:
            location = vals.get("location") or {}
            if company_ids := [id_ for id_ in location.get("company_ids") or () if id_ in own]:
                vals["location"] = location | {"company_ids": company_ids}
        return vals_list

    @api.readonly
    def run(self) -> list[Part]:
        """The answer as it is now, with the caller's rights."""
        self.ensure_one()
        self.check_access("read")
        query = self._query()
        return query.parts(query.call())

    def _arguments(self) -> Json | None:
        """A program may have given them as JSON text."""
        return json_object(self.arguments) if isinstance(self.arguments, str) else self.arguments or {}

    def _has_rows(self) -> bool:
        return self.tool in ("odoo_search", "odoo_aggregate")

    def _query(self) -> SavedQuery:
        location = self.location or {}
        self._check_companies(location.get("company_ids") or [])
        self._check_terms(location.get("company_ids"))
        moving_days = self.moving_days if self.follows_calendar else None
        return SavedQuery(self.env, self.tool, self._arguments() or {}, location, moving_days)

    def _check_companies(self, company_ids: list[int]) -> None:
        """A colleague gets those that they have. For the owner, fewer would change the meaning unnoticed."""
        own = self.env.user._get_company_ids()
        lacking = [id_ for id_ in company_ids if id_ not in own]
        if lacking and (self.user_id == self.env.user or lacking == company_ids):
            raise UserError(self.env._("This question is about a company that you have no access to."))

    def _check_terms(self, company_ids: list[int] | None) -> None:
        """A colleague may lack one of the owner's terms or saved filters, or have another of that name."""
        has_terms = any(query.get("terms") for query in queries_in(self._arguments() or {}))
        if not has_terms or not self.user_id or self.user_id == self.env.user:
            return
        theirs, own = (self.with_user(user)._definitions(company_ids) for user in (self.user_id.id, self.env.uid))
        if theirs != own:
            raise UserError(self.env._("This question uses a term or a saved filter that only its owner has."))

    def _definitions(self, company_ids: list[int] | None) -> list | None:
        try:
            meanings = meanings_in(self._arguments() or {}, self.env["ai.sam.user"]._env(company_ids))
        except (ToolError, AccessError):
            return None
        return [meaning.definition for meaning in meanings]

    def _hide(self, is_hidden: bool) -> None:
        """From this user's Today."""
        self.check_access("read")
        command: Any = fields.Command.link if is_hidden else fields.Command.unlink
        # sudo: a reader may not write the question, and changes only their own place in this list
        self.sudo().hidden_user_ids = [command(self.env.uid)]

    def _leave(self) -> None:
        """It is no longer shared with this user, until its owner shares it again."""
        self.check_access("read")
        # sudo: a reader may not write the question, and changes only their own place in this list
        self.sudo().shared_user_ids = [fields.Command.unlink(self.env.uid)]
