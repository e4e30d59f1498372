"""What was open on a day: today's residual, with the payments that came after that day put back."""

import math
from collections import defaultdict
from datetime import date, timedelta
from itertools import pairwise
from typing import ClassVar

from odoo import models
from odoo.fields import Domain
from odoo.tools import SQL

from ....core.tools.reports import Line, Measure, Sheet
from .ai_report import ACCOUNTANTS, ITEMS, LEDGER_FIELDS, ReportRequest, of_types

MATCHES = "account.partial.reconcile"
DAYS_LATE = (0, 30, 60, 90)  # at most, in each column but the last


class AiSamAgeingReport(models.AbstractModel):
    _name = "ai.sam.ageing.report"
    _inherit = ["ai.sam.ledger.report"]
    _description = "SAM Report on Open Items"

    _reads = {
        ITEMS: (*LEDGER_FIELDS, "partner_id", "date_maturity", "amount_residual"),
        MATCHES: ("debit_move_id", "credit_move_id", "amount", "max_date"),
        "account.account": ("account_type",),
    }
    _filters = ("partner",)
    _is_for_a_day = True
    _account_type: ClassVar[str]
    _sign: ClassVar[int]

    def _sheet(self, request: ReportRequest) -> Sheet:
        env, day = self.env, request.date_to
        items = self._posted(request) & of_types(self._account_type)
        # Odoo lets a draft be matched too, but the ledger does not have it yet.
        later = Domain("max_date", ">", str(day))
        for side in ("debit_move_id", "credit_move_id"):
            later |= Domain(f"{side}.parent_state", "!=", "posted")
        ages = self._ages(day)
        amounts: dict[int, list[float]] = defaultdict(lambda: [0.0] * len(ages))
        for partner_id, age, amount in env.execute_query(self._open_amounts(items, later, day)):
            amounts[partner_id or 0][age] = self._sign * amount
        partners, lines = env["res.partner"].browse(amounts), []
        for partner, values in zip(partners, amounts.values(), strict=True):
            own = [("partner_id", "=", partner.id or False)]
            label = partner if partner.id else env._("No partner")
            lines.append(Line((partner.id,), [label], [*values, math.fsum(values[1:]), math.fsum(values)], own))
        measures = [*ages, Measure(env._("Overdue"), list(_due("<", day))), Measure(env._("Total"))]
        totals = [math.fsum(line.values[index] or 0 for line in lines) for index in range(len(measures))]
        was_open = Domain("amount_residual", "!=", 0)
        was_open |= Domain("matched_debit_ids", "any", later) | Domain("matched_credit_ids", "any", later)
        total = Line((), [env._("Total")], totals)
        return Sheet(ITEMS, list(items & was_open), [env._("Partner")], measures, lines, total, is_ranked=True)

    def _ages(self, day: date) -> list[Measure]:
        env = self.env
        ages = [Measure(env._("Not Due"), list(_due(">=", day)))]
        for least, most in pairwise(DAYS_LATE):
            between = _due("<", day - timedelta(least)) & _due(">=", day - timedelta(most))
            ages.append(Measure(f"{least + 1}-{most}", list(between)))
        return [*ages, Measure(env._("Over %s", DAYS_LATE[-1]), list(_due("<", day - timedelta(DAYS_LATE[-1]))))]

    def _open_amounts(self, items: Domain, later: Domain, day: date) -> SQL:
        """By partner and age. The ORM builds both selections, with the user's rules."""
        return SQL(
            """WITH item (id, partner_id, date_maturity, date, residual) AS (%(items)s),
                    later (debit_id, credit_id, amount) AS (%(later)s),
                    part (id, amount) AS (
                        SELECT id, residual FROM item WHERE residual != 0
                        UNION ALL SELECT debit_id, amount FROM later
                        UNION ALL SELECT credit_id, -amount FROM later
                    )
               SELECT partner_id, width_bucket(%(day)s - coalesce(date_maturity, date) - 1, %(days)s), sum(amount)
                 FROM part JOIN item USING (id)
             GROUP BY 1, 2
               HAVING sum(amount) != 0""",
            items=self._select(ITEMS, items, "id", "partner_id", "date_maturity", "date", "amount_residual"),
            later=self._select(MATCHES, later, "debit_move_id", "credit_move_id", "amount"),
            day=day,
            days=list(DAYS_LATE),
        )

    def _select(self, model: str, domain: Domain, *names: str) -> SQL:
        records = self.env[model]
        query = records._search(domain)
        return query.select(*(records._field_to_sql(records._table, name, query) for name in names))


def _due(operator: str, day: date) -> Domain:
    """An item with no due date, such as a payment, is due on its own day."""
    undated = Domain("date_maturity", "=", False) & Domain("date", operator, str(day))
    return Domain("date_maturity", operator, str(day)) | undated


class AiReportAgedReceivable(models.AbstractModel):
    _name = "ai.report.aged_receivable"
    _inherit = ["ai.sam.ageing.report"]
    _description = "SAM Report: Aged Receivable"

    _for_groups = ()  # a salesperson is told why they cannot have it
    _account_type = "asset_receivable"
    _sign = 1

    def _title(self) -> str:
        return self.env._("Aged Receivable")

    def _phrases(self) -> str:
        return self.env._("owe us, owed us, who owes us, owes us most, which customers owe, customers owe, receivable")


class AiReportAgedPayable(models.AbstractModel):
    _name = "ai.report.aged_payable"
    _inherit = ["ai.sam.ageing.report"]
    _description = "SAM Report: Aged Payable"

    _for_groups = (*ACCOUNTANTS, "purchase.group_purchase_user")
    _account_type = "liability_payable"
    _sign = -1

    def _title(self) -> str:
        return self.env._("Aged Payable")

    def _phrases(self) -> str:
        return self.env._("we owe, who we owe, we owe most, we owe vendors, we owe suppliers, payable")
