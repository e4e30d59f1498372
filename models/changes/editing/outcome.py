"""What a stretch of work created, changed and emailed, as the database tells it."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from odoo import api, sql_db
from odoo.models import BaseModel
from odoo.tools import SQL, email_normalize_all, email_split

from ....core.flow import Json


class Watch:
    """Start it right after writing ``marker``, in the savepoint that the work runs in.

    A transaction sees no row that another has written since it began. So a visible row that is younger than the
    marker is this work's, however it was written: by the ORM, by a computation or in SQL.
    """

    def __init__(self, marker: BaseModel, models: set[str]) -> None:
        env = self.env = marker.env
        env.cr.flush()
        self.tables = {name: model._table for name, model in env.registry.items() if _is_document(model, models)}
        self.start = env.cr.now()
        [(self.marker, self.transaction)] = env.execute_query(
            SQL("SELECT xmin::text, txid_current() FROM %s WHERE id = %s", SQL.identifier(marker._table), marker.id)
        )
        watched = self.tables | {name: env[name]._table for name in ("mail.mail", "mail.notification") if name in env}
        last_ids = (SQL("(SELECT max(id) FROM %s)", SQL.identifier(table)) for table in watched.values())
        [row] = env.execute_query(SQL("SELECT %s", SQL(", ").join(last_ids)))
        self.last_ids = {name: id_ or 0 for name, id_ in zip(watched, row, strict=True)}
        self.writes = count_writes(env, self.tables)
        self.held: list[Json] = []

    def outcome(self) -> Json:
        """``created`` and ``changed`` hold ids by model, and ``deleted`` a count."""
        self.env.cr.flush()
        outcome: Json = {"created": {}, "changed": {}, "deleted": {}, "emails": self.emails()}
        # Only the tables that were written need to be searched.
        writes = count_writes(self.env, self.tables)
        # A commit may reset PostgreSQL's counts.
        has_committed = self.env.execute_query(SQL("SELECT txid_current()")) != [(self.transaction,)]
        for model, table in self.tables.items():
            if writes[model] == self.writes[model] and not has_committed:
                continue
            if not has_committed and (deleted := writes[model][1] - self.writes[model][1]):
                outcome["deleted"][model] = deleted
            query = SQL(
                """SELECT id FROM %s WHERE write_date >= %s AND age(xmin) <= age(%s::xid) AND write_uid IN %s
                   ORDER BY id""",
                SQL.identifier(table),
                self.start,
                self.marker,
                (self.env.uid, api.SUPERUSER_ID),
            )
            ids = [id_ for (id_,) in self.env.execute_query(query)]
            older = [id_ for id_ in ids if id_ <= self.last_ids[model]]
            if created := ids[len(older) :]:
                outcome["created"][model] = created
            if changed := older if has_committed or not older else self._really_changed(table, older):
                outcome["changed"][model] = changed
        return outcome

    def _really_changed(self, table: str, ids: list[int]) -> list[int]:
        """Odoo writes a recomputed value even if it is the same. Another connection still sees the row as it was."""
        query = SQL(
            "SELECT id, md5((to_jsonb(t) - 'write_date' - 'write_uid')::text) FROM %s t WHERE id = ANY(%s)",
            SQL.identifier(table),
            ids,
        )
        with sql_db.db_connect(self.env.cr.dbname).cursor() as other:
            other.execute(query)
            before = set(other.fetchall())
        return sorted(id_ for id_, _digest in set(self.env.execute_query(query)) - before)

    def emails(self) -> list[Json]:
        """One for each recipient. Odoo may delete a mail once it is sent, but it keeps the notification."""
        if "mail.mail" not in self.env:
            return []
        emails = {}
        for note in self._new("mail.notification"):
            if note.notification_type != "inbox" and note.notification_status != "canceled":
                email = _email(note.mail_message_id, note.res_partner_id, note.mail_email_address or "")
                emails[note.mail_message_id.id, email["to"]] = email
        for mail in self._new("mail.mail").filtered(lambda one: one.state != "cancel"):
            for email in _emails_of(mail):
                emails.setdefault((mail.mail_message_id.id, email["to"]), email)
        return [*emails.values(), *self.held]

    def hold_emails(self, named: set[int | str]) -> None:
        """Takes each mail to an outsider who is not ``named`` out of the queue, which Odoo sends after the commit.

        Rolling the work back would stop it too, but a button may have called an outside service.
        """
        if "mail.mail" not in self.env:
            return
        self.env.cr.flush()
        named = named | _addresses_of(self.env, named)
        for mail in self._new("mail.mail").filtered(lambda one: one.state == "outgoing"):
            emails = _emails_of(mail)
            outsiders = [email["to"] for email in emails if email["is_outsider"]]
            if any(to not in named and str(to).lower() not in named for to in outsiders):
                _set_status(mail, "cancel", "canceled")
                self.held += [{**email, "held": mail.id} for email in emails]

    def _new(self, model: str) -> Any:
        # sudo: these are the mails that this user's own click made, which only administrators can search
        return self.env[model].sudo().search([("id", ">", self.last_ids[model])], order="id")


def release_emails(env: api.Environment, ids: set[int]) -> None:
    """Puts held mails back in the queue."""
    mails = _existing_mails(env, ids)
    # When Odoo cannot reach its mail server after the commit, it marks even a cancelled mail as failed.
    _set_status(mails.filtered(lambda mail: mail.state in ("cancel", "exception")), "outgoing", "ready")
    # sudo: users cannot read scheduled actions
    env.ref("mail.ir_cron_mail_scheduler_action").sudo()._trigger()


def without_deleted(env: api.Environment, emails: list[Json]) -> list[Json]:
    """A held mail is deleted with the record that it is about."""
    held = {email["held"] for email in emails if email.get("held")}
    gone = held and held - set(_existing_mails(env, held).ids)
    return [email for email in emails if email.get("held") not in gone]


def count_writes(env: api.Environment, models: Collection[str]) -> dict[str, tuple[int, int]]:
    """How many rows of each model this connection has written, and how many deleted."""
    query = SQL(
        """SELECT model, pg_stat_get_xact_tuples_inserted(id) + pg_stat_get_xact_tuples_updated(id),
                  pg_stat_get_xact_tuples_deleted(id)
           FROM unnest(%s::text[], %s::regclass[]) AS tables (model, id)""",
        list(models),
        [env[model]._table for model in models],
    )
    return {model: (written, deleted) for model, written, deleted in env.execute_query(query)}


def merged(outcome: Json, more: Json) -> Json:
    created = _joined(outcome["created"], more["created"])
    changed = {
        model: rest
        for model, ids in _joined(outcome["changed"], more["changed"]).items()
        if (rest := sorted(set(ids) - set(created.get(model, ()))))
    }
    deleted: Json = dict(Counter(outcome["deleted"]) + Counter(more["deleted"]))
    return {"created": created, "changed": changed, "deleted": deleted, "emails": outcome["emails"] + more["emails"]}


def no_outcome() -> Json:
    return {"created": {}, "changed": {}, "deleted": {}, "emails": []}


def _joined(one: Json, other: Json) -> Json:
    return {model: sorted({*one.get(model, ()), *other.get(model, ())}) for model in one | other}


def _is_document(model: type[BaseModel], named: set[str]) -> bool:
    """What has a chatter or can be archived has a life of its own, unlike a line or a follower."""
    if model._abstract or model._transient or not model._auto or not model._log_access:
        return False
    if model._name.startswith(("ai.", "ir.", "mail.", "bus.")):
        return False
    return model._name in named or "message_ids" in model._fields or bool(model._active_name)


def _existing_mails(env: api.Environment, ids: set[int]) -> Any:
    # sudo: the mails of this user's own click, as above
    return env["mail.mail"].sudo().browse(ids).exists()


def _addresses_of(env: api.Environment, recipients: set[int | str]) -> set[str]:
    """Some of Odoo's code writes to a contact's bare address, as it does to refuse an applicant."""
    # sudo: they are only compared
    contacts: Any = env["res.partner"].sudo().browse(one for one in recipients if isinstance(one, int)).exists()
    return {address for contact in contacts for address in email_normalize_all(contact.email)}


def _set_status(mails: Any, state: str, notification_status: str) -> None:
    """The chatter shows the status of a mail's notifications."""
    mails.state = state
    notifications = mails.env["mail.notification"].search([("mail_mail_id", "in", mails.ids)])
    notifications.notification_status = notification_status


def _emails_of(mail: Any) -> list[Json]:
    message, nobody = mail.mail_message_id, mail.recipient_ids.browse()
    addresses = email_split(f"{mail.email_to or ''},{mail.email_cc or ''}")
    to_contacts = [_email(message, contact, "") for contact in mail.recipient_ids]
    return to_contacts + [_email(message, nobody, address) for address in addresses]


def _email(message: BaseModel, partner: BaseModel, address: str) -> Json:
    return {
        "to": partner.id or address,
        # Odoo also lists a follower who has no address, and to whom nothing can go.
        "is_outsider": not partner or bool(partner["partner_share"] and partner["email"]),
        "subject": message["subject"] or message["record_name"] or "",
        "model": message["model"] or None,
        "id": message["res_id"] or None,
    }
