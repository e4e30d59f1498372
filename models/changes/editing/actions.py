"""Clicks a button, and reads the action that comes of it, as the web client does."""

import json

from odoo import api
from odoo.models import BaseModel
from odoo.service.model import get_public_method
from odoo.tools import json_default

from odoo.addons.web.controllers.utils import clean_action

from ....core.flow import Json
from ....core.location.arch import Button
from .form import Form
from .view import View

WINDOW = "ir.actions.act_window"
SERVER = "ir.actions.server"
REPORT = "ir.actions.report"


def click(form: Form, button: Button, records: BaseModel) -> Json | None:
    """``records`` are the form's own, or the rows that are ticked in a list."""
    context = form.evaluate(button.context) or {}
    if button.is_for_ticked_rows and not button.only_reads:
        context = _active(records) | context
    if button.type == "object":
        records = records.with_context(**context)
        action = get_public_method(records, button.name)(records)
    else:
        action = stored_action(records.env, button)
        if action["type"] == SERVER:
            action = records.env[SERVER].browse(action["id"]).with_context(**_active(records) | context).run()
        elif action["type"] == REPORT:
            # sudo: as above; the report is rendered later, with the user's rights
            action = records.env[REPORT].sudo().browse(action["id"]).report_action(records, config=False)
    return as_opened(action, records, context)


def as_opened(action: object, records: BaseModel, button_context: Json) -> Json | None:
    """The action with the whole context that it would run in."""
    if not isinstance(action, dict) or action.get("type", "") in ("", "ir.actions.act_window_close"):
        return None
    env = records.env
    opened: Json = clean_action(dict(action), env)
    inherited = {
        key: value for key, value in env.context.items() if not key.startswith(("default_", "search_default_"))
    }
    context = {**inherited, "uid": env.uid, **_active(records), **button_context}
    own = opened.get("context") or {}
    if isinstance(own, str):
        own = env["ai.location.filter"]._evaluate(own, context)
    return json.loads(json.dumps({**opened, "context": context | own}, default=json_default))


def stored_action(env: api.Environment, button: Button) -> Json:
    # sudo: the web client loads a button's action with sudo too; running it checks the user's rights
    actions = env["ir.actions.actions"].sudo()
    found = actions.browse(int(button.name)) if button.name.isdecimal() else actions.env.ref(button.name)
    return actions.env[found.type].browse(found.id)._get_action_dict()


def is_dialog(env: api.Environment, action: Json | None) -> bool:
    """Whether it asks something that one of its own buttons answers. Any other action only shows something."""
    if not action or action["type"] != WINDOW or action.get("target") != "new":
        return False
    if [kind for _id, kind in action.get("views") or ()][:1] != ["form"]:
        return False
    arch = View.form(env(context=action["context"]), action["res_model"], form_view_id(action)).arch
    return any(map(confirms, arch.buttons)) and not arch.has_save_button


def confirms(button: Button) -> bool:
    return button.is_in_footer and button.type == "object" and not button.is_dismissal


def form_view_id(action: Json) -> int | None:
    return next((id_ for id_, kind in action.get("views") or () if kind == "form"), None) or None


def _active(records: BaseModel) -> Json:
    return {"active_model": records._name, "active_id": records[:1].id, "active_ids": records.ids}
