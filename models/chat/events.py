"""A turn, from the user's message to its last event. Only the steps touch the database."""

import logging
from typing import Any

from odoo.exceptions import ConcurrencyError, UserError
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from ...core.flow import Event, Events, Json, Request, TurnError
from ...core.llm.client import Client
from ...core.llm.errors import ModelError
from ...core.turns.turn import RunStep, Turn
from ..turns import runner
from ..turns.ai_turn import running_here
from .ai_chat_admission import Admission

_logger = logging.getLogger(__name__)


def turn_events(run_step: RunStep, request: Request, leased: bool) -> Events[None]:
    try:
        admission = run_step(lambda env: env["ai.chat.admission"]._admit(request, leased))
    except TurnError as error:
        yield error.as_event()
        return
    if isinstance(admission, Admission):
        client = Client(admission.endpoint, admission.seconds)
        turn = Turn(admission.turn_id, client, run_step)
        with running_here(admission.database, turn.id):
            closing_events = yield from _play(turn, admission, leased)
        yield from closing_events
    else:
        yield admission


def answer(env: Any, request: Request, leased: bool) -> Json:
    """The outcome of a whole turn, or a TurnError. A leased turn commits each step."""
    run_step = runner.with_commits(env) if leased else runner.with_savepoints(env)
    events = turn_events(run_step, request, leased)
    *_earlier, last = (dict[str, Any](event) for event in events if event["type"] in ("done", "error"))
    if last.pop("type") == "error":
        raise TurnError(last["code"], last["message"], last.get("retry_after"))
    return last


def _play(turn: Turn, admission: Admission, leased: bool) -> Events[list[Event]]:
    """Returns the closing events instead of yielding them, so that a disconnect then cannot end the turn twice."""
    try:
        yield {"type": "status", "text": "", "conversation_id": admission.conversation_id}
        flow, plan = turn.step(lambda env: turn.row(env)._prepare(admission))
        answer = yield from flow._run(plan, turn)
        return turn.step(lambda env: turn.row(env)._finish(turn, admission.screen, plan, answer))
    except GeneratorExit:
        turn.step(lambda env: turn.row(env)._end(turn, "stopped"))
        raise
    except (TurnError, ModelError, UserError) as error:
        return _fail(turn, error)
    except Exception as error:
        if not leased and isinstance(error, (*PG_CONCURRENCY_EXCEPTIONS_TO_RETRY, ConcurrencyError)):
            raise
        # Past the response's headers, nothing else can tell the user or release the lease.
        _logger.exception("Turn %s failed", turn.id)
        return _fail(turn, error)


def _fail(turn: Turn, error: Any) -> list[Event]:
    return [turn.step(lambda env: turn.row(env)._fail(turn, error))]
