"""What records offer besides their form's buttons: above a list, and in the Action and Print menus."""

from dataclasses import replace

from lxml import etree

from odoo import api

from ....core.location.arch import Button, read_arch
from .view import View

DUPLICATE = "copy"


def list_buttons(env: api.Environment, model: str) -> list[Button]:
    # sudo: ordinary users cannot search views; each is then read with the user's own groups
    views = env["ir.ui.view"].sudo().search([("model", "=", model), ("type", "=", "list"), ("mode", "=", "primary")])
    archs = [read_arch(etree.fromstring(env[model].get_view(view.id, "list")["arch"])) for view in views]
    return [replace(button, is_in_menu=True) for arch in archs for button in arch.buttons if button.is_for_ticked_rows]


def menu_entries(env: api.Environment, model: str, menu: str) -> list[Button]:
    """Of the menu "action" or "report". Odoo leaves out those that are for other groups."""
    return [
        Button(
            name=str(action["id"]),
            label=action["name"],
            type="action",
            is_for_ticked_rows="list" in action["binding_view_types"].split(","),
            is_in_menu=True,
            only_reads=menu == "report",
        )
        for action in env["ir.actions.actions"].get_bindings(model).get(menu, ())
    ]


def offered(view: View) -> list[Button]:
    env, model = view.env, view.model
    buttons = [*list_buttons(env, model), *menu_entries(env, model, "action"), *menu_entries(env, model, "report")]
    if env[model].has_access("create") and view.arch.allows("create") and view.arch.allows("duplicate"):
        buttons.append(Button(DUPLICATE, env._("Duplicate"), "object", is_for_ticked_rows=True, is_in_menu=True))
    return buttons
