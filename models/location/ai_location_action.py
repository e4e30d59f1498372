from dataclasses import replace
from typing import Any

from odoo import fields, models, tools

from ...core.location.screen import Action
from ...core.location.url import to_id


class AiLocationAction(models.Model):
    """Says in data what a screen's code does, because running a server action to find out could change records."""

    _name = "ai.location.action"
    _inherit = ["ai.cached.mixin"]
    _description = "SAM Screen Rule"
    _rec_name = "source"
    _order = "source"

    source = fields.Char(required=True, help="The XML id of a server action, or a model whose views add a filter.")
    window_action = fields.Char(help="The XML id of the window action that the server action opens.")
    extra_context = fields.Char(help="An expression for what the code adds to the context.")
    extra_domain = fields.Char(help="An expression for the filter that the code adds.")

    _source_unique = models.Constraint("UNIQUE (source)", "There is already a rule for this action or model.")

    def _find(self, reference: Any) -> Action | None:
        """By id, XML id, URL path or client tag. Whether the user may see its model is for the caller to check."""
        reference = to_id(reference) or reference
        valid = to_id(reference) or (
            isinstance(reference, str) and reference.isprintable() and 0 < len(reference) < 256
        )
        return self._load(reference) if valid else None

    @tools.ormcache("reference", "self.env.lang")
    def _load(self, reference: int | str) -> Action | None:
        record = self._lookup(reference)
        if not record:
            return None
        if record._name == "ir.actions.act_window":
            return self._from_window(record)
        if record._name == "ir.actions.server":
            return self._from_server(record)
        return Action(record.id, record.name, model=record._name == "ir.actions.client" and record.res_model or None)

    def _lookup(self, reference: int | str) -> Any:
        # sudo: ordinary users cannot read actions, though the web client loads any of them on their behalf
        actions = self.env["ir.actions.actions"].sudo()
        if isinstance(reference, int):
            found = actions.browse(reference).exists()
        else:
            found = (
                actions.env.ref(reference, raise_if_not_found=False) if "." in reference else None
            ) or actions.search([("path", "=", reference)], limit=1)
            found = found or actions.env["ir.actions.client"].search([("tag", "=", reference)], limit=1)
        is_action = found and found._name.startswith("ir.actions.") and "type" in found and found.type in self.env
        return actions.env[found.type].browse(found.id).exists() if is_action else None

    def _from_window(self, window: Any) -> Action:
        rules = self.search([("source", "=", window.res_model)])
        action = Action(
            id=window.id,
            name=window.name,
            model=window.res_model,
            domains=(window.domain or "[]",),
            contexts=(window.context or "{}",),
            views=tuple((id_ or None, kind) for id_, kind in [*window.views, (window.search_view_id.id, "search")]),
            record_id=window.res_id or None,
            window_id=window.id,
        )
        return rules._extend(action)

    def _from_server(self, server: Any) -> Action:
        rule = self.search([("source", "=", server.get_external_id()[server.id])])
        window = rule.window_action and self._lookup(rule.window_action)
        if window and window._name == "ir.actions.act_window":
            return rule._extend(replace(self._from_window(window), id=server.id))
        opens_screen = server.state == "code" and "action" in (server.code or "")
        return Action(server.id, server.name, server.model_name if opens_screen else None, model_is_guess=opens_screen)

    def _extend(self, action: Action) -> Action:
        return replace(
            action,
            domains=(*(action.domains or ()), *filter(None, self.mapped("extra_domain"))),
            contexts=(*action.contexts, *filter(None, self.mapped("extra_context"))),
        )
