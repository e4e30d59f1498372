import json
from typing import Any

from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.canvas.drawing import draw_form, draw_nodes
from ...core.canvas.files import read_json, write_json
from ...core.canvas.issues import Survey
from ...core.canvas.node_type import TOOL_SUFFIX
from ...core.canvas.operations import EditorOperation
from ...core.canvas.workflow import MAX_FILE, Workflow
from ...core.flow import Json
from ..tools.errors import for_user

NODE_KEYS = ("node", "from_node", "to_node")


class Canvas(models.Model):
    """What the editor in the browser calls. It names a node by the id of its record, which outlasts a new name.

    Whatever holds parameters travels as JSON text, since a browser would round their long numbers.
    """

    _inherit = "canvas"

    edit_token = fields.Char(readonly=True, copy=False, help="Of the editor's last edit, which may be sent again.")

    def web_save(self, vals: Json, *args: Any, **kwargs: Any) -> list[Json]:
        """With its new values, the form sends those that it has ``seen``."""
        vals = dict(vals)
        seen = vals.pop("seen", {})
        for name, value in seen.items():
            field = self._fields[name]
            if field.convert_to_write(self[name], self) not in (value, vals[name]):
                message = self.env._(
                    '%(field)s was changed elsewhere, to "%(value)s". Discard your change to see that.',
                    field=field._description_string(self.env),
                    value=field.convert_to_display_name(self[name], self),
                )
                raise UserError(message)
        return super().web_save(vals, *args, **kwargs)

    @api.readonly
    def editor_state(self, node: int | str | None = None) -> Json:
        """With the form of ``node``, so that both are of one revision."""
        survey = self._survey()
        issues, records = survey.issues(), {record.name: record.id for record in self.node_ids}
        ids = {step["type"]: step["type"].removesuffix(TOOL_SUFFIX) for step in survey.workflow.nodes}
        types = self.env["n8n.simple.node"].search([("node_id", "in", [*ids, *ids.values()])]).grouped("node_id")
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
            "form": self._form(survey.workflow, records, node),
        }

    def _last_run(self, survey: Survey) -> dict[str, str]:
        """Each node's status in the latest execution, if that ran what the canvas shows."""
        latest = self.env["workflow.execution"].search([("canvas_id", "=", self.id)], limit=1)
        if not latest.fingerprint or latest.fingerprint != self._fingerprint(survey.workflow):
            return {}
        return {run.name: run.status for run in latest.node_run_ids}

    @api.readonly
    def editor_form(self, node: int) -> str | None:
        return self._form(self._workflow(), {record.name: record.id for record in self.node_ids}, node)

    def _form(self, workflow: Workflow, ids: dict[str, int], wanted: int | str | None) -> str | None:
        for node in workflow.nodes:
            if wanted in (node["name"], ids[node["name"]]):
                form = draw_form(node, self.env["n8n.simple.node"]._catalogue()(node["type"]))
                return json.dumps(form | {"id": ids[node["name"]], "revision": self.revision})
        return None

    @api.readonly
    def editor_export(self) -> Json:
        return {"name": self.name, "text": write_json(self.export_n8n())}

    def editor_apply(
        self, operations: list[Json], revision: int, node: int | str | None = None, token: str | None = None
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
            batch, undo = self._edit(self._validated(list[EditorOperation], self._with_names(operations)))
        if undo:
            self.edit_token = token
        return {"undo": undo and json.dumps(undo), "remarks": [one.translate(self.env._) for one in batch.remarks]}

    def _with_names(self, operations: list[Json]) -> list[Json]:
        names = {record.id: record.name for record in self.node_ids}
        named = []
        for operation in operations:
            ids = {key: operation[key] for key in NODE_KEYS if isinstance(operation.get(key), int)}
            if not names.keys() >= set(ids.values()):
                raise UserError(self.env._("That node is no longer there."))
            named.append(operation | {key: names[node_id] for key, node_id in ids.items()})
        return named

    def editor_undo(self, undo: str, node: int | str | None = None) -> Json:
        with for_user(self.env):
            difference = read_json(undo, 3 * MAX_FILE)
        self._revert(difference)
        return self.editor_state(node)
