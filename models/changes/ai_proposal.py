import json
from datetime import timedelta

from odoo import api, fields, models
from odoo.exceptions import AccessError
from odoo.fields import Domain
from odoo.tools import SQL

from ...core.text import to_json

LIFETIME = timedelta(days=1)
GC_BATCH_SIZE = 1000
MAX_NAMED = 3
BUSY_LOCK = int.from_bytes(b"SAMP", "big")  # the first key of an advisory lock; the second is a proposal's id
LOGGED_STATES = ("running", "waiting", "applied", "undone")


class AiProposal(models.Model):
    """Changes to business records that wait for their owner's click. Users only read it, so none can be forged."""

    _name = "ai.proposal"
    _description = "SAM Proposal"
    _order = "id desc"

    name = fields.Char("Kinds", required=True, help="Which kinds of record and how many, without their names.")
    record_names = fields.Char("Records", compute="_compute_record_names", search="_search_record_names")
    user_id = fields.Many2one("res.users", index=True, ondelete="set null")
    user_name = fields.Char("Asked by", compute="_compute_user_name", store=True, help="It outlives the user.")
    state = fields.Selection(
        [
            ("proposed", "Proposed"),
            ("running", "Being Applied"),
            ("waiting", "Needs an Answer"),
            ("applied", "Applied"),
            ("discarded", "Discarded"),
            ("undone", "Undone"),
        ],
        "Status",
        required=True,
        default="proposed",
    )
    create_date = fields.Datetime("Proposed on", readonly=True)
    applied_date = fields.Datetime("Applied on")
    revision = fields.Integer(help="It grows whenever the card changes, so that a click counts only for what was seen.")
    is_stale = fields.Boolean(help="An attempt to apply it found that its preview no longer holds.")
    successor_id = fields.Many2one("ai.proposal", help="The fresh preview that took its place.")
    # These hold business data, which reaches a reader only through the card, cut to that reader's rights.
    steps = fields.Text(groups=fields.NO_ACCESS, help="JSON as text, which keeps the order that values are typed in.")
    request = fields.Json(groups=fields.NO_ACCESS, help="The screen and the user's context.")
    preview = fields.Json(groups=fields.NO_ACCESS, help="The items, their digests and what was left out.")
    skipped = fields.Json(groups=fields.NO_ACCESS, help="The keys of the items that are unticked.")
    results = fields.Json(groups=fields.NO_ACCESS, help="What became of each item that was ticked.")
    questions = fields.Text(groups=fields.NO_ACCESS, help="The dialogs that its buttons opened, as JSON.")
    outcome = fields.Json(groups=fields.NO_ACCESS, help="What was created, changed and emailed.")
    traces = fields.Json(groups=fields.NO_ACCESS, prefetch=False, help="What undo needs for each item.")
    error = fields.Text(groups=fields.NO_ACCESS, help="Why the last attempt to apply it failed.")
    named_records = fields.Text(
        compute="_compute_named_records",
        store=True,
        groups=fields.NO_ACCESS,
        help="Model, id and name of each, as JSON.",
    )

    @api.depends("name")
    def _compute_display_name(self) -> None:
        for proposal in self:
            proposal.display_name = self.env._("Proposal: %s", proposal.name)

    @api.depends("user_id")
    def _compute_user_name(self) -> None:
        for proposal in self:
            proposal.user_name = proposal.user_id.name or proposal.user_name

    @api.depends("preview")
    def _compute_named_records(self) -> None:
        for proposal in self:
            items = proposal.preview["items"]
            proposal.named_records = to_json([[item["model"], item["id"], item["name"]] for item in items])

    @api.depends_context("uid")
    def _compute_record_names(self) -> None:
        for proposal in self:
            names = proposal._readable_names()
            proposal.record_names = listed(names) or proposal.name

    def _search_record_names(self, operator: str, value: str) -> Domain:
        if operator != "ilike":
            return NotImplemented
        # sudo: the names are searched in full, and then cut to those that this user may read
        found = self.sudo().search([("named_records", "ilike", to_json(value)[1:-1])]).sudo(False)
        wanted = value.casefold()
        fitting = [
            one.id for one in found._filtered_access("read") if wanted in "\n".join(one._readable_names()).casefold()
        ]
        return Domain("id", "in", fitting)

    def _readable_names(self) -> list[str]:
        named = json.loads(self._stored().named_records)
        if self.user_id != self.env.user:
            readable = self._readable([(model, id_) for model, id_, _name in named])
            named = [(model, id_, name) for model, id_, name in named if (model, id_) in readable]
        return [name for _model, _id, name in named if name]

    def _readable(self, pairs: list[tuple[str, int | None]]) -> dict[tuple[str, int], models.BaseModel]:
        """Those of these records that still exist, and that this user may read in any of their companies."""
        env = self.with_context(allowed_company_ids=list(self.env.user._get_company_ids())).env
        readable: dict[tuple[str, int], models.BaseModel] = {}
        for model in {model for model, _id in pairs if model in env}:
            records = env[model].browse({id_ for other, id_ in pairs if other == model and id_})
            readable |= {(model, record.id): record for record in records.exists()._filtered_access("read")}
        return readable

    def _stored(self) -> "AiProposal":
        # sudo: users can neither write a proposal nor read its data, other than through these methods
        return self.sudo()

    def _revise(self, values: dict) -> None:
        self._stored().write({**values, "revision": self.revision + 1})

    def _lock(self) -> "AiProposal":
        """A second worker waits here. Its snapshot is then out of date, so Odoo runs its request again."""
        self.ensure_one()
        self.check_access("read")
        if self.user_id != self.env.user:
            raise AccessError(self.env._("Only the user who asked for a proposal can act on it."))
        self.flush_recordset()
        self.env.cr.execute(SQL("SELECT 1 FROM ai_proposal WHERE id = %s FOR UPDATE", self.id), log_exceptions=False)
        # Only a sign for _is_busy: PostgreSQL does not list the locks on rows.
        self.env.cr.execute(SQL("SELECT pg_advisory_xact_lock_shared(%s::int, %s)", BUSY_LOCK, self.id))
        return self._stored()

    def _is_busy(self) -> bool:
        """Whether another request is at work on it, such as the Apply of a tab that has since been reloaded."""
        query = SQL(
            """SELECT 1 FROM pg_locks
               WHERE locktype = 'advisory' AND classid = %s AND objid = %s AND pid != pg_backend_pid()
                 AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""",
            BUSY_LOCK,
            self.id,
        )
        return bool(self.env.execute_query(query))

    def _owner_env(self) -> api.Environment:
        """The companies, language and time zone of the preview, whichever tab the click comes from."""
        context = self._stored().request["context"]
        env = self.env(context=context)["ai.sam.user"]._env(context["allowed_company_ids"])
        if env.company.id != context["allowed_company_ids"][0]:
            raise AccessError(self.env._("You no longer have access to the company of this proposal."))
        return env

    def _may_propose(self) -> bool:
        return self.env["ai.toolbox"]._may_use() and self.env.user.has_group("ai_sam_base.group_sam_changes")

    def _check_may_propose(self) -> None:
        if not self._may_propose():
            raise AccessError(self.env._("You may not make changes through SAM. An administrator can allow it."))

    def _is_expired(self) -> bool:
        return self.state == "proposed" and self.create_date + LIFETIME < fields.Datetime.now()

    def _latest(self) -> "AiProposal":
        return self.successor_id._latest() if self.successor_id else self

    @api.autovacuum
    def _gc_proposals(self) -> tuple[int, int]:
        """The log of what was applied stays."""
        if not (days := self.env["ai.settings"]._number("retention_days")):
            return 0, 0
        limit = fields.Datetime.now() - timedelta(days=days)
        old = self.search([("write_date", "<", limit), ("state", "not in", LOGGED_STATES)], limit=GC_BATCH_SIZE)
        old.unlink()
        return len(old), len(old) == GC_BATCH_SIZE


def listed(names: list[str]) -> str:
    return ", ".join(names[:MAX_NAMED] + ["…"] * (len(names) > MAX_NAMED))
