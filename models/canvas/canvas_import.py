import base64
from pathlib import PurePath

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.canvas.workflow import MAX_FILE
from ...core.flow import Json


class CanvasImport(models.TransientModel):
    _name = "canvas.import"
    _inherit = ["canvas.upload.mixin"]
    _description = "Import an n8n Workflow"
    _max_upload = MAX_FILE

    file = fields.Binary(attachment=False)
    file_name = fields.Char()
    text = fields.Text("Or Paste")

    def action_import(self) -> Json:
        content = base64.b64decode(self.with_context(bin_size=False).file or b"") or self.text
        if not content:
            raise UserError(self.env._("Choose a workflow file that is not empty, or paste its text."))
        canvas = self.env["canvas"].import_n8n(content, PurePath(self.file_name or "").stem)
        # The upload may hold pinned data, which the canvas has left behind.
        self.unlink()
        return canvas._get_records_action()
