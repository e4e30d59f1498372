"""Unsaved values that passed the filter, as a person would tell them: which line, which field, from what to what."""

from datetime import datetime
from typing import Any

from odoo.fields import Command
from odoo.models import BaseModel

from ....core.flow import Json
from ....core.schema import TO_MANY, FieldInfo, ModelInfo
from ....core.text import shorten
from ..records.access import Access
from ..records.formats import ISO_DATE, Formats
from ..records.reader import RESTRICTED, Reader

TEXT_SIZE = 200
NAME_SIZE = 60
EMPTY = "(empty)"


class Edits:
    def __init__(self, access: Access) -> None:
        self.access = access
        self.reader = Reader(access, TEXT_SIZE)
        self.formats = Formats(access.env, ISO_DATE)

    def describe(self, model: ModelInfo, record: BaseModel, values: Json) -> list[str]:
        """The record's own fields come first, so that its totals outlast a cut. A new record is an empty recordset."""
        own, lines = [], []
        for name, value in values.items():
            field = model.fields[name]
            if field.is_private:
                if record or value:
                    own.append(f"{field.label} was edited; the new value is private until it is saved")
            elif field.type in TO_MANY:
                lines += [f"{field.label}: {edit}" for edit in self._list(field, record, value)]
            elif change := self._change(field, record, value):
                own.append(change)
        return own + lines

    def _change(self, field: FieldInfo, record: BaseModel, value: Any) -> str | None:
        if not record and not value:
            return None
        new = self._show(field, self._as_stored(field, value))
        # Computing the other fields can be slow, or need rights that the user lacks.
        if not record or not field.stored or field.type in ("properties", "reference"):
            return f"{field.label} = {new}"
        old = self._show(field, record[field.name])
        if old == new and not new.endswith("…"):
            return None
        return f"{field.label} from {old} to {new}"

    def _as_stored(self, field: FieldInfo, value: Any) -> Any:
        if field.relation:
            return self._readable(field.relation, value) or (value and RESTRICTED)
        if field.type == "datetime" and value:
            return datetime.fromisoformat(value)
        return value

    def _show(self, field: FieldInfo, value: Any) -> str:
        if value is RESTRICTED:
            return RESTRICTED
        shown = self.reader.show(field.name, field, value)
        if shown is None:
            return EMPTY
        if type(shown) in (int, float):
            return f"{shown:.15g}"  # bare and in full, as the tools give it
        if field.relation and not shown[1]:
            return f"id {shown[0]}"
        return f"'{self.formats.text(field, shown)}'"

    def _list(self, field: FieldInfo, record: BaseModel, commands: list[list]) -> list[str]:
        model = self.access.require(str(field.relation))
        saved = self.access.readable(record[field.name])
        numbers = {id_: number for number, id_ in enumerate(saved.ids, 1)}
        wanted = _ids_after(saved.ids, commands)
        edits = []
        for operation, id_, values in commands:
            if operation == Command.CREATE:
                edits.append(f"new line: {self._line(model, saved.browse(), values) or EMPTY}")
            elif operation == Command.UPDATE and id_ in numbers and id_ in wanted:
                line = saved.browse(id_).with_prefetch(saved.ids)
                if changes := self._line(model, line, values):
                    edits.append(f"line {numbers[id_]} {self._name(line)}: {changes}")
        for line in saved.filtered(lambda line: line.id not in wanted):
            number = f"line {numbers[line.id]} " if field.type == "one2many" else ""
            edits.append(f"removed {number}{self._name(line)}")
        added = [id_ for id_ in wanted if id_ not in numbers]
        edits += [f"added {self._name(line)}" for line in self._readable(model.name, added)]
        return edits

    def _line(self, model: ModelInfo, line: BaseModel, values: Json) -> str:
        # A product and its template have one label and, mostly, one name.
        return "; ".join(dict.fromkeys(self.describe(model, line, values)))

    def _name(self, record: BaseModel) -> str:
        name = self.access.name_of(record)
        if not name:
            return f"(id {record.id})"
        return f"'{shorten(name, NAME_SIZE)}'"

    def _readable(self, model: str, ids: int | list[int] | None) -> BaseModel:
        """The ids are the client's, so unlike a stored link they give no right to a name."""
        return self.access.env[model].browse(ids).exists()._filtered_access("read")


def _ids_after(ids: list[int], commands: list[list]) -> dict[int, None]:
    kept = dict.fromkeys(ids)
    for operation, id_, _values in commands:
        if operation == Command.CLEAR:
            kept.clear()
        elif operation in (Command.DELETE, Command.UNLINK):
            kept.pop(id_, None)
        elif operation == Command.LINK and id_:
            kept[id_] = None
    return kept
