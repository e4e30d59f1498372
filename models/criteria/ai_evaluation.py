from odoo import api, fields, models

from ...core.criteria.review import find_clashes
from ...core.criteria.shapes import CONTENT, Criterion, Project
from ...core.criteria.wording import describe_clash
from ...core.flow import Json
from ...core.names import fold
from ...core.text import shorten
from .ai_criterion import AiCriterion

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
            evaluation.warnings = "\n".join(describe_clash(clash).translate(self.env._) for clash in clashes) or False

    @api.depends("name", "category", "criterion_ids.name")
    @api.depends_context("lang")
    def _compute_suggestions(self) -> None:
        for evaluation in self:
            evaluation.suggestion_ids = self.env["ai.criteria.template"]._suggest(evaluation._snapshot())

    def action_import_criteria(self) -> Json:
        self.ensure_one()
        wizard = self.env["ai.criteria.import"].with_context(default_evaluation_id=self.id, dialog_size="large")
        return wizard._get_records_action(name=self.env._("Import Criteria"), target="new")

    def _criteria(self) -> AiCriterion:
        """Archived ones too."""
        return self.with_context(active_test=False).criterion_ids

    def _snapshot(self) -> Project:
        criteria = [criterion._snapshot() for criterion in self._criteria()]
        return Project(self.name or "", self.description or "", self.category or "", criteria)

    def _add_new(self, contents: list[Json]) -> list[str]:
        """Add the criteria whose name the project lacks, and return the other names. Archived ones count as there."""
        known = {fold(criterion.name): criterion.active for criterion in self._criteria()}
        fresh, skipped = [], []
        for content in contents:
            name = content["name"]
            if fold(name) not in known:
                known[fold(name)] = True
                fresh.append(content)
            elif known[fold(name)]:
                skipped.append(name)
            else:
                skipped.append(self.env._("%s (archived)", name))
        self.env["ai.criterion"]._check_room(self, len(fresh))
        self._append(fresh)
        return skipped

    def _add_and_report(self, contents: list[Json]) -> Json:
        """The action that closes a wizard and says what was added."""
        skipped = self._add_new(contents)
        message = self.env._("Criteria added: %s.", len(contents) - len(skipped))
        if skipped:
            names = shorten(", ".join(skipped), 300)
            message += " " + self.env._("Skipped %(count)s already there: %(names)s.", count=len(skipped), names=names)
        notice = {"type": "warning" if skipped else "success", "message": message}
        return {
            "type": "ir.actions.client",
            "tag": "display_notification",
            "params": notice | {"next": {"type": "ir.actions.act_window_close"}},
        }

    def _append(self, contents: list[Json]) -> AiCriterion:
        place = {"evaluation_id": self.id, "sequence": max(self._criteria().mapped("sequence"), default=10)}
        return self.env["ai.criterion"].create([content | place for content in contents])

    def _changed_since(self, expected: list[Criterion]) -> list[Criterion]:
        stored = {criterion.id: criterion for criterion in self._snapshot().criteria}
        return [criterion for criterion in expected if stored.get(criterion.id) != criterion]

    def _store(self, criteria: list[Criterion]) -> None:
        """Write or create each criterion. Archiving goes first, to make room under the limit."""
        records = self._criteria().grouped("uuid")
        for criterion in sorted(criteria, key=lambda criterion: not criterion.isArchived):
            values = criterion.model_dump(include=CONTENT) | {"active": not criterion.isArchived}
            if record := records.get(criterion.id):
                record.write({name: value for name, value in values.items() if record[name] != value})
            else:
                self._append([values | {"uuid": criterion.id}])
