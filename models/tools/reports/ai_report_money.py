"""Balances and what moved them: of the bank and cash accounts, and of one partner."""

import math

from odoo import models
from odoo.fields import Domain

from ....core.tools.reports import Line, Measure, Sheet
from .ai_report import ITEMS, LEDGER_FIELDS, ReportRequest, of_types


class AiReportCash(models.AbstractModel):
    _name = "ai.report.cash"
    _inherit = ["ai.sam.ledger.report"]
    _description = "SAM Report: Cash"

    def _title(self) -> str:
        return self.env._("Bank and Cash")

    def _phrases(self) -> str:
        return self.env._("in the bank, money in the bank, bank balance, cash we have, cash balance, cash flow")

    def _sheet(self, request: ReportRequest) -> Sheet:
        env, domain = self.env, self._posted(request) & of_types("asset_cash")
        during = Domain("date", ">=", str(request.date_from))
        columns = {
            env._("Opening"): ~during,
            env._("In"): during & Domain("balance", ">", 0),
            env._("Out"): during & Domain("balance", "<", 0),
            env._("Closing"): Domain.TRUE,
        }
        balances = [self._balances(domain & column) for column in columns.values()]
        lines = []
        for account in balances[-1]:
            values = [column.get(account, 0.0) for column in balances]
            lines.append(Line((account.display_name, account.id), [account], values, [("account_id", "=", account.id)]))
        total = Line((), [env._("Total")], [math.fsum(column.values()) for column in balances])
        measures = [Measure(label, list(column)) for label, column in columns.items()]
        caution = env._("These are the booked balances. A payment counts once it is on a bank or cash account.")
        return Sheet(ITEMS, list(domain), [env._("Account")], measures, lines, total, cautions=[caution])


class AiReportPartnerStatement(models.AbstractModel):
    _name = "ai.report.partner_statement"
    _inherit = ["ai.sam.ledger.report"]
    _description = "SAM Report: Partner Statement"

    _reads = {
        ITEMS: (*LEDGER_FIELDS, "partner_id", "move_id", "date_maturity"),
        "account.account": ("account_type",),
    }
    _filters = _required_filters = ("partner",)
    _is_comparable = False

    def _title(self) -> str:
        return self.env._("Statement")

    def _phrases(self) -> str:
        return self.env._("account statement, partner ledger")

    def _sheet(self, request: ReportRequest) -> Sheet:
        env, items = self.env, self.env[ITEMS]
        domain = self._posted(request) & of_types("asset_receivable", "liability_payable")
        during = Domain("date", ">=", str(request.date_from))
        balance = opening = math.fsum(self._balances(domain & ~during).values())
        lines = [Line((0,), [env._("Opening Balance"), "", ""], [None, opening], list(~during), is_sum=True)]
        names = ["date", "move_id", "date_maturity", "balance"]
        for item in items.search_fetch(domain & during, names, limit=request.max_lines, order="date, id"):
            balance += item.balance
            labels = [item.move_id, item.date, item.date_maturity or ""]
            lines.append(Line((len(lines),), labels, [item.balance, balance], [("id", "=", item.id)]))
        closing = math.fsum(self._balances(domain).values())
        total = Line((), [env._("Closing Balance"), "", ""], [None, closing])
        headings = [env._("Entry"), env._("Date"), env._("Due Date")]
        measures = [Measure(env._("Amount")), Measure(env._("Owed to Us"))]
        return Sheet(ITEMS, list(domain), headings, measures, lines, total)
