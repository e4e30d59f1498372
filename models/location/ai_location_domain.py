from typing import Any

from odoo import api, fields, models
from odoo.exceptions import ValidationError
from odoo.tools import ormcache

from ...core.flow import Json
from ...core.location.detection import GENERIC
from ...core.location.screen import DomainSpec
from ...core.text import split_names

DATA_TOOLS = (
    "odoo_schema, odoo_search, odoo_read, odoo_aggregate, odoo_analyze, odoo_report, "
    "odoo_history, odoo_find, odoo_attachment, odoo_remember, odoo_schedule, odoo_view, odoo_change"
)


class AiLocationDomain(models.Model):
    """Models are named in text, not linked, so that a domain can mention apps that are not installed."""

    _name = "ai.location.domain"
    _inherit = ["ai.cached.mixin"]
    _description = "SAM Domain"
    _order = "sequence, id"

    name = fields.Char(required=True, translate=True)
    key = fields.Char(required=True)
    active = fields.Boolean(default=True)
    sequence = fields.Integer(default=10, help="Where two domains match equally well, the first wins.")
    description = fields.Char()
    guidance = fields.Text(help="Facts about this area that the language model should know. Sent with every message.")
    starters = fields.Text(translate=True, help="Questions that the panel suggests, one a line.")
    context_flags = fields.Char(help="Keys of the screen's context that select this domain.")
    menu_words = fields.Char(translate=True, help="Select this domain on a screen without a model.")
    model_patterns = fields.Char(help="Further models that select this domain, such as sale.*")
    primary_models = fields.Char(help="Select this domain, and are described to the language model.")
    catalog_models = fields.Char(string="Catalogue Models", help="Short lists, such as stages, that are sent by name.")
    related_models = fields.Char(help="Their main fields are described too.")
    tools = fields.Char(default=DATA_TOOLS)
    flow = fields.Char(default="assistant", required=True)
    own_records_only = fields.Boolean(help="The data tools read only records of the models named here.")
    group = fields.Char("Only for Group", help="The XML id of a group. Other users never get this domain.")
    shipped = fields.Json(copy=False, readonly=True, help="What SAM's data files last said, to tell edits by.")

    _key_unique = models.Constraint("UNIQUE (key)", "Another domain has this key.")

    @api.constrains("tools", "flow")
    def _check_extensions(self) -> None:
        for domain in self:
            wanted = [f"ai.flow.{domain.flow}", *(f"ai.tool.{name}" for name in split_names(domain.tools))]
            if missing := [name for name in wanted if name not in self.env]:
                raise ValidationError(self.env._("No installed addon provides %s.", ", ".join(missing)))

    def _load_records_create(self, vals_list: list[Json], *args: Any, **kwargs: Any) -> Any:
        return super()._load_records_create([self._with_shipped(values) for values in vals_list], *args, **kwargs)

    def _load_records_write(self, values: Json, *args: Any, **kwargs: Any) -> None:
        """An upgrade renews each field of SAM's own domains that still has the value it came with."""
        values, english = self._with_shipped(values), self.with_context(lang="en_US")
        if "shipped" in values:
            values = {name: value for name, value in values.items() if not english._is_edited(name)}
        return super()._load_records_write(values, *args, **kwargs)

    def _with_shipped(self, values: Json) -> Json:
        if self.env.context.get("install_module") != "ai_sam_base":
            return values
        values = {"tools": DATA_TOOLS, **values}
        return {**values, "shipped": values}

    def _is_edited(self, name: str) -> bool:
        if name == "shipped":
            return False
        original = self.default_get([name]) | (self.shipped or {})
        return (self[name] or False) != (original.get(name) or False)

    @ormcache("self.env.lang", "self.env['ai.schema']._groups()")
    def _specs(self) -> dict[str, DomainSpec]:
        domains = self.search([("active", "=", True)])
        specs = {one.key: one._spec() for one in domains if not one.group or self.env.user.has_group(one.group)}
        return {GENERIC: DomainSpec(GENERIC, "Odoo", tools=split_names(DATA_TOOLS)), **specs}

    def _spec(self) -> DomainSpec:
        def installed(text: str) -> tuple[str, ...]:
            return tuple(model for model in split_names(text) if model in self.env)

        words = split_names(self.menu_words) + split_names(self.with_context(lang="en_US").menu_words)
        return DomainSpec(
            key=self.key,
            name=self.name,
            description=self.description or "",
            guidance=" ".join((self.guidance or "").split()),
            starters=tuple(filter(None, map(str.strip, (self.starters or "").splitlines()))),
            context_flags=split_names(self.context_flags),
            menu_words=tuple(dict.fromkeys(words)),
            model_patterns=split_names(self.model_patterns),
            primary_models=installed(self.primary_models),
            catalog_models=installed(self.catalog_models),
            related_models=installed(self.related_models),
            tools=tuple(name for name in split_names(self.tools) if f"ai.tool.{name}" in self.env),
            flow=self.flow if f"ai.flow.{self.flow}" in self.env else "assistant",
            own_records_only=self.own_records_only,
        )
