from odoo import fields, models

from ...core.canvas.node_type import TOOL_SUFFIX
from ...core.canvas.workflow import Workflow, version_of
from ...core.flow import Json
from ...core.text import shorten, storable


class Nodes(models.Model):
    """Mirrors a node of its canvas's definition. Parameters stay there, since they can hold secrets."""

    _name = "nodes"
    _description = "Workflow Node"
    _order = "canvas_id, id"

    canvas_id = fields.Many2one("canvas", "Workflow", required=True, index=True, ondelete="cascade")
    name = fields.Char(required=True)
    node_id = fields.Char("Id in n8n")
    node_type = fields.Char("Type Id", required=True)
    type_id = fields.Many2one("n8n.simple.node", index="btree_not_null")
    type_version = fields.Float("Version", aggregator=None)
    is_trigger = fields.Boolean(related="type_id.is_trigger")
    disabled = fields.Boolean()

    def _mirror(self, canvas: models.BaseModel, workflow: Workflow) -> dict[str, int]:
        """Brings these records in line with the workflow, and returns their ids by name. A renamed node keeps its."""
        names = workflow.by_name
        staying = self.filtered(lambda record: record.name in names).grouped("name")
        # An imported node may have no id. An edit renames one node, so then its type tells enough.
        leaving = {record.node_id or record.node_type: record for record in self if record.name not in names}
        kept, new = [], []
        for values in map(_values, workflow.nodes):
            record = staying.get(values["name"]) or leaving.pop(values["node_id"] or values["node_type"], None)
            if not record:
                new.append(values | {"canvas_id": canvas.id})
                continue
            kept.append(record.id)
            if any(record[key] != value for key, value in values.items()):
                record.write(values | {"type_id": False})
        (self - self.browse(kept)).unlink()
        records = self.browse(kept) | self.create(new)
        records._link_types([("id", "in", records.ids)])
        return {record.name: record.id for record in records}

    def _link_types(self, domain: list | None = None) -> None:
        # sudo: a new catalogue concerns everyone's nodes.
        unlinked = self.sudo().search([("type_id", "=", False), *(domain or ())])
        for type_id, records in unlinked.grouped("node_type").items():
            found = self.type_id.search([("node_id", "in", [type_id, type_id.removesuffix(TOOL_SUFFIX)])])
            if found:
                records.type_id = found.sorted(lambda record: -len(record.node_id))[0]

    def _describe_for_sam(self) -> str:
        focus = f'This chat is about the node "{shorten(self.name, 128)}" ({shorten(self.node_type)}).'
        return f"{focus} {self.canvas_id._describe_for_sam()}"


def _values(node: Json) -> Json:
    return {
        "name": node["name"],
        "node_id": storable(node.get("id") or "") or False,
        "node_type": node["type"],
        "type_version": float(version_of(node)),
        "disabled": bool(node.get("disabled")),
    }
