import threading
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from odoo import models

from ....core.chat.sql import head, statement
from ....core.chat.sql.decision import MAX_OPTIONS, Attempt, choose, options
from ....core.flow import Brief, Events, Json, Outcome, ToolError, ToolResult, status
from ....core.llm.address import Address
from ....core.llm.assembly import new_call
from ....core.llm.client import Client, outcome
from ....core.llm.errors import ModelError
from ....core.llm.types import Prompt, Reply
from ....core.location.screen import Screen
from ....core.text import to_json
from ....core.tools.context import ToolContext
from ....core.turns.turn import Turn
from ...location.records.access import Access
from ...location.records.read_only import LIVE_SECONDS, read_only
from . import changes, steering, wording
from .calls import Call
from .candidates import attempt_of
from .columns import Columns
from .conditions import Conditions
from .mentions import Mentions
from .prompt import prompt
from .shortcuts import Known, Shortcuts

PARAMETERS = {"temperature": 0, "max_tokens": 120, "logprobs": True}
READ_AHEAD_SECONDS = 60
_reading_ahead = threading.Lock()  # one at a time, so that it never keeps questions waiting for long


@dataclass(frozen=True)
class Plan:
    context: ToolContext
    question: str
    earlier: Json  # the question before it on this screen, and its SQL
    prompts: list[str]  # one for each attempt
    labels: list[str] | None  # of the main columns; None where the screen has no rows to ask about
    status: str
    may_change: bool
    known: Known


@dataclass(frozen=True)
class Answer:
    """A result, a choice of readings, or words of the server's own."""

    kind: str  # result, greeting, menu, change, view, refused or none
    result: ToolResult | None = None
    options: list[Json] = field(default_factory=list)


class AiFlowSql(models.AbstractModel):
    """The assistant for a small model: it writes a query, and the server checks it and words the result."""

    _name = "ai.flow.sql"
    _inherit = "ai.flow.assistant"
    _description = "SAM Flow for Small Models"

    def _settings_key(self) -> str:
        return "assistant"

    def _prepare(self, brief: Brief) -> Plan:
        context, text, earlier = self._tool_context(brief), brief.request.message, self._earlier(brief)
        prompts, labels = [f"No table\nQ: {text}"], None
        known = self._known(brief, context)
        if self._has_rows(brief.screen) and not known.sure:
            mentions = self._mentions(brief.screen, text, context)
            prompts = [prompt(mentions, earlier, is_wide) for is_wide in (False, True)]
            labels = [column.label for column in mentions.table.main[1:]]
        may_change = changes.TOOL in self.env["ai.toolbox"]._offered(context)
        return Plan(context, text, earlier, prompts, labels, self.env._("Working out the query"), may_change, known)

    def _known(self, brief: Brief, context: ToolContext) -> Known:
        access = self.env["ai.data.tool"]._access(context)
        return Shortcuts(access, brief.screen, brief.request.message, context.domain.tools).known()

    def _has_rows(self, screen: Screen) -> bool:
        is_known = screen.record_id or screen.search_domain is not None
        return bool(is_known and screen.model and Access(self.env).schema(screen.model))

    def _mentions(self, screen: Screen, text: str, context: ToolContext) -> Mentions:
        with read_only(self.env, LIVE_SECONDS, [screen.model]):
            return Mentions(Columns(Access(self.env, saved_filters=context.saved_filters), screen), text)

    def _earlier(self, brief: Brief) -> Json:
        question = self.env["ai.message"].browse(brief.question_id)
        earlier = question.conversation_id._questions(1, before=question.id)
        sql = (earlier.reply_ids[-1:].memo or {}).get("sql")
        is_here = all((earlier.location or {}).get(key) == getattr(brief.screen, key) for key in ("model", "record_id"))
        return {"question": earlier.content, "sql": sql} if sql and is_here else {}

    def _reads_ahead(self) -> bool:
        """Only a model of one's own: another would be paid for it."""
        settings = self.env["ai.settings"]
        return not settings._unavailable() and Address.of(settings._base_url()).is_local

    def _read_ahead(self, context_data: Any) -> Iterator[bytes]:
        """Has the model read the start of the coming prompt, which is only the names of columns."""
        if not self.env["ai.toolbox"]._may_use():
            return iter(())
        screen, flow, _record_id = self._locate(context_data)
        if flow._name != self._name or not flow._reads_ahead() or not flow._has_rows(screen):
            return iter(())
        client = Client(flow.env["ai.settings"]._endpoint(flow), READ_AHEAD_SECONDS)
        return _read(client, Columns(Access(flow.env), screen).table.describe())

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Answer]:
        yield status(plan.status)
        if plan.known.sure:
            return (yield from cls._answer_with(plan, turn, plan.known.sure))
        possible = plan.known.possible[:MAX_OPTIONS]
        attempts: list[Attempt] = []
        for text in plan.prompts:
            # On a narrow table the model saw everything at once, and would only repeat itself.
            if not attempts or text != plan.prompts[0]:
                reply = yield from turn.complete(_prompt(text, PARAMETERS))
            command, _space, words = reply.text.strip().partition(" ")
            if command == "HELLO" and not attempts and not possible:
                return Answer("greeting")
            if command == "MENU" and not attempts:
                places = yield from cls._use(plan, turn, Call("odoo_find", {"search": words[:200]}))
                return Answer("menu", places, possible)
            if plan.labels is None:
                break
            if statement.is_change(reply.text) and not plan.may_change:
                return Answer("change")
            found = cls._try_in_step(plan, turn, reply)
            if isinstance(found, Call):
                return Answer("change", (yield from cls._use(plan, turn, found)))
            attempts.append(found)
            best = choose(attempts)
            # A column that the question does not name is a weak rival of a report that it does.
            if best and not (possible and best.is_guess):
                return (yield from cls._answer_with(plan, turn, best.option))
        readings = options(attempts)
        if attempts and not readings and not possible and statement.view_name(reply.text):
            return Answer("view")
        return Answer("none", options=[*possible[: MAX_OPTIONS - bool(readings)], *readings][:MAX_OPTIONS])

    @classmethod
    def _answer_with(cls, plan: Plan, turn: Turn, option: Json) -> Events[Answer]:
        if "refusal" in option:
            return Answer("refused", options=[option])
        result = yield from cls._use(plan, turn, Call(option["tool"], option["arguments"]))
        return Answer("none") if result.failed else Answer("result", result, [option])

    @classmethod
    def _use(cls, plan: Plan, turn: Turn, call: Call) -> Events[ToolResult]:
        reply = Reply(calls=[new_call(call.tool, to_json(call.arguments))])
        [result] = yield from cls._use_tools(plan.context, turn, reply)
        return result

    @staticmethod
    def _try_in_step(plan: Plan, turn: Turn, reply: Reply) -> Attempt | Call:
        return turn.step(lambda env: turn.row(env)._flow(plan.context.company_ids)._try(plan, reply))

    def _try(self, plan: Plan, reply: Reply) -> Attempt | Call:
        """A change as its call. A query is run, with no trace, to see what it gives."""
        assert plan.context.screen
        conditions = Conditions(self._mentions(plan.context.screen, plan.question, plan.context))

        def run(call: Call) -> ToolResult:
            # On a copy, since no model reads these results and they need not count.
            return self.env["ai.toolbox"]._call(call.tool, call.arguments, copy(plan.context))

        try:
            if statement.is_change(reply.text):
                # What was cut off may be its WHERE.
                return Attempt() if reply.is_cut_off else changes.change_call(conditions, statement.parse(reply.text))
            may_steer = steering.TOOL in plan.context.domain.tools
            return attempt_of(conditions, reply, plan.earlier.get("sql", ""), run, may_steer)
        except (ToolError, RecursionError):
            return Attempt()

    def _apply(self, plan: Plan, answer: Answer) -> Outcome:
        env = self.env
        if answer.kind == "result" and answer.result:
            [option] = answer.options
            return replace(wording.Wording(env, option, answer.result).outcome(), memo={"sql": option.get("sql")})
        if answer.kind == "refused":
            return Outcome(wording.literal(answer.options[0]["refusal"]), {"declined": True})
        if answer.options:
            text = env._("I am not sure what you mean. Pick a reading, or ask in other words.")
            return Outcome(text, {"declined": True}, memo={"options": answer.options})
        if answer.kind == "change":
            return wording.of_change(env, answer.result)
        if answer.kind == "view":
            text = env._("I found no way to show that in this view, so I left it as it is.")
            return Outcome(text, {"declined": True})
        if answer.kind == "menu" and answer.result and answer.result.parts:
            return Outcome(env._("These are the nearest places in your menus:"))
        return wording.of_nothing(env, answer.kind, plan.labels)


def _prompt(text: str, parameters: Json) -> Prompt:
    return Prompt([*head.MESSAGES, {"role": "user", "content": text}], parameters=parameters)


def _read(client: Client, start: str) -> Iterator[bytes]:
    if _reading_ahead.acquire(blocking=False):
        try:
            with suppress(ModelError):  # the question itself will report it
                outcome(client.complete(_prompt(start, {"temperature": 0, "max_tokens": 1})))
        finally:
            _reading_ahead.release()
    yield b""
