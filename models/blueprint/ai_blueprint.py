import json
from dataclasses import asdict
from typing import Any, Literal

from odoo import api, fields, models
from odoo.exceptions import UserError
from odoo.fields import Command

from ...core.blueprint import phases, placement, wording
from ...core.blueprint.document import SECTIONS, Blueprint
from ...core.blueprint.links import Links, joined
from ...core.blueprint.nodes import NodeFinder
from ...core.blueprint.workflow import WorkflowBuilder
from ...core.flow import Json, Request
from ..canvas.canvas import Canvas
from ..tools.errors import for_user

ROWS = ("step_ids", "branch_ids", "task_ids")
CONTENT = (*SECTIONS, "requirements_text", *ROWS)
DRAWN = (
    *(f"step_ids.{name}" for name in ("name", "type", "description", "system", "model", "data", "position")),
    *(f"branch_ids.{name}" for name in ("from_step_id", "to_step_id", "label")),
)
GROUP = "ai_sam_base.group_sam_blueprint"
DRAFT_KEYS = ("blueprint", "message", "thinkingSteps", "conversationPhase")


class AiBlueprint(models.Model):
    _name = "ai.blueprint"
    _inherit = "ai.owned.mixin"
    _description = "Process Blueprint"
    _order = "id desc"

    name = fields.Char(required=True)
    active = fields.Boolean(default=True)
    step_ids = fields.One2many("ai.blueprint.step", "blueprint_id", "Steps")
    branch_ids = fields.One2many("ai.blueprint.branch", "blueprint_id", "Branches")
    task_ids = fields.One2many("ai.blueprint.task", "blueprint_id", "Tasks")
    version_ids = fields.One2many("ai.blueprint.version", "blueprint_id", "Versions", readonly=True)
    canvas_ids = fields.Many2many("canvas", string="Workflows", readonly=True, copy=False)
    business_requirements = fields.Text()
    business_objectives = fields.Text()
    success_criteria = fields.Text()
    systems = fields.Text()
    exceptions = fields.Text()
    human_touchpoints = fields.Text()
    requirements_text = fields.Text("Requirements")
    is_complete = fields.Boolean("Complete", copy=False, help="SAM asks no more questions until the flow changes.")
    is_arranged = fields.Boolean(help="Until the user moves a step, the diagram is laid out afresh as it grows.")
    user_message_count = fields.Integer(readonly=True, copy=False)
    phase = fields.Selection(
        [("discovery", "Discovery"), ("flow", "Flow"), ("details", "Details"), ("validation", "Validation")],
        compute="_compute_progress",
    )
    progress = fields.Integer(compute="_compute_progress")
    missing = fields.Char("Still Missing", compute="_compute_progress")
    diagram = fields.Json(compute="_compute_diagram")

    @api.depends("user_message_count", "requirements_text", *SECTIONS, *DRAWN)
    @api.depends_context("lang")
    def _compute_progress(self) -> None:
        for record in self:
            blueprint = record._snapshot()
            record.phase = phases.determine_phase(blueprint, record.user_message_count)
            record.progress = phases.progress(blueprint)
            record.missing = ", ".join(
                wording.PART_TITLES[part].translate(self.env._) for part in phases.missing_parts(blueprint)
            )

    @api.depends("is_arranged", *DRAWN)
    def _compute_diagram(self) -> None:
        for record in self:
            blueprint, steps = record._snapshot(), record.step_ids.grouped("key")
            blueprint = blueprint if record.is_arranged else placement.tidy(blueprint)
            size = {"width": placement.WIDTH, "height": placement.HEIGHT}
            record.diagram = {
                "nodes": [
                    step | step["position"] | size | {"resId": steps[step["id"]]._origin.id}
                    for step in blueprint.to_json()["steps"]
                ],
                "edges": [
                    {"from": pair[0], "to": pair[1], "label": branch.label or "", "resId": branch._origin.id}
                    for pair, branch in record._branches().items()
                ],
            }

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> "AiBlueprint":
        records = super().create(vals_list)
        records._keep_version(self.env._("Created"))
        return records

    def write(self, vals: Json) -> Literal[True]:
        # Branches go first: deleting a step deletes its branches, which their own commands would then miss.
        vals = dict(sorted(vals.items(), key=lambda item: item[0] != "branch_ids"))
        result = super().write(vals)
        if self.env.context.get("sam_storing") or not any(name in vals for name in (*CONTENT, "is_complete")):
            return result
        if "is_complete" not in vals:
            self.filtered("is_complete")._reopen_if_redrawn()
        self._keep_hand_edit()
        return result

    def web_save(self, vals: Json, *args: Any, **kwargs: Any) -> list[Json]:
        return super().web_save(self._without_removed_rows(vals), *args, **kwargs)

    def onchange(self, values: Json, *args: Any, **kwargs: Any) -> Json:
        return super().onchange(self._without_removed_rows(values), *args, **kwargs)

    def _without_removed_rows(self, values: Json) -> Json:
        """SAM or a colleague may remove a row while the form is open. The rest of what was typed still counts."""
        values = dict(values)
        for name in values.keys() & ROWS:
            values[name] = [command for command in values[name] or () if self._is_possible(name, command)]
        return values

    def _is_possible(self, name: str, command: list[Any]) -> bool:
        kind = command[0]
        if kind in (Command.UPDATE, Command.LINK, Command.UNLINK) and not self[name].browse(command[1]).exists():
            return False
        values = command[2] if kind in (Command.CREATE, Command.UPDATE) else {}
        ends = self.step_ids.browse(values[key] for key in ("from_step_id", "to_step_id") if values.get(key))
        return ends == ends.exists()

    def _reopen_if_redrawn(self) -> None:
        for record in self:
            last = self.env["ai.blueprint.version"].search([("blueprint_id", "=", record.id)], limit=1)
            if not record._snapshot().has_the_flow_of(last._snapshot()):
                record.with_context(sam_storing=True).is_complete = False

    def copy(self, *args: Any, **kwargs: Any) -> "AiBlueprint":
        # Odoo would leave the copied branches pointing at the original's steps.
        copies = super().copy(*args, **kwargs)
        for original, duplicate in zip(self, copies, strict=True):
            duplicate._store(original._snapshot(), self.env._("Copied from %s", original.name), is_complete=False)
        return copies

    @api.private
    def draft(self, message: str) -> Json:
        """Run one turn of the interview in the caller's transaction. Raises UserError with a plain cause."""
        request = self._request(message)
        done = self.env["ai.brain"].chat(request.message, request.context_data)
        return {key: done[key] for key in DRAFT_KEYS}

    def action_build_workflow(self) -> Json:
        """Always a new canvas, so that work on an earlier one is never overwritten."""
        self.ensure_one().check_access("write")
        if not self.step_ids:
            raise UserError(self.env._("This blueprint has no steps yet. Describe the process to SAM first."))
        with self.env.cr.savepoint():
            others = (self.user_id | self.member_ids) - self.env.user
            canvas = self.env["canvas"].create({"name": self.name, "member_ids": others.ids})
            self._draw_on(canvas)
            self.canvas_ids = [Command.link(canvas.id)]
        request = self.env._(
            "Set up each step that is switched off. Its notes say what it should do. Choose its resource and operation "
            "from the catalogue and switch it on. If none does exactly that, leave it off and tell me."
        )
        return canvas._get_records_action(context={"sam_suggestion": request})

    def action_open_workflows(self) -> Json:
        return self.canvas_ids._get_records_action(name=self.env._("Workflows"))

    def action_tidy(self) -> None:
        self.ensure_one()
        self.is_arranged = False
        self._store(placement.tidy(self._snapshot()), self.env._("Tidied"), self.is_complete)

    def action_export_markdown(self) -> Json:
        return self._download("md")

    def action_export_json(self) -> Json:
        return self._download("json")

    def _draw_on(self, canvas: Canvas) -> None:
        types = self.env["n8n.simple.node"]
        if not types.search_count([], limit=1):
            raise UserError(types._how_to_load())
        builder = WorkflowBuilder(self._snapshot(), NodeFinder(types._catalogue(), types._find), self.env._)
        with for_user(self.env):
            canvas._edit(builder.operations())

    def _download(self, extension: str) -> Json:
        self.ensure_one()
        return {
            "type": "ir.actions.act_url",
            "url": f"/sam/blueprint/{self.id}/export/{extension}",
            "target": "download",
        }

    def _export(self, extension: str) -> str:
        if extension == "md":
            return wording.to_markdown(self.name, self._snapshot()).translate(self.env._)
        return json.dumps({"name": self.name, **self._snapshot().to_json()}, ensure_ascii=False, indent=2)

    def _request(self, message: str) -> Request:
        if not self.env.user.has_group(GROUP):
            raise UserError(self.env._("Blueprints are off. An administrator can turn them on in Settings > SAM."))
        # Without a record that can be written, the brain would fall back on the general assistant.
        self.ensure_one().fetch(["name"])
        self.check_access("write")
        return Request(message, {"model": self._name, "record_id": self.id, "view_type": "form"})

    def _branches(self) -> dict[tuple[str, str], Any]:
        """By their steps' keys. A form that is being edited may hold a branch whose step is missing."""
        keys = set(self.step_ids.mapped("key"))
        branches = {(branch.from_step_id.key, branch.to_step_id.key): branch for branch in self.branch_ids}
        return {pair: branch for pair, branch in branches.items() if keys.issuperset(pair)}

    def _snapshot(self) -> Blueprint:
        return placement.place_new_steps(
            Blueprint(
                [step._snapshot() for step in self.step_ids.sorted("sequence")],
                {pair: branch.label or "" for pair, branch in self._branches().items()},
                [task._snapshot() for task in self.task_ids.sorted("sequence")],
                {name: self[name] or "" for name in SECTIONS},
                self.requirements_text or "",
            )
        )

    def _store(self, blueprint: Blueprint, note: str, is_complete: bool) -> None:
        """Make the record equal to ``blueprint``. What it was before stays as a version."""
        self.check_access("write")
        self._keep_hand_edit()
        record = self.with_context(sam_storing=True)
        steps = {step.id: self.step_ids._values_of(step) | {"sequence": n} for n, step in enumerate(blueprint.steps)}
        tasks = {n: asdict(task) | {"sequence": n} for n, task in enumerate(blueprint.tasks)}
        record.write(
            {
                **blueprint.sections,
                "requirements_text": blueprint.requirements,
                "is_complete": is_complete,
                "step_ids": _commands(self.step_ids.grouped("key"), steps),
                "task_ids": _commands(dict(enumerate(self.task_ids.sorted("sequence"))), tasks),
            }
        )
        self._store_links(blueprint.links)
        self._keep_version(note)

    def _store_links(self, links: Links) -> None:
        ids = {step.key: step.id for step in self.step_ids}
        branches = {
            (a, b): {"from_step_id": ids[a], "to_step_id": ids[b], "label": label} for (a, b), label in links.items()
        }
        self.with_context(sam_storing=True).branch_ids = _commands(self._branches(), branches)

    def _join_round(self, keys: set[str]) -> None:
        """For steps that are about to be deleted by hand."""
        self._store_links(joined({pair: branch.label or "" for pair, branch in self._branches().items()}, keys))

    def _keep_hand_edit(self) -> None:
        self._keep_version(self.env._("Edited by hand"), is_by_hand=True)

    def _keep_version(self, note: str, is_by_hand: bool = False) -> None:
        for record in self:
            self.env["ai.blueprint.version"]._keep(record, note, is_by_hand)


def _commands(records: dict[Any, Any], wanted: dict[Any, Json]) -> list[tuple]:
    return [
        *(Command.delete(record.id) for key, record in records.items() if key not in wanted),
        *(
            Command.update(records[key].id, vals) if key in records else Command.create(vals)
            for key, vals in wanted.items()
        ),
    ]
