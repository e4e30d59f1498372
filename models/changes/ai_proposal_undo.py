from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from odoo import models
from odoo.exceptions import UserError

from ...core.changes.preview import Item
from ...core.flow import Json
from .ai_proposal import MAX_NAMED
from .editing.outcome import Watch, no_outcome, without_deleted
from .editing.undo import obstacles, take_back
from .editing.uses import count_successors, count_uses


class AiProposal(models.Model):
    """Undo, and whether the card may offer it."""

    _inherit = "ai.proposal"

    def undo(self) -> Json:
        """Takes back what it can, and raises only if that is nothing."""
        stored = self._lock()
        if self.state == "undone":
            raise UserError(self.env._("This proposal is already undone."))
        if self.state != "applied":
            raise UserError(self.env._("This proposal has not been applied."))
        results, traces = stored.results, stored.traces or {}
        self._revise({})
        watch = Watch(stored.with_env(self._owner_env()), set())
        causes = []
        for records, items in self._in_undo_order(results, traces):
            self._undo_items(records, items, results, traces)
            causes += [_named(item, results[item["key"]]["kept"]) for item in items]
        if not any(result.get("is_undone") for result in results.values()):
            raise UserError("\n".join([self.env._("Nothing could be undone."), *causes[:MAX_NAMED]]))
        self.env.cr.flush()
        outcome = stored.outcome or no_outcome()
        # Who was told of the change may be told of its reversal.
        watch.hold_emails({email["to"] for email in outcome["emails"] if not email.get("held")})
        # One that was held before is a button's, whose work stands, so it can still be sent.
        outcome["emails"] = without_deleted(self.env, outcome["emails"]) + watch.emails()
        self._revise({"state": "undone", "results": results, "traces": False, "outcome": outcome})
        return self.get_card()

    def _undo_card(self) -> Json:
        """By the checks that Undo itself makes, on the records as they are now."""
        if self.state != "applied" or self.user_id != self.env.user:
            return {"can_undo": False, "why_no_undo": []}
        causes = []
        try:
            for cause in self._undo_obstacles():
                if cause is None:
                    return {"can_undo": True, "why_no_undo": []}
                causes.append(cause)
        except UserError as error:  # such as a company or a language that the user no longer has
            causes = [error.args[0]]
        return {"can_undo": False, "why_no_undo": list(dict.fromkeys(filter(None, causes)))[:MAX_NAMED]}

    def _undo_obstacles(self) -> Iterator[str | None]:
        """For each item why it cannot be undone, or None if it can.

        That holds up to the first None: undoing that item may free others, as deleting a quote frees its customer.
        """
        stored = self._stored()
        results, traces = stored.results or {}, stored.traces or {}
        for records, items in self._in_undo_order(results, traces):
            restorable = [item for item in items if results[item["key"]].get("can_undo")]
            yield from (item["no_undo"] for item in items if not results[item["key"]].get("can_undo"))
            if not restorable:
                continue
            by_id = {record.id: record for record in records}
            uses = count_uses(records) if items[0]["is_new"] else count_successors(records)
            for item in restorable:
                causes = [self.env._("The record no longer exists.")]
                if record := by_id.get(results[item["key"]]["id"]):
                    causes = obstacles(record, traces[item["key"]], uses[record.id])
                yield _named(item, causes) if causes else None

    def _in_undo_order(self, results: Json, traces: Json) -> Iterator[tuple[models.BaseModel, list[Item]]]:
        """From the last item to the first, in runs of one kind, each with those of its records that still exist."""
        env = self._owner_env()
        done = [item for item in reversed(self._stored().preview["items"]) if item["key"] in traces]
        # pylint: disable-next=bad-builtin-groupby  # only neighbours may be grouped, to keep the order
        for (model, _is_new), run in groupby(done, lambda item: (item["model"], item["is_new"])):
            items = list(run)
            if model in env:  # its app may have been uninstalled
                yield env[model].browse([results[item["key"]]["id"] for item in items]).exists(), items

    def _undo_items(self, records: models.BaseModel, items: list[Item], results: Json, traces: Json) -> None:
        env = records.env
        by_id, successors = {record.id: record for record in records}, count_successors(records)
        texts = defaultdict(str)
        for item in items:
            result, trace = results[item["key"]], traces[item["key"]]
            if not (record := by_id.get(result["id"])):
                result["kept"] = [env._("The record no longer exists.")]
                continue
            result["is_undone"], result["kept"] = take_back(record, trace, successors[record.id])
            if "after" not in trace and item["no_undo"]:
                result["kept"].append(item["no_undo"])
            if result["is_undone"]:
                texts[record.id] = env._("Undone through SAM.")
            # A chatter that is open keeps what it has loaded.
            notes = [post["id"] for post in trace["posts"] if post["model"] == "mail.message"]
            if notes:
                result["removed_messages"] = list(set(notes) - set(env["mail.message"].browse(notes).exists().ids))
        self._log(records.browse(by_id).exists(), texts)


def _named(item: Item, causes: list[str]) -> str:
    return f"{item['name']}: {' '.join(causes)}"
