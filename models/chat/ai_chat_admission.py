from dataclasses import dataclass, replace
from typing import Any

from odoo import models

from ...core.flow import Json, Request, TurnError
from ...core.llm.types import Endpoint
from ...core.location.place import for_retry, is_new_form
from ...core.location.screen import Screen
from ...core.location.url import to_id
from ...core.text import storable

MAX_MESSAGE_LENGTH = 20_000
MAX_KEY_LENGTH = 64


@dataclass(frozen=True)
class Admission:
    database: str
    turn_id: int
    conversation_id: int | None
    question_id: int | None
    flow: str  # its model's name
    request: Request
    screen: Screen
    endpoint: Endpoint
    seconds: float


class AiChatAdmission(models.AbstractModel):
    """Finds a message's flow and conversation, takes it through the turn gate, and saves it."""

    _name = "ai.chat.admission"
    _description = "SAM Message Admission"

    def _admit(self, request: Request, leased: bool) -> Admission | Json:
        """For a key that was answered already, the answer."""
        self.env["ai.toolbox"]._check_user()
        self = self.with_env(self.env["ai.sam.user"]._env())
        request, gate = self._checked(request), self.env["ai.turn.gate"]
        gate._end_dead_turns()
        earlier = gate._latest_with(request.key)
        if earlier.state == "done" and earlier.question_id:
            return earlier._done_event({})
        slots = gate._free_slots() if leased else None
        question = earlier.question_id._if_retried(request.message)
        if question.location:
            request = replace(request, context_data=for_retry(question.location, request.context_data))
        screen, flow, record_id = self.env["ai.flow"]._locate(request.context_data)
        self = self.with_env(flow.env)
        if request.flow:
            flow = self.env[f"ai.flow.{request.flow}"]
        files = question.file_ids or self.env["ai.file"]._for_message(request.files)
        conversation_id = question.conversation_id.id or to_id(request.conversation_id)
        flow = self._reading_flow(flow, files, conversation_id)
        endpoint = self.env["ai.settings"]._endpoint(flow)
        gate._check_limits()
        conversation = question.conversation_id or self._conversation(request, flow, record_id)
        files._check_free_for(conversation)
        if not leased:
            self._check_idle(conversation)
        if conversation and not question:
            question = conversation._ask(request.message, screen)
        values = {
            "conversation_id": conversation.id,
            "question_id": question.id,
            "is_stored": bool(conversation),
            "flow": flow._key(),
            "domain": flow._key() if request.flow else screen.domain,
            "model": endpoint.model,
        }
        turn = gate._turns().create(values)
        if slots:
            gate._claim(turn, request.key, slots)
        # Only the winner of a race writes to rows that the losers would then wait for.
        question._open(files)
        if screen.record_id and is_new_form(question.location or {}):
            question.location = conversation._place(screen)
        seconds = self.env["ai.settings"]._deadline(flow, in_worker=leased)
        ids = turn.id, conversation.id or None, question.id or None
        return Admission(self.env.cr.dbname, *ids, flow._name, request, screen, endpoint, seconds)

    def _checked(self, request: Request) -> Request:
        if not isinstance(request.message, str) or not request.message.strip():
            raise TurnError("invalid_input", self.env._("The message must be text, and not empty."))
        if len(request.message) > MAX_MESSAGE_LENGTH:
            raise TurnError(
                "invalid_input", self.env._("The message is longer than %s characters.", MAX_MESSAGE_LENGTH)
            )
        key = request.key
        if key is not None and not (isinstance(key, str) and key.isprintable() and 0 < len(key) <= MAX_KEY_LENGTH):
            raise TurnError(
                "invalid_input", self.env._("The key must be text of at most %s characters.", MAX_KEY_LENGTH)
            )
        return replace(request, message=storable(request.message.strip()))

    def _reading_flow(self, flow: Any, files: Any, conversation_id: int | None) -> Any:
        """Only the assistant's loop reads files. A small model leaves its own flow for as long as one is the topic."""
        if flow._key() == "sql":
            conversation = self.env["ai.conversation"]._with_id(conversation_id)
            is_about_files = files or (conversation and conversation._questions(1).file_ids)
            return self.env["ai.flow.assistant"] if is_about_files else flow
        if files and not flow._reads_files:
            raise TurnError("invalid_input", self.env._("SAM reads no files on this screen. Paste the text instead."))
        return flow

    def _conversation(self, request: Request, flow: Any, record_id: int | None) -> Any:
        conversations = self.env["ai.conversation"]
        return conversations if request.payload is not None else conversations._for_turn(request, flow, record_id)

    def _check_idle(self, conversation: Any) -> None:
        """For a turn that takes no slot. The others are kept apart by a unique index."""
        gate = self.env["ai.turn.gate"]
        running = [("state", "=", "running"), ("slot_pool", "!=", False), ("conversation_id", "=", conversation.id)]
        if conversation and gate._turns().search_count(running, limit=1):
            raise gate._still_answering()
