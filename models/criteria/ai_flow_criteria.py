from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel

from odoo import models
from odoo.exceptions import UserError

from ...core.criteria import wording
from ...core.criteria.actions import Batch, check_answer
from ...core.criteria.prompt import answer_shape, build_messages
from ...core.criteria.protocol import Body
from ...core.criteria.review import find_clashes, new_clashes
from ...core.criteria.shapes import Criterion, active
from ...core.flow import Brief, Change, Events, Json, Outcome, status
from ...core.turns.turn import Turn
from .ai_evaluation import WARNINGS_SHOWN


@dataclass(frozen=True)
class Plan:
    """``record_id`` is None when the caller keeps the criteria."""

    record_id: int | None
    criteria: list[Criterion]
    messages: list[Json]
    shape: type[BaseModel]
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
        clashes = find_clashes(project.criteria)[:WARNINGS_SHOWN]
        notes = {
            "most_active_criteria_allowed": self.env["ai.criterion"]._limit(),
            "warnings": [wording.describe_clash(self.env, clash) for clash in clashes],
            "usual_but_missing": [line._content() for line in self.env["ai.criteria.template"]._suggest(project)],
        }
        messages = build_messages(project, notes, history, brief.request.message, brief.compact)
        shape = answer_shape(project, brief.compact)
        return Plan(brief.record_id, project.criteria, messages, shape, self.env._("Going through the criteria"))

    @classmethod
    def _run(cls, plan: Plan, turn: Turn) -> Events[Batch]:
        yield status(plan.status)
        check = partial(check_answer, criteria=plan.criteria)
        return (yield from turn.ask(plan.messages, plan.shape, check=check, temperature=0.2))

    def _apply(self, plan: Plan, answer: Batch) -> Outcome:
        if refusal := self._refusal(plan, answer):
            return Outcome(refusal, {"actions": []})
        clashes = new_clashes(plan.criteria, answer.criteria)[:WARNINGS_SHOWN]
        warnings = [self.env._("**Warning:** %s", wording.describe_clash(self.env, clash)) for clash in clashes]
        return Outcome(
            "\n\n".join([answer.message, *warnings]),
            {"actions": [action.to_json() for action in answer.actions]},
            self._store(plan, answer) if plan.record_id and answer.actions else None,
        )

    def _undo(self, record: Any, undo: Json) -> None:
        before, after = ([Criterion(**values) for values in undo[key]] for key in ("before", "after"))
        if changed := record._changed_since(after):
            raise UserError(self.env._("This cannot be undone: %s changed since.", _names(changed)))
        created = {criterion.id for criterion in after} - {criterion.id for criterion in before}
        record._criteria().filtered(lambda criterion: criterion.uuid in created).unlink()
        record._store(before)

    def _refusal(self, plan: Plan, batch: Batch) -> str | None:
        """Why none of a valid batch is applied."""
        if batch.candidates:
            return wording.ask_which(self.env, batch.candidates)
        current = plan.criteria
        if plan.record_id and batch.actions:
            evaluation = self.env["ai.evaluation"].browse(plan.record_id)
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
        evaluation = self.env["ai.evaluation"].browse(plan.record_id)
        before, after = _touched(plan.criteria, batch), _touched(batch.criteria, batch)
        evaluation._store(after)
        return Change(
            evaluation._name,
            evaluation.id,
            [wording.describe_action(self.env, action) for action in batch.actions],
            {"before": [item.model_dump() for item in before], "after": [item.model_dump() for item in after]},
        )


def _touched(criteria: list[Criterion], batch: Batch) -> list[Criterion]:
    ids = {action.after.id for action in batch.actions}
    return [criterion for criterion in criteria if criterion.id in ids]


def _names(criteria: list[Criterion]) -> str:
    return ", ".join(f"'{criterion.name}'" for criterion in criteria)
