from odoo import api, fields, models


class AiDialogButton(models.Model):
    """A method that does nothing but open a dialog, so that a preview may call it. Addons add their own as data."""

    _name = "ai.dialog.button"
    _description = "SAM Dialog Button"
    _rec_name = "method"

    model = fields.Char(required=True, help="Its technical name. The model need not be installed.")
    method = fields.Char(required=True)
    record_field = fields.Char(
        help="The dialog's link to the record, if confirming the dialog only edits that record. "
        "A preview then tries that on a copy in memory, to show the new total."
    )

    _method_unique = models.UniqueIndex("(model, method)")

    @api.model
    def _known(self) -> dict[tuple[str, str], str]:
        # sudo: technical data that only administrators read
        buttons = self.sudo().search_fetch([], ["model", "method", "record_field"])
        return {(button.model, button.method): button.record_field or "" for button in buttons}
