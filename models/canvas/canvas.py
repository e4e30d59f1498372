import hashlib
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.canvas.addresses import renew_identity
from ...core.canvas.api_body import completed
from ...core.canvas.describe import summarise
from ...core.canvas.edits import Batch
from ...core.canvas.issues import Survey
from ...core.canvas.node_type import STICKY_NOTE
from ...core.canvas.operations import Operation
from ...core.canvas.placement import Placement
from ...core.canvas.undo import Difference
from ...core.canvas.workflow import Workflow
from ...core.flow import Json
from ...core.text import shorten, storable
from ..tools.errors import for_user


class Canvas(models.Model):
    _name = "canvas"
    _inherit = ["ai.owned.mixin"]
    _description = "Workflow Canvas"
    _order = "write_date desc, id desc"
    # Parameters can hold secrets, which the canvas tools mask and the data tools would not.
    # A webhook's address starts the workflow.
    _hidden_from_sam = ("json_definition", "webhook_addresses")

    name = fields.Char(required=True, default=lambda self: self.env._("New workflow"))
    active = fields.Boolean(default=True)
    json_definition = fields.Text("Definition", prefetch=False, help="The workflow in n8n's format.")
    revision = fields.Integer(readonly=True, copy=False, aggregator=None, help="Counts changes to the definition.")
    node_ids = fields.One2many("nodes", "canvas_id", "Nodes", readonly=True)
    node_count = fields.Integer("Steps", compute="_compute_node_count", store=True)
    connection_ids = fields.One2many("workflow.connection", "canvas_id", "Connections", readonly=True)
    execution_ids = fields.One2many("workflow.execution", "canvas_id", "Runs", readonly=True)
    execution_count = fields.Integer("Executions", compute="_compute_execution_count")

    @api.depends("node_ids.node_type")
    def _compute_node_count(self) -> None:
        for canvas in self:
            canvas.node_count = sum(node.node_type != STICKY_NOTE for node in canvas.node_ids)

    @api.depends("execution_ids")
    def _compute_execution_count(self) -> None:
        counts = dict(self.execution_ids._read_group([("canvas_id", "in", self.ids)], ["canvas_id"], ["__count"]))
        for canvas in self:
            canvas.execution_count = counts.get(canvas._origin, 0)

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> "Canvas":
        workflows = [self._parse(values.get("json_definition")) for values in vals_list]
        pairs = zip(vals_list, workflows, strict=True)
        canvases = super().create([values | self._stored(workflow) | {"revision": 1} for values, workflow in pairs])
        for canvas, workflow in zip(canvases, workflows, strict=True):
            canvas._derive(workflow)
        return canvases

    def write(self, vals: Json) -> Literal[True]:
        vals = {key: value for key, value in vals.items() if key != "revision"}
        if "json_definition" not in vals:
            return super().write(vals)
        workflow = self._parse(vals["json_definition"])
        for canvas in self:
            super(Canvas, canvas).write(vals | self._stored(workflow) | {"revision": canvas.revision + 1})
            canvas._derive(workflow)
        return True

    def copy_data(self, default: Json | None = None, *args: Any, **kwargs: Any) -> list[Json]:
        copies = super().copy_data(default, *args, **kwargs)
        for canvas, values in zip(self, copies, strict=True):
            workflow = canvas._workflow()
            renew_identity(workflow)
            values |= self._stored(workflow) | (default or {})
        return copies

    def _parse(self, content: str | bytes | None) -> Workflow:
        with for_user(self.env):
            workflow = Workflow.parse(content) if content else Workflow()
        if not all(node.get("position") for node in workflow.nodes):
            Placement(self._survey(workflow)).place_new()
        return workflow

    def _stored(self, workflow: Workflow) -> Json:
        with for_user(self.env):
            return {"json_definition": workflow.dump()}

    def _derive(self, workflow: Workflow) -> None:
        # sudo: node and connection records mirror the definition, and nobody may write them directly.
        canvas = self.sudo()
        canvas.connection_ids._mirror(canvas, workflow, canvas.node_ids._mirror(canvas, workflow))

    def _workflow(self) -> Workflow:
        """A copy of its own for each caller."""
        return self._parse(self.ensure_one().json_definition)

    def _survey(self, workflow: Workflow | None = None) -> Survey:
        return Survey(workflow or self._workflow(), self.env["n8n.simple.node"]._catalogue())

    def _edit(self, operations: Sequence[Operation]) -> tuple[Batch, Json | None]:
        """Applies all of the operations or raises N8nError. Returns what undoes them, if anything changed."""
        self.check_access("write")
        types = self.env["n8n.simple.node"]
        batch = Batch(self._workflow(), types._catalogue(), types._nearest)
        batch.apply(operations)
        difference = Difference.between(self._workflow(), batch.workflow)
        if not difference.nodes and not difference.connections:
            return batch, None
        self.json_definition = batch.workflow.dump()
        return batch, difference.model_dump()

    def _revert(self, undo: Json) -> None:
        workflow = self._workflow()
        with for_user(self.env):
            self._validated(Difference, undo).revert(workflow)
        self.write(self._stored(workflow))

    def _validated(self, shape: Any, value: Any) -> Any:
        try:
            return TypeAdapter(shape).validate_python(value)
        except ValidationError as error:
            raise UserError(self.env._("This edit is not valid: %s", error.errors()[0]["msg"])) from error

    @api.model
    def import_n8n(self, text: str | bytes, name: str | None = None) -> models.BaseModel:
        """``name`` serves for a file that has none."""
        if not isinstance(text, str | bytes):
            raise UserError(self.env._("Pass the text of an n8n workflow file."))
        with for_user(self.env):
            workflow = Workflow.parse(text)
        title = storable(workflow.data.get("name") or "").strip() or name or self.env._("Imported workflow")
        return self.create({"name": shorten(title, 128), **self._stored(workflow)})

    def export_n8n(self) -> Json:
        """In the shape of n8n's own files. Its command line refuses one without an id."""
        return {"id": self._own_id(), "settings": {}, **completed(self._workflow()).data, "name": self.name}

    def _own_id(self) -> str:
        # sudo: the database's id only makes the workflow's id unique, and is hashed.
        database = self.env["ir.config_parameter"].sudo().get_param("database.uuid")
        return hashlib.sha256(f"{database}/{self.id}".encode()).hexdigest()[:16]

    def _describe_for_sam(self) -> str:
        return f"{self._catalogue_line()}\nWorkflow {shorten(self.name)}, {self.state}. {summarise(self._survey())}"

    def _catalogue_line(self) -> str:
        types = self.env["n8n.simple.node"]
        return f"{count} node types are available." if (count := types.search_count([])) else types._how_to_load()

    def _at(self, location: Json) -> models.BaseModel:
        """The canvas that a location is about, if there is one that the user can read."""
        if location.get("model") not in ("canvas", "nodes") or not location.get("record_id"):
            return self.browse()
        record = (
            self.env[location["model"]].with_context(active_test=False).search([("id", "=", location["record_id"])])
        )
        return (record.canvas_id if location["model"] == "nodes" else record).with_env(self.env)
