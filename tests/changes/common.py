from odoo import Command
from odoo.tests import Form

from ..common import SamCase, ToolMixin
from ..shared_cases import user_env


def step(op, records, values=None, **more):
    """``records`` is a model's name for a step that creates, or that finds its rows otherwise."""
    where = {"model": records} if isinstance(records, str) else {"model": records._name, "ids": records.ids}
    return {"op": op, **where, "values": values or {}, **more}


def rows_of(holder):
    return {row["field"]: (row["old"], row["new"]) for row in holder["rows"]}


def values_of(holder):
    """Of a dialog, or one of its lines."""
    return {row["field"]: row["new"].replace("\xa0", " ") for row in holder["rows"]}


class ChangeMixin(ToolMixin):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.group = cls.env.ref("ai_sam_base.group_sam_changes")
        cls.env.ref("ai_sam_base.group_sam_user").implied_ids |= cls.group
        cls.user.group_ids |= cls.env.ref("base.group_partner_manager")

    def propose(self, *steps, user=None, context=None):
        result = self.ok("odoo_change", user, context, steps=list(steps))
        return self.env["ai.proposal"].with_user(user or self.user).browse(result["proposal"])

    def refused(self, *steps, user=None, context=None):
        return self.error("odoo_change", user, context, steps=list(steps))

    def applied(self, *steps, **options):
        proposal = self.propose(*steps, **options)
        proposal.apply()
        self.env.invalidate_all()
        return proposal

    def item(self, proposal):
        [item] = proposal.get_card()["items"]
        return item

    def created(self, proposal):
        item = self.item(proposal)
        return self.env[item["model"]].browse(item["id"])


class ChangeCase(ChangeMixin, SamCase):
    pass


class AppsMixin(ChangeMixin):
    """On the demo data of the business apps, as the administrator unless a test says otherwise."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.user = cls.env.ref("base.user_admin")
        cls.demo = cls.env.ref("base.user_demo")
        cls.customer = cls.env.ref("base.res_partner_12")
        cls.lamp = cls.env.ref("product.product_delivery_02")
        cls.chair = cls.env.ref("product.product_delivery_01")

    def quotation(self, login="admin", quantity=5):
        with Form(user_env(self.env, login)["sale.order"]) as form:
            form.partner_id = self.customer
            for product in (self.lamp, self.chair):
                with form.order_line.new() as line:
                    line.product_id = product
                    line.product_uom_qty = quantity
        self.env.cr.flush()
        return form.record.with_env(self.env)

    def lead(self, **values):
        lead = self.env["crm.lead"].create({"name": "Zeta", "type": "opportunity", "user_id": self.user.id, **values})
        self.env.cr.flush()
        return lead

    def invoice(self):
        line = {"product_id": self.lamp.id, "quantity": 2}
        values = {"move_type": "Customer Invoice", "partner_id": "Azure Interior", "invoice_line_ids": [line]}
        return self.created(self.applied(step("create", "account.move", values)))

    def posted_invoices(self, *amounts):
        lines = [[Command.create({"name": "Work", "price_unit": amount, "tax_ids": []})] for amount in amounts]
        values = {"move_type": "out_invoice", "partner_id": self.customer.id, "invoice_payment_term_id": False}
        invoices = self.env["account.move"].create([{**values, "invoice_line_ids": one} for one in lines])
        invoices.action_post()
        self.env.cr.flush()
        return invoices

    def order(self, quantity=2, customer=None):
        """Confirmed, and ready to invoice."""
        (self.lamp | self.chair).invoice_policy = "order"
        order = self.quotation(quantity=quantity)
        order.partner_id = customer or self.customer
        order.action_confirm()
        self.env.cr.flush()
        return order

    def delivered(self):
        delivery = self.order().picking_ids
        for move in delivery.move_ids:
            move.quantity = 2
        delivery.button_validate()
        self.env.cr.flush()
        return delivery


class AppsCase(AppsMixin, SamCase):
    pass
