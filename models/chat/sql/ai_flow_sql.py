from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import psycopg2.errors
from sqlglot import exp

from odoo import fields, models

from ....core.chat.numerals import numerals
from ....core.chat.sql import english, head, statement
from ....core.chat.sql.question import Question
from ....core.chat.sql.table import Table
from ....core.flow import Brief, Events, Json, Outcome, ToolError, ToolResult, TurnError, status
from ....core.llm.assembly import new_call
from ....core.llm.types import Prompt, Reply
from ....core.location.screen import Screen
from ....core.text import to_json
from ....core.tools.context import ToolContext
from ....core.turns.turn import Turn
from ...location.records.access import Access
from ...location.records.read_only import read_only
from . import calls, changes, follow_ups, wording
from .columns import Columns
from .conditions import Unknown
from .mentions import Mentions

ATTEMPTS = 2
PARAMETERS = {"temperature": 0, "max_tokens": 120}


@dataclass(frozen=True)
class Plan:
    context: ToolContext
    question: Question
    table: Table | None  # None where the screen has no rows to ask about
    prompt: str
    status: str
    may_change: bool


@dataclass(frozen=True)
class Answer:
    """A call with its result, or else the model's words. With neither, SAM declines."""

    call: calls.Call | None = None
    result: ToolResult | None = None
    words: str = ""
    unknown: str | None = None  # a text that no row holds
    refusal: str | None = None  # why a change cannot be proposed


class AiFlowSql(models.AbstractModel):
    """The assistant for a small model: it states one query, and the server words the result."""

    _name = "ai.flow.sql"
    _inherit = "ai.flow.assistant"
    _description = "SAM Flow for Small Models"

    def _settings_key(self) -> str:
        return "assistant"

    def _prepare(self, brief: Brief) -> Plan:
        context, text = self._tool_context(brief), brief.request.message
        table, lines = None, [f"{brief.screen.title or 'Odoo'}: no table"]
        if self._has_rows(brief.screen):
            with self._reading():
                if follow_ups.is_follow_up(text) and (earlier := self._earlier_question(brief)):
                    text = follow_ups.merged(earlier, text, partial(self._read_question, brief.screen))
                table = self._read_question(brief.screen, text).table
            lines = [table.describe()]
        question = Question(text)
        if question.has(english.ASKS_FOR_A_DAY):
            lines.append(f"Today is {fields.Date.context_today(self)}.")
        if question.has(english.WANTS_WORDS):
            buttons = [item["label"] for item in brief.introspection["capabilities"] if item["kind"] == "button"]
            lines += [f"Buttons: {', '.join(buttons)}"] if buttons and "how" in text.lower() else []
        prompt = "\n".join([*lines, f"Q: {question.text}"])
        may_change = changes.TOOL in self.env["ai.toolbox"]._offered(context)
        return Plan(context, question, table, prompt, self.env._("Working out the query"), may_change)

    def _has_rows(self, screen: Screen) -> bool:
        is_known = screen.record_id or screen.search_domain is not None
        return bool(is_known and screen.model and Access(self.env).schema(screen.model))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with read_only(self.env, self.env["ai.toolbox"]._timeout()):
                yield
        except psycopg2.errors.QueryCanceled:
            advice = self.env._("These rows take too long to search. Narrow the filter, and ask again.")
            raise TurnError("deadline", advice) from None

    def _read_question(self, screen: Screen, text: str) -> Mentions:
        return Mentions(Columns(Access(self.env), screen), Question(text))

    def _earlier_question(self, brief: Brief) -> str | None:
        question = self.env["ai.message"].browse(brief.question_id)
        earlier = question.conversation_id._questions(1, before=question.id)
        if (earlier.location or {}).get("model") != brief.screen.model:
            return None
        return (earlier.reply_ids[-1:].memo or {}).get("question")

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Answer]:
        question = plan.question
        wants_words = question.has(english.WANTS_WORDS)
        if plan.table and question.has(english.SUMMARY):
            return (yield from cls._act(plan, turn, None))
        if question.has(english.BEYOND_A_QUERY) and not wants_words and not question.has(english.ASKS_FOR_A_CHANGE):
            return Answer()
        yield status(plan.status)
        messages: list[Json] = [*head.MESSAGES, {"role": "user", "content": plan.prompt}]
        answer = Answer()
        for _attempt in range(ATTEMPTS):
            reply = yield from turn.complete(Prompt(messages, parameters=PARAMETERS))
            try:
                return (yield from cls._follow(plan, turn, reply.text))
            except ToolError as error:
                answer = Answer(unknown=error.text if isinstance(error, Unknown) else None)
                remedy = "Reply in words." if wants_words else "Write the corrected SQL."
                messages = [*messages, reply.as_message(), {"role": "user", "content": f"Error: {error}. {remedy}"}]
        return answer

    @classmethod
    def _follow(cls, plan: Plan, turn: Turn, reply: str) -> Events[Answer]:
        """Raises ToolError for a reply that the model may mend."""
        question, tree = plan.question, statement.parse(reply)
        if tree and question.has(english.WANTS_WORDS):
            raise ToolError("this is not a question about the data")
        if isinstance(tree, changes.STATEMENTS) and not plan.may_change:
            return Answer(refusal="")
        if tree:
            return (yield from cls._act(plan, turn, tree)) if plan.table else Answer()
        asks_for_data = question.is_english and question.has(english.ASKS_FOR_DATA)
        # Words must not stand in for a query, nor claim a change.
        needs_sql = asks_for_data or question.has(english.ASKS_FOR_A_CHANGE)
        if (needs_sql and not question.has(english.WANTS_WORDS)) or any(numerals(reply)):
            raise ToolError("words must hold no data")
        return Answer(words=reply.strip())

    @classmethod
    def _act(cls, plan: Plan, turn: Turn, tree: exp.Expr | None) -> Events[Answer]:
        call = turn.step(lambda env: turn.row(env)._flow(plan.context.company_ids)._call_for(plan, tree))
        reply = Reply(calls=[new_call(call.tool, to_json(call.arguments))])
        [result] = yield from cls._use_tools(plan.context, turn, reply)
        if result.failed:
            return Answer(refusal=result.data["error"] if call.tool == changes.TOOL else None)
        return Answer(call, result)

    def _call_for(self, plan: Plan, tree: exp.Expr | None) -> calls.Call:
        assert plan.context.screen
        with self._reading():
            mentions = self._read_question(plan.context.screen, plan.question.text)
            if isinstance(tree, changes.STATEMENTS):
                return changes.change_call(mentions, tree)
            return calls.query_call(mentions, tree)

    def _apply(self, plan: Plan, answer: Answer) -> Outcome:
        if answer.call and answer.call.tool == changes.TOOL:
            return Outcome(self.env._("Here is the change that I propose. Nothing happens until you click Apply."))
        if answer.refusal is not None:
            return Outcome(wording.refuse_change(self.env, answer.refusal), {"declined": True})
        if answer.call and answer.result and (answer.result.data["total"] or not answer.call.is_guess):
            outcome = wording.Wording(self.env, answer.call, answer.result).outcome(plan.question.has(english.DAYS))
            return replace(outcome, memo={"question": plan.question.text})
        if answer.words:
            return Outcome(answer.words)
        return Outcome(wording.decline(self.env, plan.table, answer.unknown), {"declined": True})
