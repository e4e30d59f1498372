"""What the steps of a plan have created, for the steps that refer to them."""

from typing import Any

from odoo.fields import Domain

from ....core.changes import plan
from ....core.flow import Json
from ....core.schema import TO_MANY
from .gate import Gate, PlainError
from .planner import id_of, key_of


class Made:
    def __init__(self, gate: Gate, steps: list[Json], results: Json, by_buttons: dict[str, Json]) -> None:
        self.gate = gate
        self.env = gate.env
        self.steps = steps
        self.results = results
        self.by_buttons = by_buttons

    def open(self, number: int, dropped: set[str]) -> None:
        """Gives a step its records, less the ``dropped`` ones, and ids in the place of its references."""
        step = self.steps[number - 1]
        keys = [key for key in step["later"] if key not in dropped]
        if step["op"] != "create":
            ids = [self.results[key]["id"] if key.startswith("new,") else id_of(key) for key in keys]
            if "source" in step:
                ids = self.ids(step["source"], step["model"], step.get("domain"))
            keys = [key for id_ in ids if (key := key_of(step["model"], id_)) not in dropped]
            keys = [f"{number}:{key}" for key in keys]
        model = step["model"] if step["op"] in ("create", "update") else None
        step |= {"keys": keys, "values": self._resolved(model, step["values"]) if keys else step["values"]}

    def ids(self, number: int, model: str, domain: list | None = None) -> list[int]:
        maker, records = self.steps[number - 1], self.env[model].with_context(active_test=False)
        own = [self.results[key]["id"] for key in maker["keys"] if key in self.results]
        if maker["op"] == "button":
            made = Domain("id", "in", self.by_buttons.get(str(number), {}).get(model, []))
        elif maker["model"] == model:
            made = Domain("id", "in", own)
        else:  # such as the one variant of a new product
            link = records._inherits.get(maker["model"])
            made = Domain(link, "in", own) if link else Domain.FALSE
        if not (found := records.search(made & Domain(domain or []), order="id")):
            label = self.gate.access.require(model).label
            raise PlainError(self.env._("Step %(number)s has created no %(kind)s.", number=number, kind=label))
        return found.ids

    def _resolved(self, model: str | None, values: Json) -> Json:
        return {name: self._value(model, name, value) for name, value in values.items()}

    def _value(self, model: str | None, name: str, value: Any) -> Any:
        if not any(plan.references(value)):
            return value
        number = plan.step_of(value)
        if not model:  # a dialog, whose fields are not known yet
            return self._one(number, self.steps[number - 1]["model"]) if number else value
        field = self.gate.field(model, name)
        if field.type not in TO_MANY:
            return self._one(number, field.relation) if number and field.relation else value
        if isinstance(value, dict) and value.keys() & {"add", "update", "remove"}:
            return {part: self._items(str(field.relation), items) for part, items in value.items()}
        return self._items(str(field.relation), value)

    def _items(self, model: str, items: Any) -> list:
        resolved: list = []
        for item in items if isinstance(items, list) else [items]:
            if number := plan.step_of(item):
                resolved += self.ids(number, model)
            else:
                resolved.append(self._resolved(model, item) if isinstance(item, dict) else item)
        return resolved

    def _one(self, number: int, model: str) -> int:
        ids = self.ids(number, model)
        if len(ids) > 1:
            raise PlainError(self.env._("Step %s has created several records, where a link takes one.", number))
        return ids[0]
