"""Types a step's values into a form, and refuses what a person could not type there."""

import re
from typing import Any

from markupsafe import Markup

from odoo.tools import html2plaintext

from ....core.changes import values as given
from ....core.changes.arch import Spot, literal_items
from ....core.flow import Json, ToolError
from ....core.paths import nearest
from ....core.schema import NUMERIC, TEMPORAL, TO_MANY, FieldInfo
from ....core.text import to_json
from ...location.records.access import Access
from .form import Form, read_value
from .gate import Gate, Refusal
from .links import find_link

MAX_LISTED_LINES = 30
_HTML = re.compile(r"\s*<(p|div|ul|ol|h[1-6]|b|strong|span)[\s>].*</\w+>\s*", re.DOTALL)


class Entry:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.env = gate.env

    def fill(self, form: Form, values: Json) -> None:
        """Lists come last, since their lines take prices and taxes from the other fields."""
        fields = [(self.gate.field(form.view.model, name), value) for name, value in values.items()]
        self._fill_single(form, [(field, value) for field, value in fields if field.type not in TO_MANY])
        for field, value in fields:
            if field.type in TO_MANY:
                self._fill_list(form, field, given.read_list_edit(field, value))
        self._check_complete(form)

    def defaults_for(self, model: str, values: Json, contexts: list[str]) -> Json:
        """The context to start a new record in.

        The kind of a record, such as a bill or a section line, is not typed: the menu or the button that one
        starts from sets it. ``contexts`` are theirs.
        """
        kinds = self.kinds(model, contexts)
        defaults: Json = {}
        for name in kinds.keys() & values.keys():
            choice = not given.is_empty(values[name]) and given.read_choice(self.gate.field(model, name), values[name])
            if choice in kinds[name]:
                defaults[f"default_{name}"] = choice
        return defaults

    def kinds(self, model: str, contexts: list[str]) -> dict[str, list[str]]:
        """The choices that these contexts make, by field."""
        offered = [literal_items(context) for context in contexts]
        kinds = {}
        for field in self.gate.fields_of(model).values():
            made = [context.get(f"default_{field.name}") for context in offered if field.selection]
            if choices := [key for key in field.selection if key in made]:
                kinds[field.name] = choices
        return kinds

    def _fill_single(self, form: Form, pending: list[tuple[FieldInfo, Any]]) -> None:
        """One field may reveal another, or widen its choices, so one that fails waits for the rest."""
        typed: Json = {}
        while pending:
            failures = []
            for field, value in pending:
                try:
                    name = self._type(form, field, value)
                    typed[name] = form[name]
                except ToolError as error:
                    failures.append((field, value, error))
            if len(failures) == len(pending):
                raise failures[0][2]
            pending = [(field, value) for field, value, _error in failures]
        for name, value in typed.items():
            # A later field has overwritten it, as a product does a price.
            if form[name] != value:
                self._retype(form, name, value)

    def _retype(self, form: Form, name: str, value: object) -> None:
        field = self.gate.field(form.view.model, name)
        spot = self._spot(form, field)
        if field.type == "many2one" and value:
            self._link(form, field, spot, value)
        form.set(name, value)

    def _type(self, form: Form, field: FieldInfo, value: object) -> str:
        """Returns the name of the field that took the value."""
        self.gate.check_time()
        spot = form.input_spot(field.name)
        value = self._read(form, field, spot, value)
        name = field.name
        if not spot and (stand_in := self._stand_in(form, field, value)):
            name, value = stand_in
        elif not spot and (name not in form.view.fields or value != form[name]):
            raise self._not_editable(form, field)
        form.asked.add(name)
        # Typing a default over itself counts, as it may stop Odoo from replacing it later.
        if value != form[name] or (spot and not form.record):
            form.set(name, value)
        return name

    def _stand_in(self, form: Form, field: FieldInfo, value: object) -> tuple[str, Any] | None:
        """A switch that the form shows in the place of a field, as Person or Company stands for ``is_company``."""
        records = self.env[form.view.model]
        for name in form.view.fields:
            switch = records._fields[name]
            is_mirror = switch.inverse and tuple(self.env.registry.field_depends[switch]) == (field.name,)
            if is_mirror and switch.type in ("selection", "boolean") and form.input_spot(name):
                self.gate.field(form.view.model, name)
                return name, read_value(records.new({field.name: value}), name)
        return None

    def _read(self, form: Form, field: FieldInfo, spot: Spot | None, value: object) -> Any:
        if field.type == "boolean":
            return given.read_boolean(field, value)
        if field.type in NUMERIC:
            return given.read_number(field, value)
        if field.type not in ("char", "text", "html", "selection", "many2one", *TEMPORAL):
            raise ToolError(f"SAM cannot set {field.name}, a {field.type} field. Tell the user to do it on the form.")
        if given.is_empty(value):
            return False
        if field.type == "selection":
            return given.read_choice(field, value)
        if field.type in TEMPORAL:
            return read_moment(self.gate.access, field, value)
        if field.type == "many2one":
            return self._link(form, field, spot, value)
        current = form[field.name] if field.name in form.view.fields else ""
        return _read_text(field, value, current or "")

    def _link(self, form: Form, field: FieldInfo, spot: Spot | None, value: object) -> int:
        choices, domain = self.env[str(field.relation)], []
        if spot:
            choices = choices.with_env(self.env(context=form.context_of(field.name)))
            domain = form.domain_of(field.name, spot)
        return find_link(self.gate.access, field.name, choices, domain, value)

    def _fill_list(self, form: Form, field: FieldInfo, edit: given.ListEdit) -> None:
        spot = self._spot(form, field)
        form.asked.add(field.name)
        # Such a widget links and unlinks records, where a list of lines would create and delete them.
        if field.name in form.view.lines and not spot.get("widget").startswith("many2many"):
            self._fill_lines(form, field, spot, edit)
            return
        if edit.update or field.type == "one2many":
            raise ToolError(f"The records in {field.name} can only be changed by a step of their own.")
        linked = self.env[str(field.relation)].with_context(active_test=False)
        among = [("id", "in", form[field.name])]
        removed = [find_link(self.gate.access, field.name, linked, among, item) for item in edit.remove]
        added = [self._link(form, field, spot, item) for item in edit.add]
        ids = list(dict.fromkeys([*(id_ for id_ in form[field.name] if id_ not in removed), *added]))
        if set(ids) != set(form[field.name]):
            form.set(field.name, ids)

    def _fill_lines(self, form: Form, field: FieldInfo, spot: Spot, edit: given.ListEdit) -> None:
        name, view = field.name, form.view.lines[field.name]
        for operation, items in (("create", edit.add), ("edit", edit.update), ("delete", edit.remove)):
            if items and not view.arch.allows(operation):
                raise self._not_editable(form, field)
        if not all(isinstance(item, dict) for item in (*edit.add, *edit.update)):
            raise ToolError(f"Each line of {name} is an object of field values. {given.LIST_HELP}")
        if edit.remove:
            self._check_removable(field)
            removed = [self._line_id(form, name, item) for item in edit.remove]
            form.set(name, {key: line for key, line in form[name].items() if key not in removed})
        for item in edit.update:
            id_ = self._line_id(form, name, item)
            line = form.open_line(name, id_)
            self.fill(line, {key: value for key, value in item.items() if key != "id"})
            form.put_line(line, id_)
        controls = [node.get("context") for node in spot.node.iter("create")]
        for item in edit.add:
            if "id" in item:
                raise ToolError(f'A new line has no id. To change a line of {name}, use "update".')
            line = form.open_line(name, context=self.defaults_for(view.model, item, controls))
            _put_last(line, list(form[name].values()))
            self.fill(line, item)
            form.put_line(line)

    def _check_removable(self, field: FieldInfo) -> None:
        # What has a chatter or can be archived has a life of its own, as a company's contacts have.
        lines = self.env[str(field.relation)]
        if "message_ids" in lines._fields or lines._active_name:
            raise ToolError(f"Removing from {field.name} would delete a record, which SAM never does. Archive it.")

    def _line_id(self, form: Form, name: str, item: object) -> int:
        try:
            id_ = given.read_id(name, item)
        except ToolError:
            id_ = 0
        if id_ not in form[name]:
            stored = [line.record for line in form[name].values() if line.record][:MAX_LISTED_LINES]
            listed = to_json([[line.id, self.gate.access.name_of(line)] for line in stored])
            raise ToolError(f"Give the id of one of this record's lines in {name}: {listed}")
        return id_

    def _spot(self, form: Form, field: FieldInfo) -> Spot:
        if not (spot := form.input_spot(field.name)):
            raise self._not_editable(form, field)
        return spot

    def _not_editable(self, form: Form, field: FieldInfo) -> ToolError:
        if form.visible_spots(field.name):
            return Refusal(self.env._("%s is read-only on the form.", field.label))
        if any(not set(spot.hidden_if) & {"1", "True"} for spot in form.view.spots(field.name)):
            return Refusal(self.env._("The form does not show %s on this record.", field.label))
        editable = {
            name: other.label for name, other in self.gate.fields_in(form.view).items() if form.input_spot(name)
        }
        close = ", ".join(f"{name} ({editable[name]})" for name in nearest(field.name, editable))
        return ToolError(f"{field.name} is not on this user's form. Nearest editable fields: {close or 'none'}.")

    def _check_complete(self, form: Form) -> None:
        fields = self.gate.fields_in(form.view)
        for name in form.asked & form.changes.keys():
            # Another value has made it read-only, so the form would drop it.
            if form.record and form[name] != form.saved(name) and not form.is_saved(name):
                raise self._not_editable(form, fields[name])
        missing = [field for name, field in fields.items() if name in form.changes and form.is_missing(name)]
        if missing:
            labels = ", ".join(f"{field.label} ({field.name})" for field in missing)
            raise Refusal(self.env._("The form requires a value for: %s.", labels))


def read_moment(access: Access, field: FieldInfo, value: object) -> str:
    moment = access.read_moment(field, str(value))
    if field.type == "datetime" and " " not in moment:
        return access.read_moment(field, f"{moment} 00:00")
    return moment


def as_html(text: str) -> Markup:
    """Every character stays text, so the preview shows all that will be stored."""
    return Markup("<p>%s</p>") % Markup("<br>").join(text.splitlines())


def _read_text(field: FieldInfo, value: Any, current: str) -> str:
    appends = isinstance(value, dict) and list(value) == ["add"]
    if appends:
        text = given.read_text(field.name, value["add"])
    else:
        shown = html2plaintext(current, include_references=False) if field.type == "html" else current
        text = given.read_text(field.name, value, shown)
        if text == shown:
            return current
    start = str(current) if appends else ""
    if field.type == "html":
        return start + str(as_html(html2plaintext(text) if _HTML.fullmatch(text) else text))
    if field.type == "char":
        return f"{start} {text}".strip()
    return f"{start}\n{text}" if start else text


def _put_last(line: Form, others: list[Form]) -> None:
    """In a list that can be reordered, a new line would land wherever its default position falls."""
    for name in line.view.fields:
        if any(spot.get("widget") == "handle" for spot in line.view.spots(name)):
            line.changes[name] = max(form[name] or 0 for form in (line, *others))
