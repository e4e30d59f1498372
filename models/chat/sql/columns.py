"""Builds the table of a screen from its views, as this user sees them."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree

from odoo.fields import Domain
from odoo.tools.safe_eval import safe_eval

from ....core.chat.sql.table import NAME, Column, Table
from ....core.location.screen import Screen
from ....core.schema import NUMERIC, TEMPORAL, FieldInfo, ModelInfo
from ...location.records.access import Access
from ...location.records.read_only import attempt

MAX_SHOWN = 9
MAX_RANKED = 70
TYPES = ("char", "selection", "boolean", "many2one", "many2many", "one2many", *NUMERIC, *TEMPORAL)
# In most lists, and hardly ever what a question is about.
BACKGROUND = ("company_id", "currency_id", "activity_ids", "priority", "is_favorite")
_PLUMBING = re.compile(r"^(my_)?activity_|_(search|display_name)$")
_CONTEXT_ONLY = re.compile(r"(?:context\.get|not|in|and|or|True|False|'[^']*'|[\s(),\[\]=!\d])*")


class Columns:
    def __init__(self, access: Access, screen: Screen) -> None:
        self.access = access
        self.screen = screen
        self.model = access.require(str(screen.model))
        self.records = access.env[self.model.name].with_context(**screen.view_context)
        self.layout = access.env["ai.schema"]._layout(self.model, screen.views)
        self.attempt = partial(attempt, access.env)
        self.lines = next(filter(self._has_products, self.layout.lines), None)

    @property
    def shown(self) -> Domain:
        """The rows on screen."""
        if self.screen.record_id:
            return Domain("id", "=", self.screen.record_id)
        return Domain(self.screen.search_domain or [])

    def table(self) -> Table:
        is_form = bool(self.screen.record_id)
        table = Table(self.model.label if is_form else self.screen.title or self.model.label, is_form)
        name = self.model.fields.get(self.records._rec_name) or self.model.fields.get("display_name")
        table.columns[NAME] = Column(NAME, self.model.label, name or self.model.fields["id"], is_offered=True)
        self._add_list(table)
        for name_in_model in self.layout.ranked[:MAX_RANKED]:
            if info := self._usable(self.model, name_in_model):
                table.add(info.label, self._unsigned(info))
        for info in self.model.fields.values():
            is_amount = info.type in ("monetary", "float") and not info.name.endswith("_signed")
            if is_amount and self._usable(self.model, info.name):
                table.add(info.label, info)
        if status := table.like("status_in_payment|stage_id|state"):
            status.is_offered = True
        self._add_lines(table)
        return table

    def _add_list(self, table: Table) -> None:
        for node, info in self._list_fields():
            column = table.add(node.get("string") or info.label, self._unsigned(info))
            column.is_listed = True
            is_shown = node.get("optional") != "hide" and info.name not in BACKGROUND
            is_widget = info.type == "char" and not info.searchable
            if is_shown and len(table.offered()) < MAX_SHOWN and info.name in self.layout.ranked and not is_widget:
                column.is_offered = True

    def _list_fields(self) -> Iterator[tuple[etree._Element, FieldInfo]]:
        arch = self.access.env["ai.schema"]._arch(self.model.name, self.screen.view_id("list"), "list") or "<list/>"
        for node in etree.fromstring(arch).xpath("//field[not(ancestor::field)]"):
            # An invoice's list shows its partner as text.
            name = re.sub(r"^\w+_partner_display_name$", "partner_id", node.get("name"))
            is_name = name in ("id", "display_name", "complete_name")
            if not is_name and not self._is_hidden(node) and (info := self._usable(self.model, name)):
                yield node, info

    def _is_hidden(self, node: etree._Element) -> bool:
        expression = node.get("column_invisible", "")
        if node.get("invisible") in ("1", "True"):
            return True
        if not expression or not _CONTEXT_ONLY.fullmatch(expression):
            return False
        return bool(safe_eval(expression, {"context": self.screen.view_context}))

    def _usable(self, model: ModelInfo, name: str) -> FieldInfo | None:
        info = model.fields.get(name)
        if not info or info.type not in TYPES or _PLUMBING.search(name):
            return None
        if info.relation and not self.access.schema(info.relation):
            return None
        # An order's own product_id is only its first line's.
        if self.lines and model is self.model and name in ("product_id", self.lines):
            return None
        return info

    def _unsigned(self, info: FieldInfo) -> FieldInfo:
        """Bills are listed as negative amounts. Where all rows have one sign, people mean the plain amount."""
        plain = self.model.fields.get(re.sub(r"(_in_currency)?_signed$", "", info.name))
        if not plain or plain is info or not info.searchable:
            return info
        signs = (self.records.search_count(self.shown & Domain(info.name, sign, 0), limit=1) for sign in "<>")
        return info if all(signs) else plain

    def _has_products(self, name: str) -> bool:
        model = self.access.schema(str(self.model.fields[name].relation))
        is_document = "partner_id" in self.model.fields and model is not self.model
        return bool(is_document and model and self._link_back(name) in model.fields and "product_id" in model.fields)

    def _link_back(self, name: str) -> str:
        return self.records._fields[name].inverse_name

    @property
    def link_back(self) -> str:
        return self._link_back(str(self.lines))

    def _add_lines(self, table: Table) -> None:
        if not self.lines:
            return
        model = self.access.require(str(self.model.fields[self.lines].relation))
        names = [name for name in self.layout.lines[self.lines] if name in model.fields]
        numbers = [model.fields[name] for name in names if model.fields[name].type in ("float", "monetary")]
        numbers = [info for info in numbers if info.stored]
        if self._usable(model, "product_id"):
            table.add("Product", model.fields["product_id"], self.lines)
        if quantity := next((info for info in numbers if re.search("qty|quantity", info.name)), None):
            table.add("Quantity", quantity, self.lines)
        for info in numbers:
            table.add("Line total" if info.name == "price_subtotal" else info.label, info, self.lines)
