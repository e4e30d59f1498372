from typing import Any

from odoo import api, models

from ...core.flow import Json
from ...core.location import prompt
from ...core.location.detection import GENERIC
from ...core.location.screen import DomainSpec, Screen
from ...core.schema import ModelInfo
from ...core.text import estimate_tokens
from .records.read_only import LIVE_SECONDS, read_only

# The share of the budget kept for live text. It is fixed, so that the schema before it reads the same on every call.
LIVE_SHARE = 0.15
FORM_LIVE_SHARE = 0.3
DESCRIBED_LIVE_SHARE = 0.6
SCHEMA_HEADING = "### Models (field>linked model, [key=Label]; odoo_schema has the rest)"


class AiLocationIntrospector(models.AbstractModel):
    """Describes the screen that a user is on, with that user's rights. Internal users only."""

    _name = "ai.location.introspector"
    _description = "SAM Location Introspector"

    @api.model
    @api.readonly
    def introspect(self, context_data: Any = None) -> Json:
        return self._describe(self.env["ai.location.resolver"]._locate(context_data))

    @api.model
    @api.readonly
    def resolve_action_to_model(self, action_id: Any) -> Json | None:
        """``action_id`` may also be an XML id or a URL path."""
        env = self._env()
        action = env["ai.location.action"]._find(action_id)
        if not action or not env["ai.schema"]._is_readable(action.model):
            return None
        return {"model": action.model, "name": action.name}

    @api.model
    @api.readonly
    def get_model_schema(self, model_name: Any) -> Json | None:
        env = self._env()
        if not (model := env["ai.schema"]._describe(model_name)):
            return None
        fields = [field.as_json() for field in model.fields.values()]
        return {"model": model.name, "label": model.label, **self.with_env(env)._size(model), "fields": fields}

    @api.model
    @api.readonly
    def get_domain_schemas(self, domain_key: Any) -> Json:
        """An unknown key gives the generic domain."""
        domain = self.with_env(self._env())._domain(domain_key)
        roles = ("primary_models", "catalog_models", "related_models")
        schemas = {role: list(filter(None, map(self.get_model_schema, getattr(domain, role)))) for role in roles}
        return {**schemas, "tools": list(domain.tools)}

    @api.model
    @api.readonly
    def format_schema_prompt(self, domain_key: Any) -> str:
        self = self.with_env(self._env())
        domain = self._domain(domain_key)
        stable, kept = self._stable_text(domain, Screen(), self._budget() * (1 - LIVE_SHARE))
        sizes = {name: self._size(self.env["ai.schema"]._describe(name)) for name in kept}
        counts = ", ".join(f"{name} {prompt.format_count(*size.values())}" for name, size in sizes.items())
        return "\n".join(filter(None, (stable, f"Tools: {', '.join(domain.tools)}", counts and f"Records: {counts}")))

    def _env(self, company_ids: list[int] | None = None) -> Any:
        return self.env["ai.sam.user"]._env(company_ids)

    def _domain(self, key: Any) -> DomainSpec:
        domains = self.env["ai.location.domain"]._specs()
        return domains[key if isinstance(key, str) and key in domains else GENERIC]

    def _budget(self) -> int:
        return int(self.env["ai.settings"]._number("prompt_budget"))

    def _size(self, model: ModelInfo) -> Json:
        with read_only(self.env, LIVE_SECONDS, [model.name]):
            count, capped = self.env["ai.location.counts"]._count(self.env[model.name], [])
        return {"record_count": count, "record_count_capped": capped}

    def _describe(self, screen: Screen) -> Json:
        self = self.with_env(self._env(screen.company_ids))
        domain, budget = self._domain(screen.domain), self._budget()
        stable, kept = self._stable_text(domain, screen, budget * (1 - self._live_share(screen)))
        with read_only(self.env, LIVE_SECONDS, [screen.model]):
            self.env["ai.location.counts"]._count_screen(screen)
            knowledge, capabilities = self.env["ai.location.knowledge"]._gather(screen)
            knowledge["catalogs"] = self.env["ai.location.counts"]._catalogs(domain)
        parts = prompt.live_parts(screen, knowledge, capabilities)
        return {
            "domain": domain.key,
            "location": screen.as_json(),
            "knowledge": {**knowledge, "fields_in_prompt": {model: list(names) for model, names in kept.items()}},
            "capabilities": capabilities,
            "prompt_section": f"{stable}\n{prompt.fit_parts(parts, budget - estimate_tokens(stable))}",
        }

    def _live_share(self, screen: Screen) -> float:
        if screen.model and screen.record_id and hasattr(self.env[screen.model], "_describe_for_sam"):
            return DESCRIBED_LIVE_SHARE
        if screen.unsaved:  # no tool can fetch what does not fit
            return DESCRIBED_LIVE_SHARE
        share = FORM_LIVE_SHARE if screen.view_type == "form" else LIVE_SHARE
        return share * self.env["ai.settings"]._profile().live_factor

    def _stable_text(self, domain: DomainSpec, screen: Screen, budget: float) -> tuple[str, dict[str, tuple[str, ...]]]:
        heading = prompt.heading(domain, with_guidance=estimate_tokens(domain.guidance) < budget / 3)
        filtered = {str(term[0]).partition(".")[0] for term in screen.search_domain or () if isinstance(term, list)}
        room = int(budget) - estimate_tokens(heading + SCHEMA_HEADING)
        schema = self.env["ai.location.outline"]._fit(domain, screen.model, screen.views, tuple(sorted(filtered)), room)
        return "\n".join([heading, SCHEMA_HEADING, schema.text] if schema.text else [heading]), schema.kept
