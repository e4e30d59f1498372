"""What a proposal posts on a record: files, and notes and activities, which need the ``mail`` addon."""

from markupsafe import Markup

from odoo import fields
from odoo.models import BaseModel

from ....core.changes import rich_text
from ....core.changes.preview import Deed, Row
from ....core.changes.values import is_empty, read_text
from ....core.flow import Json, ToolError
from ...location.records.formats import NAMED_MONTH, Formats
from .gate import Gate, Refusal
from .links import find_link
from .texts import as_html


class Note:
    def __init__(self, gate: Gate, record: BaseModel, values: Json) -> None:
        check_post(gate, record, "message_ids", values, ("body",))
        self.env = gate.env
        self.body = as_html(read_text("body", values.get("body") or "").strip())
        if not rich_text.to_text(self.body, ""):
            raise ToolError('A note needs "values": {"body": "..."}.')

    def describe(self) -> Deed:
        return Deed(
            kind="note", label=self.env._("Log an internal note"), text=rich_text.to_text(self.body, ""), rows=[]
        )

    def run(self, record: BaseModel) -> BaseModel:
        origin = Markup('<p class="text-muted small">%s</p>') % self.env._("Logged through SAM")
        return record.message_post(  # type: ignore[attr-defined]
            body=self.body + origin, message_type="comment", subtype_xmlid="mail.mt_note"
        )


class Activity:
    KEYS = ("summary", "date_deadline", "user_id", "activity_type_id", "note")

    def __init__(self, gate: Gate, record: BaseModel, values: Json) -> None:
        check_post(gate, record, "activity_ids", values, self.KEYS)
        self.gate = gate
        self.env = gate.env
        given = {name: value for name, value in values.items() if not is_empty(value)}
        if not given.keys() & {"summary", "activity_type_id"}:
            raise ToolError('An activity needs "values": {"summary": "...", "date_deadline": "2026-01-31"}.')
        self.type = record._default_activity_type()  # type: ignore[attr-defined]
        if "activity_type_id" in given:
            suited = [("res_model", "in", [False, record._name])]
            self.type = self._link("activity_type_id", "mail.activity.type", suited, given)
        self.user = self.type.default_user_id or self.env.user
        if "user_id" in given:
            self.user = self._link("user_id", "res.users", [("share", "=", False)], given)
        self.date = str(fields.Date.context_today(self.env.user))
        if "date_deadline" in given:
            field = gate.access.require("mail.activity").fields["date_deadline"]
            self.date = gate.read_moment(field, given["date_deadline"])
        self.summary = read_text("summary", given.get("summary", ""))
        self.note = as_html(read_text("note", given.get("note", "")))

    def describe(self) -> Deed:
        env, name_of = self.env, self.gate.access.name_of
        shown = {
            env._("Type"): name_of(self.type) if self.type else "",
            env._("Due"): Formats(env, NAMED_MONTH).day(self.date),
            env._("Assigned to"): name_of(self.user),
            env._("Note"): rich_text.to_text(self.note, ""),
        }
        rows = [Row(field="id", label=label, old=None, new=text, asked=True) for label, text in shown.items() if text]
        return Deed(kind="activity", label=env._("Schedule an activity"), text=self.summary, rows=rows)

    def run(self, record: BaseModel) -> BaseModel:
        return record.activity_schedule(  # type: ignore[attr-defined]
            date_deadline=fields.Date.to_date(self.date),
            summary=self.summary,
            note=self.note,
            activity_type_id=self.type.id,
            user_id=self.user.id,
            automated=False,
        )

    def _link(self, name: str, model: str, domain: list, given: Json) -> BaseModel:
        return self.env[model].browse(find_link(self.gate.access, name, self.env[model], domain, given[name]))


class Attachment:
    """A copy of a file of the conversation, so that it outlives that, and has the record's readers."""

    def __init__(self, gate: Gate, record: BaseModel, values: Json) -> None:
        self.env = gate.env
        self.file = self.env["ir.attachment"].search([("id", "=", values["id"])])
        if not self.file:
            raise ToolError(self.env._("The file was deleted with its conversation."))
        if not record.has_access("write"):
            raise Refusal(self.env._("You may not attach a file to this record."))

    def describe(self) -> Deed:
        return Deed(kind="attachment", label=self.env._("Attach a file"), text=self.file.name, rows=[])

    def run(self, record: BaseModel) -> BaseModel:
        values = {name: self.file[name] for name in ("name", "raw", "mimetype")}
        copy = record.env["ir.attachment"].create({**values, "res_model": record._name, "res_id": record.id})
        # As the chatter does, so that a bill shows its PDF beside the form.
        if hasattr(record, "_message_set_main_attachment_id"):
            record._message_set_main_attachment_id(copy)
        return copy


Post = Note | Activity | Attachment
POSTS: dict[str, type[Post]] = {"note": Note, "activity": Activity, "attach": Attachment}


def check_post(gate: Gate, record: BaseModel, field: str, values: Json, keys: tuple[str, ...]) -> None:
    if field not in gate.access.require(record._name).fields or not hasattr(record, "message_post"):
        raise ToolError(f"Records of {record._name} have no chatter for that.")
    if unknown := values.keys() - set(keys):
        raise ToolError(f"This step has no value {', '.join(sorted(unknown))}. It takes: {', '.join(keys)}.")
    needed = getattr(record, "_mail_post_access", "write")
    if not record.has_access(needed):
        raise Refusal(gate.env._("You may not write in the chatter of this record."))
