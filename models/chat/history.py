"""A conversation as the model reads it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from odoo import fields

from ...core.chat.instructions import with_time
from ...core.chat.summary import summarise
from ...core.flow import Brief, Json
from ...core.llm.fence import delimit
from ...core.llm.history import fit, with_all_results
from ...core.location.place import is_same

MAX_EXCHANGES = 20
PICTURED_EXCHANGES = 3  # the newest, whose images and scans are shown again
MAX_SUMMARISED = 300  # messages
SUMMARY_SHARE = 0.25  # of the history's budget, and on top of it


def history_of(question: Any, questions: Any) -> tuple[list[Json], list[Json]]:
    """The exchanges of the earlier ``questions``, and what earlier attempts at this one have done."""
    messages = []
    # A failure may have been the model's refusal of a picture, which must not come up again.
    pictured = list(takewhile(lambda earlier: not earlier.error, questions[::-1][:PICTURED_EXCHANGES]))
    for earlier in questions:
        content = earlier._with_files(_placed(earlier, question), with_pictures=earlier in pictured)
        messages += [{"role": "user", "content": content}, *map(_as_message, earlier.reply_ids)]
    resumed = [_as_message(reply) for reply in question.reply_ids if not reply.is_draft]
    return with_all_results(messages), with_all_results(resumed)


def as_prompt(system: str, question: Any, brief: Brief, notes: Sequence[str] = ()) -> list[Json]:
    """The messages of a turn: the history that fits, a summary of the rest, and the question with its files."""
    budget = int(question.env["ai.settings"]._number("history_budget"))
    kept = fit(brief.history, budget)
    kept_questions = sum(message["role"] == "user" for message in kept)
    if kept_questions < len(brief.earlier_ids) or kept_questions == MAX_EXCHANGES:
        said = _said_before(question, skipped=kept_questions)
        system = "\n\n".join(filter(None, [system, summarise(said, int(budget * SUMMARY_SHARE))]))
    now = fields.Datetime.context_timestamp(question, fields.Datetime.now())
    text = with_time("\n\n".join([brief.request.message, *notes]), f"{now:%A %Y-%m-%d %H:%M} {question.env.tz}")
    content = question._with_files(text, brief.profile.result_characters, with_pictures=True)
    return [{"role": "system", "content": system}, *kept, {"role": "user", "content": content}]


def _said_before(question: Any, skipped: int) -> list[str]:
    """The user's earlier messages but for the ``skipped`` newest, oldest first, and always with the very first."""
    domain = [("conversation_id", "=", question.conversation_id.id), ("role", "=", "user"), ("id", "<", question.id)]
    found = question.search_fetch(domain, ["content"], skipped, MAX_SUMMARISED, "id desc")
    if len(found) == MAX_SUMMARISED:
        found |= question.search(domain, limit=1)
    if not question.conversation_id.file_ids:
        return found.sorted("id").mapped("content")
    return [
        "\n".join([earlier.content, *(file._mention() for file in earlier.file_ids)]) for earlier in found.sorted("id")
    ]


def _as_message(stored: Any) -> Json:
    message = {"role": stored.role, "content": stored._current_content()}
    if stored.tool_calls:
        message |= {"content": stored.content or None, "tool_calls": stored.tool_calls}
    if stored.tool_call_id:
        message["tool_call_id"] = stored.tool_call_id
    if stored.reasoning:
        message["reasoning"] = stored.reasoning
    return message


def _placed(earlier: Any, current: Any) -> str:
    """Marked where it was asked elsewhere, or its "this" would be taken for today's record."""
    place = earlier.location or {}
    if earlier.conversation_id.res_model or is_same(place, current.location or {}):
        return earlier.content
    ticked = place.get("selected_ids") and f"({len(place['selected_ids'])} ticked)"
    where = " ".join(str(part) for part in (place.get("label"), *place.get("facets", ()), ticked) if part)
    return f"[Asked on another screen: {delimit(where)}]\n{earlier.content}"
