"""Schedules and alerts. A message and the step to the next run share a transaction, so each run is told once."""

import logging
import time
from datetime import datetime, timedelta
from typing import Any, Literal

import pytz
from babel.dates import get_day_names

from odoo import api, fields, models
from odoo.exceptions import UserError, ValidationError
from odoo.fields import Domain
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY
from odoo.tools import get_lang
from odoo.tools.misc import babel_locale_parse

from ....core.flow import Json
from ....core.questions import repeats
from .alerts import Alert
from .saved_query import TooSlowError, table_in

_logger = logging.getLogger(__name__)

SCHEDULES = [("hourly", "Every Hour"), ("daily", "Every Day"), ("weekly", "Every Week"), ("monthly", "Every Month")]
DEFAULT_PATTERN = datetime(2024, 1, 1, 8)  # a Monday, and the first of a month
QUICK_SECONDS = 1  # a question that takes longer waits until the quick ones are done
# After a run that timed out or crashed, since a busy server or a backup passes.
RETRY_DELAYS = (timedelta(minutes=5), timedelta(minutes=30), timedelta(hours=3))
MAX_ATTEMPTS = len(RETRY_DELAYS) + 1
BATCH = 50


class AiSamQuestion(models.Model):
    _inherit = "ai.sam.question"

    schedule = fields.Selection(SCHEDULES, "Send to Me", copy=False)
    notify = fields.Selection(
        [("always", "Every Time"), ("new_rows", "Only New Rows")], "Send", default="always", required=True
    )
    next_run = fields.Datetime(
        compute="_compute_next_run",
        store=True,
        readonly=False,
        copy=False,
        index="btree_not_null",
        help="Later runs keep its time of day, and its day of the week or of the month.",
    )
    pattern = fields.Char(readonly=True, copy=False, help="The local time of one run, from which the others follow.")
    schedule_note = fields.Char("Schedule", compute="_compute_schedule_note")
    problem = fields.Text("Paused Because", readonly=True, copy=False)
    seen_keys = fields.Json(readonly=True, copy=False, prefetch=False, groups=fields.NO_ACCESS)
    is_slow = fields.Boolean(readonly=True, copy=False)
    attempts = fields.Integer(default=0, readonly=True, copy=False, help="Runs in a row that gave no answer.")

    @api.depends("schedule", "user_id.tz")
    def _compute_next_run(self) -> None:
        for question in self:
            question.next_run = question.schedule and not question.problem and question._following_run()

    @api.depends("schedule", "notify", "pattern", "user_id.tz")
    @api.depends_context("lang")
    def _compute_schedule_note(self) -> None:
        for question in self:
            question.schedule_note = question.schedule and f"{question._when()} {question._what()} {question._where()}"

    @api.constrains("schedule", "user_id")
    def _check_schedule(self) -> None:
        for question in self.filtered("schedule"):
            if "mail.thread" not in self.env:
                raise ValidationError(self.env._("A schedule needs the Discuss app, which sends its messages."))
            if not question.user_id:
                raise ValidationError(self.env._("Only a question with an owner can have a schedule."))

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> Any:
        questions = super().create(vals_list)
        questions.filtered(lambda question: not question.pattern)._keep_pattern()
        return questions

    def write(self, vals: Json) -> Literal[True]:
        is_planned_anew = bool(vals.get("next_run") or "schedule" in vals) and "pattern" not in vals
        if is_planned_anew:
            vals = {**vals, "problem": False, "attempts": 0}
        super().write(vals)
        if vals.keys() & {"tool", "arguments"}:
            # sudo: the field is closed to users; the keys were those of another query's rows
            self.sudo().seen_keys = False
        if vals.get("next_run") and is_planned_anew:
            self._keep_pattern()
        return True

    def action_resume(self) -> None:
        for question in self.filtered("schedule"):
            question.run()  # raises while the cause remains
            question.write({"problem": False, **question._moved_on()})

    def _keep_pattern(self) -> None:
        for question in self.filtered("next_run"):
            question.pattern = str(repeats.to_local(question.next_run, question._zone()))

    def _zone(self) -> pytz.BaseTzInfo:
        return pytz.timezone(self.user_id.tz or "UTC")

    def _pattern(self) -> datetime:
        return datetime.fromisoformat(self.pattern) if self.pattern else DEFAULT_PATTERN

    def _following_run(self) -> datetime:
        return repeats.next_run(self.schedule, self._pattern(), self._zone(), fields.Datetime.now())

    def _moved_on(self) -> Json:
        return {"next_run": self._following_run(), "pattern": self.pattern, "attempts": 0}

    def _when(self) -> str:
        env, pattern, lang = self.env, self._pattern(), get_lang(self.env)
        names = {"time": f"{pattern:%H:%M}", "zone": self._zone().zone}
        if self.schedule == "weekly":
            weekday = get_day_names(locale=babel_locale_parse(lang.code))[pattern.weekday()]
            return env._("Every %(weekday)s at %(time)s (%(zone)s).", weekday=weekday, **names)
        if self.schedule == "monthly":
            return env._("On day %(day)s of each month at %(time)s (%(zone)s).", day=pattern.day, **names)
        if self.schedule == "daily":
            return env._("Every day at %(time)s (%(zone)s).", **names)
        return env._("Every hour.")

    def _what(self) -> str:
        if self.notify == "new_rows":
            return self.env._("You get a message only when there are new rows.")
        return self.env._("You get the answer as a message.")

    def _where(self) -> str:
        owner = self.user_id
        if "notification_type" not in owner or owner.notification_type == "inbox":
            return self.env._("It goes to your inbox in Odoo. For an email, change Notification in your preferences.")
        if not owner.email:
            return self.env._("It cannot reach you until you enter an email address in your preferences.")
        return self.env._("It goes by email to %s.", owner.email)

    @api.model
    def _run_due(self) -> None:
        """The quick ones first. Odoo's cron calls it again for as long as it reports that some remain."""
        due = Domain("schedule", "!=", False) & Domain("next_run", "<=", fields.Datetime.now())
        # sudo: the questions of all users; each runs with its owner's rights
        questions = self.sudo()
        while batch := questions.search(due, limit=BATCH, order="is_slow, next_run, id"):
            for question in batch.filtered(lambda question: not question.is_slow) or batch:
                if not question._attempt():
                    due &= Domain("id", "!=", question.id)
                if not self._commit(1, questions.search_count(due, limit=BATCH)):
                    # Or the rest would wait until the worker next wakes up, a minute later.
                    self.env.ref("ai_sam_base.cron_questions")._trigger()
                    return

    def _commit(self, done: int = 0, remaining: int | None = None) -> bool:
        """Whether the cron has time left. Any other caller's transaction is its own to end."""
        if not self.env.context.get("cron_id"):
            return True
        return self.env["ir.cron"]._commit_progress(done, remaining=remaining) > 0

    def _attempt(self) -> bool:
        """Whether it got anywhere. If not, another process has it, or it waits for the cron's next call."""
        try:
            if not self._lock_if_due():
                return False
            # Counted beforehand, so that a question that kills its worker does not do so for ever.
            self.attempts += 1
            self._commit()
            if not self._lock_if_due():
                return False
            with self.env.cr.savepoint():
                self._run_for_owner()
        except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
            return False
        except Exception:
            _logger.exception("The saved question %s failed", self.id)
            if self.attempts < MAX_ATTEMPTS:
                self._retry_later()
            elif self.attempts > MAX_ATTEMPTS:  # not even the news of its pause could be sent
                env = self.with_context(lang=self.user_id.lang).env
                self.write({"next_run": False, "problem": env._("Its message could not be sent.")})
            return False
        return True

    def _retry_later(self) -> None:
        retry = fields.Datetime.now() + RETRY_DELAYS[self.attempts - 1]
        self.write({"next_run": retry, "pattern": self.pattern})  # later runs keep their own time

    def _lock_if_due(self) -> bool:
        with self.env.cr.savepoint():
            is_locked = bool(self.try_lock_for_update(allow_referencing=True))
        self.invalidate_recordset()
        return is_locked and bool(self.schedule and self.next_run) and self.next_run <= fields.Datetime.now()

    def _run_for_owner(self) -> None:
        owner = self.user_id
        env = self.env(user=owner, context={"lang": owner.lang, "tz": owner.tz or "UTC"}, su=False)
        if not env["ai.sam.user"]._is_internal():  # someone who has left is told nothing
            self.write({"next_run": False, "problem": env._("Its owner is no longer an internal user.")})
            return
        started = time.monotonic()
        try:
            if self.attempts > MAX_ATTEMPTS:
                raise UserError(env._("It failed several times in a row. The server's log may tell why."))
            message = self._message(env)
        except TooSlowError as error:
            if not self.is_slow:  # it had only a quick one's time
                self.write({"is_slow": True, "attempts": 0})
            elif self.attempts < MAX_ATTEMPTS:
                self._retry_later()
            else:
                self._pause(env, str(error))
            return
        except UserError as error:
            self._pause(env, str(error))
            return
        self.write({"is_slow": time.monotonic() - started > QUICK_SECONDS / 2, **self._moved_on()})
        if message:
            self._tell_owner(env, message)

    def _pause(self, env: api.Environment, problem: str) -> None:
        self.write({"next_run": False, "problem": problem, "attempts": 0})
        self._tell_owner(env, {"problem": problem})

    def _message(self, env: api.Environment) -> Json | None:
        """What the message shows, or nothing if an alert has no new row."""
        env["ai.panel"]._check_user()
        query, seconds = self.with_env(env)._query(), None if self.is_slow else QUICK_SECONDS
        if self.notify == "always":
            return {"parts": query.parts(query.call(seconds))}
        news = Alert(query, seconds).news(self.seen_keys or [])
        if news.keys != (self.seen_keys or []):
            self.seen_keys = news.keys
        return {"parts": news.parts, "new_rows": news.count} if news.count else None

    def _tell_owner(self, env: api.Environment, values: Json) -> None:
        """By Odoo's inbox or by email, as the owner's preferences say."""
        parts, name = values.get("parts", []), self.with_context(lang=env.lang).name
        values = {"problem": None, "new_rows": 0, **values, "table": table_in(parts), "base_url": self.get_base_url()}
        values["sources"] = [part for part in parts if part["type"] == "source"]
        body = env["ir.qweb"]._render("ai_sam_base.question_message", values, minimal_qcontext=True)
        # sudo: it comes from OdooBot, and goes to the owner alone
        env["mail.thread"].sudo().message_notify(
            partner_ids=self.user_id.partner_id.ids,
            author_id=self.env.ref("base.partner_root").id,
            subject=env._("Paused: %s", name) if values["problem"] else name,
            body=body,
            email_add_signature=False,
            force_send=False,  # a slow mail server must hold up no question
        )
        if self.user_id.notification_type == "email":
            self.env.ref("mail.ir_cron_mail_scheduler_action")._trigger()
