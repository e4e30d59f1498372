"""A stock count. The form of a quant is only to look at: people count in a list, which code opens."""

from lxml import etree

from odoo import api, fields

from ....core.flow import ToolError
from .form import Form
from .view import View

MODEL = "stock.quant"
CONTEXT = {"inventory_mode": True}
PLACE = ("product_id", "location_id", "lot_id", "package_id", "owner_id")


def counting_list(env: api.Environment) -> View:
    view_id = env.ref("stock.view_stock_quant_tree_inventory_editable").id
    return View(env, MODEL, etree.fromstring(env[MODEL].get_view(view_id, "list")["arch"]))


def complete_new_row(form: Form) -> None:
    # Odoo would save it into a row that it has, which Undo would then delete.
    same = [(name, "=", form[name] if name in form.view.fields else False) for name in PLACE]
    if known := form.record.search([*same], limit=1):
        raise ToolError(f"That product has a row there already. Update inventory_quantity of {MODEL} {known.id}.")
    form.changes["inventory_date"] = str(fields.Date.today())  # as Odoo sets it on saving, whatever the list shows
