"""A turn up to its first request to the model. Nothing is sent, and nothing stays in the database."""

from contextlib import closing
from typing import Any, NoReturn

from ...core.flow import Json, Request
from ...core.llm.preview import Halt, PreviewClient
from ...core.turns.turn import Turn
from .ai_chat_admission import Admission


def first_request(env: Any, request: Request, with_history: bool) -> tuple[str, Json | None]:
    """The flow's key, and the body that it would send."""
    with closing(env.cr.savepoint()):  # which rolls back
        admission = _admit(env, request, with_history)
        flow, plan = env["ai.turn"]._prepare(admission)
    turn = Turn(0, PreviewClient(admission.endpoint, admission.seconds), _no_step)
    key = env[admission.flow]._key()
    try:
        for _event in flow._run(plan, turn):
            pass
    except Halt as halt:
        return key, halt.request
    return key, None


def _admit(env: Any, request: Request, with_history: bool) -> Admission:
    """As a message is admitted, but with no limit to keep to, and even if no model is connected."""
    request = env["ai.chat.admission"]._checked(request)
    screen, flow, record_id = env["ai.flow"]._locate(request.context_data)
    env = flow.env
    conversations = env["ai.conversation"]
    conversation = conversations.browse()
    if with_history and record_id:
        conversation = conversations._of_record(flow, record_id)
    elif with_history:
        conversation = conversations._with_id(request.conversation_id).filtered(lambda asked: not asked.res_model)
    flow = env["ai.chat.admission"]._reading_flow(flow, env["ai.file"], conversation.id)
    conversation = conversation or conversations.create({"name": "-"})
    question = conversation._ask(request.message, screen)
    endpoint, seconds = env["ai.settings"]._endpoint_as_set(flow), env["ai.settings"]._deadline(flow, in_worker=True)
    return Admission(env.cr.dbname, 0, conversation.id, question.id, flow._name, request, screen, endpoint, seconds)


def _no_step(_function: Any, /) -> NoReturn:
    raise Halt
