import logging
from typing import Any

from odoo import models, tools
from odoo.exceptions import UserError
from odoo.fields import Binary, Domain

from ..core.flow import Json
from ..core.location.ranking import VIEW_WEIGHTS, Layout, read_layout
from ..core.location.screen import Views
from ..core.schema import FieldInfo, ModelInfo
from ..core.secrets import PERSONNEL_MODELS, TEXT_TYPES, is_secret_field, is_secret_model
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

    @tools.ormcache("model")
    def _open_documents(self, model: str) -> Domain:
        """For records that can belong to any model, such as messages and files: those of what SAM may speak of."""
        owners = [field for field in self.env[model]._fields.values() if field.type == "many2one_reference"]
        if not (columns := [field.model_field for field in owners if field.store]):
            return Domain.TRUE
        is_file = model == "ir.attachment"
        concrete = [other for other in self.env.registry.values() if not other._abstract]
        denied = [other._name for other in concrete if self._is_denied(other._name) or (is_file and other._transient)]
        domain = Domain.AND(Domain(column, "not in", sorted(denied)) for column in columns)
        if not is_file:
            return domain
        # The attachment behind a file field is that field's value. A picture's many sizes are left out.
        holders = [field for other in concrete for field in other._fields.values() if type(field) is Binary]
        shown = {field.name for field in holders} - {field.name for field in holders if self._is_hidden(field)}
        return domain & Domain("res_field", "in", [False, *sorted(shown)])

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
        if field.search and not field.compute and self._has_exclusions(field.model_name):
            return True  # it only searches other fields, and nothing says which
        return any(map(self._is_listed, self._text_sources(field)))

    @tools.ormcache("model")
    def _has_exclusions(self, model: str) -> bool:
        """Whether one of its fields is excluded, or is a copy of one or text made from one."""
        if not (excluded := self.env["ai.exclusion"]._excluded()):
            return False
        own = self.env[model]._fields.values()
        fields = {*own, *(source for field in own for source in self._text_sources(field))}
        return any((field.model_name, field.name) in excluded for field in fields)

    def _text_sources(self, field: Any) -> set[Any]:
        """The fields that a text or a copy is made from, also by way of other texts and copies."""
        sources: set[Any] = set()
        waiting = [field]
        while waiting:
            text = waiting.pop()
            if text.type not in TEXT_TYPES and not text.related:
                continue
            paths = [self._follow(text.model_name, path) for path in self._source_paths(text)]
            waiting += {steps[-1] for steps in paths if steps} - sources
            waiting += {step for steps in paths for step in steps if step.related} - sources
            sources.update(step for steps in paths for step in steps)
        return sources

    def _source_paths(self, field: Any) -> list[str]:
        if field.related:
            return [field.related]
        paths: list[Any] = list(self.env.registry.field_depends[field])
        if field.name != "display_name":
            return paths
        records = self.env[field.model_name]
        # A search by name tests more than the name shows, such as a contact's email and tax id.
        paths += [records._rec_name or "id", *(records._rec_names_search or ())]
        # What a name takes from a link is that record's name.
        links = {path: steps[-1] for path in paths if (steps := self._follow(field.model_name, path))}
        links = {path: link for path, link in links.items() if link.relational}
        return paths + [f"{path}.{self.env[link.comodel_name]._rec_name}" for path, link in links.items()]

    def _is_listed(self, field: Any) -> bool:
        excluded = self.env["ai.exclusion"]._excluded()
        return (
            is_secret_field(field.name, field.type)
            or field.name in getattr(self.env[field.model_name], "_hidden_from_sam", ())
            or (field.model_name, field.name) in excluded
            # The same link, seen from its other end.
            or (field.type == "one2many" and (field.comodel_name, field.inverse_name or "") in excluded)
            or (field.relational and self._is_denied(field.comodel_name))
        )

    def _is_private(self, field: Any) -> bool:
        """Odoo's HR apps reserve a person's private and pay details for their officers, field by field."""
        if field.related and any(map(self._is_private, self._follow(field.model_name, field.related)[-1:])):
            return True
        return field.model_name in PERSONNEL_MODELS and bool(field.groups)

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
            is_private=self._is_private(field),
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
        digits = (
            (field._digits, getattr(field.base_field, "_min_display_digits", None)) if field.type == "float" else ()
        )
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
