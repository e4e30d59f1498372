"""A verified query answers its question with no model. For a question that is only near, it is a suggestion."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any

from odoo import models

from ....core.chat.likeness import NEAR, Verified, is_same, nearness
from ....core.flow import Brief, Json, ToolResult
from ....core.llm.fence import delimit
from ....core.text import json_object, split_names
from ....core.tools.context import ToolContext
from ....core.translator import _lt
from ...tools.query.phrases import in_both_languages
from ..sql.shortcuts import Known
from .ai_sam_feedback import meanings_in


class AiFlowAssistant(models.AbstractModel):
    _inherit = "ai.flow.assistant"

    def _for_message(self, brief: Brief) -> Any:
        if self._name == "ai.flow.assistant" and next(self._verified(brief, is_sure=True), None):
            return self.env["ai.flow.sql"]  # in which the server runs a query, and words its result
        return super()._for_message(brief)

    def _notes(self, brief: Brief, context: ToolContext) -> list[str]:
        notes = super()._notes(brief, context)
        if near := next(self._verified(brief, is_sure=False), None):
            example = delimit({"question": near["label"], "tool": near["tool"], "arguments": near["arguments"]})
            notes.append(
                f"[From the server: an administrator verified this query for a similar question. {example} "
                "If the user asks the same, make exactly that call. Otherwise follow it as far as it applies.]"
            )
        return notes

    def _verified(self, brief: Brief, is_sure: bool) -> Iterator[Json]:
        """The nearest first, as readings. One that fails for this user may name what is hidden from them."""
        if self._record_model or brief.request.files:
            return
        text, screen, toolbox = brief.request.message, brief.screen, self.env["ai.toolbox"]
        ignored = split_names(in_both_languages(self.env, _lt("a, an, the, please, show, tell")))
        found = []
        for verified in self.env["ai.sam.feedback"]._all_verified():
            for question in verified.questions if verified.holds_on(screen.model, screen.record_id) else ():
                score = nearness(text, question, ignored)
                if is_same(text, question, ignored) if is_sure else score >= NEAR:
                    found.append((score, question, verified))
        for _score, question, verified in sorted(found, key=lambda one: -one[0]):
            arguments = verified.call_for(self.env.uid)
            context = copy(self._tool_context(brief))
            result = toolbox._call(verified.tool, arguments, context)
            if not result.failed and toolbox._means_the_same(verified, context):
                yield {"label": question, "tool": verified.tool, "arguments": arguments}


class AiFlowSql(models.AbstractModel):
    _inherit = "ai.flow.sql"

    def _known(self, brief: Brief, context: ToolContext) -> Known:
        if sure := next(self._verified(brief, is_sure=True), None):
            return Known(sure=sure)
        known = super()._known(brief, context)
        if near := next(self._verified(brief, is_sure=False), None):
            return Known(possible=[near, *filter(None, [known.sure]), *known.possible])
        return known


class AiToolbox(models.AbstractModel):
    _inherit = "ai.toolbox"

    def _call(self, name: str, arguments: Any, context: ToolContext) -> ToolResult:
        """The label goes by the call itself, whoever made it."""
        result = super()._call(name, arguments, context)
        if not result.source:
            return result
        given = json_object(arguments) if isinstance(arguments, str) else arguments
        for verified in self.env["ai.sam.feedback"]._all_verified():
            is_its_call = verified.tool == name and verified.call_for(self.env.uid) == given
            if is_its_call and self._means_the_same(verified, context):
                label = self.env._("An administrator verified this query for “%s”.", verified.questions[0])
                return replace(result, source={**result.source, "verified": label})
        return result

    def _means_the_same(self, verified: Verified, context: ToolContext) -> bool:
        """A user's own term comes before the company's, and anyone can edit a shared filter."""
        meanings = meanings_in(verified.arguments, self.env["ai.sam.user"]._env(context.company_ids))
        return [meaning.definition for meaning in meanings] == verified.terms
