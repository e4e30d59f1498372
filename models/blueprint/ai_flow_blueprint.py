from dataclasses import dataclass
from typing import Any

from odoo import models
from odoo.exceptions import UserError

from ...core.blueprint import prompt, reply
from ...core.blueprint.answer import Answer
from ...core.blueprint.apps import APPS, App
from ...core.blueprint.document import Blueprint
from ...core.blueprint.merge import check_answer, merge
from ...core.blueprint.phases import determine_phase
from ...core.blueprint.thinking import thinking_steps
from ...core.blueprint.wording import describe_changes
from ...core.flow import Brief, Change, Events, Json, Outcome, status
from ...core.text import shorten
from ...core.turns.turn import Turn


@dataclass(frozen=True)
class Plan:
    brief: Brief
    base: Blueprint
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
            self.env["ai.blueprint.draft"]._check(record)
        replies = [entry["content"] for entry in prompt.recent(brief.history) if entry["role"] == "assistant"]
        asked = [question for text in replies for question in reply.questions_in(text)]
        interview = reply.Interview(message, asked, self._installed_apps(), record.is_complete)
        phase = determine_phase(base, brief.user_message_count)
        thinking = thinking_steps(self.env, phase, message, base, self._known_systems())
        messages = prompt.build_messages(base, phase, interview, brief.history, brief.compact)
        return Plan(brief, base, phase, interview, thinking, messages)

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Answer]:
        yield from map(status, plan.thinking)
        return (
            yield from turn.ask(
                plan.messages,
                prompt.COMPACT_ANSWER if plan.brief.compact else Answer,
                check=lambda answer: check_answer(answer, plan.base, plan.interview.message),
                # A small model keeps to the shape only if the server enforces it.
                json_object=not plan.brief.compact,
                temperature=0.3,
                max_tokens=4000,
            )
        )

    def _apply(self, plan: Plan, answer: Answer) -> Outcome:
        record = self.env["ai.blueprint"].browse(plan.brief.record_id)
        if not plan.base.steps:
            self.env["ai.blueprint.draft"]._count(record)
        before = record._snapshot()
        after = merge(plan.base, before, self._without_guesses(plan, answer), plan.interview.message)
        flow_changed = (len(before.steps), before.links) != (len(after.steps), after.links)
        complete = reply.is_complete(plan.interview, answer, flow_changed)
        record.write({"is_complete": complete, "user_message_count": plan.brief.user_message_count})
        parts = [reply.acknowledge(self.env, answer)]
        if not complete:
            phase = determine_phase(after, plan.brief.user_message_count)
            parts.append(reply.choose_question(self.env, plan.interview, answer, after, phase))
        return Outcome(
            "\n\n".join(parts),
            {"blueprint": after.to_json(), "thinkingSteps": plan.thinking, "conversationPhase": plan.phase},
            self._store(record, before, after) if after != before else None,
        )

    def _undo(self, record: Any, undo: Json) -> None:
        current = record._snapshot()
        if current.unplaced() != Blueprint.from_json(undo["after"]).unplaced():
            raise UserError(
                self.env._("The blueprint has changed since. To go back anyway, restore one of its versions.")
            )
        record._store(Blueprint.from_json(undo["before"]).placed_like(current), self.env._("Undone"))

    def _store(self, record: Any, before: Blueprint, after: Blueprint) -> Change:
        lines = describe_changes(self.env, before, after)
        record._store(after, self.env._("SAM: %s", shorten("; ".join(lines), 200)))
        return Change(record._name, record.id, lines, {"before": before.to_json(), "after": after.to_json()})

    def _without_guesses(self, plan: Plan, answer: Answer) -> Answer:
        """Less the models that this Odoo lacks, and a rewrite of requirements that the model saw only in part."""
        answer = answer.model_copy(deep=True)
        for step in answer.blueprint.steps:
            step.model = step.model if step.model in self.env else ""
        if len(plan.base.requirements) > prompt.requirements_limit(plan.brief.compact):
            answer.requirementsText = ""
        return answer

    def _installed_apps(self) -> list[App]:
        return [app for app in APPS if app.models[0] in self.env]

    def _known_systems(self) -> list[str]:
        """The products in n8n's catalogue. A node with no category of business is a general one, such as Wait."""
        domain = [("is_trigger", "=", False), ("categories", "!=", False), ("categories", "not ilike", "Core Nodes")]
        return ["Odoo", *self.env["n8n.simple.node"].search_fetch(domain, ["name"]).mapped("name")]
