from odoo import fields, models

from .workflow_execution import STATUSES


class WorkflowExecutionNode(models.Model):
    _name = "workflow.execution.node"
    _description = "Node of a Workflow Execution"
    _hidden_from_sam = ("error",)

    execution_id = fields.Many2one("workflow.execution", required=True, index=True, ondelete="cascade")
    name = fields.Char("Node", required=True)
    status = fields.Selection(STATUSES, required=True)
    item_count = fields.Integer("Items")
    duration = fields.Integer("Duration (ms)")
    error = fields.Text()
