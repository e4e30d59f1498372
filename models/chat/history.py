"""A conversation as the model reads it."""

from typing import Any

from ...core.flow import Json
from ...core.llm.fence import delimit
from ...core.llm.history import with_all_results
from ...core.location.place import is_same

MAX_EXCHANGES = 20


def history_of(question: Any) -> tuple[list[Json], list[Json]]:
    """The exchanges before this question, and what earlier attempts at it have done."""
    messages = []
    for earlier in question.conversation_id._questions(MAX_EXCHANGES, before=question.id)[::-1]:
        messages += [_as_earlier_question(earlier, question), *map(_as_message, earlier.reply_ids)]
    resumed = [_as_message(reply) for reply in question.reply_ids if not reply.is_draft]
    return with_all_results(messages), with_all_results(resumed)


def _as_message(stored: Any) -> Json:
    message = {"role": stored.role, "content": stored._current_content()}
    if stored.tool_calls:
        message |= {"content": stored.content or None, "tool_calls": stored.tool_calls}
    if stored.tool_call_id:
        message["tool_call_id"] = stored.tool_call_id
    if stored.reasoning:
        message["reasoning"] = stored.reasoning
    return message


def _as_earlier_question(earlier: Any, current: Any) -> Json:
    """Marked where it was asked elsewhere, or its "this" would be taken for today's record."""
    place = earlier.location or {}
    if earlier.conversation_id.res_model or is_same(place, current.location or {}):
        return _as_message(earlier)
    ticked = place.get("selected_ids") and f"({len(place['selected_ids'])} ticked)"
    where = " ".join(str(part) for part in (place.get("label"), *place.get("facets", ()), ticked) if part)
    return {"role": "user", "content": f"[Asked on another screen: {delimit(where)}]\n{earlier.content}"}
