from odoo import Command

from ..common import SamCase, ToolMixin


class AppsCase(ToolMixin, SamCase):
    """The administrator, on demo data."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.user = cls.env.ref("base.user_admin")
        cls.demo = cls.env.ref("base.user_demo")

    def invoice(self, amount, **values):
        line = Command.create({"name": "x", "price_unit": amount, "tax_ids": False})
        partner = self.env.ref("base.res_partner_2")
        values = {"move_type": "out_invoice", "partner_id": partner.id, "invoice_line_ids": [line], **values}
        invoice = self.env["account.move"].create(values)
        invoice.action_post()
        return invoice

    def result(self, name, user=None, companies=None, screen=None, **arguments):
        """With what the user sees of it."""
        toolbox = self.env["ai.toolbox"].with_user(user or self.user)
        if companies:
            toolbox = toolbox.with_context(allowed_company_ids=companies.ids)
        result = toolbox._call(
            name, arguments, toolbox._tool_context(screen and toolbox.env["ai.location.resolver"]._locate(screen))
        )
        self.assertNotIn("error", result.data)
        return result

    def aggregate(self, model, domain, measure="__count", **arguments):
        """The figures, the notes and the cautions."""
        result = self.result("odoo_aggregate", model=model, domain=domain, measures=[measure], **arguments)
        figures = [group[measure] for group in result.data["groups"]]
        return figures, " ".join(result.data.get("notes", ())), " ".join(result.source.get("cautions", ()))
