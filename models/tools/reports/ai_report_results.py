"""The profit and loss statement and the balance sheet."""

import math
from typing import Any

from odoo import models
from odoo.fields import Domain

from ....core.tools.reports import Line, Measure, Sheet
from .ai_report import ITEMS, ReportRequest, of_types

GROSS = ("income", "expense_direct_cost")
RESULT = (*GROSS, "expense", "expense_depreciation", "income_other", "expense_other")
ASSETS = ("asset_cash", "asset_receivable", "asset_current", "asset_prepayments", "asset_fixed", "asset_non_current")
LIABILITIES = ("liability_payable", "liability_credit_card", "liability_current", "liability_non_current")
EQUITY = ("equity", "equity_unaffected")
DEBIT, CREDIT = 1, -1  # the side on which a figure is shown as positive


class Sections:
    """Accounts under one another, each group followed by its sum."""

    def __init__(self, balances: dict[Any, float]) -> None:
        self.balances = balances
        self.lines: list[Line] = []
        self.place = 0

    def add_accounts(self, types: tuple[str, ...], side: int) -> None:
        self.place += 1
        for account, balance in self.balances.items():
            if account.account_type in types and balance:
                key = (self.place, account.display_name, account.id)
                self.lines.append(Line(key, [account], [side * balance], [("account_id", "=", account.id)]))

    def add(self, line: Line) -> None:
        self.place += 1
        line.key = (self.place,)
        self.lines.append(line)

    def add_section(self, label: str, types: tuple[str, ...], side: int) -> None:
        self.add_accounts(types, side)
        self.add(self.sum(label, types, side))

    def sum(self, label: str, types: tuple[str, ...], side: int) -> Line:
        return Line((), [label], [side * sum_of(self.balances, types)], list(of_types(*types)), is_sum=True)


def sum_of(balances: dict[Any, float], types: tuple[str, ...]) -> float:
    return math.fsum(balance for account, balance in balances.items() if account.account_type in types)


class AiReportProfitAndLoss(models.AbstractModel):
    _name = "ai.report.profit_and_loss"
    _inherit = ["ai.sam.ledger.report"]
    _description = "SAM Report: Profit and Loss"

    def _title(self) -> str:
        return self.env._("Profit and Loss")

    def _phrases(self) -> str:
        return self.env._("profit, net profit, gross profit, loss, P&L, income statement, net income")

    def _loose_phrases(self) -> str:
        return self.env._("revenue, turnover, expenses")

    def _sheet(self, request: ReportRequest) -> Sheet:
        env = self.env
        domain = self._posted(request) & Domain("date", ">=", str(request.date_from)) & of_types(*RESULT)
        sections = Sections(self._balances(domain))
        sections.add_section(env._("Revenue"), types=("income",), side=CREDIT)
        sections.add_section(env._("Cost of Revenue"), types=("expense_direct_cost",), side=DEBIT)
        sections.add(sections.sum(env._("Gross Profit"), GROSS, CREDIT))
        sections.add_section(env._("Operating Expenses"), types=("expense", "expense_depreciation"), side=DEBIT)
        sections.add_section(env._("Other Income"), types=("income_other",), side=CREDIT)
        sections.add_section(env._("Other Expenses"), types=("expense_other",), side=DEBIT)
        profit = sections.sum(env._("Net Profit"), RESULT, CREDIT)
        return Sheet(ITEMS, list(domain), [env._("Account")], [Measure(env._("Amount"))], sections.lines, profit)


class AiReportBalanceSheet(models.AbstractModel):
    _name = "ai.report.balance_sheet"
    _inherit = ["ai.sam.ledger.report"]
    _description = "SAM Report: Balance Sheet"

    _is_for_a_day = True

    def _title(self) -> str:
        return self.env._("Balance Sheet")

    def _phrases(self) -> str:
        return self.env._("total assets, liabilities, equity")

    def _sheet(self, request: ReportRequest) -> Sheet:
        env, domain = self.env, self._posted(request)
        sections = Sections(self._balances(domain))
        sections.add_section(env._("Assets"), ASSETS, DEBIT)
        sections.add_section(env._("Liabilities"), LIABILITIES, CREDIT)
        sections.add_accounts(EQUITY, CREDIT)
        # Odoo books no closing entry, so past results are still on the income and expense accounts.
        this_year, results = self._this_year(request), of_types(*RESULT)
        current = -sum_of(self._balances(domain & this_year & results), RESULT)
        earlier = -sum_of(sections.balances, RESULT) - current
        sections.add(Line((), [env._("Earnings of Earlier Years")], [earlier], list(results & ~this_year)))
        sections.add(Line((), [env._("Earnings of This Fiscal Year")], [current], list(results & this_year)))
        sections.add(sections.sum(env._("Equity"), EQUITY + RESULT, CREDIT))
        total = sections.sum(env._("Liabilities and Equity"), LIABILITIES + EQUITY + RESULT, CREDIT)
        return Sheet(ITEMS, list(domain), [env._("Account")], [Measure(env._("Balance"))], sections.lines, total)

    def _this_year(self, request: ReportRequest) -> Domain:
        """Each company has a fiscal year of its own."""
        years = []
        for company in request.companies:
            first, _last = self.with_company(company)._fiscal_year(request.date_to)
            years.append(Domain("company_id", "=", company.id) & Domain("date", ">=", str(first)))
        return Domain.OR(years)
