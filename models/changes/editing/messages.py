"""A message to a record's customer or vendor. The record says who gets it, and nothing in a step can."""

import hashlib
from typing import Any

from odoo.tools import email_normalize_all

from ....core.changes import rich_text
from ....core.changes.preview import Deed, MessageCard, Row
from ....core.changes.values import read_text
from ....core.flow import Json, ToolError
from ....core.location.arch import Button
from ....core.names import fold
from .chatter import check_post
from .gate import Gate, Refusal
from .menus import menu_entries
from .texts import as_html

KEYS = ("body", "subject")
# As when Odoo's own Send button mails the document.
MARKS_AS_SENT = {"mark_so_as_sent": True, "mark_rfq_as_sent": True}


class Message:
    """With a record that does not exist yet, it can only be described."""

    def __init__(self, gate: Gate, record: Any, values: Json, step: Json, number: int) -> None:
        check_post(gate, record, "message_ids", values, KEYS)
        self.gate = gate
        self.env = gate.env
        self.key = f"{number},{record.id}" if record else None
        self.subject, self.body = read_message(values)
        unverified = step["unverified"]
        self.unverified = unverified.get(str(record.id), unverified["False"])
        self.report = self._report(record._name, step["name"]) if step["name"] else None
        self.contacts = self.followers = self.env["res.partner"]
        self.addresses: list[str] = []
        if record:
            self._address(record)
            self.subject = self.subject or record._message_compute_subject()

    def describe(self) -> Deed:
        env = self.env
        shown = {
            env._("To"): ", ".join([*map(self._with_address, self.contacts), *self._shown_addresses()]),
            env._("Followers"): ", ".join(map(self._with_address, self.followers)),
            env._("Attachment"): self.report.label if self.report else "",
        }
        rows = [Row(field="id", label=label, old=None, new=text, asked=True) for label, text in shown.items() if text]
        if self.key:
            # An address counts also where an exclusion keeps it off the card.
            addresses = [*(self.contacts | self.followers).sudo().mapped("email"), *self.addresses]  # sudo: as above
            rows[0]["check"] = hashlib.sha256(repr(addresses).encode()).hexdigest()
        names = dict(env["res.lang"].get_installed()) if "lang" in self.gate.fields_of("res.partner") else {}
        languages = {names[one.lang] for one in self.contacts.sudo() if one.lang in names}  # sudo: as for their names
        message = MessageCard(
            key=self.key,
            subject=self.subject,
            body=self.body,
            to=[*(self.gate.access.name_of(one) or "" for one in self.contacts), *self._shown_addresses()],
            languages=sorted(languages),
            unverified=still_in(self.unverified, self.subject, self.body),
        )
        return Deed(kind="message", label=env._("Send a message"), text="", rows=rows, message=message)

    def run(self, record: Any) -> None:
        attachments = []
        if self.report:
            content, kind = self.env["ir.actions.report"]._render(int(self.report.name), record.ids)
            attachments = [(f"{record.display_name}.{kind}", content)]
            record = record.with_context(**MARKS_AS_SENT)
        record.message_post(
            body=as_html(self.body),
            subject=self.subject,
            message_type="comment",
            subtype_xmlid="mail.mt_comment",
            partner_ids=self.contacts.ids,
            outgoing_email_to=",".join(self.addresses) or False,
            attachments=attachments,
        )

    def _address(self, record: Any) -> None:
        defaults = record._message_get_default_recipients()[record.id]
        # sudo: the chatter too shows who will get a message, whether or not the user may open those contacts
        contacts = self.env["res.partner"].sudo()
        self.contacts = contacts.browse(defaults["partner_ids"]).filtered("email_normalized").sudo(False)
        self.addresses = email_normalize_all(defaults["email_to"])
        if not self.contacts and not self.addresses:
            raise Refusal(self.env._("It has no customer or vendor with an email address."))
        subtype = self.env.ref("mail.mt_comment")
        notified = self.env["mail.followers"]._get_recipient_data(record, "comment", subtype.id)[record.id]
        followers = contacts.browse(sorted(id_ for id_, data in notified.items() if id_ and data["active"]))
        self.followers = followers.sudo(False) - self.contacts - self.env.user.partner_id

    def _report(self, model: str, name: str) -> Button:
        reports = menu_entries(self.env, model, "report")
        exact = [report for report in reports if fold(report.label) == fold(name)]
        meant = exact[:1] or [report for report in reports if fold(name) in fold(report.label)]
        if len(meant) == 1:
            return meant[0]
        labels = ", ".join(report.label for report in reports) or "none"
        raise ToolError(
            f'The "name" of a message is the entry of the Print menu to attach, if any. There are: {labels}.'
        )

    @property
    def _shows_addresses(self) -> bool:
        return "email" in self.gate.fields_of("res.partner")

    def _shown_addresses(self) -> list[str]:
        return [one if self._shows_addresses else self.env._("an outside address") for one in self.addresses]

    def _with_address(self, contact: Any) -> str:
        name = self.gate.access.name_of(contact) or self.env._("a contact")
        address = self._shows_addresses and contact.sudo().email  # sudo: as for its name
        return f"{name} <{address}>" if address else name


def read_message(values: Json) -> tuple[str, str]:
    """Its subject and its body."""
    subject, body = (read_text(name, values.get(name) or "").strip() for name in ("subject", "body"))
    if not rich_text.to_text(as_html(body), ""):
        raise ToolError('A message needs "values": {"subject": "...", "body": "..."}.')
    return " ".join(subject.split()), body


def still_in(figures: list[str], subject: str, body: str) -> list[str]:
    return [figure for figure in figures if figure in subject or figure in body]
