"""The server's own words for a result. The model has no part in them."""

from odoo.api import Environment

from ....core.chat.figures import Verdict
from ....core.chat.markdown import literal
from ....core.chat.numerals import numerals
from ....core.flow import Json, Outcome, ToolResult
from ....core.paths import resolve
from ....core.schema import FieldInfo
from ....core.tools.grouping import COUNT, parse_measure
from ....core.tools.kinds import Figure, Kind
from ...location.records.access import Access
from ...tools.query.tables import COUNT_FIELD, Heading, Tables


class Wording:
    """``option`` has a reading's ``label``, and the ``arguments`` that gave the result."""

    def __init__(self, env: Environment, option: Json, result: ToolResult) -> None:
        self.env, self.access, self.tables = env, Access(env), Tables(env)
        self.option, self.arguments, self.result = option, option["arguments"], result

    def outcome(self) -> Outcome:
        data, reading = self.result.data, literal(self.option["label"])
        if self.option["tool"] == "odoo_report":
            return self._of_report()
        if self.option["tool"] == "odoo_view":  # only the browser knows whether it was done
            return Outcome(self.env["ai.tool.odoo_view"]._introduction())
        if any(part["type"] != "source" for part in self.result.parts):
            if "records" not in data or "order" in self.arguments or data["total"] == 1:
                return Outcome(self.env._("%(reading)s:", reading=reading))
            names = {"rows": reading, "count": data["total"]}
            if len(totals := [text for row in data.get("table_totals", ()) for text in row]) == 1:
                return Outcome(self.env._("%(rows)s: %(count)s in all, for %(sum)s.", sum=totals[0], **names))
            return Outcome(self.env._("%(rows)s: %(count)s in all.", **names))
        if not (values := self.values()):
            return Outcome(self.env._("%s: none.", reading))
        if len(values) == 1:
            text = self._line(reading, values[0][1])
        else:
            text = "\n".join([reading, *(self._line(literal(label), text) for label, text in values)])
        figures = [numeral.written for _label, value in values for numeral in numerals(value)]
        return Outcome(text, verdict=Verdict(supported=dict.fromkeys(figures, self.result.source)).as_json())

    def _of_report(self) -> Outcome:
        """Its name and period, the head of a ranking, and its sums."""
        [table] = self.result.parts
        source = self.result.source or table["columns"][0]  # Today has a source for each line instead
        is_ranking = "total" in self.result.data and len(table["totals"]) < 2
        main = -4 if self.arguments.get("compare_to") else -1  # a comparison ends with the other period and the change
        sums = [row for row in table["rows"] if row[0].get("is_sum") and row[main].get("value")]
        rows = [*(table["rows"][:1] if is_ranking else sums), *table["totals"]]
        lines = [self._line(literal(row[0]["text"]), row[main]["text"]) for row in rows]
        if is_ranking and table["rows"]:
            name, value = literal(rows[0][0]["text"]), literal(rows[0][main]["text"])
            lines[0] = self.env._("Highest is %(name)s: **%(value)s**", name=name, value=value)
        if not lines and not table["rows"]:
            return Outcome(self.env._("%s: none.", literal(source["label"])))
        return Outcome("\n".join([literal(source["label"]), *lines]))

    def _line(self, label: str, value: str) -> str:
        return self.env._("%(label)s: **%(value)s**", label=label, value=literal(value))

    def values(self) -> list[tuple[str, str]]:
        data = self.result.data
        if "rows" in data:
            return [("", self._figure(value)) for row in data["rows"] for value in row if value is not None]
        # A term may have supplied the measure, and a count goes by several names.
        first: Json = next(iter(data.get("groups", ())), {})
        measures = [key for key, value in first.items() if key != COUNT and (":" in key or type(value) in (int, float))]
        is_counted = COUNT in self.arguments.get("measures", ())
        if "groups" in data and not measures and not self.arguments.get("group_by"):
            return [("", str(data["total"]))]
        if self.arguments.get("limit") == 0:
            return [("", str(data["total"]))]
        if not data["total"]:
            return []
        model = self.access.require(self.arguments["model"])
        if "groups" in data:  # one for each currency
            headings = [self.tables.heading_of(parse_measure(self.access.schema, model, name)) for name in measures]
            if is_counted:
                headings.append(Heading(COUNT, self.env._("Count"), COUNT_FIELD))
            return [self._value(heading, data["groups"]) for heading in headings]
        paths = [resolve(self.access.schema, model, name) for name in self.arguments.get("fields", ())]
        return [
            self._value(Heading(path.name, path.label, path.field, path.currency_key), data["records"])
            for path in paths
        ]

    def _value(self, heading: Heading, rows: list[Json]) -> tuple[str, str]:
        return heading.label, "; ".join(self.tables.cell(heading, row)["text"] for row in rows)

    def _figure(self, value: float | str) -> str:
        """The one value of an analysis, which knows what kind of figure that is."""
        if self.option.get("is_yes_or_no"):
            return self.env._("Yes") if value else self.env._("No")
        figures = [one for one in map(Figure.load, self.result.figures or ()) if one.value == value]
        is_share = bool(figures) and figures[0].kind == Kind.SHARE
        field = FieldInfo("value", "char" if isinstance(value, str) else "float", "", is_share=is_share)
        codes = figures[0].currencies if figures and figures[0].kind == Kind.AMOUNT else ()
        currency = self.env["res.currency"].search([("name", "=", codes[0])]) if len(codes) == 1 else None
        row = {"value": value, "currency": currency and [currency.id, currency.name]}
        return self.tables.cell(Heading("value", "", field, "currency"), row)["text"]


def of_change(env: Environment, result: ToolResult | None) -> Outcome:
    if result and not result.failed:
        return Outcome(env._("Here is the change that I propose. Nothing happens until you click Apply."))
    text = env._("I may not propose changes for you. An administrator can allow that in Settings > SAM.")
    if result:
        reason = literal(result.reason or result.data["error"])
        text = env._("I cannot propose that change, so nothing was changed. %s", reason)
    return Outcome(text, {"declined": True})


def of_nothing(env: Environment, kind: str, labels: list[str] | None) -> Outcome:
    """Says what can be asked here instead."""
    offer = env._("Open a list or a record, and ask me about it.")
    if labels:
        offer = env._(
            "Here I can look up, count, add up and compare, by columns such as: %s.", literal(", ".join(labels))
        )
    if kind == "greeting":
        return Outcome(env._("I am here to help. %s", offer))
    if kind == "menu":
        return Outcome(env._("I found no such place in your menus. Try Odoo's own word for it."), {"declined": True})
    return Outcome(env._("I cannot answer that from this screen's data. %s", offer), {"declined": True})
