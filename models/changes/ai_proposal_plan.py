import json
import time
from dataclasses import asdict

from odoo import fields, models
from odoo.exceptions import UserError

from ...core.changes.plan import Plan, record_key
from ...core.changes.policy import moves_money, must_be_seen
from ...core.changes.preview import Deed, DialogCard, Item
from ...core.flow import Json, ToolError
from .editing.gate import Gate
from .editing.guards import previewing
from .editing.made import Made
from .editing.outcome import Watch
from .editing.presses import Question
from .editing.verify import Untrue

BY_SAVING = "0"  # in the place of the number of a step


class AiProposal(models.Model):
    """The later steps of a plan. Each is previewed and applied when all before it is done."""

    _inherit = "ai.proposal"

    plan = fields.Json(groups=fields.NO_ACCESS, help="The steps that have not had their turn, and what they may use.")

    def _go_on(self, deadline: float, seconds: float) -> None:
        """Until the end, a step that waits or fails, or the deadline. What is done stands."""
        while self._stored().plan and (self._remaining() or self._open_next_step()) and self._remaining():
            keys = self._batches(seconds)[0]
            if time.monotonic() > deadline or self._is_long_selection(keys, seconds):
                break
            self._give_up(keys, self._attempt(keys))
        if self._remaining():
            self._revise({"state": "running"})
            # sudo: users cannot read scheduled actions
            self.env.ref("ai_sam_base.ir_cron_proposals").sudo()._trigger()
        else:
            self._conclude()

    def _open_next_step(self) -> bool:
        """Whether there was one with something to do, and nothing has gone wrong before it."""
        stored = self._stored()
        while (stored.plan or {}).get("later") and self._has_gone_well():
            plan, steps = stored.plan, json.loads(stored.steps)
            self._note_made(plan, steps)
            shown = plan["later"].pop(0)
            named = [one["id"] for deed in shown["deeds"] for one in deed.get("may_email", ())]
            plan["named"] = plan.get("named", []) + named
            try:
                items, buttons = self._preview_step(plan, steps, shown["number"])
            except (ToolError, UserError) as error:
                cause = self._plainly(error) if isinstance(error, ToolError) else str(error)
                text = self.env._("Step %(number)s could not be done. %(cause)s", number=shown["number"], cause=cause)
                self._revise({"error": text, "plan": stored.plan | {"error": str(error).removeprefix(cause)}})
                return False
            self._revise({"plan": plan, "steps": json.dumps(steps)})
            if any(map(moves_money, buttons)) or _must_wait(steps[shown["number"] - 1], items, shown["deeds"]):
                self._pause(shown["number"], [item["key"] for item in items])
            if items:
                return True
        return False

    def _has_gone_well(self) -> bool:
        stored = self._stored()
        is_answered = all(question["state"] == "completed" for question in json.loads(stored.questions or "[]"))
        return is_answered and not stored.error and not any(one.get("error") for one in stored.results.values())

    def _note_saved(self, watch: Watch) -> None:
        """Saving creates records too, as a new line of a confirmed order does a delivery. They are no button's."""
        if plan := self._stored().plan:
            made = plan["made"].setdefault(BY_SAVING, {})
            for model, ids in watch.outcome()["created"].items():
                made[model] = made.get(model, []) + ids
            self._revise({"plan": plan})

    def _note_made(self, plan: Plan, steps: list[Json]) -> None:
        """All that is new and belongs to no other step is the work of the last button."""
        stored = self._stored()
        pressed = [str(number) for number, step in enumerate(steps, 1) if step["op"] == "button" and step["keys"]]
        if not pressed or pressed[-1] in plan["made"]:
            return
        taken = {(model, id_) for made in plan["made"].values() for model, ids in made.items() for id_ in ids}
        created = stored.outcome["created"].items()
        plan["made"][pressed[-1]] = {model: [i for i in ids if (model, i) not in taken] for model, ids in created}

    def _preview_step(self, plan: Plan, steps: list[Json], number: int) -> tuple[list[Item], list[str]]:
        """Its items, and the names of the buttons that it presses."""
        stored, env = self._stored(), self._owner_env()
        self._check_may_propose()
        dropped = {*map(record_key, plan["refused"]), *(stored.skipped or ())}
        with previewing(env, env["ai.toolbox"]._timeout()):
            Made(Gate(env), steps, stored.results, plan["made"]).open(number, dropped)
            fresh, planner = self.with_env(env)._preview(steps, self._place(), set(steps[number - 1]["keys"]))
        preview = stored.preview
        for name in ("items", "selections", "left_out", "seconds"):
            preview[name] += fresh[name]
        preview["digests"] |= fresh["digests"]
        plan["refused"] += planner.left_out
        self._revise({"preview": preview})
        return fresh["items"], [target.press.button.name for target in planner.targets.values() if target.press]

    def _pause(self, number: int, keys: list[str]) -> None:
        label = self.env._("Continue")
        card = DialogCard(model="", title="", texts=[], warnings=[], rows=[], lines=[], buttons=[label], button=label)
        question = Question(f"step,{number}", keys, self.env._("Step %s", number), card=card)
        self._revise({"questions": json.dumps([*json.loads(self._stored().questions or "[]"), asdict(question)])})

    def _adopt(self, untrue: Untrue, keys: list[str]) -> bool:
        """The card showed only what this step was given. If that holds, the rest is Odoo's, but an email waits."""
        preview, true = self._stored().preview, {item["key"]: item for item in untrue.items}
        if any(_as_given(item) != _as_given(true.get(item["key"], item)) for item in preview["items"]):
            return False
        preview["items"] = [true.get(item["key"], item) for item in preview["items"]]
        self._revise({"preview": preview})
        if any(item["recipients"] for item in untrue.items):
            steps = enumerate(json.loads(self._stored().steps), 1)
            number = next(number for number, step in steps if keys[0] in step["keys"])
            self._pause(number, keys)
        return True

    def _is_later(self, key: str) -> bool:
        """Whether the card could not show this item before Apply."""
        stored = self._stored()
        return bool(stored.plan) and any("later" in step and key in step["keys"] for step in json.loads(stored.steps))


def _as_given(item: Item) -> list:
    rows = [*item["rows"], *(row for line in item["lines"] for row in line["rows"])]
    return [(row["field"], row["new"]) for row in rows if row["asked"]]


def _must_wait(step: Json, items: list[Item], shown: list[Deed]) -> bool:
    """Whether it moves money or sends a message with values that the card has not shown. A dialog waits by itself."""
    if not items:
        return False
    if step["op"] == "message":
        seen = [(deed["message"]["key"], deed["rows"]) for deed in shown]
        return any((deed["message"]["key"], deed["rows"]) not in seen for item in items for deed in item["deeds"])
    if step["op"] == "button":
        is_credit = any(deed["rows"] and "dialog" not in deed for item in items for deed in item["deeds"])
        return is_credit or must_be_seen(step["model"])
    return any(item["recipients"] for item in items)
