from collections.abc import Iterator
from dataclasses import replace

from odoo import models

from ...core.flow import Json, ToolResult
from ...core.parts import Cell, Column, Table
from ...core.tools.arguments import FindArguments
from ...core.tools.context import ToolContext
from ...core.tools.places import Place, best, read_settings

MAX_PLACES = 6


class AiToolOdooFind(models.AbstractModel):
    _name = "ai.tool.odoo_find"
    _inherit = ["ai.data.tool"]
    _description = "SAM Tool: Find"

    _purpose = "Find where in Odoo something is: menus and settings, by a few words."
    _arguments = FindArguments
    _uses_screen = False

    def _label(self, arguments: Json) -> str:
        return self.env._("Looking through the menus")

    def _run(self, arguments: FindArguments, context: ToolContext) -> ToolResult:
        places = best(arguments.search, self._places(), MAX_PLACES)
        data: Json = {"places": [self._as_json(place) for place in places]}
        if not places:
            settings = "" if self._may_configure() else " Settings are for administrators, and were not searched."
            data["notes"] = [f"Nothing that this user can open matches. Try Odoo's own word for it.{settings}"]
            return ToolResult(data)
        table = Table(
            type="table",
            columns=[Column(label=self.env._("Where"), is_number=False)],
            rows=[[Cell(text=place.path, url=place.url)] for place in places],
            totals=[],
            is_cut=False,
        )
        return ToolResult(data, links={place.path: place.url for place in places}, parts=[table])

    def _as_json(self, place: Place) -> Json:
        described = {"path": place.path, "url": place.url, "kind": place.kind}
        return described | ({"help": place.help} if place.help else {})

    def _may_configure(self) -> bool:
        return self.env["res.config.settings"].has_access("create")

    def _places(self) -> list[Place]:
        """In the user's language. A model may search in English all the same."""
        places = self._read_places()
        if (self.env.lang or "en_US").startswith("en"):
            return places
        english = self.with_context(lang="en_US")._read_places()
        return [
            replace(place, other_words=f"{place.other_words} {twin.steps[-1]} {twin.other_words}")
            for place, twin in zip(places, english, strict=True)
        ]

    def _read_places(self) -> list[Place]:
        menus = self.env["ir.ui.menu"].load_menus(False)
        return [*self._menus(menus, "root", ()), *self._settings()]

    def _menus(self, menus: dict, parent: int | str, steps: tuple[str, ...]) -> Iterator[Place]:
        for menu in (menus[id_] for id_ in menus[parent]["children"]):
            path = (*steps, menu["name"])
            if menu["action_id"]:
                address = menu["action_path"] or f"action-{menu['action_id']}"
                yield Place("menu", path, f"/odoo/{address}")
            yield from self._menus(menus, menu["id"], path)

    def _settings(self) -> list[Place]:
        if not self._may_configure():
            return []
        settings = self.env["res.config.settings"]
        labels = {name: field["string"] for name, field in settings.fields_get(attributes=["string"]).items()}
        return list(read_settings(settings.get_view(None, "form")["arch"], labels, self.env._("Settings")))
