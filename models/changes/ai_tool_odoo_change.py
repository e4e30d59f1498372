from collections.abc import Iterator

import psycopg2.errors

from odoo import models

from ...core.changes.arguments import ChangeArguments
from ...core.changes.plan import LaterStep
from ...core.changes.preview import tell, tell_deed
from ...core.chat.claims import figures_in
from ...core.flow import Json, ToolError, ToolResult
from ...core.location.screen import Screen
from ...core.text import shorten
from ...core.tools.context import ToolContext
from ...core.tools.kinds import Figure, Kind
from .ai_proposal_card import AiProposal
from .editing.addressing import Addressing
from .editing.planner import Place

MAX_TOLD_RECORDS = 10


class AiToolOdooChange(models.AbstractModel):
    _name = "ai.tool.odoo_change"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Change"

    _purpose = (
        "Propose changes and messages. The user gets a preview, and only their click on Apply does anything. "
        "Put a whole job in one call: steps run in order. A step takes ids, or scope and domain as in odoo_search; "
        'with neither, the record just created or open. "ids":{"step":2} is what step 2 creates, also by a button: '
        "Confirm makes a delivery, Create Invoice an invoice. To archive, update active to false. "
        "A stock count is inventory_quantity of a stock.quant, then its Apply."
    )
    _arguments = ChangeArguments
    _readonly = False  # it stores the proposal; all else runs read-only

    def _is_available(self) -> bool:
        return self.env["ai.proposal"]._may_propose()

    def _label(self, arguments: Json) -> str:
        return self.env._("Preparing a change")

    def _run(self, arguments: ChangeArguments, context: ToolContext) -> ToolResult:
        steps = Addressing(self._access(context), context).address(arguments.steps)
        try:
            proposal = self.env["ai.proposal"]._propose(steps, _place(context.screen))
        except psycopg2.errors.ReadOnlySqlTransaction:
            raise ToolError(
                "This form writes to the database while it is filled in, so it cannot be previewed. "
                "Tell the user to make the change by hand."
            ) from None
        told = self._tell(proposal, context)
        if doubts := list(_doubtful_references(steps)):
            told["notes"] = [*told.get("notes", ()), *doubts]
        return ToolResult(told, parts=[{"type": "proposal", "id": proposal.id}], figures=_figures_of(told))

    def _tell(self, proposal: AiProposal, context: ToolContext) -> Json:
        card = proposal.get_card()
        items, is_discreet = card["items"], proposal._is_discreet()
        told = {
            "proposal": card["id"],
            "status": proposal._status(),
            "preview": self._fitting([tell(item, is_discreet) for item in items[:MAX_TOLD_RECORDS]]),
            "records": len(items),
            "url": proposal.get_base_url() + card["url"],
        }
        if card["selections"]:
            told["once_for_all"] = [tell_deed(selection["deed"], is_discreet) for selection in card["selections"]]
        if card["left_out"]:
            told["left_out"] = {"count": len(card["left_out"]), "first": card["left_out"][:MAX_TOLD_RECORDS]}
        if card["later"]:
            told["then"] = [_tell_later(step, is_discreet) for step in card["later"]]
        if notes := list(_notes(card, context.screen)):
            told["notes"] = notes
        return told


def _tell_later(step: LaterStep, is_discreet: bool) -> str:
    deeds = "; ".join(tell_deed(deed, is_discreet) for deed in step["deeds"][:MAX_TOLD_RECORDS])
    subject = shorten(" ".join([step["label"], ", ".join(step["names"])]).strip(), 200)
    return f"Step {step['number']}, {subject}: {deeds}"


def _notes(card: Json, screen: Screen | None) -> Iterator[str]:
    if screen and screen.unsaved and any(item["model"] == screen.model for item in card["items"]):
        yield "The preview starts from the saved record, without the user's unsaved edits."
    deeds = [deed for holder in (*card["items"], *card["later"]) for deed in holder["deeds"]]
    if unverified := [figure for deed in deeds if "message" in deed for figure in deed["message"]["unverified"]]:
        yield (
            f"No result supports these figures of the message, and the card says so: {'; '.join(unverified[:20])}. "
            "Get them with a tool and propose again, or tell the user."
        )


def _doubtful_references(steps: list[Json]) -> Iterator[str]:
    """Only pressing it shows whether a button makes another record of its own kind, and then it is too late."""
    for number, step in enumerate(steps, 1):
        maker = steps[step["source"] - 1] if "source" in step else None
        if maker and (maker["op"], maker["model"]) == ("button", step["model"]) and step["op"] != "attach":
            yield (
                f"Step {number} is for a new {step['model']} that {maker['name']} creates. If you meant the record "
                f"that it is pressed on, propose again with the ids of step {step['source']}."
            )


def _figures_of(told: Json) -> list[Figure]:
    texts = [text for item in told["preview"] for text in item["changes"]] + told.get("once_for_all", [])
    counts = [told["records"], told.get("left_out", {}).get("count", 0)]
    figures = [figure for text in texts for figure in figures_in(text, Kind.NUMBER)]
    return figures + [Figure(count, Kind.COUNT) for count in counts if count]


def _place(screen: Screen | None) -> Place:
    if not screen:
        return Place()
    return Place(screen.model, screen.view_id("form") or None, screen.view_context)
