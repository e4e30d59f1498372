from typing import Any

from odoo import api, fields, models

from ...core.criteria.review import find_clashes
from ...core.criteria.shapes import Criterion, Project
from ...core.criteria.wording import describe_clash
from ...core.flow import Json
from ...core.names import fold

WARNINGS_SHOWN = 10


class AiEvaluation(models.Model):
    _name = "ai.evaluation"
    _inherit = "ai.owned.mixin"
    _description = "Evaluation Project"
    _order = "id desc"

    name = fields.Char(required=True)
    description = fields.Text()
    category = fields.Char(help="What is being bought. Suggestions come from the templates that fit it.")
    active = fields.Boolean(default=True)
    criterion_ids = fields.One2many("ai.criterion", "evaluation_id", "Criteria", copy=True)
    archived_criterion_ids = fields.Many2many(
        "ai.criterion", string="Archived Criteria", compute="_compute_archived", context={"active_test": False}
    )
    criterion_count = fields.Integer("Number of Criteria", compute="_compute_criterion_count")
    warnings = fields.Text(compute="_compute_warnings")
    suggestion_ids = fields.Many2many("ai.criteria.template.line", string="Suggestions", compute="_compute_suggestions")

    @api.depends("criterion_ids.active")
    def _compute_archived(self) -> None:
        for evaluation in self:
            evaluation.archived_criterion_ids = evaluation._origin._criteria().filtered(lambda line: not line.active)

    @api.depends("criterion_ids.active")
    def _compute_criterion_count(self) -> None:
        for evaluation in self:
            evaluation.criterion_count = len(evaluation.criterion_ids.filtered("active"))

    @api.depends("criterion_ids.name", "criterion_ids.description", "criterion_ids.importance", "criterion_ids.type")
    @api.depends_context("lang")
    def _compute_warnings(self) -> None:
        for evaluation in self:
            clashes = find_clashes(evaluation._snapshot().criteria)[:WARNINGS_SHOWN]
            evaluation.warnings = "\n".join(describe_clash(self.env, clash) for clash in clashes) or False

    @api.depends("name", "category", "criterion_ids.name")
    @api.depends_context("lang")
    def _compute_suggestions(self) -> None:
        for evaluation in self:
            evaluation.suggestion_ids = self.env["ai.criteria.template"]._suggest(evaluation._snapshot())

    def action_import_criteria(self) -> Json:
        self.ensure_one()
        return {
            "type": "ir.actions.client",
            "tag": "import",
            "params": {"active_model": "ai.criterion", "context": {"default_evaluation_id": self.id}},
        }

    def _criteria(self) -> Any:
        """Archived ones too."""
        return self.with_context(active_test=False).criterion_ids

    def _snapshot(self) -> Project:
        criteria = [criterion._snapshot() for criterion in self._criteria()]
        return Project(self.name or "", self.description or "", self.category or "", criteria)

    def _add_copies(self, sources: Any) -> Any:
        """Copy criteria or template lines, except those whose name the project already has."""
        taken = {fold(criterion.name) for criterion in self._criteria().filtered("active")}
        fresh = {fold(source.name): source._content() for source in sources if fold(source.name) not in taken}
        return self._append(list(fresh.values()))

    def _append(self, contents: list[Json]) -> Any:
        place = {"evaluation_id": self.id, "sequence": max(self._criteria().mapped("sequence"), default=10)}
        return self.env["ai.criterion"].create([content | place for content in contents])

    def _changed_since(self, expected: list[Criterion]) -> list[Criterion]:
        stored = {criterion.id: criterion for criterion in self._snapshot().criteria}
        return [criterion for criterion in expected if stored.get(criterion.id) != criterion]

    def _store(self, criteria: list[Criterion]) -> None:
        """Write or create each criterion. Archiving goes first, to make room under the limit."""
        records = self._criteria().grouped("uuid")
        for criterion in sorted(criteria, key=lambda criterion: not criterion.isArchived):
            values = self.env["ai.criterion"]._values_of(criterion)
            if record := records.get(criterion.id):
                record.write({name: value for name, value in values.items() if record[name] != value})
            else:
                self._append([values | {"uuid": criterion.id}])
