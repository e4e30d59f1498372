from odoo import api, fields, models

from ...core.canvas.workflow import Workflow

COLUMNS = ("from_node_id", "to_node_id", "type", "from_output", "to_input")


class WorkflowConnection(models.Model):
    _name = "workflow.connection"
    _description = "Workflow Connection"
    _order = "canvas_id, id"

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, index=True, ondelete="cascade")
    from_node_id = fields.Many2one("nodes", "From", required=True, index=True, ondelete="cascade")
    to_node_id = fields.Many2one("nodes", "To", required=True, index=True, ondelete="cascade")
    type = fields.Char(required=True)
    from_output = fields.Integer("Output", aggregator=None)
    to_input = fields.Integer("Input", aggregator=None)

    @api.depends("from_node_id.name", "to_node_id.name")
    def _compute_display_name(self) -> None:
        for connection in self:
            connection.display_name = f"{connection.from_node_id.name} → {connection.to_node_id.name}"

    def _mirror(self, canvas: models.BaseModel, workflow: Workflow, node_ids: dict[str, int]) -> None:
        wanted = dict.fromkeys(
            (node_ids[source], node_ids[target], *ports) for source, target, *ports in workflow.joined_links
        )
        rows = self.search_read([("canvas_id", "=", canvas.id)], COLUMNS, load=None)
        known = {tuple(row[column] for column in COLUMNS): row["id"] for row in rows}
        self.browse(record_id for key, record_id in known.items() if key not in wanted).unlink()
        self.create([dict(zip(COLUMNS, key, strict=True), canvas_id=canvas.id) for key in wanted if key not in known])
