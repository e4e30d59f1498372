from functools import cached_property
from typing import Any

from lxml import etree

from odoo import api

from ....core.changes import widgets
from ....core.flow import Json
from ....core.location.arch import TRUE, ViewNode, literal_items, names_in, read_arch
from ....core.schema import FieldInfo

ATTRIBUTES = ("type", "readonly", "required", "domain", "relation_field")
LINE_DEPTH = 2
TOTALS = "tax_totals"
UNSHOWN_TYPES = ("binary", "json", "properties", "properties_definition", "reference", "many2one_reference")


class View:
    """A form, or the view that its lines are edited in, as one user gets it."""

    def __init__(
        self, env: api.Environment, model: str, root: etree._Element, depth: int = LINE_DEPTH, is_dialog: bool = False
    ) -> None:
        self.env = env
        self.model = model
        self.is_dialog = is_dialog
        self.evaluated: dict[tuple, Any] = {}  # by expression and the values that it reads
        self.arch = read_arch(root)
        self.fields: dict[str, Json] = {}
        if self.arch.nodes:
            self.fields = env[model].fields_get(list(self.arch.nodes), ATTRIBUTES)
        self.lines = {
            name: View(env, env[model]._fields[name].comodel_name, self._line_root(name), depth - 1, is_dialog)
            for name, field in self.fields.items()
            if field["type"] == "one2many" and depth
        }

    @classmethod
    def form(cls, env: api.Environment, model: str, view_id: int | None = None, is_dialog: bool = False) -> "View":
        return cls(env, model, etree.fromstring(env[model].get_view(view_id, "form")["arch"]), is_dialog=is_dialog)

    @classmethod
    def behind_new(cls, env: api.Environment, model: str) -> "View | None":
        """The shorter form that the New button of a kanban opens, if there is one."""
        # sudo: ordinary users cannot search views or read actions; the form is then read with the user's own groups
        technical = env(su=True)
        for kanban in technical["ir.ui.view"].search([("model", "=", model), ("type", "=", "kanban")]):
            name = etree.fromstring(kanban.arch).get("on_create", "")
            action = technical.ref(name, raise_if_not_found=False) if "." in name else None
            if action and action._name == "ir.actions.act_window" and action["view_id"].model == model:
                return cls.form(env, model, action["view_id"].id)
        return None

    def nodes(self, name: str) -> list[ViewNode]:
        return self.arch.nodes[name] if name in self.fields else []

    def modifier(self, name: str, node: ViewNode, attribute: str) -> str:
        """The view's expression, or else what the model says."""
        return node.get(attribute) or str(self.fields[name].get(attribute) or "")

    def has_widget(self, name: str, widgets: tuple[str, ...]) -> bool:
        return any(node.get("widget") in widgets for node in self.nodes(name))

    def is_percentage(self, field: FieldInfo) -> bool:
        """Also where only another view shows it so, since the data tools then speak of it in per cent."""
        return field.is_fraction or self.has_widget(field.name, widgets.PERCENTAGES)

    def is_shown(self, name: str) -> bool:
        """Whether a card can put its value into words."""
        return self.fields[name]["type"] not in UNSHOWN_TYPES or self.has_widget(name, widgets.DISTRIBUTIONS)

    def has_onchange(self, name: str) -> bool:
        return any(node.get("on_change") in TRUE for node in self.nodes(name))

    @cached_property
    def status_field(self) -> str | None:
        return next((name for name in self.fields if any(node.is_status for node in self.nodes(name))), None)

    @cached_property
    def stored_names(self) -> list[str]:
        """Those that a card can show, and that hold no lines. An employee's address is stored in their version."""
        fields = [self.env[self.model]._fields[name] for name in self.spec]
        stored = [field for field in fields if field.store or (field.inherited and field.base_field.store)]
        return [field.name for field in stored if field.type != "one2many" and self.is_shown(field.name)]

    @cached_property
    def date_ranges(self) -> list[tuple[str, str]]:
        ranges = (node.date_range for name in self.fields for node in self.nodes(name))
        return [ends for ends in dict.fromkeys(ranges) if ends and set(ends) <= self.fields.keys()]

    @cached_property
    def names_read(self) -> frozenset[str]:
        """The names in this view's expressions, and those that its lines read from their parent."""
        domains = [field["domain"] for field in self.fields.values() if isinstance(field.get("domain"), str)]
        names = {name for text in (*self.arch.expressions(), *domains) for name in names_in(text)}
        for view in self.lines.values():
            names.update(name.removeprefix("parent.") for name in view.names_read if name.startswith("parent."))
        return frozenset(names)

    @cached_property
    def spec(self) -> Json:
        """The fields for ``onchange``, which computes each of them twice a call."""
        spec: Json = {}
        for name in filter(self._matters, self.fields):
            spec[name] = {}
            if context := literal_items(self.nodes(name)[-1].get("context")):
                spec[name]["context"] = context
            if name in self.lines:
                spec[name]["fields"] = self.lines[name].spec
        return spec

    def _matters(self, name: str) -> bool:
        """Not a field that is only there to be looked at, such as a smart button's count."""
        records = self.env[self.model]
        field = records._fields[name]
        if name == "id":
            return False
        if self.is_dialog:
            # A composer prints its attachments as soon as they are computed.
            return field.type != "binary" and field.comodel_name != "ir.attachment"
        if field.store or not field.readonly or name in self.names_read or name in records._onchange_methods:
            return True
        is_total = name == TOTALS
        is_overridden = any(node.get("readonly") not in ("", *TRUE) for node in self.nodes(name))
        return is_total or is_overridden

    def _line_root(self, name: str) -> etree._Element:
        """Lines are edited in their list if that is editable, and otherwise in a form."""
        shown = [node for node in self.nodes(name) if not set(node.hidden_if) & set(TRUE)]
        element = (shown or self.nodes(name))[-1].element
        if element.get("mode", "list").split(",")[0] == "list":
            root = self._subview(name, element, "list", bool(shown))
            if root.get("editable") or self.is_dialog:
                return root
        return self._subview(name, element, "form", bool(shown))

    def _subview(self, name: str, element: etree._Element, kind: str, is_shown: bool) -> etree._Element:
        inline = element.find(kind)
        if inline is not None:
            return inline
        lines = self.env[self.env[self.model]._fields[name].comodel_name]
        if not is_shown or not lines.has_access("read"):
            return etree.Element(kind)
        references = self.env["ir.ui.view"]._get_view_refs(element)
        return etree.fromstring(lines.with_context(**references).get_view(None, kind)["arch"])
