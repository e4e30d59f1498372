from collections.abc import Iterator
from datetime import datetime

from odoo import models
from odoo.fields import Domain
from odoo.models import BaseModel

from ...core.chat.figures import Evidence
from ...core.flow import Json, ToolError, ToolResult
from ...core.location.url import to_id
from ...core.paths import properties_of, resolve
from ...core.schema import FieldInfo, ModelInfo
from ...core.tools.arguments import HistoryArguments
from ...core.tools.context import ToolContext
from ...core.tools.kinds import Figure, Kind
from ..location.records.access import Access
from ..location.records.reader import Reader
from .query.sources import source

PAGE_SIZE = 50  # messages
TEXT_SIZE = 40_000


class AiToolOdooHistory(models.AbstractModel):
    """What the chatter shows this user."""

    _name = "ai.tool.odoo_history"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: History"

    _purpose = "A record's chatter, newest first: who changed what and when, and whole messages."
    _arguments = HistoryArguments

    def _is_available(self) -> bool:
        return "mail.message" in self.env

    def _label(self, arguments: Json) -> str:
        return self.env._("Reading the history")

    def _run(self, arguments: HistoryArguments, context: ToolContext) -> ToolResult:
        access = self._access(context)
        model = access.require(arguments.model)
        if "message_ids" not in model.fields:
            raise ToolError(f"{model.name} has no chatter here. Its write_uid and write_date tell of the last change.")
        domain = access.hidden_documents(model) & Domain("id", "=", to_id(arguments.id) or 0)
        record = self.env[model.name].with_context(active_test=False).search(domain)
        if not record:
            raise ToolError(f"{model.name} {arguments.id} is not among those this user can see.")
        field = resolve(access.schema, model, arguments.field).steps[0] if arguments.field else None
        reader = Reader(Access(self.env), TEXT_SIZE)
        messages = self._messages(record, field)
        page = messages[arguments.offset : arguments.offset + PAGE_SIZE]
        groups = self._fitting([self._entries(reader, record, message, field) for message in page])
        data: Json = {"entries": [entry for group in groups for entry in group], **reader.extras()}
        if arguments.offset + len(groups) < len(messages):
            data["next_offset"] = arguments.offset + len(groups)
        if field and not messages and not getattr(record._fields.get(field.name), "tracking", False):
            data["notes"] = [f"Odoo does not track {field.name}, so it may have changed without an entry."]
        subject = self.env._("History of %s", reader.link(record)[1] or model.label)
        origin = source(self.env, subject, model.name, [["id", "in", record.ids]], 1, {"active_test": False})
        origin["label"] = subject
        return ToolResult(data, origin, links=reader.links, figures=list(self._figures(data["entries"])))

    def _figures(self, entries: list[Json]) -> Iterator[Figure]:
        for entry in entries:
            if "currency" not in entry:
                yield from Evidence.of(entry).figures
                continue
            for amount in (entry["old"], entry["new"]):
                yield Figure(amount or 0, Kind.AMOUNT, (entry["currency"],))

    def _messages(self, record: BaseModel, field: FieldInfo | None) -> BaseModel:
        domain = [("model", "=", record._name), ("res_id", "=", record.id), ("message_type", "!=", "user_notification")]
        messages = self.env["mail.message"].search(domain, order="date desc, id desc")
        if not field:
            return messages
        changes = [("mail_message_id", "in", messages.ids), ("field_id.name", "=", field.name.partition(".")[0])]
        # sudo: only administrators read tracking values; the user may read both these messages and this field
        tracked = set(self.env["mail.tracking.value"].sudo().search(changes).mail_message_id.ids)
        return messages.browse(id_ for id_ in messages.ids if id_ in tracked)

    def _entries(self, reader: Reader, record: BaseModel, message: BaseModel, only: FieldInfo | None) -> list[Json]:
        """One for the message's text, and one for each change that it records."""
        schema = reader.access.require("mail.message")
        names = ("date", "author_id", "email_from", "subject", "body", "subtype_id")
        [row] = reader.rows(message, reader.paths(schema, [name for name in names if name in schema.fields]), False)
        author = row.get("author_id")
        head = {"who": author[1] if author else row.get("email_from"), "when": row.get("date")}
        changes = [head | change for change in self._changes(reader, record, message, only)]
        if only or (changes and not row.get("body")):
            return changes
        kind = row.get("subtype_id")
        text = {"kind": kind and kind[1], "subject": row.get("subject"), "message": row.get("body")}
        if not text["message"] and not message["subtype_id"].description:
            return []
        return [head | {key: value for key, value in text.items() if value}, *changes]

    def _changes(self, reader: Reader, record: BaseModel, message: BaseModel, only: FieldInfo | None) -> Iterator[Json]:
        model = reader.access.require(record._name)
        # sudo: as in the chatter, tracking values are read for a message that the user sees, and cut to their fields
        values = message.sudo()["tracking_value_ids"]._filter_has_field_access(self.env)
        for value in record._track_filter_for_display(values):  # type: ignore[attr-defined]
            field = model.fields.get(value.field_id.name)
            if not field or value.field_id.model != model.name:
                continue
            if only and field.name != only.name.partition(".")[0]:
                continue
            [shown] = value._tracking_value_format()
            label, kind = shown["fieldInfo"]["changedField"], shown["fieldInfo"]["fieldType"]
            if field.type == "properties" and not self._is_shown_property(reader, model, field, label):
                continue
            if field.is_private and not only:
                yield {"field": label, "values": f'private; to read them, call again with field "{field.name}"'}
                continue
            old, new = (self._value(reader, label, kind, shown[side]) for side in ("oldValue", "newValue"))
            currency = {"currency": value.currency_id.name} if value.currency_id else {}
            yield {"field": label, "old": old, "new": new, **currency}

    def _is_shown_property(self, reader: Reader, model: ModelInfo, field: FieldInfo, label: str) -> bool:
        entries = properties_of(reader.access.schema, model, field)
        return any(label.endswith(entry.label) for entry in entries)

    def _value(self, reader: Reader, label: str, kind: str, value: str | float | bool) -> object:
        if kind == "datetime" and value:
            moment = datetime.fromisoformat(str(value).removesuffix("Z"))
            return reader.show(label, FieldInfo(label, kind, label), moment)
        # Links and choices are stored as the text that was shown.
        return reader.show(label, FieldInfo(label, "boolean" if kind == "boolean" else "char", label), value)
