from odoo import api, fields, models


class N8nSimpleSupplier(models.Model):
    _name = "n8n.simple.supplier"
    _description = "n8n Supplier"
    _order = "name"

    name = fields.Char(required=True)
    node_ids = fields.One2many("n8n.simple.node", "supplier_id", "Node Types")
    total_nodes = fields.Integer(compute="_compute_counts", store=True)
    trigger_count = fields.Integer("Triggers", compute="_compute_counts", store=True)
    action_count = fields.Integer("Actions", compute="_compute_counts", store=True)

    _name_unique = models.Constraint("UNIQUE (name)", "A supplier of this name exists already.")

    @api.depends("node_ids.is_trigger", "node_ids.active")
    def _compute_counts(self) -> None:
        for supplier in self:
            types = supplier.node_ids.filtered("active")
            supplier.total_nodes = len(types)
            supplier.trigger_count = len(types.filtered("is_trigger"))
            supplier.action_count = supplier.total_nodes - supplier.trigger_count

    def _ids_by_name(self, names: set[str]) -> dict[str, int]:
        known = self.search([("name", "in", list(names))])
        known |= self.create([{"name": name} for name in sorted(names - set(known.mapped("name")))])
        return {supplier.name: supplier.id for supplier in known}
