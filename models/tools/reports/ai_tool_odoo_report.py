from dataclasses import replace
from datetime import date
from typing import Any

from odoo import fields, models
from odoo.tools import format_date

from ....core.flow import Json, ToolError, ToolResult
from ....core.schema import FieldInfo
from ....core.text import shorten
from ....core.tools.arguments import ReportArguments
from ....core.tools.context import ToolContext
from ...location.records.access import Access
from ...location.records.reader import Reader
from ..query.checking import Checker
from ..query.coverage import limiting_rules
from ..query.remarks import Remarks
from .ai_report import PREFIX, ReportRequest
from .drawing import Drawing

FILTERS = {"partner": "res.partner", "product": "product.product", "location": "stock.location"}
DAY = FieldInfo("date", "date", "date")
TEXT_SIZE = 120


class AiToolOdooReport(models.AbstractModel):
    _name = "ai.tool.odoo_report"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Report"

    _purpose = "Booked figures, or what needs the user today. Prefer it to queries. Dates default to the fiscal year."
    _arguments = ReportArguments
    _uses_screen = False

    def _parameters(self, schema: Json) -> Json:
        report = {"type": "string", "enum": list(self.env["ai.sam.report"]._keys())}
        return schema | {"properties": schema["properties"] | {"report": report}}

    def _label(self, arguments: Json) -> str:
        return self.env._("Computing a report")

    def _run(self, arguments: ReportArguments, context: ToolContext) -> ToolResult:
        access, remarks = self._access(context), Remarks()
        report = self._report(arguments.report, access)
        if refusal := report._refusal():
            raise ToolError(f"Access refused. {refusal} Tell the user so. A query would miss the same rows.")
        filters = self._filters(report, arguments, Checker(access, remarks, corrects=True))
        periods = self._periods(report, arguments, access)
        request = ReportRequest(*periods[0], self.env.companies, filters, context.max_rows)
        names = [self._name_period(report, *period) for period in periods]
        drawing = Drawing(Reader(access, TEXT_SIZE), self._tables(context), self._subject_of(report, request, access))
        # Amounts of companies in different currencies are never added up.
        for currency, companies in self.env.companies.grouped("currency_id").items():
            requests = [replace(request, date_from=first, date_to=last, companies=companies) for first, last in periods]
            drawing.add(currency, companies, [report._sheet(one) for one in requests], context.max_rows)
        for model in report._reads:
            if limiting_rules(self.env, model):
                remarks.add(
                    "Covers only the records that this user can see, so the true figures may be higher or lower.",
                    self.env._("Your access rights may hide some records, so the true figures may be higher or lower."),
                )
        result = drawing.result(names, remarks, self._fitting)
        first, last = periods[0]
        result.data.update({"date_to": str(last)} | ({} if report._is_for_a_day else {"date_from": str(first)}))
        result.data["title"] = drawing.subject  # it names the companies that are covered
        return result

    def _report(self, key: str, access: Access) -> Any:
        keys = [key for key in self.env["ai.sam.report"]._keys() if self.env[PREFIX + key]._is_available(access)]
        if key in keys:
            return self.env[PREFIX + key]
        if PREFIX + key in self.env:
            raise ToolError(f"Access refused: this user has no report {key}. Tell them so. Theirs: {', '.join(keys)}.")
        raise ToolError(f"There is no report {shorten(key, 60)!r}. Use one of: {', '.join(keys)}.")

    def _filters(self, report: Any, arguments: ReportArguments, checker: Checker) -> dict[str, Any]:
        filters = {}
        for name, model in FILTERS.items():
            value = getattr(arguments, name)
            if not value and name in report._required_filters:
                raise ToolError(f"{arguments.report} needs {name}: a name or an id.")
            if not value:
                continue
            if name not in report._filters:
                raise ToolError(f"{arguments.report} takes no {name}. Use odoo_aggregate for that.")
            checker.access.require(model)
            ids = checker.values(FieldInfo(name, "many2one", name, relation=model), model, value)
            filters[name] = self.env[model].with_context(active_test=False).search([("id", "in", ids)])
            if not filters[name]:
                raise ToolError(f"That {name} is not among those that this user can see.")
        return filters

    def _periods(self, report: Any, arguments: ReportArguments, access: Access) -> list[tuple[date, date]]:
        given = [(arguments.date_from, arguments.date_to)]
        if arguments.compare_from or arguments.compare_to:
            if not report._is_comparable:
                raise ToolError(f"{arguments.report} cannot be compared. Call it once for each period.")
            lacks_start = arguments.date_from and not arguments.compare_from and not report._is_for_a_day
            if not arguments.compare_to or lacks_start:
                raise ToolError("Give the other period whole: compare_from and compare_to.")
            given.append((arguments.compare_from, arguments.compare_to))
        periods = []
        for start, end in given:
            last = _day(access, end) if end else fields.Date.context_today(self)
            first = _day(access, start) if start else report._fiscal_year(last)[0]
            if first > last:
                raise ToolError(f"The period starts on {first}, after its end on {last}.")
            periods.append((first, last))
        return periods

    def _name_period(self, report: Any, first: date, last: date) -> str:
        if report._is_for_a_day:
            return self.env._("as of %s", format_date(self.env, last))
        return self.env._("%(first)s to %(last)s", first=format_date(self.env, first), last=format_date(self.env, last))

    def _subject_of(self, report: Any, request: ReportRequest, access: Access) -> str:
        """With the companies, where the user has a choice of them."""
        named = list(request.filters.values())
        if "partner" in request.filters:  # the ledger knows only whole companies
            named = [request.filters["partner"].commercial_partner_id]
        if len(self.env.user._get_company_ids()) > 1:
            named.append(request.companies)
        names = [access.name_of(record) or f"#{record.id}" for records in named for record in records]
        return ", ".join([report._title(), *names])


def _day(access: Access, text: str) -> date:
    return date.fromisoformat(access.read_moment(DAY, text))
