"""A step of a plan before its turn: checked as far as can be, and shown with the values that it was given."""

from typing import Any

from ....core.changes import plan
from ....core.changes import values as given
from ....core.changes.plan import LaterStep
from ....core.changes.preview import Deed, Row
from ....core.flow import Json, ToolError
from ....core.location.arch import names_in
from ....core.schema import TEMPORAL, TO_MANY, FieldInfo
from .buttons import answers_text, find_future_button
from .chatter import POSTS
from .form import Form
from .gate import Refusal
from .links import check_is_known, find_link
from .messages import Message
from .planner import Planner, id_of
from .recipients import possible_recipients
from .view import TOTALS, View
from .widget_values import TAX_FIELDS
from .wording import Wording


class Later:
    def __init__(self, planner: Planner, steps: list[Json]) -> None:
        self.planner = planner
        self.steps = steps
        self.gate = planner.gate
        self.env = planner.env

    def describe_all(self) -> list[LaterStep]:
        described = []
        for number, step in enumerate(self.steps, 1):
            try:
                described += [self._describe(number, step)] if "later" in step else []
            except ToolError as error:
                raise type(error)(self.env._("Step %(number)s: %(error)s", number=number, error=error)) from None
        return described

    def _describe(self, number: int, step: Json) -> LaterStep:
        blank = self.env[step["model"]]
        keys = [key for key in step["later"] if key not in self.planner.left_out]
        records = blank.browse(id_of(key) for key in keys if not key.startswith("new,"))
        if step["op"] == "message":
            deeds = self._messages(number, step, records)
        elif step["op"] in POSTS:
            deeds = [POSTS[step["op"]](self.gate, blank, plan.values_of(step, keys[0] if keys else "")).describe()]
        elif step["op"] == "button":
            deeds = [self._button(step, records)]
        else:
            deeds = self._edits(step, keys)
        label = self.gate.require(blank._name).label
        return LaterStep(number=number, label=label, names=self._names(step, records), deeds=deeds)

    def _names(self, step: Json, records: Any) -> list[str]:
        if step["op"] == "create":
            return []
        if not records:
            new = [int(key.split(",")[1]) for key in step["later"] if key.startswith("new,")]
            return [self._made_by(new[0] if new else step.get("source"))] if new or "source" in step else []
        return [self.gate.access.name_of(record) or "" for record in records]

    def _made_by(self, number: int | None) -> str:
        return self.env._("What step %s creates", number)

    def _messages(self, number: int, step: Json, records: Any) -> list[Deed]:
        deeds = []
        for record in records or [records]:
            values = plan.values_of(step, f"{record._name},{record.id}")
            try:
                deeds.append(Message(self.gate, record, values, step, number).describe())
            except Refusal:
                # An earlier step may yet give it a customer. The plan then stops to show whom.
                deeds.append(Message(self.gate, record.browse(), values, step, number).describe())
        return deeds

    def _button(self, step: Json, records: Any) -> Deed:
        view = self.planner.view(step["model"])
        button = find_future_button(self.gate, view, step["name"])
        if not button.only_reads and not self.env[step["model"]].has_access("write"):
            raise Refusal(self.env._("You may not change this record."))
        for number in plan.references(step["values"]):
            if self.steps[number - 1]["op"] != "create":
                raise ToolError("A dialog's values can refer only to a step that creates.")
        answers = {name: self._plain(value) for name, value in step["values"].items()}
        text = answers_text(self.env, answers)
        label = self.env._("Press %s", button.label)
        deed = Deed(kind="button", label=label, text="\n".join(filter(None, [button.confirm, text])), rows=[])
        if not button.only_reads:
            deed["may_email"] = possible_recipients(self.gate, [Form(view, record) for record in records])
        return deed

    def _edits(self, step: Json, keys: list[str]) -> list[Deed]:
        view, is_new = self.planner.view(step["model"]), step["op"] == "create"
        if is_new:
            self._rehearse(step["model"], plan.values_of(step, keys[0]))
        elif not self.env[step["model"]].has_access("write"):
            raise Refusal(self.env._("You may not change this record."))
        records = self.env[view.model].browse(id_of(key) for key in keys if not key.startswith("new,"))
        names = {record.id: self.gate.access.name_of(record) or "" for record in records}
        label = self.env._("Create") if is_new else self.env._("Change")
        deeds = []
        for key in keys if "each" in step else [""]:
            self.gate.check_time()
            name = names[id_of(key)] if key and not is_new else ""
            deeds.append(Deed(kind="edit", label=label, text=name, rows=self._rows(view, plan.values_of(step, key))))
        return deeds

    def _rehearse(self, model: str, values: Json) -> None:
        """Fills in a form with all that does not hang on a record to come, so that a mistake is found before Apply."""
        entry = self.planner.entry
        form = self.planner.blank(model, entry.defaults_for(model, values, self.planner.menu_contexts(model)))
        missing = {self.gate.field(model, name).name for name, value in values.items() if any(plan.references(value))}
        fields = [form.record._fields[name] for name in missing]
        unknown = missing | {other.name for one in fields for other in self.env.registry.get_dependent_fields(one)}
        known = {name: value for name, value in values.items() if not _hangs_on(form, name, missing, unknown)}
        form.is_incomplete = True
        entry.fill(form, known)

    def _rows(self, view: View, values: Json) -> list[Row]:
        rows = []
        for name, value in values.items():
            holder = name.partition(".")[0]
            if holder in TAX_FIELDS and TOTALS in view.fields:
                holder = "amount_tax"
            elif holder not in view.fields and holder not in ("active", "is_company"):
                self.gate.field(view.model, name)
                raise ToolError(f"{name} is not on this user's form.")
            field = self.gate.field(view.model, holder)
            texts = self._list(view, field, value) if field.type in TO_MANY else [self._value(view, field, value)]
            label = name.partition(".")[2] or field.label
            rows += [Row(field=field.name, label=label, old=None, new=text, asked=True) for text in texts]
        return rows

    def _list(self, view: View, field: FieldInfo, value: Any) -> list[str]:
        edit, texts = given.read_list_edit(field, value), []
        verbs = self.env._("Add: %s"), self.env._("Change: %s"), self.env._("Remove: %s")
        for verb, items in zip(verbs, (edit.add, edit.update, edit.remove), strict=True):
            for item in items:
                is_line = isinstance(item, dict) and field.name in view.lines and not plan.step_of(item)
                texts.append(verb % (self._line(view.lines[field.name], item) if is_line else self._link(field, item)))
        return texts

    def _line(self, view: View, item: Json) -> str:
        values = {name: value for name, value in item.items() if name not in ("id", "line")}
        parts = [f"{row['label']} {row['new']}" for row in self._rows(view, values)]
        if "id" in item:
            line = self.env[view.model].search([("id", "=", given.read_id("id", item))])
            parts.insert(0, self.gate.access.name_of(line) or "" if line else f"#{item['id']}")
        if "line" in item:
            parts.insert(0, self.env._("Line %s", item["line"]))
        return "; ".join(parts)

    def _value(self, view: View, field: FieldInfo, value: Any) -> str:
        if given.is_empty(value) and field.type != "boolean":
            return ""
        if field.type == "many2one":
            return self._link(field, value)
        if field.type == "selection":
            return field.selection[given.read_choice(field, value)]
        if field.type in TEMPORAL:
            return Wording(self.gate).text(Form(view, self.env[view.model]), field, self.gate.read_moment(field, value))
        return self._plain(value)

    def _link(self, field: FieldInfo, value: Any) -> str:
        choices = self.env[str(field.relation)]
        if number := plan.step_of(value):
            maker = self.steps[number - 1]
            # A new product comes with its variant, but a new contact with no user.
            parents = choices._inherits if self.gate.may_change(choices._name) else ()
            if maker["op"] == "create" and maker["model"] not in (choices._name, *parents):
                raise ToolError(f"{field.name} takes a {choices._name}, but step {number} creates a {maker['model']}.")
            return self._made_by(number)
        link = given.read_link(field.name, value)
        if isinstance(link, str):
            check_is_known(self.gate.access, field.name, choices, link)
            return link
        return (
            self.gate.access.name_of(choices.browse(find_link(self.gate.access, field.name, choices, [], link))) or ""
        )

    def _plain(self, value: Any) -> str:
        if number := plan.step_of(value):
            return self._made_by(number)
        if isinstance(value, dict):
            return ", ".join(f"{name}: {self._plain(item)}" for name, item in value.items())
        if isinstance(value, list):
            return "; ".join(map(self._plain, value))
        if isinstance(value, bool):
            return self.env._("Yes") if value else self.env._("No")
        return str(value)


def _hangs_on(form: Form, name: str, missing: set[str], unknown: set[str]) -> bool:
    """Whether the form's offer of a field, or of its choices, may be another once the links are set."""
    if name in missing or name not in form.view.fields or form.view.fields[name]["type"] == "properties":
        return True
    domain = form.view.fields[name].get("domain")
    texts = [domain] if isinstance(domain, str) else []
    for node in form.view.nodes(name):
        texts += [*node.hidden_if, node.get("readonly"), node.get("domain")]
    return any(names_in(text) & unknown for text in texts)
