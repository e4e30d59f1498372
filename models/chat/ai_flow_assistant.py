from dataclasses import dataclass
from functools import partial
from typing import Any

from odoo import fields, models
from odoo.tools import get_lang

from ...core.chat import instructions
from ...core.chat.figures import has_new_figures
from ...core.flow import Brief, Events, Json, Outcome, ToolEvent, ToolResult
from ...core.llm import history
from ...core.llm.errors import Fault, ModelError
from ...core.llm.fence import delimit
from ...core.llm.types import Prompt, Reply
from ...core.tools.context import ToolContext
from ...core.turns.turn import Turn

MAX_ROUNDS = 12
MAX_COMPACT_ROUNDS = 3
MAX_CALLS_A_ROUND = 10
# A small local model can ramble until its context is full.
COMPACT_PARAMETERS = {"temperature": 0, "max_tokens": 400}


@dataclass(frozen=True)
class Plan:
    messages: list[Json]
    resumed: list[Json]
    tools: list[Json]
    context: ToolContext


class AiFlowAssistant(models.AbstractModel):
    """A bounded loop in which the model calls the domain's tools until it can answer."""

    _name = "ai.flow.assistant"
    _inherit = ["ai.flow"]
    _description = "SAM Assistant Flow"

    _default_model = "gpt-4.1"

    def _prepare(self, brief: Brief) -> Plan:
        messages = [
            {"role": "system", "content": self._system_prompt(brief.introspection)},
            *history.fit(brief.history, int(self.env["ai.settings"]._number("history_budget"))),
            {"role": "user", "content": brief.request.message},
        ]
        context = self._tool_context(brief)
        return Plan(messages, brief.resumed, self.env["ai.toolbox"]._definitions(context.domain.tools), context)

    def _tool_context(self, brief: Brief) -> ToolContext:
        context = self.env["ai.toolbox"]._tool_context(brief.screen)
        context.is_admitted = True
        return context

    def _system_prompt(self, introspection: Json) -> str:
        env = self.env["ai.location.resolver"]._user_env(introspection["location"]["company_ids"])
        now = fields.Datetime.context_timestamp(self.with_env(env), fields.Datetime.now())
        closing = instructions.closing(
            user=delimit(f"{env.user.name} (id {env.uid})"),
            company=delimit(", ".join(env.companies.mapped("name"))),
            language=get_lang(env).name,
            now=f"{now:%A %Y-%m-%d %H:%M} {env.tz}",
        )
        rules = instructions.COMPACT if env["ai.settings"]._profile().is_small else instructions.FULL
        return f"{rules}\n\n{introspection['prompt_section']}\n{closing}"

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Reply]:
        tail = list(plan.resumed)
        parameters = COMPACT_PARAMETERS if plan.context.profile.is_small else {}
        for rounds_left in reversed(range(MAX_COMPACT_ROUNDS if plan.context.profile.is_small else MAX_ROUNDS)):
            must_answer = not rounds_left or _is_repeating(tail)
            prompt = Prompt(plan.messages, tail, plan.tools, must_answer, parameters, streamed=True)
            reply = yield from turn.complete(prompt)
            if not reply.calls:
                return reply
            if must_answer:
                break
            tail += yield from cls._use_tools(plan, turn, reply)
        raise ModelError(Fault.LOOPING)

    @classmethod
    def _use_tools(cls, plan: Plan, turn: Turn, reply: Reply) -> Events[list[Json]]:
        del reply.calls[MAX_CALLS_A_ROUND:]
        messages = [reply.as_message()]
        labels = turn.step(partial(cls._open_calls, turn, reply, plan.context))
        turn.unsaved_text = ""
        for call, label in zip(reply.calls, labels, strict=True):
            event = ToolEvent(type="tool", id=call["id"], name=call["function"]["name"], label=label, state="running")
            yield event.copy()
            result, changes = turn.step(partial(cls._run_call, turn, call, label, plan.context))
            plan.context.seen.update(result.seen)
            event["state"] = "failed" if result.failed else "done"
            messages.append(history.tool_message(call["id"], result.data))
            yield event
            yield from changes
            turn.client.remaining()
        return messages

    @staticmethod
    def _open_calls(turn: Turn, reply: Reply, context: ToolContext, env: Any) -> list[str]:
        row = turn.row(env)._hold()
        row.question_id._reply(reply.as_message())
        row.tool_calls += len(reply.calls)
        functions = [call["function"] for call in reply.calls]
        return [env["ai.toolbox"]._label(function["name"], function["arguments"], context) for function in functions]

    @staticmethod
    def _run_call(turn: Turn, call: Json, label: str, context: ToolContext, env: Any) -> tuple[ToolResult, list[Json]]:
        """The result is stored in the transaction that made its changes, so a retry never repeats them."""
        row, function = turn.row(env)._hold(), call["function"]
        result: ToolResult = env["ai.toolbox"]._call(function["name"], function["arguments"], context)
        step = {"label": label, "failed": result.failed, "source": result.source, "links": result.links}
        row.question_id._reply(history.tool_message(call["id"], result.data), {**step, "parts": result.parts})
        return result, row._keep_change(result.change, function["name"])

    def _apply(self, plan: Plan, answer: Reply) -> Outcome:
        note = self.env._("The answer was cut off at the model's length limit. Ask me to continue.")
        text = f"{answer.text.rstrip()}\n\n*{note}*" if answer.is_cut_off else answer.text.strip()
        # Not the model's earlier answers: repeating a figure does not make it true.
        given = (message["content"] for message in plan.messages if message["role"] != "assistant")
        return Outcome(text, has_new_figures=not self._record_model and has_new_figures(text, given))


def _is_repeating(tail: list[Json]) -> bool:
    """The same calls with the same results twice in a row: another round would bring nothing new."""
    rounds: list[list] = []
    for message in tail:
        if message["role"] == "assistant":
            rounds.append([call["function"] for call in message.get("tool_calls", [])])
        else:
            rounds[-1].append(message["content"])
    return len(rounds) > 1 and rounds[-1] == rounds[-2]
