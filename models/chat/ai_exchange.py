from typing import Any

from odoo import models

from ...core.chat import markdown
from ...core.chat.figures import Verdict
from ...core.flow import Json, Part


class AiExchange(models.AbstractModel):
    """A question with what became of it, as the panel shows it."""

    _name = "ai.exchange"
    _description = "SAM Exchange"

    def _of(self, question: Any) -> Json:
        replies = question.reply_ids
        steps = list(filter(None, replies.mapped("step")))
        said = replies.filtered(lambda reply: reply.role == "assistant" and reply.content)
        text = "\n\n".join(said.mapped("content"))
        links = {name: url for step in steps for name, url in step["links"].items()}
        parts = self._parts(question, steps)
        verdict = Verdict(**said[-1:].verdict or {})
        cited = {written: source for written, source in verdict.supported.items() if source}
        # sudo: the turn's state and key are the asker's to know, but the model is closed to users
        turn = question.sudo().turn_ids[:1]
        state, error = turn.state or "done", question.error or None
        if turn.error_code == "interrupted" or (state == "running" and not turn._is_alive()):
            state, error = "failed", self.env._("The answer was interrupted. Try again.")
        return {
            "id": question.id,
            "key": turn.key or None,
            "question": question.content,
            "files": [file._as_json() for file in question.file_ids],
            "place": (question.location or {}).get("label"),
            "state": state,
            "error": error,
            "text": text,
            "html": markdown.render(text, links, verdict),
            "steps": [{"label": step["label"], "failed": step["failed"]} for step in steps],
            "parts": parts,
            "unverified": verdict.unverified,
            "cited": cited,
        }

    def _parts(self, question: Any, steps: list[Json]) -> list[Part]:
        parts: list[Part] = []
        for step in steps:
            sources = [{**step["source"], "type": "source"}] if step["source"] else []
            parts += [part for part in (*step["parts"], *sources) if part not in parts]
        return [*map(self._current, parts), *(change._as_json() for change in question.change_ids)]

    def _current(self, part: Part) -> Part:
        """A stored part as it stands now. For a type whose state lives elsewhere to override."""
        return part
