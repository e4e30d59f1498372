from dataclasses import dataclass, replace

from odoo import models
from odoo.exceptions import UserError

from ...core.blueprint import prompt, reply, small
from ...core.blueprint.answer import Answer
from ...core.blueprint.apps import APPS
from ...core.blueprint.document import Blueprint
from ...core.blueprint.hand_edits import HandEdits
from ...core.blueprint.merge import check_answer, merge
from ...core.blueprint.phases import determine_phase
from ...core.blueprint.placement import placed_like
from ...core.blueprint.thinking import thinking_steps
from ...core.blueprint.wording import describe_changes
from ...core.flow import Brief, Change, Events, Json, Outcome, status
from ...core.llm.history import spoken
from ...core.text import shorten
from ...core.translator import Text, _lt
from ...core.turns.turn import Turn
from .ai_blueprint import AiBlueprint


@dataclass(frozen=True)
class Plan:
    brief: Brief
    base: Blueprint
    edits: HandEdits
    labels: tuple[str, str]
    phase: str
    interview: reply.Interview
    thinking: list[str]
    messages: list[Json]


class AiFlowBlueprint(models.AbstractModel):
    _name = "ai.flow.blueprint"
    _inherit = "ai.flow"
    _description = "SAM Blueprint Interview"

    _record_model = "ai.blueprint"
    _model_variables = ("BLUEPRINT_MODEL", "WORKFLOW_MODEL")

    def _prepare(self, brief: Brief) -> Plan:
        record = self.env["ai.blueprint"].browse(brief.record_id)
        base, message = record._snapshot(), brief.request.message
        if not base.steps:
            self.env["ai.turn"]._check_drafts(record)
        replies = [entry["content"] for entry in spoken(brief.history) if entry["role"] == "assistant"]
        asked = [question for text in replies for question in reply.questions_in(text)]
        installed = [app for app in APPS if app.models[0] in self.env]
        interview = reply.Interview(message, asked, installed, record.is_complete)
        phase = determine_phase(base, brief.user_message_count)
        thinking = self._translated(thinking_steps(phase, message, base, self._known_systems()))
        edits = self.env["ai.blueprint.version"]._hand_edits(record)
        if brief.profile.is_small:
            messages = small.build_messages(base, asked, message)
        else:
            messages = prompt.build_messages(base, phase, interview, brief.history, edits)
        labels = self.env._("Yes"), self.env._("No")
        return Plan(brief, base, edits, labels, phase, interview, thinking, messages)

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Answer]:
        yield from map(status, plan.thinking)

        def check(answer: Answer) -> Answer:
            return check_answer(answer, plan.base, plan.edits)

        def draw(facts: small.Facts) -> Answer:
            return check(small.to_answer(facts, plan.base, plan.interview.message, plan.labels))

        if plan.brief.profile.is_small:
            shape = small.answer_shape(plan.base)
            return (yield from turn.ask(plan.messages, shape, draw, temperature=0, max_tokens=small.MAX_TOKENS))
        return (yield from turn.ask(plan.messages, Answer, check, json_object=True, temperature=0.3, max_tokens=4000))

    def _apply(self, plan: Plan, answer: Answer) -> Outcome:
        record = self.env["ai.blueprint"].browse(plan.brief.record_id)
        if not plan.base.steps:
            self.env["ai.turn"]._count_draft(record, plan.brief.question_id)
        before = record._snapshot()
        answer, invented = self._without_invented_models(answer)
        merged = merge(plan.base, before, answer, plan.edits, plan.interview.message)
        merged = replace(merged, withheld=merged.withheld + invented)
        after = merged.blueprint
        complete = reply.is_complete(plan.interview, answer, flow_changed=not after.has_the_flow_of(before))
        record.user_message_count = plan.brief.user_message_count
        changes = describe_changes(before, after)
        if complete != record.is_complete:
            changes.append(_lt("Marked the blueprint as complete") if complete else _lt("Reopened the blueprint"))
        change = self._store(record, before, after, complete, self._translated(changes))
        parts = self._translated([reply.report(merged, changes)])
        if not complete:
            phase = determine_phase(after, plan.brief.user_message_count)
            parts.append(reply.choose_question(plan.interview, answer, after, phase, self.env._))
        data = {"blueprint": after.to_json(), "thinkingSteps": plan.thinking, "conversationPhase": plan.phase}
        return Outcome("\n\n".join(parts), data, change)

    def _undo(self, record: AiBlueprint, undo: Json) -> None:
        current = record._snapshot()
        if current.unplaced() != Blueprint.from_json(undo["after"]).unplaced():
            raise UserError(
                self.env._("The blueprint has changed since. To go back anyway, restore one of its versions.")
            )
        before = placed_like(Blueprint.from_json(undo["before"]), current)
        record._store(before, self.env._("Undone"), undo.get("was_complete", False))

    def _store(
        self, record: AiBlueprint, before: Blueprint, after: Blueprint, complete: bool, lines: list[str]
    ) -> Change | None:
        if after == before and not lines:
            return None
        undo = {"before": before.to_json(), "after": after.to_json(), "was_complete": record.is_complete}
        record._store(after, self.env._("SAM: %s", shorten("; ".join(lines), 200)), complete)
        return Change(record._name, record.id, lines, undo)

    def _without_invented_models(self, answer: Answer) -> tuple[Answer, list[Text]]:
        answer, invented = answer.model_copy(deep=True), []
        for step in answer.blueprint.steps:
            if step.model and step.model not in self.env:
                invented.append(_lt("the model %s, which this Odoo lacks", step.model))
                step.model = ""
                step.model_fields_set.remove("model")  # as if left out, or it would clear the stored one
        return answer, invented

    def _translated(self, texts: list[Text]) -> list[str]:
        return [text.translate(self.env._) for text in texts]

    def _known_systems(self) -> list[str]:
        """The products in n8n's catalogue. A node with no category of business is a general one, such as Wait."""
        domain = [("is_trigger", "=", False), ("categories", "!=", False), ("categories", "not ilike", "Core Nodes")]
        return ["Odoo", *self.env["n8n.simple.node"].search_fetch(domain, ["name"]).mapped("name")]
