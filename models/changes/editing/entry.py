"""Fills in forms with a step's values, and refuses what a person could not type there."""

from collections.abc import Iterator
from typing import Any

from odoo.fields import Date

from ....core.changes import values as given
from ....core.flow import Json, ToolError
from ....core.location.arch import ViewNode, literal_items
from ....core.schema import TO_MANY, FieldInfo
from ....core.text import to_json
from ...location.records.names import fitting
from .batch import BATCH_FROM, settle
from .form import Form, LineKey, new_key
from .gate import Gate, Refusal
from .inputs import Inputs
from .links import find_link
from .view import TOTALS
from .widget_values import TAX_FIELDS, set_taxes, with_properties_gathered

MAX_LISTED_LINES = 30
Job = tuple[Form, Json]


class Entry:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self.env = gate.env
        self.inputs = Inputs(gate)

    def fill(self, form: Form, values: Json) -> None:
        self._fill_or_raise([(form, values)])

    def fill_each(self, jobs: list[Job], size: int) -> dict[Form, Refusal]:
        """Forms of one view. They take turns, so that a ``size`` of many can share each round of onchanges."""
        refusals: dict[Form, Refusal] = {}
        filling = {form: self._filling(form, values) for form, values in jobs}
        if jobs:
            self.inputs.expect(jobs[0][0].view.model, [values for _form, values in jobs])
        for form in filling:
            form.in_batch = size >= BATCH_FROM
        while filling:
            for form, rounds in list(filling.items()):
                try:
                    next(rounds)
                except StopIteration:
                    del filling[form]
                except Refusal as refusal:
                    del filling[form]
                    refusals[form] = refusal
            settle(list(filling), self.gate.check_time)
        return refusals

    def defaults_for(self, model: str, values: Json, contexts: list[str]) -> Json:
        """The context to start a new record in.

        The kind of a record, such as a bill or a section line, is not typed: the menu or the button that one
        starts from sets it. ``contexts`` are theirs.
        """
        named = [name for name in values if any(f"default_{name}" in (context or "") for context in contexts)]
        kinds = self.kinds(model, contexts) if named else {}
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

    def missing(self, form: Form) -> list[FieldInfo]:
        fields = self.gate.fields_in(form.view)
        return [field for name, field in fields.items() if name in form.changes and form.is_missing(name)]

    def _fill_or_raise(self, jobs: list[Job]) -> None:
        for refusal in self.fill_each(jobs, len(jobs)).values():
            raise refusal

    def _filling(self, form: Form, values: Json) -> Iterator[None]:
        """Pauses wherever it needs the onchanges of what it has typed."""
        values = with_properties_gathered(form, values)
        taxes = [values.pop(name) for name in TAX_FIELDS if name in values and TOTALS in form.view.fields]
        fields = [(self.gate.field(form.view.model, name), value) for name, value in values.items()]
        default_ends = {end: form[end] for _start, end in form.view.date_ranges if not form.record}
        yield from self._fill_single(form, [(field, value) for field, value in fields if field.type not in TO_MANY])
        self._close_ranges(form, default_ends)
        # Lists come last, since their lines take prices and taxes from the other fields.
        for field, value in fields:
            if field.type in TO_MANY:
                yield
                self._fill_list(form, field, given.read_list_edit(field, value))
        yield
        for amounts in taxes:
            set_taxes(self.gate, form, amounts)
        self._check_complete(form)

    def _fill_single(self, form: Form, pending: list[tuple[FieldInfo, Any]]) -> Iterator[None]:
        """One field may reveal another, or widen its choices, so one that fails waits for the rest."""
        typed: Json = {}
        while pending:
            failures = []
            for field, value in pending:
                try:
                    name = self.inputs.type(form, field, value)
                    typed[name] = form[name]
                except ToolError as error:
                    failures.append((field, value, error))
            if len(failures) == len(pending):
                raise failures[0][2]
            pending = [(field, value) for field, value, _error in failures]
            yield
        for name, value in typed.items():
            # A later field has overwritten it, as a product does a price.
            if form[name] != value:
                self.inputs.retype(form, name, value)

    def _close_ranges(self, form: Form, default_ends: Json) -> None:
        """A start alone means that one day. The end that the form opened with belongs to the start that it had."""
        today = str(Date.context_today(form.record))
        for start, end in form.view.date_ranges:
            is_open = not form.record and start in form.asked and end not in form.asked
            has_dates = form[start] and form[end] and form.view.fields[end]["type"] == "date"
            if is_open and has_dates and (form[end] in (default_ends[end], today) or form[end] < form[start]):
                form.set(end, form[start])

    def _fill_list(self, form: Form, field: FieldInfo, edit: given.ListEdit) -> None:
        node = self.inputs.node(form, field)
        form.asked.add(field.name)
        # Such a widget links and unlinks records, where a list of lines would create and delete them.
        if field.name in form.view.lines and not node.get("widget").startswith("many2many"):
            self._fill_lines(form, field, node, edit)
            return
        if edit.update or field.type == "one2many":
            raise ToolError(f"The records in {field.name} can only be changed by a step of their own.")
        linked = self.env[str(field.relation)].with_context(active_test=False)
        among = [("id", "in", form[field.name])]
        removed = [find_link(self.gate.access, field.name, linked, among, item) for item in edit.remove]
        if edit.is_plain and not form.record:
            removed = form[field.name]  # only Odoo's defaults
        added = [self.inputs.link(form, field, node, item) for item in edit.add]
        ids = list(dict.fromkeys([*(id_ for id_ in form[field.name] if id_ not in removed), *added]))
        if set(ids) != set(form[field.name]) or not form.record:
            form.set(field.name, ids)

    def _fill_lines(self, form: Form, field: FieldInfo, node: ViewNode, edit: given.ListEdit) -> None:
        name, view = field.name, form.view.lines[field.name]
        form.set_apart()
        if form.view.is_dialog and edit.is_plain and form[name]:
            # A dialog lists what there is to choose from. A line of one's own would be tied to none of that.
            edit = given.ListEdit(update=edit.add)
        for operation, items in (("create", edit.add), ("edit", edit.update), ("delete", edit.remove)):
            if items and not view.arch.allows(operation):
                raise self.inputs.not_editable(form, field)
        if not all(isinstance(item, dict) for item in (*edit.add, *edit.update)):
            raise ToolError(f"Each line of {name} is an object of field values. {given.LIST_HELP}")
        if edit.is_plain and not form.record and form[name]:
            form.set(name, {})
        if edit.remove:
            self._check_removable(field)
            removed = [self._find_line(form, name, item)[0] for item in edit.remove]
            form.set(name, {key: line for key, line in form[name].items() if key not in removed})
        updates = [self._find_line(form, name, item) for item in edit.update]
        # Few lines are entered one by one, as each may depend on those before it.
        size = len(updates) if len(updates) >= BATCH_FROM and len(dict(updates)) == len(updates) else 1
        for start in range(0, len(updates), size):
            jobs = {key: (form.open_line(name, key), values) for key, values in updates[start : start + size]}
            self._put(form, name, jobs)
        size = len(edit.add) if len(edit.add) >= BATCH_FROM else 1
        for start in range(0, len(edit.add), size):
            self._put(form, name, self._new_lines(form, name, node, edit.add[start : start + size]))

    def _put(self, form: Form, name: str, jobs: dict[LineKey, Job]) -> None:
        self._fill_or_raise(list(jobs.values()))
        form.put_lines(name, {key: line for key, (line, _values) in jobs.items()})

    def _new_lines(self, form: Form, name: str, node: ViewNode, items: list[Json]) -> dict[LineKey, Job]:
        controls = [element.get("context") for element in node.element.iter("create")]
        blanks: dict[str, Form] = {}
        jobs: dict[LineKey, Job] = {}
        for item in items:
            if "id" in item:
                raise ToolError(f'A new line has no id. To change a line of {name}, use "update".')
            context = self.defaults_for(form.view.lines[name].model, item, controls)
            if repr(context) not in blanks:
                blanks[repr(context)] = form.open_line(name, context=context)
                _put_last(blanks[repr(context)], list(form[name].values()))
            jobs[new_key()] = (blanks[repr(context)].clone(), item)
        return jobs

    def _check_removable(self, field: FieldInfo) -> None:
        # What has a chatter or can be archived has a life of its own, as a company's contacts have.
        lines = self.env[str(field.relation)]
        if "message_ids" in lines._fields or lines._active_name:
            raise ToolError(f"Removing from {field.name} would delete a record, which SAM never does. Archive it.")

    def _find_line(self, form: Form, name: str, item: Any) -> tuple[LineKey, Json]:
        """The line that an item means, and the values that it gives for it."""
        values = {key: value for key, value in item.items() if key != "id"} if isinstance(item, dict) else {}
        if form.view.is_dialog or (values and "id" not in item and self._names_a_line(form, name, values)):
            return self._find_line_without_id(form, name, item, values)
        try:
            id_ = given.read_id(name, item)
        except ToolError:
            id_ = 0
        if id_ not in form[name]:
            stored = [line.record for line in form[name].values() if line.record][:MAX_LISTED_LINES]
            listed = to_json([[line.id, self.gate.access.name_of(line)] for line in stored])
            raise ToolError(f"Give the id of one of this record's lines in {name}: {listed}")
        return id_, values

    def _names_a_line(self, form: Form, name: str, values: Json) -> bool:
        return "line" in values or "product_id" in values.keys() & form.view.lines[name].fields.keys()

    def _find_line_without_id(self, form: Form, name: str, item: Any, values: Json) -> tuple[LineKey, Json]:
        """Such lines, and those of a record that a plan creates, have no ids yet. They go by a link or a number."""
        lines: dict[LineKey, Form] = form[name]
        fields = self.gate.fields_in(form.view.lines[name])
        links = [field for field in fields.values() if field.type == "many2one"]
        if not form.view.is_dialog:  # its other links are values to set
            links = [link for link in links if link.name == "product_id" and "line" not in values]
        number = str(values.pop("line", ""))
        keys = [key for position, key in enumerate(lines, 1) if number in ("", str(position))]
        for link in links:
            if link.name in values:
                wanted = given.read_link(link.name, values.pop(link.name))
                linked = self.env[str(link.relation)].browse({lines[key][link.name] for key in keys} - {False})
                ids = [wanted] if isinstance(wanted, int) else fitting(linked, wanted).ids
                keys = [key for key in keys if lines[key][link.name] in ids]
        if len(keys) == 1 and isinstance(item, dict):
            return keys[0], values
        listed = [
            {"line": position, **self._link_names(line, links)} for position, line in enumerate(lines.values(), 1)
        ]
        raise ToolError(f'Say which of the lines of {name}, by "line" or a link: {to_json(listed[:MAX_LISTED_LINES])}')

    def _link_names(self, line: Form, links: list[FieldInfo]) -> Json:
        shown = [link for link in links if line[link.name] and line.visible_nodes(link.name)]
        return {
            link.name: self.gate.access.name_of(self.env[str(link.relation)].browse(line[link.name])) for link in shown
        }

    def _check_complete(self, form: Form) -> None:
        fields = self.gate.fields_in(form.view)
        for name in form.asked & form.changes.keys():
            # Another value has made it read-only, so the form would drop it.
            if form.record and form[name] != form.saved(name) and not form.is_saved(name):
                raise self.inputs.not_editable(form, fields[name])
            # A dialog shows only what counts.
            if form.view.is_dialog and form[name] and not form.visible_nodes(name):
                raise self.inputs.not_editable(form, fields[name])
        for start, end in form.view.date_ranges:
            if form.asked & {start, end} and form[start] and form[end] and form[end] < form[start]:
                raise Refusal(self.env._("The start would be after the end. Give both dates."))
        is_dialog = form.view.is_dialog and not form.parent  # the user can complete that
        if not is_dialog and not form.is_incomplete and (missing := self.missing(form)):
            labels = ", ".join(f"{field.label} ({field.name})" for field in missing)
            raise Refusal(self.env._("The form requires a value for: %s.", labels))


def _put_last(line: Form, others: list[Form]) -> None:
    """In a list that can be reordered, a new line would land wherever its default position falls."""
    for name in line.view.fields:
        if line.view.has_widget(name, ("handle",)):
            line.changes[name] = max(form[name] or 0 for form in (line, *others))
