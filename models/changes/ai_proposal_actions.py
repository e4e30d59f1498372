import json
from collections import Counter
from dataclasses import asdict

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.tools import SQL

from ...core.changes.preview import Item, LeftOut
from ...core.flow import Json, ToolError
from ...core.text import shorten, storable
from .editing.execution import Execution, take_back
from .editing.gate import Gate
from .editing.guards import all_or_nothing, previewing
from .editing.planner import Place, Planner
from .editing.target import Target

PREVIEW_SECONDS = 60
MAX_ERROR_LENGTH = 2000
MAX_NAMED = 3


class StaleProposal(UserError):
    """The card answers it with the offer of a fresh preview."""


class AiProposal(models.Model):
    """Making a proposal, and what its owner can do with it."""

    _inherit = "ai.proposal"

    def apply(self, skipped: list[str] | None = None) -> Json:
        """``skipped`` holds the keys of unticked items. Applying again changes nothing, and is no error."""
        stored = self._lock()
        if self.state != "applied":
            self._check_open()
            env = self._owner_env()
            keys = [item["key"] for item in stored.preview["items"] if item["key"] not in (skipped or ())]
            if not keys:
                raise UserError(self.env._("Tick at least one record."))
            with all_or_nothing(env):
                executions = self._execute(self._replay(env, keys))
                stored.write(
                    {
                        "state": "applied",
                        "applied_date": fields.Datetime.now(),
                        "results": {done.target.key: done.result for done in executions},
                        "traces": {done.target.key: done.trace for done in executions},
                        "error": False,
                    }
                )
        return self.get_card()

    def discard(self) -> Json:
        stored = self._lock()
        if self.state not in ("proposed", "discarded"):
            raise UserError(self.env._("This proposal has been applied, so it cannot be discarded."))
        stored.state = "discarded"
        return self.get_card()

    def undo(self) -> Json:
        """Takes back what it can, and raises only if that is nothing."""
        stored = self._lock()
        if self.state == "undone":
            raise UserError(self.env._("This proposal is already undone."))
        if self.state != "applied":
            raise UserError(self.env._("This proposal has not been applied."))
        env, results, traces = self._owner_env(), stored.results, stored.traces
        items = [item for item in stored.preview["items"] if item["key"] in results]
        for item in reversed(items):
            result = results[item["key"]]
            record = env[item["model"]].browse(result["id"])
            result["is_undone"], result["kept"] = take_back(env, record, traces[item["key"]])
            if any(deed["kind"] == "button" for deed in item["deeds"]):
                result["kept"].append(item["no_undo"])
            if result["is_undone"] and record.exists():
                self._log(record, env._("Undone through SAM."))
        if not any(result["is_undone"] for result in results.values()):
            causes = [f"{item['name']}: {' '.join(results[item['key']]['kept'])}" for item in items[:MAX_NAMED]]
            raise UserError("\n".join([self.env._("Nothing could be undone."), *causes]))
        stored.write({"state": "undone", "results": results, "traces": False})
        return self.get_card()

    def renew(self) -> Json:
        """A fresh preview of the same steps. It is a new proposal, so that no other tab can apply it unseen."""
        stored = self._lock()
        if not self.successor_id:
            if self.state != "proposed":
                raise UserError(self.env._("This proposal is no longer open."))
            self._check_may_propose()
            try:
                fresh = self.with_env(self._owner_env())._propose(json.loads(stored.steps), self._place())
            except ToolError as error:
                raise UserError(self.env._("This can no longer be proposed. %s", error)) from None
            stored.write({"state": "discarded", "successor_id": fresh.id})
        return self._latest().get_card()

    def report_error(self, message: str, is_stale: bool = False) -> Json:
        """A failed apply rolls back its whole transaction, so the card hands in the error for the model to hear."""
        stored = self._lock()
        if self.state == "proposed":
            stored.write({"error": shorten(storable(message), MAX_ERROR_LENGTH), "is_stale": bool(is_stale)})
        return self.get_card()

    def _may_propose(self) -> bool:
        return self.env["ai.toolbox"]._may_use() and self.env.user.has_group("ai_sam_base.group_sam_changes")

    def _propose(self, steps: list[Json], place: Place) -> "AiProposal":
        with previewing(self.env, self.env["ai.toolbox"]._timeout()):
            preview = self._preview(steps, place)
        counts = Counter(item["label"] for item in preview["items"])
        values = {
            "name": ", ".join(f"{label} ({count})" for label, count in counts.items()),
            "user_id": self.env.uid,
            "steps": json.dumps(steps),
            "request": {"place": asdict(place), "context": dict(self.env.context)},
            "preview": preview,
        }
        # sudo: users only read proposals
        return self.sudo().create(values).sudo(False)

    def _preview(self, steps: list[Json], place: Place) -> Json:
        gate = Gate(self.env, PREVIEW_SECONDS)
        planner = Planner(gate, place)
        items, digests = [], {}
        targets = planner.play(steps)
        left_out = list(planner.left_out.values())
        for target in targets:
            item, digests[target.key] = target.describe(gate)
            if item["is_new"] or item["rows"] or item["lines"] or item["deeds"]:
                items.append(item)
            else:
                left_out.append(LeftOut(name=item["name"], reason=self.env._("It is already so.")))
        if not items:
            raise ToolError(self.env._("Nothing would change: the records already have these values."))
        return {"items": items, "digests": digests, "left_out": left_out}

    def _replay(self, env: api.Environment, keys: list[str]) -> list[Target]:
        """Play the steps again on today's records, and insist on the outcome that the user saw."""
        stored = self._stored()
        gate = Gate(env)
        planner = Planner(gate, self._place())
        try:
            targets = planner.play(json.loads(stored.steps), set(keys))
        except ToolError as error:
            raise StaleProposal(self.env._("Nothing was applied: this is no longer possible. %s", error)) from None
        digests = {target.key: target.describe(gate)[1] for target in targets}
        preview = stored.preview
        moved = {key for key in keys if digests.get(key) != preview["digests"][key]}
        if names := [item["name"] or item["label"] for item in preview["items"] if item["key"] in moved]:
            listed = ", ".join(names[:MAX_NAMED] + ["…"] * (len(names) > MAX_NAMED))
            raise StaleProposal(
                self.env._("Nothing was applied, because this has changed since the preview: %s", listed)
            )
        return targets

    def _execute(self, targets: list[Target]) -> list[Execution]:
        """Every form is saved before any button is pressed, since the preview knew nothing of a button's effects."""
        items = {item["key"]: item for item in self._stored().preview["items"]}
        executions = [Execution(target) for target in targets]
        for phase in (Execution.save, Execution.press, Execution.post):
            for execution in executions:
                phase(execution)
            # Each phase gets tracking messages of its own, as each click does.
            self.env.cr.flush()
        for execution in executions:
            self._finish(execution.record, items[execution.target.key], execution.result)
        self.env.cr.flush()
        # Undo will compare with the database, which can differ from what the cache made of a write.
        self.env.invalidate_all()
        for execution in executions:
            execution.remember()
        return executions

    def _finish(self, record: models.BaseModel, item: Item, result: Json) -> None:
        """The last word on a changed or created record. What is added to it here is no "use" that would bar undo."""
        env = record.env
        if result.get("opened_dialog"):
            result["version"] = self._version_of(record, result)
        if item["is_new"]:
            self._log(record, env._("Created through SAM."))
            return
        done = [row["label"] for row in item["rows"] if row["asked"]] + [line["label"] for line in item["lines"]]
        for deed in item["deeds"]:
            is_waiting = deed["kind"] == "button" and result["opened_dialog"]
            # A note says so itself.
            if deed["kind"] != "note" and not is_waiting:
                done.append(deed["label"])
        if done:
            self._log(record, env._("Changed through SAM: %s.", ", ".join(dict.fromkeys(done))))

    def _log(self, record: models.BaseModel, text: str) -> None:
        if hasattr(record, "_message_log"):
            record._message_log(body=text)

    def _lock(self) -> "AiProposal":
        """A second worker waits here. Its snapshot is then out of date, so Odoo runs its request again."""
        self.ensure_one()
        self.check_access("read")
        if self.user_id != self.env.user:
            raise AccessError(self.env._("Only the user who asked for a proposal can act on it."))
        self.flush_recordset()
        self.env.cr.execute(SQL("SELECT 1 FROM ai_proposal WHERE id = %s FOR UPDATE", self.id))
        return self._stored()

    def _check_open(self) -> None:
        if self.state == "undone":
            raise UserError(self.env._("This proposal has been applied and undone. Ask for a new one."))
        if self.state == "discarded":
            raise UserError(self.env._("This proposal has been discarded, or replaced by a fresh one."))
        self._check_may_propose()
        if self._is_expired():
            raise StaleProposal(self.env._("This proposal has expired: it is more than a day old."))

    def _check_may_propose(self) -> None:
        if not self._may_propose():
            raise AccessError(self.env._("You may not make changes through SAM. An administrator can allow it."))

    def _owner_env(self) -> api.Environment:
        """The companies, language and time zone of the preview, whichever tab the click comes from."""
        context = self._stored().request["context"]
        env = self.env(context=context)["ai.location.resolver"]._user_env(context["allowed_company_ids"])
        if env.company.id != context["allowed_company_ids"][0]:
            raise AccessError(self.env._("You no longer have access to the company of this proposal."))
        return env

    def _place(self) -> Place:
        return Place(**self._stored().request["place"])
