"""Types one value into one field of a form, as its widget would take it."""

from typing import Any

from ....core.changes import values as given
from ....core.changes import widgets
from ....core.flow import Json, ToolError
from ....core.location.arch import ViewNode
from ....core.paths import nearest
from ....core.schema import NUMERIC, TEMPORAL, FieldInfo
from ....core.tools.values import read_boolean
from .batch import BATCH_FROM
from .form import Form, read_value
from .gate import Gate, Refusal, needs_form
from .links import find_link, find_links
from .texts import edited_text
from .widget_values import read_distribution, read_properties


class Inputs:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.env = gate.env
        self._links: dict[str, int] = {}
        self._expected: dict[str, set[int | str]] = {}
        self._found_together: dict[str, dict[int | str, int]] = {}

    def expect(self, model: str, values: list[Json]) -> None:
        """Many different links that are about to be typed are looked up together."""
        for name, field in self.gate.fields_of(model).items():
            given = {one[name] for one in values if field.type == "many2one" and type(one.get(name)) in (int, str)}
            if len(given) >= BATCH_FROM and self.gate.access.schema(str(field.relation)):
                self._expected[name] = given
                self._found_together.clear()

    def type(self, form: Form, field: FieldInfo, value: object) -> str:
        """Returns the name of the field that took the value."""
        self.gate.check_time()
        node = form.input_node(field.name)
        value = self._read(form, field, node, value)
        name = field.name
        if not node and (stand_in := self._stand_in(form, field, value)):
            name, value = stand_in
        elif not node and (name not in form.view.fields or value != form[name]):
            raise self.not_editable(form, field)
        if value and form.view.has_widget(name, widgets.PRODUCT_PICKERS):
            name, value = "product_id", self._variant(form, field, value)
        form.asked.add(name)
        # Typing a default over itself counts, as it may stop Odoo from replacing it later.
        if value != form[name] or (node and not form.record):
            form.set(name, value)
        if form.view.has_widget(name, widgets.COUNTS):
            form.set(f"{name}_set", True)
        return name

    def retype(self, form: Form, name: str, value: object) -> None:
        field = self.gate.field(form.view.model, name)
        node = self.node(form, field)
        if field.type == "many2one" and value:
            self.link(form, field, node, value)
        form.set(name, value)

    def link(self, form: Form, field: FieldInfo, node: ViewNode | None, value: object) -> int:
        context, domain = dict(self.env.context), []
        if node:
            context, domain = form.context_of(field.name), form.domain_of(field.name, node)
        choices = self.env(context=context)[str(field.relation)]
        if isinstance(value, int | str) and value in self._expected.get(field.name, ()):
            if (search := repr((field.relation, domain))) not in self._found_together:
                self._found_together[search] = find_links(self.gate.access, choices, domain, self._expected[field.name])
                self.gate.alike[choices._name].update(self._found_together[search].values())
            if id_ := self._found_together[search].get(value):
                return id_
        # Many records or lines mostly name the same few.
        key = repr((field.relation, value, domain, context))
        if key not in self._links:
            self._links[key] = find_link(self.gate.access, field.name, choices, domain, value)
        return self._links[key]

    def node(self, form: Form, field: FieldInfo) -> ViewNode:
        if not (node := form.input_node(field.name)):
            raise self.not_editable(form, field)
        return node

    def not_editable(self, form: Form, field: FieldInfo) -> ToolError:
        if form.visible_nodes(field.name):
            return Refusal(self.env._("%s is read-only on the form.", field.label))
        if any(not set(node.hidden_if) & {"1", "True"} for node in form.view.nodes(field.name)):
            return Refusal(self.env._("The form does not show %s on this record.", field.label))
        editable = {
            name: other.label for name, other in self.gate.fields_in(form.view).items() if form.input_node(name)
        }
        close = ", ".join(f"{name} ({editable[name]})" for name in nearest(field.name, editable))
        return ToolError(f"{field.name} is not on this user's form. Nearest editable fields: {close or 'none'}.")

    def _read(self, form: Form, field: FieldInfo, node: ViewNode | None, value: object) -> Any:
        if field.type == "boolean":
            return read_boolean(field, value)
        if field.type in NUMERIC:
            if form.view.is_percentage(field):
                return given.read_percentage(field, value)
            if form.view.has_widget(field.name, widgets.CLOCKS + widgets.DURATIONS):
                return given.read_hours(field, value)
            return given.read_number(field, value)
        if field.type == "properties":
            return read_properties(self.gate, form, field, value)
        if form.view.has_widget(field.name, widgets.DISTRIBUTIONS):
            return not given.is_empty(value) and read_distribution(self.gate, form, field, value)
        if field.type == "json" and field.name not in form.view.fields:
            raise self.not_editable(form, field)  # a setting or a right is missing, so the form is no way out
        if field.type not in ("char", "text", "html", "selection", "many2one", *TEMPORAL):
            raise needs_form(form, self.env._("SAM cannot set %s.", field.label))
        if given.is_empty(value):
            return False
        if field.type == "selection":
            return given.read_choice(field, value)
        if field.type in TEMPORAL:
            return self.gate.read_moment(field, value)
        if field.type == "many2one":
            return self.link(form, field, node, value)
        return edited_text(form, field, value)

    def _stand_in(self, form: Form, field: FieldInfo, value: object) -> tuple[str, Any] | None:
        """A switch that the form shows in the place of a field, as Person or Company stands for ``is_company``."""
        records = self.env[form.view.model]
        for name in form.view.fields:
            switch = records._fields[name]
            is_mirror = switch.inverse and tuple(self.env.registry.field_depends[switch]) == (field.name,)
            if is_mirror and switch.type in ("selection", "boolean") and form.input_node(name):
                self.gate.field(form.view.model, name)
                return name, read_value(records.new({field.name: value}), name)
        return None

    def _variant(self, form: Form, field: FieldInfo, id_: int) -> int:
        """What the product's configurator would settle without a question."""
        product: Any = self.gate.browse(str(field.relation), [id_])
        name = self.gate.access.name_of(product)
        if product._name == "product.template":
            product = product.product_variant_ids
        if len(product) != 1:
            raise ToolError(f"{name} has several variants, or none yet. Name one as product_id.")
        options = product.attribute_line_ids.filtered(lambda line: line.attribute_id.create_variant == "no_variant")
        has_options = any(len(line.value_ids) > 1 and line.attribute_id.display_type != "multi" for line in options)
        is_custom = any(product.product_template_attribute_value_ids.mapped("is_custom"))
        if product.type == "combo" or has_options or is_custom:
            raise needs_form(form, self.env._("%s has choices to make, which only Odoo's configurator offers.", name))
        return product.id
