from odoo import api, fields, models


class AiButton(models.Model):
    """What a form's view does not say about one of its buttons. Addons add their own as data."""

    _name = "ai.button"
    _description = "SAM Button"

    model = fields.Char(required=True, help="Its technical name. The model need not be installed.")
    name = fields.Char(required=True, help="The button's method, or the external id of its action.")
    only_opens_dialog = fields.Boolean(help="The method does nothing else, so a preview may call it.")
    record_field = fields.Char(
        help="The dialog's link to the record, if confirming the dialog only edits that record. "
        "A preview then tries that on a copy in memory, to show the new total."
    )
    list_action = fields.Char(help="The external id of the entry in a list's Action menu that does the same.")

    _name_unique = models.UniqueIndex("(model, name)")

    @api.model
    def _by_name(self, model: str) -> dict[str, "AiButton"]:
        """By the name that a button has in a view."""
        # sudo: technical data that only administrators read
        return {button._in_views(button.name): button for button in self.sudo().search([("model", "=", model)])}

    def _in_views(self, name: str) -> str:
        action = self.env.ref(name, raise_if_not_found=False) if "." in name else None
        return str(action.id) if action else name
