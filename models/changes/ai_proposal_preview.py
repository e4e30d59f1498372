import json
import time
from collections import Counter
from dataclasses import asdict

from odoo import models
from odoo.exceptions import UserError
from odoo.tools import SQL

from ...core.changes.plan import Plan
from ...core.changes.preview import LeftOut, Selection
from ...core.flow import Json, ToolError
from .ai_proposal import listed
from .editing.gate import Gate, PlainError
from .editing.guards import previewing
from .editing.later import Later
from .editing.planner import Place, Planner
from .editing.target import Target

PREVIEW_SECONDS = 60
PREVIEWS_A_USER = 2  # at once


class StaleProposal(UserError):
    """The card answers it with the offer of a fresh preview."""


class AiProposal(models.Model):
    """Making a proposal, and keeping its preview true until it is applied."""

    _inherit = "ai.proposal"

    def tick(self, skipped: list[str]) -> Json:
        """``skipped`` holds the keys of the unticked items. A selection's dialog follows the ticks."""
        stored = self._lock()
        self._check_open()
        preview = stored.preview
        skipped = [item["key"] for item in preview["items"] if item["key"] in skipped]
        moved = set(skipped) ^ set(stored.skipped or ())
        for selection in preview["selections"]:
            keys = [key for key in selection["keys"] if key not in skipped]
            if keys and moved & set(selection["keys"]):
                self._preview_selection(preview, selection, keys)
        if moved:
            self._revise({"skipped": skipped, "preview": preview, "error": False})
        return self.get_card()

    def renew(self) -> Json:
        """A fresh preview of the same steps. It is a new proposal, so that no other tab can apply it unseen."""
        stored = self._lock()
        if not self.successor_id:
            if self.state != "proposed":
                raise UserError(self.env._("This proposal is no longer open."))
            self._check_may_propose()
            steps = json.loads(stored.steps)
            if any("sql" in step for step in steps):
                raise UserError(self.env._("Its values were calculated from data that has changed. Ask SAM again."))
            try:
                fresh = self.with_env(self._owner_env())._propose(steps, self._place())
                fresh.tick(stored.skipped or [])
            except ToolError as error:
                raise UserError(self.env._("This can no longer be proposed. %s", self._plainly(error))) from None
            self._revise({"state": "discarded", "successor_id": fresh.id})
        return self._latest().get_card()

    def _propose(self, steps: list[Json], place: Place) -> "AiProposal":
        self._take_preview_slot()
        with previewing(self.env, self.env["ai.toolbox"]._timeout()):
            preview, planner = self._preview(steps, place)
            if not preview["items"] and any("later" in step for step in steps):
                number = next(number for number, step in enumerate(steps, 1) if "later" in step)
                raise ToolError(f"What comes before step {number} is so already. Propose the rest without it.")
            if not preview["items"]:
                raise PlainError(self.env._("Nothing would change: the records already have these values."))
            later = Later(planner, steps).describe_all()
        counts = Counter(item["label"] for item in preview["items"])
        values = {
            "name": ", ".join(f"{label} ({count})" for label, count in counts.items()),
            "user_id": self.env.uid,
            "steps": json.dumps(steps),
            "request": {"place": asdict(place), "context": dict(self.env.context)},
            "preview": preview,
            "plan": later and Plan(later=later, made={}, refused=list(planner.left_out), named=[], error=""),
        }
        # sudo: users only read proposals
        return self.sudo().create(values).sudo(False)

    def _take_preview_slot(self) -> None:
        """A preview can compute for a minute, so one user must not fill the server with them."""
        for slot in range(PREVIEWS_A_USER):
            lock = SQL("SELECT pg_try_advisory_xact_lock(hashtext(%s), %s)", f"sam.preview.{slot}", self.env.uid)
            if self.env.execute_query(lock) == [(True,)]:
                return
        raise PlainError(self.env._("Other previews of yours are still being prepared. Try again when they are done."))

    def _preview(self, steps: list[Json], place: Place, keys: set[str] | None = None) -> tuple[Json, Planner]:
        started, gate = time.monotonic(), Gate(self.env, PREVIEW_SECONDS)
        planner = Planner(gate, place)
        targets = planner.play(steps, keys)
        selections, digests = _selections(targets)
        items, left_out = [], list(planner.left_out.values())
        for target in targets:
            item, digests[target.key] = target.describe(gate)
            if item["is_new"] or item["rows"] or item["lines"] or item["deeds"] or target.press:
                items.append(item)
            else:
                left_out.append(LeftOut(name=item["name"], reason=self.env._("It is already so.")))
        preview = {"items": items, "selections": selections, "digests": digests, "left_out": left_out}
        return {**preview, "corrections": [], "seconds": time.monotonic() - started}, planner

    def _preview_selection(self, preview: Json, selection: Selection, keys: list[str]) -> None:
        env = self._owner_env()
        with previewing(env, env["ai.toolbox"]._timeout()):
            selections, digests = _selections(self._play(Gate(env, PREVIEW_SECONDS), keys))
        for fresh in selections:
            selection["deed"] = fresh["deed"]
        preview["digests"] |= digests

    def _replay(self, gate: Gate, keys: list[str]) -> list[Target]:
        """Play the steps again on today's records, and insist on the outcome that the user saw."""
        preview, targets = self._stored().preview, self._play(gate, keys)
        described = {target.key: target.describe(gate) for target in targets}
        digests = _selections(targets)[1] | {key: digest for key, (_item, digest) in described.items()}
        moved = {key for key in (*keys, *digests) if digests.get(key) != preview["digests"].get(key)}
        # Once it is under way, a new warning may be of its own making, as one about a customer's credit is.
        if not self._stored().results:
            shown = {item["key"]: item["warnings"] for item in preview["items"]}
            moved |= {key for key, (item, _digest) in described.items() if item["warnings"] != shown[key]}
        moved |= {key for one in preview["selections"] if one["key"] in moved for key in one["keys"] if key in keys}
        if names := [item["name"] or item["label"] for item in preview["items"] if item["key"] in moved]:
            message = self.env._("Nothing was applied, because this has changed since the preview: %s", listed(names))
            raise StaleProposal(message)
        return targets

    def _play(self, gate: Gate, keys: list[str]) -> list[Target]:
        try:
            return Planner(gate, self._place()).play(json.loads(self._stored().steps), set(keys), is_replay=True)
        except ToolError as error:
            message = self.env._("Nothing was applied: this is no longer possible. %s", self._plainly(error))
            raise StaleProposal(message) from None

    def _plainly(self, error: ToolError) -> str:
        if isinstance(error, PlainError):
            return str(error)
        return self.env._("Odoo's form does not accept these values now. Ask SAM again.")

    def _check_open(self) -> None:
        if self.state == "undone":
            raise UserError(self.env._("This proposal has been applied and undone. Ask for a new one."))
        if self.state == "discarded":
            raise UserError(self.env._("This proposal has been discarded, or replaced by a fresh one."))
        if self.state != "proposed":
            raise UserError(self.env._("This proposal has been applied."))
        self._check_may_propose()
        if self._is_expired():
            raise StaleProposal(self.env._("This proposal has expired: it is more than a day old."))

    def _place(self) -> Place:
        return Place(**self._stored().request["place"])


def _selections(targets: list[Target]) -> tuple[list[Selection], Json]:
    """With the digest of each."""
    selections: dict[str, Selection] = {}
    digests = {}
    for target in targets:
        if (press := target.press) and press.is_selection:
            selections.setdefault(press.key, Selection(key=press.key, keys=[], deed=press.deed))["keys"].append(
                target.key
            )
            digests[press.key] = f"{press.button.name} {press.dialog_digest}"
    return list(selections.values()), digests
