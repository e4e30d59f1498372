"""Builds the table of a screen from its views, as this user sees them."""

import re
from collections.abc import Iterator
from functools import partial

from odoo.fields import Domain
from odoo.tools.safe_eval import safe_eval

from ....core.chat.sql.table import NAME, Column, Table, slug
from ....core.location.screen import Screen
from ....core.paths import Path, resolve
from ....core.schema import NUMERIC, TEMPORAL, TO_MANY, FieldInfo, ModelInfo
from ...location.records.access import Access
from ...location.records.read_only import attempt

MAX_LISTED = 7
MAX_MAIN = 9
MAX_LINKS = 4
MAX_AWAY = 16  # columns of each
TYPES = ("char", "text", "selection", "boolean", "many2one", *TO_MANY, *NUMERIC, *TEMPORAL)
# In most views, and hardly ever what a question is about.
BACKGROUND = re.compile(r"(company|currency)_ids?|activity_ids|priority|active|create_uid|complete_name")
_CONTEXT_ONLY = re.compile(r"(?:context\.get|not|in|and|or|True|False|'[^']*'|[\s(),\[\]=!\d])*")


class Columns:
    def __init__(self, access: Access, screen: Screen) -> None:
        self.access, self.screen = access, screen
        self.english = Access(access.env(context={**access.env.context, "lang": "en_US"}), access.only)
        self.model = self.english.require(str(screen.model))
        self.records = access.env[self.model.name].with_context(**screen.view_context)
        self.layout = self.english.env["ai.schema"]._layout(self.model, screen.views)
        self.attempt = partial(attempt, access.env)
        self.lines = next(filter(self._has_products, self.layout.lines), None)
        self.table = Table(screen.title or self.model.label, is_one_record=bool(screen.record_id))
        self.shown = Domain("id", "=", screen.record_id) if screen.record_id else Domain(screen.search_domain or [])
        self.link_back = self.records._fields[self.lines].inverse_name if self.lines else ""
        self._add_own()
        self._add_lines()
        self._add_away()

    def _add(self, dotted: str, label: str = "", name: str = "") -> Column:
        english = resolve(self.english.schema, self.model, dotted).field
        path = resolve(self.access.schema, self.access.require(self.model.name), dotted)
        own_label = path.label if len(path.steps) > 1 and not Path(path.steps[:-1]).is_many else path.field.label
        if label and path.field.label == english.label:  # the list's own word, in English
            own_label = label
        terms = [label or english.label, english.label, path.field.label]
        terms += [re.sub(r"^x_|_ids?$", "", dotted)] if len(path.steps) == 1 else []
        terms = [re.sub(r"^(Is|Has)( an?)? ", "", term) for term in terms] if english.type == "boolean" else terms
        name = name or slug(label or english.label)
        return self.table.add(Column(name, path, own_label, terms, dict(english.selection)))

    def add_measure(self, field: str, names: tuple[str, ...]) -> Column:
        """The column of a term's measure, which its names then stand for."""
        column = self._add(field, name=slug(names[0]))
        column.terms += names
        return column

    def _add_own(self) -> None:
        titles = (self.records._rec_name, "display_name", "id")  # the first two may be excluded
        title = next(filter(None, map(self.model.fields.get, titles)))
        if title.name == "complete_name":
            title = self.model.fields.get(NAME, title)
        self._add(title.name, name=NAME if title.name in (NAME, "display_name", "id") else "").is_main = True
        for node, info in sorted(self._list_columns(), key=lambda pair: pair[0].get("optional") == "hide"):
            # Bills are listed as negative amounts, but people mean the plain ones. The tools sign them where they mix.
            plain = self.model.fields.get(re.sub(r"(_in_currency)?_signed$", "", info.name), info)
            column = self._add(plain.name, node.get("string", ""))
            if node.get("optional") != "hide" and (len(self.table.main) < MAX_LISTED or info.name == "state"):
                column.is_main |= not BACKGROUND.fullmatch(info.name)
        # What is still to be paid is asked for far more often than views show it.
        due = ("amount_residual",) if "amount_total" in self.model.fields else ()
        for info in self._usable(self.model, due + self.layout.ranked):
            is_helper = info.type in ("boolean", "char") and not info.searchable
            if info.name.endswith("_signed") or is_helper:
                continue
            column = self._add(info.name)
            is_minor = BACKGROUND.fullmatch(info.name) or info.name in (*self.layout.unseen, "create_date")
            is_new = info.type != "one2many" and all(other.terms[0] != info.label for other in self.table.main)
            column.is_main |= len(self.table.main) < MAX_MAIN and is_new and not is_minor

    def _list_columns(self) -> Iterator[tuple[dict[str, str], FieldInfo]]:
        for node in self.layout.listed:
            hiding = node.get("column_invisible", "")
            if hiding and _CONTEXT_ONLY.fullmatch(hiding) and safe_eval(hiding, {"context": self.screen.view_context}):
                continue
            # An invoice's list shows its partner as text.
            name = re.sub(r"^\w+_partner_display_name$", "partner_id", node["name"])
            for info in self._usable(self.model, (name,) if name in self.layout.ranked else ()):
                if info.searchable or info.type != "char":  # else it only feeds a widget
                    yield node, info

    def _usable(self, model: ModelInfo, names: tuple[str, ...]) -> Iterator[FieldInfo]:
        for info in filter(None, map(model.fields.get, names)):
            # An order's own product_id is only its first line's.
            is_of_lines = self.lines and model is self.model and info.name in ("product_id", self.lines)
            if info.type in TYPES and not is_of_lines and (not info.relation or self.access.schema(info.relation)):
                yield info

    def _has_products(self, name: str) -> bool:
        model = self.english.schema(str(self.model.fields[name].relation))
        if not model or model.name == self.model.name or "partner_id" not in self.model.fields:
            return False
        return {self.records._fields[name].inverse_name, "product_id"} <= model.fields.keys()

    def _add_lines(self) -> None:
        if not self.lines:
            return
        model = self.english.require(str(self.model.fields[self.lines].relation))
        shown = self._usable(model, self.layout.lines[self.lines])
        numbers = [info for info in shown if info.type in ("float", "monetary") and info.stored]
        quantity = next((info.name for info in numbers if re.search("qty|quantity", info.name)), "")
        names = {"product_id": "product", quantity: "quantity", "price_subtotal": "line_amount"}
        for info in (*self._usable(model, ("product_id",)), *numbers):
            column = self._add(f"{self.lines}.{info.name}", name=names.get(info.name, ""))
            column.terms.append(names.get(info.name, info.label))
            column.is_main |= self.table.is_one_record and info.name in names

    def _add_away(self) -> None:
        links = [column for column in self.table.main if column.field.type == "many2one" and not column.is_line]
        for link in [link for link in links if link.field.searchable][:MAX_LINKS]:
            model = self.english.require(str(link.field.relation))
            ranked = self.english.env["ai.schema"]._layout(model).ranked[:MAX_AWAY]
            for info in self._usable(model, ranked if model.name != "res.users" else ()):
                if info.stored and info.type not in TO_MANY and info.name != NAME and not BACKGROUND.match(info.name):
                    self._add(f"{link.path.name}.{info.name}", name=f"{link.name}_{slug(info.label)}")
