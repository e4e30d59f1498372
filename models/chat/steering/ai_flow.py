"""Only the browser learns whether a view changed, and that after the turn. So the model gets no word on it."""

import json
from dataclasses import replace

from odoo import models

from ....core.flow import Events, Json
from ....core.llm.types import Prompt, Reply
from ....core.turns.turn import Turn
from .ai_tool_odoo_view import STATUS, TOOL

# With any other, the user has asked for more than a view, and needs the model's answer.
STEERING_TOOLS = {TOOL, "odoo_schema"}


class AiFlowAssistant(models.AbstractModel):
    _inherit = "ai.flow.assistant"

    @classmethod
    def _next_reply(cls, turn: Turn, prompt: Prompt) -> Events[Reply]:
        if not (_only_steers(prompt.tail) and _has_card(prompt.tail)):
            reply = yield from super()._next_reply(turn, prompt)
            if reply.text and _only_steers([*prompt.tail, reply.as_message()]) and _calls_view(reply):
                reply.text = turn.unsaved_text = ""
                yield {"type": "retract"}
            return reply
        # It is still asked, since it may go on to another part of the request.
        reply = yield from super()._next_reply(turn, replace(prompt, streamed=False))
        if reply.calls:
            return replace(reply, text="")
        return Reply(turn.step(lambda env: turn.row(env)._flow().env[f"ai.tool.{TOOL}"]._introduction()))


def _has_card(messages: list[Json]) -> bool:
    results = (json.loads(message["content"]) for message in messages if message["role"] == "tool")
    return any(result.get("status") == STATUS for result in results)


def _only_steers(messages: list[Json]) -> bool:
    calls = (call for message in messages for call in message.get("tool_calls", ()))
    return all(call["function"]["name"] in STEERING_TOOLS for call in calls)


def _calls_view(reply: Reply) -> bool:
    return any(call["function"]["name"] == TOOL for call in reply.calls)
