"""What differs between a form and its stored record, as rows and lines for a card."""

from typing import Any, Literal

from odoo.models import BaseModel

from ....core.changes import widgets
from ....core.changes.preview import Line, Row
from ....core.flow import Json
from ....core.schema import FieldInfo
from ....core.text import shorten
from .form import Form
from .gate import Gate
from .view import TOTALS
from .wording import Wording

MAX_UNASKED_LENGTH = 300
MAX_NAME_LENGTH = 120


class Display:
    """``basis`` gathers the raw values behind all that it has shown, to tell later whether they still hold."""

    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.env = gate.env
        self.wording = Wording(gate)
        self.basis: list[object] = []

    def rows(self, form: Form) -> list[Row]:
        fields = self._fields(form)
        names = {field.name for field in fields if field.name in form.changes and self._is_news(form, field)}
        # One end of a range says little without the other.
        names |= {name for ends in form.view.date_ranges if names & set(ends) for name in ends}
        rows = [self._row(form, field) for field in fields if field.name in names]
        return sorted(rows, key=lambda row: not row["asked"]) + self._total_row(form)

    def lines(self, form: Form) -> list[Line]:
        lines = []
        for field in self._fields(form):
            if field.name in form.view.lines and field.name in form.changes and self._shows_lines(form, field):
                lines += self._lines_of(form, field)
        return lines

    def kind(self, form: Form) -> str:
        """An invoice or a quotation knows a better word for itself than its model's."""
        info = self.gate.access.require(form.view.model)
        if "type_name" not in info.fields:
            return info.label
        record = form.record or form.record.new()
        return str(record["type_name"] or info.label)

    def name(self, form: Form) -> str:
        """A new record has no name yet, so its first link or text stands in."""
        if form.record and not form.parent:
            return self.gate.access.name_of(form.record) or ""
        fields = [field for field in self._fields(form) if field.type in ("char", "text", "many2one")]
        fields = [field for field in fields if field.name in form.view.spec and form.visible_nodes(field.name)]
        if not form.record and not form.view.is_dialog:
            fields.sort(key=lambda field: (field.name not in form.asked, field.name != form.record._rec_name))
        for field in fields:
            value = form.saved(field.name) if form.record else form[field.name]
            if value:
                return shorten(self.wording.text(form, field, value).partition("\n")[0], MAX_NAME_LENGTH)
        return ""

    def facts(self, form: Form) -> str:
        """What one checks before pressing a button: where the record stands, whose it is, and for how much."""
        fields = [field for field in self._fields(form) if field.name in (form.view.status_field, "partner_id")]
        facts = [self.wording.text(form, field, form[field.name]) for field in fields]
        if self._shows_total(form):
            facts.append(self._old_total(form))
            due = self.gate.fields_in(form.view).get("amount_residual")
            if due and form.visible_nodes(due.name) and form[due.name] != form.saved("amount_total"):
                facts.append(f"{due.label} {self.wording.text(form, due, form[due.name])}")
        return " · ".join(filter(None, facts))

    def warnings(self, form: Form) -> list[str]:
        banners = [
            self.wording.banner(form, alert) for alert in form.view.arch.alerts if not form.hides(alert.hidden_if)
        ]
        return list(dict.fromkeys(filter(None, [*form.warnings, *banners])))

    def _fields(self, form: Form) -> list[FieldInfo]:
        fields = self.gate.fields_in(form.view).values()
        return [one for one in fields if form.view.is_shown(one.name) or one.name in form.asked_properties]

    def _is_news(self, form: Form, field: FieldInfo) -> bool:
        name = field.name
        if field.type == "one2many":
            return False
        if form.record and _comparable(form[name]) == _comparable(form.saved(name)):
            return False
        if name in form.asked:
            return True
        if form.parent and "display_type" in form.view.fields and form["display_type"] in widgets.TEXT_LINES:
            return False
        if name not in form.view.stored_names or not (form.record or form[name]):
            return False
        # A placeholder, such as "New" for a number that is drawn on saving.
        if not form.record and field.type == "char" and not form.is_saved(name):
            return False
        nodes = [node for node in form.visible_nodes(name) if node.get("widget") not in widgets.UNTOLD]
        return any(node.get("optional") != "hide" or form.is_saved(name) for node in nodes)

    def _row(self, form: Form, field: FieldInfo, is_whole: bool = False) -> Row:
        name, is_asked = field.name, field.name in form.asked
        old, new = form.saved(name), form[name]
        row = Row(
            field=name,
            label=self._label(form, field),
            old=None,
            new=self.wording.text(form, field, new),
            asked=is_asked,
        )
        if form.record and not is_whole and _comparable(old) != _comparable(new):
            row["old"] = self.wording.text(form, field, old)
        if not is_asked and not is_whole:
            row["new"] = shorten(row["new"], MAX_UNASKED_LENGTH)
        if is_asked or self._matters(form, field):
            row["matters"] = True
        if field.is_private and not is_asked:
            row["is_private"] = True
        # The time of day, and a number from a sequence, are different whenever one looks.
        if field.type == "datetime" and new:
            new = new.partition(" ")[0]
        if field.relation or (field.type == "datetime" and not is_asked):
            row["check"] = str(_comparable(new))
        if form.record or is_asked or is_whole or field.type != "char":
            self.basis.append((name, _comparable(old), _comparable(new)))
        else:
            row["check"] = None
        return row

    def _matters(self, form: Form, field: FieldInfo) -> bool:
        """An amount, a status, or what someone may have typed. Not what merely follows from what is shown."""
        if form.record and form.input_node(field.name):
            return True
        if field.name == form.view.status_field:
            return bool(form.record) and not form.record._fields[field.name].compute
        return field.type == "monetary" and not self._shows_total(form.parent or form)

    def _label(self, form: Form, field: FieldInfo) -> str:
        if any(field.name in ends for ends in form.view.date_ranges):
            return field.label  # the form has one label for both ends
        labels = [node for node in form.view.arch.labels.get(field.name, ()) if not form.hides(node.hidden_if)]
        named = (node.get("string").strip() for node in (*form.visible_nodes(field.name), *labels))
        return next(filter(None, named), field.label)

    def _shows_lines(self, form: Form, field: FieldInfo) -> bool:
        if field.name in form.asked:
            return True
        # An invoice has its lines twice, and its journal items are only worked out on saving.
        twins = [name for name, view in form.view.lines.items() if view.model == field.relation]
        shown = [name for name in twins if name in form.asked] or list(filter(form.visible_nodes, twins))
        return shown[:1] == [field.name]

    def _lines_of(self, form: Form, field: FieldInfo) -> list[Line]:
        before, after = form.saved(field.name), form[field.name]
        lines = []
        for key, line in {**before, **after}.items():
            if key in after and not line.changes:
                continue
            shown = self._line(field, line, "update" if line.record else "add")
            if key in after:
                rows = self.rows(line)
                shown["rows"] = [row for row in rows if line.record or row["new"] != shown["name"]]
            else:
                shown.update({"kind": "remove", "asked": True, "rows": self._figures(line)})
            if shown["rows"] or shown["kind"] != "update":
                self.basis.append((shown["kind"], line.record.id))
                lines.append(shown)
        return lines

    def _line(self, field: FieldInfo, line: Form, kind: Literal["add", "update", "keep"]) -> Line:
        name, is_asked = self.name(line), bool(line.asked)
        shown = Line(
            field=field.name, model=line.view.model, kind=kind, label=field.label, name=name, asked=is_asked, rows=[]
        )
        if line.stored_id:
            shown["id"] = line.stored_id
        return shown

    def _figures(self, line: Form) -> list[Row]:
        """The figures of a line that goes."""
        rows = []
        for field in self._fields(line):
            nodes = [node for node in line.visible_nodes(field.name) if node.get("optional") != "hide"]
            if field.type in ("float", "monetary") and nodes and line[field.name]:
                text = self.wording.text(line, field, line[field.name])
                rows.append(Row(field=field.name, label=self._label(line, field), old=None, new=text, asked=False))
                self.basis.append(text)
        return rows

    def _shows_total(self, form: Form) -> bool:
        """A journal entry has the widget too, but hides it."""
        is_allowed = {TOTALS, "amount_total", "currency_id"} <= self.gate.fields_of(form.view.model).keys()
        return is_allowed and bool(form.visible_nodes(TOTALS))

    def _total_row(self, form: Form) -> list[Row]:
        """Orders and invoices show their total through a widget, and not every one has it right before saving."""
        if not form.changes.get(TOTALS) or not self._shows_total(form):
            return []
        old = self._old_total(form) if form.record else None
        new = self.wording.formats.amount(form[TOTALS]["total_amount_currency"], form[TOTALS]["currency_id"])
        if old == new:
            return []
        self.basis.append((old, new))
        rows = [Row(field="amount_total", label=self.env._("Total"), old=old, new=new, asked=False, matters=True)]
        if TOTALS in form.asked:
            tax = self.wording.formats.amount(form[TOTALS]["tax_amount_currency"], form[TOTALS]["currency_id"])
            rows.insert(0, Row(field="amount_tax", label=self.env._("Tax"), old=None, new=tax, asked=True))
        return rows

    def _old_total(self, form: Form) -> str:
        return self.wording.formats.amount(form.saved("amount_total"), form.saved("currency_id"))


def totals_of(record: BaseModel) -> Json:
    """What the widget for totals would hold of a record, without working out each tax again."""
    amounts = {"total_amount_currency": record["amount_total"], "tax_amount_currency": record["amount_tax"]}
    return {**amounts, "currency_id": record["currency_id"]._origin.id}


def _comparable(value: Any) -> Any:
    if isinstance(value, list):
        return sorted(value, key=repr)
    return value or False
