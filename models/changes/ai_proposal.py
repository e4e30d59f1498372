from datetime import timedelta

from odoo import api, fields, models

from ...core.changes.preview import Item
from ...core.flow import Json
from ...core.secrets import strip_tokens
from ...core.text import shorten
from ..location.records.access import Access
from .editing.gate import Gate

LIFETIME = timedelta(days=1)
GC_BATCH_SIZE = 1000
MAX_TOLD = 5


class AiProposal(models.Model):
    """Changes to business records that wait for their owner's click. Users only read it, so none can be forged."""

    _name = "ai.proposal"
    _description = "SAM Proposal"
    _order = "id desc"

    name = fields.Char("Records", required=True, help="Which kinds and how many, without their names.")
    user_id = fields.Many2one("res.users", required=True, index=True, ondelete="cascade")
    state = fields.Selection(
        [("proposed", "Proposed"), ("applied", "Applied"), ("discarded", "Discarded"), ("undone", "Undone")],
        "Status",
        required=True,
        default="proposed",
    )
    create_date = fields.Datetime("Proposed on", readonly=True)
    applied_date = fields.Datetime("Applied on")
    is_stale = fields.Boolean(help="An attempt to apply it found that its preview no longer holds.")
    successor_id = fields.Many2one("ai.proposal", help="The fresh preview that took its place.")
    # These hold business data, which reaches a reader only through the card, cut to that reader's rights.
    steps = fields.Text(groups=fields.NO_ACCESS, help="JSON as text, which keeps the order that values are typed in.")
    request = fields.Json(groups=fields.NO_ACCESS, help="The screen and the user's context.")
    preview = fields.Json(groups=fields.NO_ACCESS, help="The items, their digests and what was left out.")
    results = fields.Json(groups=fields.NO_ACCESS, help="What became of each item that was ticked.")
    traces = fields.Json(groups=fields.NO_ACCESS, prefetch=False, help="What undo needs for each item.")
    error = fields.Text(groups=fields.NO_ACCESS, help="Why the last attempt to apply it failed.")

    @api.depends("name")
    def _compute_display_name(self) -> None:
        for proposal in self:
            proposal.display_name = self.env._("Proposal: %s", proposal.name)

    def get_card(self) -> Json:
        self.ensure_one()
        self.check_access("read")
        stored, is_own = self._stored(), self.user_id == self.env.user
        results = stored.results or {}
        items = [self._with_result(item, results.get(item["key"])) for item in stored.preview["items"]]
        company = self.env["res.company"].browse(stored.request["context"]["allowed_company_ids"][0])
        shows_company = is_own and len(self.env.user.company_ids) > 1 and company in self.env.user.company_ids
        traces = (stored.traces or {}).values() if self.state == "applied" else ()
        return {
            "type": "proposal",
            "id": self.id,
            "state": self.state,
            "is_own": is_own,
            "is_expired": self._is_expired(),
            "is_stale": self.is_stale,
            "can_undo": is_own and any(trace["posts"] or "after" in trace for trace in traces),
            "url": f"/odoo/sam-proposals/{self.id}",
            # sudo: one of the user's own companies, which may be switched off in this tab
            "company": company.sudo().name if shows_company else None,
            "error": (is_own and stored.error) or None,
            "successor": self.successor_id.id or None,
            "items": items if is_own else [self._for_auditor(item) for item in items if item["result"]],
            "left_out": stored.preview["left_out"] if is_own else [],
        }

    def _with_result(self, item: Item, result: Json | None) -> Json:
        if not result:
            return {**item, "result": None}
        shown = {key: result.get(key) for key in ("is_undone", "kept", "remark", "action", "opened_dialog")}
        shown |= {"status": None, "is_waiting": False, "exists": True}
        has_button = "action" in result
        if not (has_button or item["is_new"]):
            return {**item, "result": shown}
        record = self._readable(item["model"], result["id"])
        if has_button and record:
            shown["status"] = self._status_of(record, result)
            # Nothing tells whether the user completed a dialog. If the record is as it was, they have not.
            shown["is_waiting"] = result.get("version") == self._version_of(record, result)
        name = (record and item["is_new"] and Access(record.env).name_of(record)) or item["name"]
        return {**item, "id": result["id"], "name": name, "result": {**shown, "exists": bool(record)}}

    def _readable(self, model: str, id_: int) -> models.BaseModel:
        if model not in self.env:
            return self.browse()
        records = self.env[model].with_context(allowed_company_ids=list(self.env.user._get_company_ids()))
        return records.browse(id_).exists()._filtered_access("read")

    def _status_of(self, record: models.BaseModel, result: Json) -> str:
        """Where the record stands now, read back from it: a button's return value says nothing about that."""
        info = self.env["ai.schema"]._describe(record._name)
        words = []
        if info and (field := info.fields.get(result["status_field"] or "")):
            value = record[field.name]
            words.append(value.display_name if field.relation else field.selection.get(value))
        if record._active_name and not record[record._active_name]:
            words.append(self.env._("Archived"))
        return ", ".join(filter(None, words))

    def _version_of(self, record: models.BaseModel, result: Json) -> str:
        return f"{self._status_of(record, result)} {'write_date' in record._fields and record['write_date']}"

    def _for_auditor(self, item: Json) -> Json:
        """Reading the log gives no right to read a record or a field."""
        result = {**item["result"], "action": None, "is_waiting": False, "remark": ""}
        item = {**item, "result": result, "warnings": [], "facts": ""}
        if not self._readable(item["model"], item["id"]):
            name = self.env._("A record that is gone, or that you cannot read")
            return {**item, "id": None, "name": name, "rows": [], "lines": [], "deeds": []}
        fields_of = Gate(self.env).fields_of

        def cut(holder: Json) -> Json:
            return {**holder, "rows": [row for row in holder["rows"] if row["field"] in fields_of(holder["model"])]}

        lines = [line for line in item["lines"] if line["field"] in fields_of(item["model"])]
        return {**cut(item), "lines": [cut(line) for line in lines if fields_of(line["model"])]}

    def _status(self) -> str:
        """For the language model."""
        card = self.get_card()
        if self.state == "discarded":
            return "The user discarded it. Nothing was changed."
        if card["is_expired"]:
            return "It expired unapplied. Nothing was changed."
        if card["error"]:
            return f"The user tried to apply it, and nothing was changed: {shorten(strip_tokens(card['error']), 300)}"
        if self.state == "proposed":
            return "Not applied: nothing has changed yet. The user must press Apply; saying yes does nothing."
        ticked = [item for item in card["items"] if item["result"]]
        remarks = [remark for item in ticked if (remark := _remark(item))]
        verb = "applied it" if self.state == "applied" else "applied it and then undid it"
        return " ".join([f"The user {verb}, for {len(ticked)} of {len(card['items'])} records.", *remarks[:MAX_TOLD]])

    def _stored(self) -> "AiProposal":
        # sudo: users can neither write a proposal nor read its data, other than through these methods
        return self.sudo()

    def _is_expired(self) -> bool:
        return self.state == "proposed" and self.create_date + LIFETIME < fields.Datetime.now()

    def _latest(self) -> "AiProposal":
        return self.successor_id._latest() if self.successor_id else self

    @api.autovacuum
    def _gc_proposals(self) -> tuple[int, int]:
        if not (days := self.env["ai.settings"]._number("retention_days")):
            return 0, 0
        old = self.search([("write_date", "<", fields.Datetime.now() - timedelta(days=days))], limit=GC_BATCH_SIZE)
        old.unlink()
        return len(old), len(old) == GC_BATCH_SIZE


def _remark(item: Json) -> str:
    result = item["result"]
    remarks = list(result["kept"] or ())
    if item["is_new"] and result["exists"]:
        remarks.append(f"It has the id {item['id']}.")
    if result["opened_dialog"]:
        remarks.append("The button only opened a dialog, so its work is not done unless the user completed that.")
    if result["status"]:
        remarks.append(f"It is now: {result['status']}.")
    return f"{shorten(item['name'])}: {shorten(strip_tokens(' '.join(remarks)), 300)}" if remarks else ""
