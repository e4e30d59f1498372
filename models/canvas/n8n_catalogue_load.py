import base64

from odoo import fields, models

from ...core.canvas.catalogue import MAX_UPLOAD
from ...core.flow import Json


class N8nCatalogueLoad(models.TransientModel):
    _name = "n8n.catalogue.load"
    _inherit = ["canvas.upload.mixin"]
    _description = "Load n8n Catalogue"
    _max_upload = MAX_UPLOAD

    file = fields.Binary(required=True, attachment=False)
    file_name = fields.Char()

    def action_load(self) -> Json:
        content = base64.b64decode(self.with_context(bin_size=False).file)
        # sudo: only loading writes the catalogue, and this wizard is for administrators.
        report = self.env["n8n.simple.node"].sudo()._load_file(content)
        self.unlink()
        catalogue = self.env["ir.actions.actions"]._for_xml_id("ai_sam_base.n8n_simple_node_action")
        params = {"type": "success", "message": report, "next": catalogue | {"target": "main"}}
        return {"type": "ir.actions.client", "tag": "display_notification", "params": params}
