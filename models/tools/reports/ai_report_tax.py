import math
from collections import defaultdict
from typing import Any

from odoo import models
from odoo.fields import Domain

from ....core.tools.reports import Line, Measure, Sheet
from .ai_report import ITEMS, LEDGER_FIELDS, ReportRequest, of_types

EXPENSES = ("expense", "expense_direct_cost", "expense_depreciation", "expense_other")


class AiReportTax(models.AbstractModel):
    _name = "ai.report.tax"
    _inherit = ["ai.sam.ledger.report"]
    _description = "SAM Report: Tax"

    _reads = {
        ITEMS: (*LEDGER_FIELDS, "tax_ids", "tax_line_id"),
        "account.account": ("account_type",),
        "account.tax": ("type_tax_use", "amount_type", "children_tax_ids"),
    }

    def _title(self) -> str:
        return self.env._("Tax Report")

    def _phrases(self) -> str:
        return self.env._("VAT we owe, tax we owe, VAT to pay, tax to pay, VAT report, VAT return, tax return")

    def _sheet(self, request: ReportRequest) -> Sheet:
        env, items = self.env, self.env[ITEMS].with_context(active_test=False)
        domain = self._posted(request) & Domain("date", ">=", str(request.date_from))
        # A tax on a cash basis counts when it is paid, and not when it is invoiced.
        domain &= Domain(items._get_tax_exigible_domain())
        is_base, is_tax = Domain("tax_ids", "!=", False), Domain("tax_line_id", "!=", False)
        # Tax that cannot be reclaimed is booked as a cost.
        is_settled = is_tax & ~of_types(*EXPENSES)
        bases: dict[Any, float] = defaultdict(float)
        named: dict[Any, list[int]] = defaultdict(list)  # the taxes by which an item is in a tax's base
        uses = {}
        for tax, balance in items._read_group(domain & is_base, ["tax_ids"], ["balance:sum"]):
            for member in tax.flatten_taxes_hierarchy():
                bases[member] += balance
                named[member].append(tax.id)
                uses[member] = tax.type_tax_use
        amounts, settled = (
            dict(items._read_group(domain & part, ["tax_line_id"], ["balance:sum"])) for part in (is_tax, is_settled)
        )
        kinds = dict(env["account.tax"]._fields["type_tax_use"]._description_selection(env))
        lines = []
        for tax in {*bases, *amounts}:
            use = uses.get(tax, tax.type_tax_use)
            sign = -1 if use == "sale" else 1
            values = [sign * bases[tax], sign * amounts.get(tax, 0.0), -settled.get(tax, 0.0)]
            own = Domain("tax_line_id", "=", tax.id) | Domain("tax_ids", "in", named[tax])
            lines.append(Line((sign, tax.id), [tax, kinds[use]], values, list(own)))
        total = Line((), [env._("Tax to Pay"), ""], [None, None, -math.fsum(settled.values())])
        measures = [
            Measure(env._("Base"), list(is_base)),
            Measure(env._("Tax"), list(is_tax)),
            Measure(env._("To Pay"), list(is_settled)),
        ]
        return Sheet(ITEMS, list(domain), [env._("Name"), env._("Type")], measures, lines, total)
