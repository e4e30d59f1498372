from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from odoo import models
from odoo.tools import get_lang

from ...core.chat import instructions
from ...core.chat.claims import Glossary, figures_in
from ...core.chat.figures import Evidence, Verdict, check
from ...core.flow import Brief, Events, Json, Outcome, ToolEvent, ToolResult, status
from ...core.llm import history
from ...core.llm.errors import Fault, ModelError
from ...core.llm.types import Prompt, Reply
from ...core.tools.context import ToolContext
from ...core.tools.kinds import Figure
from ...core.turns.turn import Turn
from . import evidence
from .history import as_prompt
from .term_notes import terms_in, told

MAX_ROUNDS = 12
MAX_SMALL_ROUNDS = 3
MAX_CALLS_A_ROUND = 10
# A small local model can ramble until its context is full.
SMALL_PARAMETERS = {"temperature": 0, "max_tokens": 400}


@dataclass(frozen=True)
class Plan:
    messages: list[Json]
    resumed: list[Json]
    tools: list[Json]
    context: ToolContext
    evidence: list[Evidence] | None  # grows with each call; None where figures are not about data
    glossary: Glossary
    said: list[str]  # the model's words before its calls, which the user reads above the answer
    checking: str  # what the user reads while figures are corrected
    terms: list[str] = field(default_factory=list)  # a line for each that the model got only in words


class AiFlowAssistant(models.AbstractModel):
    """A bounded loop in which the model calls the domain's tools until it can answer."""

    _name = "ai.flow.assistant"
    _inherit = ["ai.flow"]
    _description = "SAM Assistant Flow"

    _reads_files = True

    def _prepare(self, brief: Brief) -> Plan:
        question = self.env["ai.message"].browse(brief.question_id)
        context = self._tool_context(brief)
        terms = terms_in(self.env["ai.data.tool"]._access(context), brief.request.message, brief.screen.model)
        notes = self._notes(brief, context) + ([told(terms)] if terms else [])
        messages = as_prompt(self._system_prompt(brief.introspection), question, brief, notes)
        tools = self.env["ai.toolbox"]._definitions(context.domain.tools)
        glossary = self.env["ai.glossary"]._for_screen(brief.screen.model, brief.screen.title)
        said = [one["content"] for one in brief.resumed if one["role"] == "assistant" and one["content"]]
        checking = self.env._("Checking the figures")
        known = self._evidence(brief)
        if known is not None:
            known.append(Evidence([figure for term in terms for figure in figures_in(term.description)]))
        in_words = [f"“{term.name}”: {term.description}" for term in terms if not term.is_applicable]
        return Plan(messages, brief.resumed, tools, context, known, glossary, said, checking, in_words)

    def _notes(self, brief: Brief, context: ToolContext) -> list[str]:
        """What the server adds to this message alone."""
        return []

    def _evidence(self, brief: Brief) -> list[Evidence] | None:
        if self._record_model:
            return None
        messages = self.env["ai.message"]
        questions = messages.browse(brief.earlier_ids) + messages.browse(brief.question_id)
        model = self.env["ai.schema"]._describe(brief.screen.model)
        return [*evidence.of_conversation(questions), evidence.of_screen(brief.introspection, model)]

    def _tool_context(self, brief: Brief) -> ToolContext:
        context = self.env["ai.toolbox"]._tool_context(brief.screen, is_admitted=True)
        question = self.env["ai.message"].browse(brief.question_id)
        context.file_ids = (question.conversation_id if brief.earlier_ids else question).file_ids.attachment_id.ids
        context.question_id, context.document_id = question.id, question._document_id()
        return context

    def _system_prompt(self, introspection: Json) -> str:
        env = self.env["ai.sam.user"]._env(introspection["location"]["company_ids"])
        user, companies = env["ai.location.resolver"]._introduce_user()
        closing = instructions.closing(user, companies, get_lang(env).name)
        tools = env["ai.toolbox"]._available(env["ai.location.domain"]._specs()[introspection["domain"]].tools)
        rules = (
            instructions.COMPACT
            if env["ai.settings"]._profile().is_small
            else instructions.full("odoo_change" in tools)
        )
        return f"{rules}\n\n{introspection['prompt_section']}\n{closing}"

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Reply]:
        tail = list(plan.resumed)
        turn.check_figures = partial(_verdict_on_all, plan)
        plan = replace(plan, context=replace(plan.context, unverified=partial(_unverified, plan)))
        reply = yield from cls._converse(plan, turn, tail)
        unverified = _verdict(plan, reply.text).unverified
        # No tool can confirm a figure that was read off a picture. It stays, marked.
        if not unverified or reply.is_cut_off or history.files_in(plan.messages):
            return reply
        turn.unsaved_text = ""
        yield {"type": "retract"}
        yield status(plan.checking)
        tail += [reply.as_message(), {"role": "user", "content": instructions.correction(unverified)}]
        try:
            return (yield from cls._converse(plan, turn, tail))
        except ModelError:
            # An answer with marked figures is worth more than an error.
            return reply

    @classmethod
    def _converse(cls, plan: Plan, turn: Turn, tail: list[Json]) -> Events[Reply]:
        """Adds the calls and their results to ``tail``."""
        is_small = plan.context.profile.is_small
        for rounds_left in reversed(range(MAX_SMALL_ROUNDS if is_small else MAX_ROUNDS)):
            must_answer = not rounds_left or _is_repeating(tail)
            parameters = SMALL_PARAMETERS if is_small else {}
            prompt = Prompt(plan.messages, list(tail), plan.tools, must_answer, parameters, streamed=True)
            reply = yield from cls._next_reply(turn, prompt)
            if not reply.calls:
                return reply
            if must_answer:
                break
            results = yield from cls._use_tools(plan.context, turn, reply)
            tail.append(reply.as_message())
            plan.said.extend([reply.text] if reply.text else [])
            for call, result in zip(reply.calls, results, strict=True):
                tail.append(history.tool_message(call["id"], result.data))
                if plan.evidence is not None:
                    plan.evidence.insert(0, evidence.of_result(result))
        raise ModelError(Fault.LOOPING)

    @classmethod
    def _next_reply(cls, turn: Turn, prompt: Prompt) -> Events[Reply]:
        return turn.complete(prompt)

    @classmethod
    def _use_tools(cls, context: ToolContext, turn: Turn, reply: Reply) -> Events[list[ToolResult]]:
        del reply.calls[MAX_CALLS_A_ROUND:]
        results = []
        turn.tool_calls += len(reply.calls)
        labels = turn.step(partial(cls._label_calls, reply, context))
        for call, label in zip(reply.calls, labels, strict=True):
            event = ToolEvent(type="tool", id=call["id"], name=call["function"]["name"], label=label, state="running")
            yield event.copy()
            result, changes = turn.step(partial(cls._run_call, turn, reply, call, label, context))
            turn.unsaved_text = ""
            context.seen.update(result.seen)
            event["state"] = "failed" if result.failed else "done"
            results.append(result)
            yield event
            yield from changes
            turn.client.remaining()
        return results

    @staticmethod
    def _label_calls(reply: Reply, context: ToolContext, env: Any) -> list[str]:
        toolbox = env["ai.sam.user"]._env(context.company_ids)["ai.toolbox"]
        functions = [call["function"] for call in reply.calls]
        return [toolbox._label(function["name"], function["arguments"], context) for function in functions]

    @staticmethod
    def _run_call(
        turn: Turn, reply: Reply, call: Json, label: str, context: ToolContext, env: Any
    ) -> tuple[ToolResult, list[Json]]:
        """The result is stored in the transaction that made its changes, so a retry never repeats them."""
        row, messages, function = turn.row(env)._hold(turn), env["ai.message"], call["function"]
        exchange = row._exchange()
        result: ToolResult = env["ai.toolbox"]._call(function["name"], function["arguments"], context)
        request = [reply.as_message()] if call is reply.calls[0] else []
        if request and reply.text and turn.check_figures:
            request[0]["verdict"] = turn.check_figures(reply.text)
        step = AiFlowAssistant._step_of(result, label)
        messages._reply(exchange, *request, {**history.tool_message(call["id"], result.data), "step": step})
        if turn.is_due:
            row._hold(turn)
        return result, row._keep_change(result.change, function["name"])

    @staticmethod
    def _step_of(result: ToolResult, label: str) -> Json:
        figures = None if result.figures is None else [Figure.load(one).as_json() for one in set(result.figures)]
        step = {"label": label, "failed": result.failed, "source": result.source, "links": result.links}
        return step | {"parts": result.parts, "figures": figures, "names": result.names}

    def _apply(self, plan: Plan, answer: Reply) -> Outcome:
        note = self.env._("The answer was cut off at the model's length limit. Ask me to continue.")
        text = f"{answer.text.rstrip()}\n\n*{note}*" if answer.is_cut_off else answer.text.strip()
        return Outcome(text, verdict=_verdict_on_all(plan, text), memo={"terms": plan.terms} if plan.terms else None)


def _verdict(plan: Plan, text: str) -> Verdict:
    return Verdict() if plan.evidence is None else check(text, plan.evidence, plan.glossary)


def _unverified(plan: Plan, text: str) -> list[str]:
    return _verdict(plan, text).unverified


def _verdict_on_all(plan: Plan, text: str) -> Json:
    return _verdict(plan, "\n\n".join([*plan.said, text])).as_json()


def _is_repeating(tail: list[Json]) -> bool:
    """The same calls with the same results twice in a row: another round would bring nothing new."""
    rounds: list[list] = []
    for message in tail:
        if message["role"] == "assistant":
            rounds.append([call["function"] for call in message.get("tool_calls", [])])
        elif message["role"] == "tool":
            rounds[-1].append(message["content"])
    return len(rounds) > 1 and rounds[-1] == rounds[-2]
