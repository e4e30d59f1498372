"""Only the browser learns whether a view changed, and that after the turn. So the model gets no word on it."""

import json
from dataclasses import replace

from odoo import models

from ....core.flow import Events, Json
from ....core.llm import history
from ....core.llm.types import Prompt, Reply
from ....core.turns.turn import Turn
from .ai_tool_odoo_view import STATUS, TOOL

# With any other, the user has asked for more than a view, and needs the model's answer.
STEERING_TOOLS = {TOOL, "odoo_schema"}
# Some questions need no tool. The model sets their answer apart, so that only its words on the view are dropped.
REST_MARK = "[REST]"
REST_RULE = (
    f"The user reads only what follows the literal mark {REST_MARK}. If they also asked a question, or for something "
    f"that you could not do, start with {REST_MARK} and answer that alone. Otherwise reply just OK."
)


class AiFlowAssistant(models.AbstractModel):
    _inherit = "ai.flow.assistant"

    @classmethod
    def _next_reply(cls, turn: Turn, prompt: Prompt) -> Events[Reply]:
        if not (_only_steers(prompt.tail) and any(map(_is_card, prompt.tail))):
            reply = yield from super()._next_reply(turn, prompt)
            if reply.text and _only_steers([*prompt.tail, reply.as_message()]) and _calls_view(reply):
                reply.text = turn.unsaved_text = ""
                yield {"type": "retract"}
            return reply
        # It is still asked, since it may go on to another part of the request.
        tail = [_with_rule(message) if _is_card(message) else message for message in prompt.tail]
        reply = yield from super()._next_reply(turn, replace(prompt, tail=tail, streamed=False))
        if reply.calls:
            return replace(reply, text="")
        introduction = turn.step(lambda env: turn.row(env)._flow().env[f"ai.tool.{TOOL}"]._introduction())
        if rest := reply.text.partition(REST_MARK)[2].strip():
            return replace(reply, text=f"{rest}\n\n{introduction}")
        return Reply(introduction)


def _is_card(message: Json) -> bool:
    return message["role"] == "tool" and json.loads(message["content"]).get("status") == STATUS


def _with_rule(card: Json) -> Json:
    """For one request only: after any other tool, the user reads the whole answer."""
    return history.tool_message(card["tool_call_id"], json.loads(card["content"]) | {"reply": REST_RULE})


def _only_steers(messages: list[Json]) -> bool:
    calls = (call for message in messages for call in message.get("tool_calls", ()))
    return all(call["function"]["name"] in STEERING_TOOLS for call in calls)


def _calls_view(reply: Reply) -> bool:
    return any(call["function"]["name"] == TOOL for call in reply.calls)
