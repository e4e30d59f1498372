from typing import Any

from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.canvas.drawing import draw_form, draw_nodes
from ...core.canvas.issues import Survey
from ...core.canvas.node_type import TOOL_SUFFIX
from ...core.canvas.operations import EditorOperation
from ...core.flow import Json
from ..tools.errors import for_user


class Canvas(models.Model):
    """What the editor in the browser calls."""

    _inherit = "canvas"

    edit_token = fields.Char(readonly=True, copy=False, help="Of the editor's last edit, which may be sent again.")

    def web_save(self, vals: Json, *args: Any, **kwargs: Any) -> list[Json]:
        """With a new name, the form sends the one that it replaces."""
        vals = dict(vals)
        seen = vals.pop("seen_name", None)
        if seen and self and self.name not in (seen, vals.get("name")):
            raise UserError(self.env._('Meanwhile it was renamed to "%s". Discard your change to see that.', self.name))
        return super().web_save(vals, *args, **kwargs)

    @api.readonly
    def editor_state(self, node: str | None = None) -> Json:
        """With the form of ``node``, so that both are of one revision."""
        survey = self._survey()
        issues, records = survey.issues(), {record.name: record.id for record in self.node_ids}
        ids = {step["type"]: step["type"].removesuffix(TOOL_SUFFIX) for step in survey.workflow.nodes}
        types = self.env["n8n.simple.node"].search([("node_id", "in", [*ids, *ids.values()])]).grouped("node_id")
        opened = survey.workflow.by_name.get(node)
        return {
            "revision": self.revision,
            "editable": self.has_access("write"),
            "nodes": [step | {"id": records.get(step["name"])} for step in draw_nodes(survey)],
            "links": [link._asdict() for link in survey.links],
            "issues": [
                {"node": one.node, "level": one.level, "text": one.text.translate(self.env._)} for one in issues
            ],
            "looks": {key: found._look() for key, base in ids.items() if (found := types.get(key) or types.get(base))},
            "lastRun": self._last_run(survey),
            "form": opened and draw_form(opened, survey.facts[node].node_type),
        }

    def _last_run(self, survey: Survey) -> dict[str, str]:
        """Each node's status in the latest execution, if that ran what the canvas shows."""
        latest = self.env["workflow.execution"].search([("canvas_id", "=", self.id)], limit=1)
        if not latest.fingerprint or latest.fingerprint != self._fingerprint(survey.workflow):
            return {}
        return {run.name: run.status for run in latest.node_run_ids}

    @api.readonly
    def editor_form(self, name: str) -> Json | None:
        node = self._workflow().by_name.get(name)
        form = node and draw_form(node, self.env["n8n.simple.node"]._catalogue()(node["type"]))
        return form and form | {"revision": self.revision}

    def editor_apply(
        self, operations: list[Json], revision: int, node: str | None = None, token: str | None = None
    ) -> Json:
        """An edit based on another revision is not applied, and the answer says ``stale``."""
        if self._has_applied(token, revision):
            return self.editor_state(node)
        if revision != self.revision:
            return self.editor_state(node) | {"stale": True}
        outcome = self._apply_once(operations, token)
        return self.editor_state(node) | outcome

    def editor_apply_rest(self, edits: list[tuple[str, list[Json]]], revision: int) -> None:
        """The tokens and operations that were waiting when a page closed. The first may have arrived by itself."""
        if edits and self._has_applied(edits[0][0], revision):
            edits = edits[1:]
        elif revision != self.revision:
            return
        for token, operations in edits:
            try:
                self._apply_once(operations, token)
            except UserError:  # nobody is left to tell, and the edits before it are good
                return

    def _has_applied(self, token: str | None, revision: int) -> bool:
        return bool(token) and (self.edit_token, self.revision) == (token, revision + 1)

    def _apply_once(self, operations: list[Json], token: str | None) -> Json:
        with for_user(self.env):
            batch, undo = self._edit(self._validated(list[EditorOperation], operations))
        if undo:
            self.edit_token = token
        return {"undo": undo, "remarks": [remark.translate(self.env._) for remark in batch.remarks]}

    def editor_undo(self, undo: Json, node: str | None = None) -> Json:
        self._revert(undo)
        return self.editor_state(node)
