"""A record open in a form, in memory. It talks to ``onchange`` and saves as the web client does."""

from collections.abc import Iterable
from datetime import date
from itertools import count
from types import SimpleNamespace
from typing import Any

from odoo.fields import Command
from odoo.models import BaseModel

from ....core.flow import Json
from ....core.location.arch import FALSE, TRUE, Button, ViewNode, names_in
from ....core.schema import TO_MANY
from .view import View

LineKey = int | str  # text for a line that is not stored yet
_new_lines = count(1)


class _Ids(list):
    @property
    def length(self) -> int:
        """Views are written for the browser, where a list has this."""
        return len(self)


class Form:
    """``changes`` holds a list of ids for tags, and for lines a dictionary of their forms by key."""

    def __init__(self, view: View, record: BaseModel, parent: "Form | None" = None, field: str = "") -> None:
        self.view = view
        self.record = record
        self.parent = parent
        self.field = field  # the parent's field that holds this line
        self.changes: Json = {}
        self.asked: set[str] = set()
        self.warnings: list[str] = parent.warnings if parent else []
        self.stored_id = record.id  # a new one gets it once it is read back
        self.is_incomplete = False  # on purpose, so that no required field is missed
        self.in_batch = False
        self.waiting: Json = {}  # typed in a batch, whose onchange comes later
        self._saved: Json = {}

    def __getitem__(self, name: str) -> Any:
        if name in self.waiting:
            return self.waiting[name]
        return self.changes[name] if name in self.changes else self.saved(name)

    @property
    def link(self) -> str | None:
        """A line's own field that points to its parent."""
        return self.parent.view.fields[self.field].get("relation_field") if self.parent else None

    @property
    def asked_properties(self) -> list[str]:
        return [name for name in self.asked if self.record._fields[name].type == "properties"]

    def clone(self) -> "Form":
        twin = Form(self.view, self.record, self.parent, self.field)
        twin.changes, twin.asked, twin._saved = dict(self.changes), set(self.asked), self._saved
        twin.stored_id = self.stored_id
        return twin

    def saved(self, name: str) -> Any:
        """As it was when first asked for, so it outlasts the save."""
        if name not in self._saved:
            value = read_value(self.record, name)
            if name in self.view.lines:
                value = {id_: self._line(name, id_) for id_ in value}
            self._saved[name] = value
        return self._saved[name]

    def set_apart(self) -> None:
        """Before work that empties the cache. Each read after it would fetch all of the step's records again."""
        self.record = self.record.with_prefetch()
        self.in_batch = False

    def start(self) -> "Form":
        """Give a new record its defaults."""
        self._onchange(self.record, [])
        # The client sends an empty list too, which makes Odoo check the constraints on it.
        for name in self.view.spec.keys() - self.changes.keys():
            if self.view.fields[name]["type"] in TO_MANY:
                self.changes[name] = self.saved(name)
        return self

    def set(self, name: str, value: Any) -> None:
        if not self.view.has_onchange(name):
            self.changes[name] = value
        elif self.in_batch and name not in self.view.lines:
            self.waiting[name] = value
        else:
            self.changes[name] = value
            self._onchange(self.record.with_context(**self.context_of(name)), [name])

    def open_line(self, name: str, key: LineKey | None = None, context: Json | None = None) -> "Form":
        """A copy of a line, or a new one, to edit apart and then hand to ``put_lines``."""
        lines = self.record.env(context=self.context_of(name, context))[self.view.lines[name].model]
        if key is None:
            return Form(self.view.lines[name], lines, self, name).start()
        original = self[name][key]
        line = Form(original.view, lines.browse(original.record.ids), self, name)
        line.changes, line.asked = dict(original.changes), set(original.asked)
        return line

    def put_lines(self, name: str, lines: "dict[LineKey, Form]") -> None:
        self.set(name, {**self[name], **lines})

    # What the view says

    def evaluate(self, expression: str) -> Any:
        if expression in TRUE or expression in FALSE or not expression:
            return expression in TRUE
        env, names = self.record.env, names_in(expression)
        own = self._plain(names)
        if self.parent and "parent" in names:
            inherited = [name.removeprefix("parent.") for name in names if name.startswith("parent.")]
            own["parent"] = SimpleNamespace(**self.parent._plain(inherited))
        # Hundreds of records or lines mostly ask the same few questions.
        key = (expression, env, repr(own), "active_id" in expression and self.record.id)
        if key not in self.view.evaluated:
            known = {"uid": env.uid, "active_id": self.record.id, "active_ids": self.record.ids, **env.context}
            known |= {"active_model": self.view.model, "current_company_id": env.company.id, **own}
            self.view.evaluated[key] = env["ai.location.filter"]._evaluate(expression, known)
        return self.view.evaluated[key]

    def hides(self, conditions: Iterable[str]) -> bool:
        return any(map(self.evaluate, conditions))

    def visible_nodes(self, name: str) -> list[ViewNode]:
        return [node for node in self.view.nodes(name) if not self.hides(node.hidden_if)]

    def input_node(self, name: str) -> ViewNode | None:
        """Where a person could type this field now."""
        nodes = (node for node in self.visible_nodes(name) if node.takes_input)
        return next((node for node in nodes if not self._holds(name, node, "readonly")), None)

    def is_saved(self, name: str) -> bool:
        nodes = self.view.nodes(name)
        return any(node.get("force_save") in TRUE or not self._holds(name, node, "readonly") for node in nodes)

    def is_missing(self, name: str) -> bool:
        if self[name] is not False or self.view.fields[name]["type"] == "boolean":
            return False
        if name == self.link:
            return False
        nodes = self.visible_nodes(name)
        return any(self._holds(name, node, "required") and not self._holds(name, node, "readonly") for node in nodes)

    def visible_buttons(self) -> list[Button]:
        return [button for button in self.view.arch.buttons if not self.hides(button.hidden_if)]

    def context_of(self, name: str, more: Json | None = None) -> Json:
        node = (self.visible_nodes(name) or self.view.nodes(name))[-1]
        inherited = dict(self.record.env.context)
        if self.view.fields[name]["type"] in TO_MANY:
            # The record's own defaults are not those of its lines.
            inherited = {key: value for key, value in inherited.items() if not key.startswith("default_")}
        return {**inherited, **(self.evaluate(node.get("context")) or {}), **(more or {})}

    def domain_of(self, name: str, node: ViewNode) -> Any:
        domain = node.get("domain") or self.view.fields[name].get("domain") or []
        return self.evaluate(domain) if isinstance(domain, str) else domain

    def _holds(self, name: str, node: ViewNode, attribute: str) -> bool:
        return bool(self.evaluate(self.view.modifier(name, node, attribute)))

    def _plain(self, names: Iterable[str]) -> Json:
        values = {}
        for name in names:
            if name == "id":
                values[name] = self.record.id
            elif name in self.view.fields:
                values[name] = _Ids(self[name]) if self.view.fields[name]["type"] in TO_MANY else self[name]
        return values

    # What goes to the model

    def values(self, to_save: bool = False) -> Json:
        values = {}
        for name in self.view.fields:
            if name not in self.changes or (to_save and not self.is_saved(name)):
                continue
            if name in self.view.lines:
                values[name] = self._line_commands(name, to_save)
            elif self.view.fields[name]["type"] in TO_MANY:
                before, after = self.saved(name), self.changes[name]
                values[name] = [Command.link(id_) for id_ in after if id_ not in before]
                values[name] += [Command.unlink(id_) for id_ in before if id_ not in after]
                if not self.record and not after and name in self.asked:
                    values[name] = [Command.clear()]  # with no command, Odoo would fall back on its default
            else:
                values[name] = self.changes[name]
        return values

    def _line_commands(self, name: str, to_save: bool) -> list[tuple]:
        before, after = self.saved(name), self[name]
        commands: list[tuple] = []
        for key, line in after.items():
            if not line.record:
                commands.append((Command.CREATE, key, line.values(to_save)))
                continue
            if key not in before:
                commands.append(Command.link(line.record.id))
            if line.changes:
                commands.append(Command.update(line.record.id, line.values(to_save)))
        return commands + [Command.delete(key) for key in before if key not in after]

    def _onchange(self, record: BaseModel, names: list[str]) -> None:
        values = self.values()
        if self.parent and (link := self.link):
            values[link] = self.parent.values()
            if self.parent.record:
                values[link]["id"] = self.parent.record.id
        try:
            result = record.onchange(values, names, self.view.spec)
        finally:
            # Each call starts from the database, as a request does. This also drops what an onchange tried to write.
            record.env.transaction.clear()
        if warning := result.get("warning"):
            self.warnings.append("\n".join(filter(None, (warning.get("title"), warning.get("message")))))
        self._receive(result.get("value") or {})

    def _receive(self, values: Json) -> None:
        for name, value in values.items():
            if name in self.view.lines:
                self.changes[name] = self._receive_lines(name, value)
            elif self.view.fields[name]["type"] in TO_MANY:
                dropped = [command[1] for command in value if command[0] in (Command.DELETE, Command.UNLINK)]
                linked = [command[1] for command in value if command[0] == Command.LINK]
                self.changes[name] = [id_ for id_ in dict.fromkeys([*self[name], *linked]) if id_ not in dropped]
            else:
                self.changes[name] = as_client_holds(value)

    def _receive_lines(self, name: str, commands: list) -> dict[LineKey, "Form"]:
        lines = dict(self[name])
        for operation, key, values in commands:
            if operation in (Command.DELETE, Command.UNLINK):
                lines.pop(key, None)
                continue
            if operation == Command.CREATE:
                key = new_key()
            if key not in lines:
                lines[key] = self._line(name, key)
            if operation != Command.LINK:
                lines[key] = lines[key].clone()  # a clone of this form may share the line
                lines[key].parent = self
                lines[key]._receive(values)
        return lines

    def _line(self, name: str, key: LineKey) -> "Form":
        view = self.view.lines[name]
        record = self.record.env[view.model].browse(key if isinstance(key, int) else ())
        if record and self.record:
            record = record.with_prefetch(self.record[name]._prefetch_ids)
        return Form(view, record, self, name)


def read_value(record: BaseModel, name: str) -> Any:
    """A field of one record, or of none, in the form of ``read``."""
    field, value = record._fields[name], record[name]
    if field.type == "many2one":
        return value._origin.id
    return as_client_holds(field.convert_to_read(value, record, use_display_name=False))


def as_client_holds(value: Any) -> Any:
    # Modifiers compare dates with text.
    return str(value).partition(".")[0] if isinstance(value, date) else value


def new_key() -> str:
    return f"virtual_{next(_new_lines)}"
