import json
import logging
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from odoo import fields, models, tools
from odoo.exceptions import UserError
from odoo.fields import Domain
from odoo.tools import safe_eval

from ...core.flow import Json, ToolError
from ...core.location.screen import Action
from ...core.location.search_view import SearchItem, parse_search_view, period_ranges
from ...core.location.state import view_context
from ...core.schema import TO_MANY
from ..ai_cached_mixin import METADATA_CACHE
from .records.domains import parse_domain, to_list

_logger = logging.getLogger(__name__)


@dataclass
class Defaults:
    domain: list | None = None
    context: Json = field(default_factory=dict)
    facets: list[str] = field(default_factory=list)
    group_by: list[str] = field(default_factory=list)


class AiLocationFilter(models.AbstractModel):
    """Works out the filter that the web client would load for an action."""

    _name = "ai.location.filter"
    _description = "SAM Default Filters"

    def _defaults(self, action: Action, active_id: int | None, view_type: str | None) -> Defaults:
        if action.domains is None or action.model is None:
            return Defaults()
        try:
            return self._compute(action, active_id, view_type)
        except (ValueError, TypeError, LookupError, SyntaxError, NameError, UserError, ToolError) as error:
            _logger.debug("The filter of action %s is unknown: %s", action.id, error)
            return Defaults()

    def _compute(self, action: Action, active_id: int | None, view_type: str | None) -> Defaults:
        context = {**self.env.context, "uid": self.env.uid}
        if active_id:
            context |= {"active_id": active_id, "active_ids": [active_id]}
        for expression in action.contexts:
            context |= self._evaluate(expression, context)
        result = Defaults(context=context)
        nodes = [self._domain(expression, context) for expression in action.domains or ()]
        items = self._items(str(action.model), next(id_ for id_, kind in action.views if kind == "search"))
        favourite = self._favourite(action)
        nodes += self._use_favourite(favourite, result) if favourite else self._use_items(action, items, result)
        nodes += [node for item in items if (node := self._panel_node(action, item, context, view_type))]
        result.domain = to_list(Domain.AND(nodes))
        result.context = view_context(result.context)
        return result

    @tools.ormcache("self.env['ai.schema']._viewer()", "model", "view_id", cache=METADATA_CACHE)
    def _items(self, model: str, view_id: int | None) -> tuple[SearchItem, ...]:
        return parse_search_view(self.env["ai.schema"]._arch(model, view_id, "search") or "<search/>")

    def _favourite(self, action: Action) -> Any:
        filters = self.env["ir.filters"]
        own = [("model_id", "=", action.model), ("is_default", "=", True), ("user_ids", "in", [self.env.uid, False])]
        found = filters.search_fetch(filters._get_action_domain(action.window_id) + own, ["name", "domain", "context"])
        return found[-1:]

    def _use_favourite(self, favourite: Any, result: Defaults) -> list[Domain]:
        """A saved default replaces the action's default filters."""
        context = self._evaluate(favourite.context, result.context)
        group_by = context.get("group_by") or []
        result.context |= context
        result.facets, result.group_by = [favourite.name], [group_by] if isinstance(group_by, str) else group_by
        return [self._domain(favourite.domain, result.context)]

    def _use_items(self, action: Action, items: tuple[SearchItem, ...], result: Defaults) -> list[Domain]:
        groups: dict[int, list[tuple[str, Domain]]] = defaultdict(list)
        for item in items:
            value = item.kind != "panel" and result.context.get(f"search_default_{item.name}")
            if value and item.group_by and item.kind == "group_by":
                result.group_by.append(item.group_by)
            elif value:
                groups[item.group].append(self._facet(self.env[str(action.model)], item, value, result.context))
        result.facets = [" or ".join(label for label, _node in group) for group in groups.values()]
        return [Domain.OR([node for _label, node in group]) for group in groups.values()]

    def _facet(self, records: Any, item: SearchItem, value: Any, context: Json) -> tuple[str, Domain]:
        if item.kind == "field":
            return self._field_facet(records, item, value, context)
        context |= self._evaluate(item.attributes.get("context", "{}"), context)
        node = self._domain(item.attributes.get("domain", "[]"), context)
        label = item.attributes.get("string") or item.attributes.get("date") or item.name
        if item.kind == "filter":
            return label, node
        period, dates = self._period(item, value, context)
        return f"{label}: {period}", Domain.AND([dates, node])

    def _field_facet(self, records: Any, item: SearchItem, given: Any, context: Json) -> tuple[str, Domain]:
        target = records._fields[item.name]
        value = given[0] if isinstance(given, list) else given
        kind = item.attributes.get("widget", target.type)
        operator = item.attributes.get("operator", "ilike" if kind in ("char", "html", "text", *TO_MANY) else "=")
        if target.type in TO_MANY and isinstance(given, list):
            operator, value = "in", given
        text = str(value)
        if target.type == "many2one" or operator == "in":
            text = (
                " or ".join(self.env[target.comodel_name].search([("id", "in", value)]).mapped("display_name")) or text
            )
        label = f"{item.attributes.get('string') or target._description_string(self.env)}: {text}"
        if "filter_domain" in item.attributes:
            return label, self._domain(item.attributes["filter_domain"], {**context, "self": text, "raw_value": value})
        return label, parse_domain([(item.name, operator, value)])

    def _period(self, item: SearchItem, value: Any, context: Json) -> tuple[str, Domain]:
        is_named = isinstance(value, str) and value.lower() not in ("1", "true")
        options = (value if is_named else item.attributes.get("default_period", "month")).split(",")
        if custom := item.options.get(options[-1]):
            return custom["string"], self._domain(custom["domain"], context)
        ranges = period_ranges(options, fields.Date.context_today(self))
        name = item.attributes["date"]
        # Odoo reads a plain date in the user's time zone, also for a datetime field.
        nodes = [parse_domain([(name, ">=", str(start)), (name, "<", str(end))]) for start, end in ranges]
        return ", ".join(f"{start} to {end - timedelta(1)}" for start, end in ranges), Domain.OR(nodes)

    def _panel_node(self, action: Action, item: SearchItem, context: Json, view_type: str | None) -> Domain | None:
        value = item.kind == "panel" and context.get(f"searchpanel_default_{item.name}")
        if not value or view_type not in item.attributes["view_types"].split(","):
            return None
        if item.attributes.get("select") == "multi":
            return Domain(item.name, "in", value)
        target = self.env[str(action.model)]._fields[item.name]
        nested = target.type == "many2one" and item.attributes.get("hierarchize") not in ("0", "False")
        nested = nested and self.env[target.comodel_name]._parent_name in self.env[target.comodel_name]._fields
        return Domain(item.name, "child_of" if nested else "=", value)

    def _domain(self, expression: str, context: Json) -> Domain:
        return parse_domain(json.dumps(self._evaluate(expression, context), default=_serialise))

    def _evaluate(self, expression: str, context: Json) -> Any:
        """Only for expressions stored in actions, views and saved filters, with the names the web client offers."""
        today = fields.Date.context_today(self)
        names = {
            "context": context,
            "context_today": lambda: today,
            "current_date": str(today),
            "today": str(today),
            "datetime": safe_eval.datetime,
            "time": safe_eval.time,
            "relativedelta": safe_eval.dateutil.relativedelta.relativedelta,
            "has_group": self.env.user.has_group,
            "true": True,
            "false": False,
        }
        return safe_eval.safe_eval(expression.strip(), context | names)


def _serialise(value: object) -> str:
    if not isinstance(value, date):
        raise TypeError(f"{type(value).__name__} in a domain")
    return str(value)
