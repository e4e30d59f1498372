from dataclasses import dataclass, replace
from functools import partial

from odoo import models
from odoo.exceptions import UserError

from ...core.criteria import prompt, small, wording
from ...core.criteria.actions import Batch, check_answer
from ...core.criteria.protocol import Body
from ...core.criteria.review import find_clashes, new_clashes
from ...core.criteria.shapes import Action, Answer, Criterion, Project, active
from ...core.flow import Brief, Change, Events, Json, Outcome, status
from ...core.turns.turn import Turn
from .ai_evaluation import WARNINGS_SHOWN, AiEvaluation


@dataclass(frozen=True)
class Plan:
    """The brief has no ``record_id`` when the caller keeps the criteria."""

    criteria: list[Criterion]
    messages: list[Json]
    brief: Brief
    history: list[Json]
    status: str


class AiFlowCriteria(models.AbstractModel):
    _name = "ai.flow.criteria"
    _inherit = "ai.flow"
    _description = "SAM Criteria Chat"

    _record_model = "ai.evaluation"
    _deadline = 45

    def _find_record(self, location: Json) -> int | None:
        if location["model"] == "ai.criterion" and location["record_id"]:
            return self.env["ai.criterion"].browse(location["record_id"]).evaluation_id.id
        return super()._find_record(location)

    def _prepare(self, brief: Brief) -> Plan:
        if brief.request.payload is None:
            project, history = self.env["ai.evaluation"].browse(brief.record_id)._snapshot(), brief.history
        else:
            body = Body.model_validate(brief.request.payload)
            project, history = body.project(), [entry.model_dump() for entry in body.chat_history]
        history, message = prompt.recent(history), brief.request.message
        if brief.profile.is_small:
            messages = small.build_messages(project, history, message)
        else:
            messages = prompt.build_messages(project, self._notes(project), history, message)
        doing = self.env._("Going through the criteria")
        return Plan(project.criteria, messages, brief, history, doing)

    def _notes(self, project: Project) -> Json:
        clashes = find_clashes(project.criteria)[:WARNINGS_SHOWN]
        return {
            "most_active_criteria_allowed": self.env["ai.criterion"]._limit(),
            "warnings": [str(wording.describe_clash(clash)) for clash in clashes],
            "usual_but_missing": [line._content() for line in self.env["ai.criteria.template"]._suggest(project)],
        }

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Batch]:
        yield status(plan.status)
        if not plan.brief.profile.is_small:
            check = partial(check_answer, criteria=plan.criteria)
            return (yield from turn.ask(plan.messages, Answer, check=check, temperature=0.2))
        earlier = " ".join(entry["content"] for entry in plan.history[-2:])
        message = plan.brief.request.message
        check = partial(small.check_choice, criteria=plan.criteria, message=message, earlier=earlier)
        shape = small.answer_shape(plan.criteria, message, earlier)
        return (yield from turn.ask(plan.messages, shape, check=check, temperature=0, max_tokens=small.MAX_TOKENS))

    def _apply(self, plan: Plan, answer: Batch) -> Outcome:
        if refusal := self._refusal(plan, answer):
            return Outcome(refusal, {"actions": []})
        actions = answer.actions
        if plan.brief.profile.is_small:
            actions = [replace(action, summary=self._describe(action)) for action in actions]
        parts = [answer.message or "\n".join(f"- {action.summary}" for action in actions)]
        for clash in new_clashes(plan.criteria, answer.criteria)[:WARNINGS_SHOWN]:
            parts.append(self.env._("**Warning:** %s", wording.describe_clash(clash).translate(self.env._)))
        return Outcome(
            "\n\n".join(parts),
            {"actions": [action.to_json() for action in actions]},
            self._store(plan, answer) if plan.brief.record_id and actions else None,
        )

    def _describe(self, action: Action) -> str:
        return wording.describe_action(action).translate(self.env._)

    def _undo(self, record: AiEvaluation, undo: Json) -> None:
        before, after = ([Criterion(**values) for values in undo[key]] for key in ("before", "after"))
        if changed := record._changed_since(after):
            raise UserError(self.env._("This cannot be undone: %s changed since.", _names(changed)))
        created = {criterion.id for criterion in after} - {criterion.id for criterion in before}
        record._criteria().filtered(lambda criterion: criterion.uuid in created).unlink()
        record._store(before)

    def _refusal(self, plan: Plan, batch: Batch) -> str | None:
        """Why none of a valid batch is applied."""
        if batch.candidates:
            return wording.ask_which(batch.candidates).translate(self.env._)
        if not batch.message and not batch.actions:
            return self.env._("I changed nothing. Which criterion should change, and how?")
        current = plan.criteria
        if plan.brief.record_id and batch.actions:
            evaluation = self.env["ai.evaluation"].browse(plan.brief.record_id)
            if changed := evaluation._changed_since(_touched(plan.criteria, batch)):
                return self.env._(
                    "%s changed while I was working, so I changed nothing. Ask again if you still want this.",
                    _names(changed),
                )
            current = evaluation._snapshot().criteria
        growth = len(active(batch.criteria)) - len(active(plan.criteria))
        count, limit = len(active(current)) + growth, self.env["ai.criterion"]._limit()
        if growth > 0 and count > limit:
            return self.env._(
                "That would make %(count)s active criteria and the limit is %(limit)s, so I changed nothing. "
                "Archive or merge some first.",
                count=count,
                limit=limit,
            )
        return None

    def _store(self, plan: Plan, batch: Batch) -> Change:
        evaluation = self.env["ai.evaluation"].browse(plan.brief.record_id)
        before, after = _touched(plan.criteria, batch), _touched(batch.criteria, batch)
        evaluation._store(after)
        return Change(
            evaluation._name,
            evaluation.id,
            [self._describe(action) for action in batch.actions],
            {"before": [item.model_dump() for item in before], "after": [item.model_dump() for item in after]},
        )


def _touched(criteria: list[Criterion], batch: Batch) -> list[Criterion]:
    ids = {action.after.id for action in batch.actions}
    return [criterion for criterion in criteria if criterion.id in ids]


def _names(criteria: list[Criterion]) -> str:
    return ", ".join(f"'{criterion.name}'" for criterion in criteria)
