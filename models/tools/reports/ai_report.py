from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from odoo import models, tools
from odoo.fields import Domain

from ....core.tools.reports import Sheet
from ...ai_cached_mixin import METADATA_CACHE
from ...location.records.access import Access
from ..query.coverage import limiting_rules

PREFIX = "ai.report."
ITEMS = "account.move.line"
ACCOUNTANTS = ("account.group_account_invoice", "account.group_account_readonly")
LEDGER_FIELDS = ("date", "parent_state", "company_id", "account_id", "balance")


@dataclass(frozen=True)
class ReportRequest:
    date_from: date
    date_to: date
    companies: Any  # they share one currency
    filters: dict[str, Any]  # the records that the call names, by argument
    max_lines: int  # more are not shown, so a report need not list them


class AiSamReport(models.AbstractModel):
    """Figures that the server computes. A report is a model named ``ai.report.<key>`` that inherits this."""

    _name = "ai.sam.report"
    _description = "SAM Report"

    _reads: ClassVar[dict[str, tuple[str, ...]]] = {}  # by model, the fields that it needs
    _for_groups: ClassVar[tuple[str, ...]] = ()  # one of which the user must be in, if there are any
    _filters: ClassVar[tuple[str, ...]] = ()  # which of partner, product and location it takes
    _required_filters: ClassVar[tuple[str, ...]] = ()
    _is_for_a_day: ClassVar[bool] = False
    _is_comparable: ClassVar[bool] = True

    def _title(self) -> str:
        return self._description

    def _phrases(self) -> str:
        """What people ask for it by, with commas between. A small model's flow goes by these and by the title."""
        return ""

    def _loose_phrases(self) -> str:
        """Those that mean it only on a screen with no rows: on a list of orders, "revenue" is theirs."""
        return ""

    def _sheet(self, request: ReportRequest) -> Sheet:
        raise NotImplementedError

    def _is_available(self, access: Access) -> bool:
        """It is not, where its app is missing, or the user's rights or an exclusion hide what it reads."""
        for model, names in self._reads.items():
            info = access.schema(model)
            if not info or not set(names) <= info.fields.keys():
                return False
        return not self._for_groups or any(map(self.env.user.has_group, self._for_groups))

    def _refusal(self) -> str:
        """Why its figures would be wrong for this user, if they would."""
        return ""

    @tools.ormcache("self.env['ai.schema']._viewer()", cache=METADATA_CACHE)
    def _keys(self) -> tuple[str, ...]:
        """Of the reports that this user may run."""
        access = Access(self.env)
        reports = [name for name, model in self.env.registry.items() if issubclass(model, AiSamReport)]
        names = [name for name in reports if name.startswith(PREFIX)]
        return tuple(sorted(name.removeprefix(PREFIX) for name in names if self.env[name]._is_available(access)))

    def _fiscal_year(self, day: date) -> tuple[date, date]:
        if "account.move" not in self.env:
            return day.replace(month=1, day=1), day.replace(month=12, day=31)
        year = self.env.company.compute_fiscalyear_dates(day)
        return year["date_from"], year["date_to"]


class AiSamLedgerReport(models.AbstractModel):
    _name = "ai.sam.ledger.report"
    _inherit = ["ai.sam.report"]
    _description = "SAM Report on Journal Items"

    _reads = {ITEMS: LEDGER_FIELDS, "account.account": ("account_type",)}
    # A salesperson reads the items of some invoices, from which neither a profit nor a balance follows.
    _for_groups: ClassVar[tuple[str, ...]] = ACCOUNTANTS

    def _refusal(self) -> str:
        """Invoices without the payments and credit notes that offset them are no part of the true figure."""
        rules = [name for model in self._reads for name in limiting_rules(self.env, model)]
        if not rules:
            return ""
        return self.env._("This report needs the whole ledger, and access rules hide part of it: %s.", ", ".join(rules))

    def _posted(self, request: ReportRequest) -> Domain:
        """The booked items up to the request's last day."""
        domain = Domain("parent_state", "=", "posted") & Domain("date", "<=", str(request.date_to))
        domain &= Domain("company_id", "in", request.companies.ids)
        if partners := request.filters.get("partner"):
            domain &= Domain("partner_id", "child_of", partners.commercial_partner_id.ids)
        return domain

    def _balances(self, domain: Domain) -> dict[Any, float]:
        """By account."""
        return dict(self.env[ITEMS]._read_group(domain, ["account_id"], ["balance:sum"]))


def of_types(*account_types: str) -> Domain:
    return Domain("account_id.account_type", "in", list(account_types))
