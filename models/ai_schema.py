import logging
from typing import Any

from odoo import models, tools
from odoo.exceptions import UserError

from ..core.flow import Json
from ..core.location.ranking import VIEW_WEIGHTS, Layout, read_layout
from ..core.location.screen import Views
from ..core.schema import FieldInfo, ModelInfo
from ..core.secrets import TEXT_TYPES, is_secret_field, is_secret_model
from ..core.tools.hints import COMPANY_CURRENCY, HINTS, Hint
from .ai_cached_mixin import METADATA_CACHE

_logger = logging.getLogger(__name__)

ATTRIBUTES = ("string", "help", "selection", "searchable", "sortable", "groupable", "required")


class AiSchema(models.AbstractModel):
    """The one place that decides which models and fields SAM may speak of, for prompts and tools alike."""

    _name = "ai.schema"
    _description = "SAM Schema"

    def _viewer(self) -> tuple:
        """All that a schema depends on, so that users with the same rights share cache entries."""
        return self.env.su, self._groups(), self.env.lang, self.env.company.id

    @tools.ormcache("self.env.uid")
    def _groups(self) -> frozenset[int]:
        return frozenset(self.env.user._get_group_ids())

    def _is_readable(self, model: Any) -> bool:
        if not isinstance(model, str) or model not in self.env or self.env[model]._abstract:
            return False
        return self.env[model].has_access("read")

    def _is_denied(self, model: str) -> bool:
        return is_secret_model(model) or (model, None) in self.env["ai.exclusion"]._excluded()

    def _describe(self, model: Any) -> ModelInfo | None:
        return self._describe_cached(model) if isinstance(model, str) and model in self.env else None

    @tools.ormcache("self._viewer()", "model", cache=METADATA_CACHE)
    def _describe_cached(self, model: str) -> ModelInfo | None:
        if not self._is_readable(model) or self._is_denied(model):
            return None
        records = self.env[model]
        described = records.fields_get(attributes=ATTRIBUTES)
        names = {name for name in described if name in records._fields and not self._is_hidden(records._fields[name])}
        hints = self._hints(model)
        infos = [self._field_info(records, name, described[name], hints) for name in described if name in names]
        # An amount whose currency is hidden could be neither labelled nor safely added.
        visible = {info.name: info for info in infos if info.currency_field in (None, *names)}
        return ModelInfo(model, self._label(model), visible, frozenset(records._fields.keys() - visible.keys()))

    def _hints(self, model: str) -> dict[str, Hint]:
        """What metadata does not say about the model's fields, by name. Addons extend it."""
        hints = dict(HINTS.get(model, {}))
        fields = self.env[model]._fields
        # A report's plain floats come in pairs: "price_total" and "price_total_currency".
        for name, field in fields.items() if "currency_id" in fields else ():
            twin = name.removesuffix("_currency")
            if field.type == "float" and twin != name and twin in fields:
                hints.setdefault(name, Hint(currency="currency_id"))
        return hints

    def _label(self, model: str) -> str:
        return self.env["ir.model"]._get(model).name or model

    @tools.ormcache("self._viewer()", cache=METADATA_CACHE)
    def _model_labels(self) -> dict[str, str]:
        # sudo: ordinary users cannot read ir.model; the list is cut to their rights below
        known = self.env["ir.model"].sudo().search_fetch([("transient", "=", False)], ["model", "name"])
        return {
            item.model: item.name for item in known if self._is_readable(item.model) and not self._is_denied(item.model)
        }

    @tools.ormcache("model", "name")
    def _may_show(self, model: str, name: str) -> bool:
        return not self._is_hidden(self.env[model]._fields[name])

    @tools.ormcache("model", "name")
    def _columns_behind(self, model: str, name: str) -> tuple[str, ...]:
        """The model's stored fields that this one is made of, at any remove."""
        fields, found, waiting = self.env[model]._fields, {name}, [name]
        while waiting:
            paths: list[Any] = list(self.env.registry.field_depends[fields[waiting.pop()]])
            sources = {path.partition(".")[0] for path in paths} & fields.keys()
            waiting += sources - found
            found |= sources
        return tuple(sorted(source for source in found if fields[source].store and fields[source].column_type))

    def _is_hidden(self, field: Any) -> bool:
        """Also a copy of a hidden field, or text made from one, such as a link that holds a token."""
        if self._is_listed(field):
            return True
        if field.related:
            return any(self._is_hidden(step) for step in self._follow(field.model_name, field.related))
        return any(map(self._is_listed, self._text_sources(field)))

    def _text_sources(self, field: Any) -> set[Any]:
        """The fields that a text is computed from, also by way of other texts."""
        sources: set[Any] = set()
        waiting = [field]
        while waiting:
            text = waiting.pop()
            if text.type not in TEXT_TYPES:
                continue
            paths: list[Any] = list(self.env.registry.field_depends[text])
            if text.name == "display_name":
                paths.append(self.env[text.model_name]._rec_name or "id")
            found = {step for path in paths for step in self._follow(text.model_name, path)[-1:]}
            waiting += found - sources
            sources |= found
        return sources

    def _is_listed(self, field: Any) -> bool:
        return (
            is_secret_field(field.name, field.type)
            or field.name in getattr(self.env[field.model_name], "_hidden_from_sam", ())
            or (field.model_name, field.name) in self.env["ai.exclusion"]._excluded()
            or (field.relational and self._is_denied(field.comodel_name))
        )

    def _follow(self, model: str, path: str) -> list[Any]:
        steps = []
        for name in path.split("."):
            if model not in self.env or name not in self.env[model]._fields:
                break
            steps.append(self.env[model]._fields[name])
            model = steps[-1].comodel_name
        return steps

    def _field_info(self, records: models.BaseModel, name: str, described: Json, hints: dict[str, Hint]) -> FieldInfo:
        field, hint = records._fields[name], hints.get(name, Hint())
        return FieldInfo(
            name=name,
            type=field.type,
            label=described.get("string") or name,
            help=described.get("help") or "",
            relation=field.comodel_name if field.relational else None,
            selection={str(key): str(label) for key, label in described.get("selection") or () if key is not False},
            currency_field=self._currency_field(records, field, hint),
            aggregator=field.aggregator,
            signed_twin=f"{name}_signed" if f"{name}_signed" in records._fields else None,
            stored=field.store,
            required=bool(described.get("required")),
            searchable=bool(described.get("searchable")),
            sortable=bool(described.get("sortable")),
            groupable=bool(described.get("groupable")),
            unit_field=hint.unit or self._unit_field(records, field),
            has_value=self._has_value(field),
            hint=hint,
        )

    def _has_value(self, field: Any) -> bool:
        if field.related and not field.store:
            return all(map(self._has_value, self._follow(field.model_name, field.related)))
        return bool(field.store or field.compute or field.search)

    def _unit_field(self, records: models.BaseModel, field: Any) -> str | None:
        if field.type != "float":
            return None
        if getattr(records._fields.get(f"{field.name}_unit"), "type", None) == "selection":
            return f"{field.name}_unit"
        # Reports give their quantities no precision.
        is_reported = not records._auto and {"qty", "quantity"} & set(field.name.split("_"))
        if field._digits != "Product Unit" and not is_reported:
            return None
        units = [other for other in records._fields.values() if other.type == "many2one"]
        units = [other for other in units if other.comodel_name == "uom.uom"]
        units.sort(key=lambda unit: (unit.name not in ("product_uom_id", "product_uom", "uom_id"), not unit.store))
        return units[0].name if units else None

    def _currency_field(self, records: models.BaseModel, field: Any, hint: Hint) -> str | None:
        if hint.currency:
            return None if hint.currency == COMPANY_CURRENCY else hint.currency
        if field.type == "monetary":
            return field.get_currency_field(records)
        # Unit prices are plain floats, as they have more decimals than their currency.
        digits = (field._digits, getattr(field, "_min_display_digits", None)) if field.type == "float" else ()
        return "currency_id" if "Product Price" in digits and "currency_id" in records._fields else None

    @tools.ormcache("self._viewer()", "model.name", "views", cache=METADATA_CACHE)
    def _layout(self, model: ModelInfo, views: Views = ()) -> Layout:
        """``views`` are the screen's own; the model's default views count too."""
        wanted = [view for view in views if view[1] in VIEW_WEIGHTS] + [(None, kind) for kind in VIEW_WEIGHTS]
        archs = (self._arch(model.name, view_id, view_type) for view_id, view_type in dict.fromkeys(wanted))
        return read_layout(model, [arch for arch in archs if arch])

    def _arch(self, model: str, view_id: int | None, view_type: str) -> str | None:
        # A generated form lists every field, which says nothing about them.
        # sudo: ordinary users cannot search views
        if not view_id and view_type == "form" and not self.env["ir.ui.view"].sudo().default_view(model, view_type):
            return None
        try:
            return self.env[model].get_view(view_id, view_type)["arch"]
        except (UserError, ValueError) as error:
            _logger.debug("No %s view for %s: %s", view_type, model, error)
            return None
