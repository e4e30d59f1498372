"""The server's own words for a result. The model has no part in them."""

from datetime import date

from odoo import fields
from odoo.api import Environment

from ....core.chat.figures import Verdict
from ....core.chat.markdown import literal
from ....core.chat.numerals import numerals
from ....core.chat.sql.table import NAME, Table
from ....core.flow import Json, Outcome, ToolResult
from ....core.paths import resolve
from ....core.tools.grouping import COUNT, parse_measure, parse_order
from ...location.records.access import Access
from ...tools.query.tables import COUNT_FIELD, Heading, Tables
from .calls import Call


class Wording:
    def __init__(self, env: Environment, call: Call, result: ToolResult) -> None:
        self.env = env
        self.access = Access(env)
        self.model = self.access.require(call.arguments["model"])
        self.arguments = call.arguments
        self.result = result
        self.reading = literal(result.source["name"]) if result.source else ""
        self.tables = Tables(env)

    def outcome(self, in_days: bool) -> Outcome:
        data = self.result.data
        if not data["total"] and self.arguments.get("measures") != [COUNT]:
            return Outcome(self.env._("%s: none.", self.reading))
        if self.result.parts:
            return Outcome(self._caption())
        if "groups" in data:  # one for each currency
            values = [self._value(self._measure(name), data["groups"]) for name in self.arguments["measures"]]
        else:
            values = self._fields(data["records"][0], in_days)
        lines = [f"{literal(label)}: **{literal(text)}**" for label, text in values]
        if self.arguments.get("measures") == [COUNT]:
            text = f"{self.reading}: **{data['total']}**"
        else:
            text = "\n".join([self.reading, *lines])
        figures = [numeral.written for _label, value in values for numeral in numerals(value)]
        return Outcome(text, verdict=Verdict(supported=dict.fromkeys(figures, self.result.source)).as_json())

    def _caption(self) -> str:
        env, order = self.env, parse_order(self.arguments.get("order", ""))
        if not order:
            return f"{self.reading}:"
        name, descends = order[0]
        label = (
            env._("Count") if name == COUNT else resolve(self.access.schema, self.model, name.partition(":")[0]).label
        )
        names = {"rows": self.reading, "column": literal(label)}
        if descends:
            return env._("%(rows)s, highest %(column)s first:", **names)
        return env._("%(rows)s, lowest %(column)s first:", **names)

    def _measure(self, name: str) -> Heading:
        if name == COUNT:
            return Heading(COUNT, self.env._("Count"), COUNT_FIELD)
        return self.tables.heading_of(parse_measure(self.access.schema, self.model, name))

    def _fields(self, record: Json, in_days: bool) -> list[tuple[str, str]]:
        paths = [resolve(self.access.schema, self.model, name) for name in self.arguments["fields"] if name != "id"]
        values = [self._value(Heading(path.name, path.label, path.field, path.currency), [record]) for path in paths]
        for path in paths if in_days else ():
            if path.field.type in ("date", "datetime") and record[path.name]:
                days = (fields.Date.context_today(self.env["base"]) - date.fromisoformat(record[path.name][:10])).days
                label = self.env._("Days since then") if days >= 0 else self.env._("Days until then")
                values.append((label, str(abs(days))))
        return values

    def _value(self, heading: Heading, rows: list[Json]) -> tuple[str, str]:
        return heading.label, "; ".join(self.tables.cell(heading, row)["text"] for row in rows)


def decline(env: Environment, table: Table | None, unknown: str | None = None) -> str:
    """Says what can be asked here instead."""
    if not table:
        return env._("I cannot answer that here. Open the list or the record that you mean, and ask again.")
    columns = [column for column in table.offered() if column.name != NAME and not column.name.startswith("is_")]
    labels = literal(", ".join(dict.fromkeys(column.label for column in columns)))
    if table.is_one_record:
        offer = env._("Here I can give this record's values, such as: %s.", labels)
    else:
        offer = env._("Here I can count, add up, rank, group and list these rows, by columns such as: %s.", labels)
    if unknown:
        return env._(
            "I cannot find “%(text)s” in the records that you can see. %(offer)s", text=literal(unknown), offer=offer
        )
    return env._("I cannot answer that from this screen's data. %s", offer)


def refuse_change(env: Environment, cause: str) -> str:
    if not cause:
        return env._("I may not propose changes for you. An administrator can allow that in Settings > SAM.")
    return env._("I cannot propose that change, so nothing was changed. %s", literal(cause))
