from collections.abc import Iterable

import psycopg2.errors

from odoo import models
from odoo.fields import Domain

from ...core.changes.arguments import MAX_RECORDS, ChangeArguments, Step
from ...core.changes.preview import tell, tell_deed
from ...core.chat.claims import figures_in
from ...core.flow import Json, ToolError, ToolResult
from ...core.location.screen import Screen
from ...core.location.url import to_id
from ...core.tools.arguments import QueryArguments
from ...core.tools.context import ToolContext
from ...core.tools.kinds import Figure, Kind
from ..location.records.domains import parse_domain
from ..location.records.read_only import read_only
from ..tools.query.rows import Rows
from .ai_proposal_card import AiProposal
from .editing.gate import Gate
from .editing.planner import Place, key_of

MAX_TOLD_RECORDS = 10


class AiToolOdooChange(models.AbstractModel):
    _name = "ai.tool.odoo_change"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Change"

    _purpose = (
        "Propose changes to records. The user gets a preview, and only their click on Apply changes anything. "
        "A step takes ids, or scope and domain as in odoo_search; with neither, the record just created or open. "
        "To archive, update active to false."
    )
    _arguments = ChangeArguments
    _readonly = False  # it stores the proposal; all else runs read-only

    def _is_available(self) -> bool:
        return self.env["ai.proposal"]._may_propose()

    def _label(self, arguments: Json) -> str:
        return self.env._("Preparing a change")

    def _run(self, arguments: ChangeArguments, context: ToolContext) -> ToolResult:
        with read_only(self.env, self.env["ai.toolbox"]._timeout()):
            steps = self._address(arguments.steps, context)
        try:
            proposal = self.env["ai.proposal"]._propose(steps, _place(context.screen))
        except psycopg2.errors.ReadOnlySqlTransaction:
            raise ToolError(
                "This form writes to the database while it is filled in, so it cannot be previewed. "
                "Tell the user to make the change by hand."
            ) from None
        told = self._tell(proposal, context)
        return ToolResult(told, parts=[{"type": "proposal", "id": proposal.id}], figures=_figures_of(told))

    def _address(self, steps: list[Step], context: ToolContext) -> list[Json]:
        """Fix the records of each step now, so that a row which joins the filter later is not changed unseen."""
        gate, created = Gate(self.env), {}
        stored: list[Json] = []
        attaching: list[Json] = []
        for number, step in enumerate(steps, 1):
            model = gate.require(self._access(context).require(step.model).name).name
            self._check_shape(step)
            if step.op == "create":
                keys = [f"new,{number}"]
                created[model] = keys
            elif model in created and not _names_rows(step):
                keys = created[model]
            else:
                ids = self._find_ids(step, model, context)
                # A button may draw numbers, so the oldest record goes first.
                keys = [key_of(model, id_) for id_ in (sorted(ids) if step.op == "button" else ids)]
            stored.append({"op": step.op, "model": model, "keys": keys, "name": step.name, "values": step.values})
            for id_ in _files_for(step, steps, context):
                attaching.append({"op": "attach", "model": model, "keys": keys, "values": {"id": id_}})
        if len({key for step in stored for key in step["keys"]}) > MAX_RECORDS:
            raise ToolError(f"One proposal changes at most {MAX_RECORDS} records. Narrow it, or tell the user so.")
        return stored + attaching

    def _check_shape(self, step: Step) -> None:
        if step.op == "button" and not step.name:
            raise ToolError('A button step needs "name": the label of the button.')
        if step.op in ("create", "update") and not (step.values or step.attach):
            raise ToolError(f'A step to {step.op} needs "values".')
        if step.op == "create" and (step.ids or _has_filter(step)):
            raise ToolError("A step that creates takes no ids or domain. To add a line, update the record that has it.")

    def _find_ids(self, step: Step, model: str, context: ToolContext) -> Iterable[int]:
        screen = context.screen_of(model)
        # Some models fill in every key. An empty list alone still means no rows, never all.
        if not step.ids and (step.scope in ("screen", "selection") or _has_filter(step)):
            step = step.model_copy(update={"ids": None})
        if not _names_rows(step) and not (screen and screen.record_id):
            raise ToolError(f"No {model} is open. Say which: ids, or scope and domain.")
        active = self.env[model]._active_name
        query = {
            "model": model,
            "domain": step.domain,
            "scope": step.scope if step.ids is None else "all",
            "include_archived": step.ids is not None or bool(active and step.values.get(active)),
        }
        rows = Rows(self._access(context), QueryArguments.model_validate(query), context)
        domain = Domain(rows.domain)
        if step.ids is not None:
            domain &= Domain("id", "in", list(filter(to_id, step.ids[: MAX_RECORDS + 1])))
        found = rows.records.search(domain, limit=MAX_RECORDS + 1).ids
        if len(found) <= MAX_RECORDS and not rows.filter and (unseen := sorted(set(step.ids or ()) - set(found))):
            raise ToolError(f"{model} ids {unseen[:20]} are not among those this user can see. Use odoo_search.")
        if not found:
            raise ToolError(f"No {model} that this user can see fits scope {rows.scope!r} and that domain.")
        return found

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
        screen = context.screen
        if screen and screen.unsaved and any(item["model"] == screen.model for item in items):
            told["notes"] = ["The preview starts from the saved record, without the user's unsaved edits."]
        return told


def _figures_of(told: Json) -> list[Figure]:
    texts = [text for item in told["preview"] for text in item["changes"]] + told.get("once_for_all", [])
    counts = [told["records"], told.get("left_out", {}).get("count", 0)]
    figures = [figure for text in texts for figure in figures_in(text, Kind.NUMBER)]
    return figures + [Figure(count, Kind.COUNT) for count in counts if count]


def _files_for(step: Step, steps: list[Step], context: ToolContext) -> list[int]:
    """Unless the model says otherwise, the one record that is made from a message's one document keeps it."""
    if step.attach is None:
        is_only_creation = [other.op for other in steps].count("create") == 1 and step.op == "create"
        return [context.document_id] if context.document_id and is_only_creation else []
    if unknown := set(step.attach) - set(context.file_ids):
        raise ToolError(
            f"attach takes the ids of files that the user added to this conversation, not {sorted(unknown)}."
        )
    return list(dict.fromkeys(step.attach))


def _names_rows(step: Step) -> bool:
    return step.ids is not None or bool(step.scope) or _has_filter(step)


def _has_filter(step: Step) -> bool:
    return not parse_domain(step.domain).is_true()


def _place(screen: Screen | None) -> Place:
    if not screen:
        return Place()
    return Place(screen.model, screen.view_id("form") or None, screen.view_context)
