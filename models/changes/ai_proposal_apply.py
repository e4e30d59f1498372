import json
import math
import time
from collections import defaultdict

from odoo import api, fields, models
from odoo.exceptions import UserError
from odoo.http import request
from odoo.service.model import PG_CONCURRENCY_EXCEPTIONS_TO_RETRY

from ...core.changes.preview import Item
from ...core.flow import Json
from .editing import execution, verify
from .editing.buttons import Press
from .editing.execution import Execution
from .editing.gate import Gate
from .editing.guards import PartlyCommitted, all_or_nothing
from .editing.outcome import Watch, merged, no_outcome
from .editing.presses import Presses

# Odoo ends a request after 60 s of CPU, and may run it five times in that.
REQUEST_SECONDS = 10
COST_OF_APPLYING = 3  # in previews: the replay, the save and the check
PRESSES_A_BATCH = 20
MAX_SELECTION_IN_A_REQUEST = 100  # it cannot be cut short
MAX_CORRECTIONS = 8


class AiProposal(models.Model):
    """Applying: play the steps again, save, check what was stored, and only then press and post."""

    _inherit = "ai.proposal"

    def apply(self, skipped: list[str] | None = None, open_dialogs: bool = False) -> Json:
        """Applying again changes nothing, and is no error.

        ``skipped`` holds the keys of unticked items. With ``open_dialogs``, even a previewed dialog waits for the user.
        """
        self._lock()
        if self.state in ("running", "waiting", "applied"):
            return self.get_card()
        self._check_open()
        if skipped is not None:
            self.tick(skipped)
        if not self._remaining():
            raise UserError(self.env._("Tick at least one record."))
        try:
            self._apply_for(self._request_seconds(), may_answer=not open_dialogs)
        except verify.Untrue as untrue:
            self._correct(untrue)
            message = self.env._("Nothing was applied, because Odoo would not store what the card showed.")
            raise UserError("\n".join([message, *untrue.differences[:MAX_CORRECTIONS]])) from None
        except PartlyCommitted as error:
            self._revise({"error": error.args[0]})
            raise
        return self.get_card()

    def _apply_for(self, seconds: float, may_answer: bool = True) -> None:
        """Wholly or not at all, as far as it gets in the time. Odoo's cron does the rest."""
        deadline, batches = time.monotonic() + seconds, self._batches(seconds)
        try:
            with all_or_nothing(self.env):
                # Now, so that a button which commits cannot leave it open to be applied twice.
                self._revise({"state": "applied", "applied_date": fields.Datetime.now(), "error": False})
                for keys in batches:
                    if may_answer and self._is_long_selection(keys, seconds):
                        break
                    self._apply_batch(keys, may_answer)
                    if time.monotonic() > deadline:
                        break
        except PG_CONCURRENCY_EXCEPTIONS_TO_RETRY:
            if len(batches) == 1 or self.state != "proposed":
                raise
            self._revise({"applied_date": fields.Datetime.now(), "error": False})
        self._go_on(deadline if not self._remaining() else 0, seconds)

    def _request_seconds(self) -> float:
        return REQUEST_SECONDS if request else math.inf

    def _is_long_selection(self, keys: list[str], seconds: float) -> bool:
        selections = self._stored().preview["selections"] if seconds < math.inf else ()
        return any(len(set(keys) & set(selection["keys"])) > MAX_SELECTION_IN_A_REQUEST for selection in selections)

    def _remaining(self) -> list[str]:
        stored = self._stored()
        done = {*(stored.skipped or ()), *(stored.results or ())}
        for question in json.loads(stored.questions or "[]"):
            if not question["action"] and question["state"] != "completed":
                done.update(question["keys"])  # it waits for Continue, or never got it
        return [item["key"] for item in stored.preview["items"] if item["key"] not in done]

    def _batches(self, seconds: float) -> list[list[str]]:
        """Each should end within the time, to judge by the preview. A selection stays together."""
        preview, remaining = self._stored().preview, self._remaining()
        size = seconds * len(preview["items"]) / (COST_OF_APPLYING * preview["seconds"])
        if seconds < math.inf and any(deed["kind"] == "button" for item in preview["items"] for deed in item["deeds"]):
            size = min(size, PRESSES_A_BATCH)
        selections = {key: one["key"] for one in preview["selections"] for key in one["keys"]}
        units = defaultdict(list)
        for key in remaining:
            units[selections.get(key, key)].append(key)
        batches: list[list[str]] = [[]]
        for keys in units.values():
            if batches[-1] and len(batches[-1]) + len(keys) > size:
                batches.append([])
            batches[-1] += keys
        return batches

    def _apply_batch(self, keys: list[str], may_answer: bool = True) -> None:
        """Every form is saved and checked before any button is pressed, since a button may not bear a rollback."""
        stored, env = self._stored(), self._owner_env()
        gate, preview = Gate(env), stored.preview
        items = {item["key"]: item for item in preview["items"]}
        executions = [Execution(target, items[target.key]) for target in self._replay(gate, keys)]
        results = (stored.results or {}) | {one.target.key: one.result for one in executions}
        watch = self._watch(results, keys)
        execution.save(executions)
        # Each phase gets tracking messages of its own, as each click does.
        env.cr.flush()
        # The check must see the database, which can differ from what the cache made of a write.
        env.invalidate_all()
        execution.check(gate, executions, watch.emails())
        self._note_saved(watch)
        presses = Presses(gate, results, json.loads(stored.questions or "[]"))
        self._press(presses, executions, may_answer, is_on_card=not self._is_later(keys[0]))
        watch.hold_emails(self._named_recipients())
        if presses.has_merged:
            executions = [one for one in executions if one.record.exists()]
        for one in executions:
            one.post()
        self._log_changes(executions, presses.finished)
        env.cr.flush()
        execution.remember(executions)
        for one in executions:
            one.result["can_undo"] = bool(one.trace["posts"] or "after" in one.trace)
            if one.item["is_new"] or one.target.press:
                one.item.update({"id": one.record.id, "name": gate.access.name_of(one.record) or one.item["name"]})
        traces = (stored.traces or {}) | {one.target.key: one.trace for one in executions}
        self._keep(watch, presses, {"traces": traces, "preview": preview})

    def _watch(self, results: Json, keys: list[str]) -> Watch:
        """What is written here is only ever seen if Odoo's code commits, and then fails."""
        error = self.env._("Odoo saved part of this and then stopped. Check the record.")
        self._revise({"results": results | {key: {**results[key], "error": error} for key in keys}})
        named = {results[key]["model"] for key in keys}
        if self._stored().plan:
            named |= {step["model"] for step in json.loads(self._stored().steps)}
        return Watch(self._stored().with_env(self._owner_env()), named)

    def _keep(self, watch: Watch, presses: Presses, values: Json) -> None:
        outcome = merged(self._stored().outcome or no_outcome(), watch.outcome())
        questions = json.dumps(presses.stored_questions())
        self._revise({**values, "results": presses.results, "questions": questions, "outcome": outcome})

    def _press(self, presses: Presses, executions: list[Execution], may_answer: bool, is_on_card: bool) -> None:
        pressed: dict[Press, list[str]] = defaultdict(list)
        for one in executions:
            if one.target.press:
                pressed[one.target.press].append(one.target.key)
                one.result["is_pressed"] = True
        with presses.reading_back([key for keys in pressed.values() for key in keys]):
            for press, keys in pressed.items():
                presses.press(press, keys, may_answer, is_on_card)
        execution.check_totals(presses.env, [one for one in executions if one.target.key in presses.finished])

    def _log_changes(self, executions: list[Execution], pressed: dict[str, str]) -> None:
        """What is added to a record here is no "use" that would bar undo."""
        for group in execution.by_model(executions):
            env = group[0].record.env
            reading = {one.target.key for one in group if one.target.press and one.target.press.button.only_reads}
            labels = {key: label for key, label in pressed.items() if key not in reading}
            texts = {one.record.id: _log_text(env, one.item, labels.get(one.target.key)) for one in group}
            self._log(execution.records_of(group), texts)

    def _log(self, records: models.BaseModel, texts: dict[int, str]) -> None:
        records = records.filtered(lambda record: bool(texts[record.id]))
        if records and hasattr(records, "_message_log_batch"):
            records._message_log_batch(bodies=texts)

    def _conclude(self) -> None:
        stored = self._stored()
        questions = json.loads(stored.questions or "[]")
        state = "applied"
        if any(question["state"] == "waiting" for question in questions):
            state = "waiting"
        elif not self._has_done_anything(questions):
            state = "discarded"
        self._revise({"state": state})

    def _has_done_anything(self, questions: list[Json]) -> bool:
        """Not if it only opened dialogs, and each was cancelled."""
        stored = self._stored()
        if any((stored.outcome or {}).values()):
            return True
        cancelled = {key for question in questions if question["state"] == "cancelled" for key in question["keys"]}
        return any(key not in cancelled or result.get("can_undo") for key, result in (stored.results or {}).items())

    def _correct(self, untrue: verify.Untrue) -> None:
        """The true card is a new proposal, so that no other tab can apply it unseen."""
        stored, true = self._stored(), {item["key"]: item for item in untrue.items}
        preview = stored.preview
        preview["items"] = [true.get(item["key"], item) for item in preview["items"]]
        preview["corrections"] = untrue.differences[:MAX_CORRECTIONS] + ["…"] * (
            len(untrue.differences) > MAX_CORRECTIONS
        )
        values = {name: stored[name] for name in ("name", "steps", "request", "skipped", "plan")}
        successor = stored.create({**values, "user_id": self.env.uid, "preview": preview})
        self._revise({"state": "discarded", "successor_id": successor.id})


def _log_text(env: api.Environment, item: Item, pressed: str | None) -> str:
    if item["is_new"]:
        return env._("Created through SAM.")
    done = [row["label"] for row in item["rows"] if row["asked"]] + [line["label"] for line in item["lines"]]
    # A note or a message says so itself.
    done += [deed["label"] for deed in item["deeds"] if deed["kind"] not in ("note", "message", "button")]
    if pressed:
        done.append(env._("Press %s", pressed))
    return env._("Changed through SAM: %s.", ", ".join(dict.fromkeys(done))) if done else ""
