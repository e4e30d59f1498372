from dataclasses import replace
from typing import Any

from lxml import etree

from odoo import models, tools

from ...core.flow import Json
from ...core.schema import FieldInfo
from ...core.tools.hints import Hint
from ..ai_cached_mixin import METADATA_CACHE


class AiSchema(models.AbstractModel):
    """Only the views know that a float of 0.15 is shown as 15%."""

    _inherit = "ai.schema"

    def _field_info(self, records: models.BaseModel, name: str, described: Json, hints: dict[str, Hint]) -> FieldInfo:
        info, field = super()._field_info(records, name, described, hints), records._fields[name]
        if field.type != "float":
            return info
        if self._is_fraction(records, name):
            return replace(info, is_share=True, is_fraction=True)
        # A name says too little: a computed "percentage" is often a fraction that no view shows.
        is_share = field.store and ("%" in (field.string or "") or name.endswith("probability"))
        return replace(info, is_share=True) if is_share else info

    def _is_fraction(self, records: models.BaseModel, name: str) -> bool:
        field: Any = records._fields[name]
        if origin := field.related_field:
            return self._is_fraction(self.env[origin.model_name], origin.name)
        owners = self._fraction_owners().get(name)
        if not owners:
            return False
        # A line's fields are in the views of its document.
        links = [link for link in records._fields.values() if getattr(link, "ondelete", None) == "cascade"]
        return bool(owners & {records._name, *(link.comodel_name for link in links)})

    @tools.ormcache(cache=METADATA_CACHE)
    def _fraction_owners(self) -> dict[str, set[str]]:
        """By field, the models whose views show it with the percentage widget."""
        domain = [("model", "!=", False), ("arch_db", "like", "percentage")]
        owners: dict[str, set[str]] = {}
        # sudo: ordinary users cannot search views; only the names of fields are taken from them
        for view in self.env["ir.ui.view"].sudo().with_context(lang=None).search_fetch(domain, ["model", "arch_db"]):
            for name in etree.fromstring(view.arch_db.encode()).xpath("//field[@widget='percentage']/@name"):
                owners.setdefault(str(name), set()).add(view.model)
        return owners
