from typing import Any

from odoo.fields import Domain

from ....core.flow import Json, ToolError
from ....core.location.screen import Screen
from ....core.paths import Path, resolve
from ....core.schema import FieldInfo
from ....core.tools.arguments import QueryArguments
from ....core.tools.context import ToolContext
from ...location.records.access import Access
from ...location.records.domains import MAX_VALUES, conjuncts, parse_domain, paths, to_list
from .checking import Checker
from .remarks import Remarks
from .stock import StockContext
from .terms import Terms

MAX_COMPUTED_ROWS = 5000


class Rows:
    """The rows that a call is about: its scope and its filter, as one domain that the database can run."""

    def __init__(self, access: Access, arguments: QueryArguments, context: ToolContext, corrects: bool = False) -> None:
        self.access = access
        self.model = access.require(arguments.model)
        self.screen = context.screen_of(self.model.name)
        self.remarks = Remarks()
        self.checker = Checker(access, self.remarks, corrects)
        self.stock = StockContext(self.checker, self.model, parse_domain(arguments.domain))
        self.terms = [Terms(access).apply(name, self.model) for name in dict.fromkeys(arguments.terms)]
        self.asked = self.checker.check(self.model, self.stock.filter)
        self.filter = Domain.AND([self.asked, *(term.domain for term in self.terms)])
        self.is_scope_chosen = bool(arguments.scope)
        self.scope = arguments.scope or self._default_scope()
        self.context = self.screen.view_context if self.screen and self.scope != "all" else {}
        self.lines = None  # the list field of the screen's model that holds these rows
        self.link = None  # or else, their link to it
        if self.scope != "all" and not self.screen and context.screen:
            self.lines = self._list_on(context.screen)
            self.link = None if self.lines else self._only_link_to(context.screen)
            self.screen = context.screen if self.lines or self.link else None
        self.context = self.context | self.stock.context
        self.records = access.env[self.model.name].with_context(**self.context)
        self.with_archived = arguments.include_archived or (corrects and self._asks_for_archived())
        self.within = self._visible(self._scope_domain())
        self.domain = to_list(access.guarded(self.model.name, self._for_database(self.within)))

    def count(self, limit: int | None = None) -> int:
        return self.records.search_count(self.domain, limit=limit)

    def is_large(self) -> bool:
        """Whether there are more than ``load`` takes."""
        return self.count(MAX_COMPUTED_ROWS + 1) > MAX_COMPUTED_ROWS

    def has_rows_in(self, other_scope: Domain) -> bool:
        return bool(self.records.search_count(self._for_database(self._visible(other_scope)), limit=1))

    def groupable(self, dotted: str) -> Path | None:
        """None where the user may not read the path, or the database cannot group by it."""
        try:
            path = resolve(self.access.schema, self.model, dotted)
        except ToolError:
            return None
        return path if all(step.groupable for step in path.steps) else None

    def load(self, reason: str, domain: list | None = None) -> Any:
        """All the rows, for work that has to be done in Python."""
        records = self.records.search(self.domain if domain is None else domain, limit=MAX_COMPUTED_ROWS + 1)
        if len(records) > MAX_COMPUTED_ROWS:
            raise ToolError(
                f"The database cannot filter, order or group by {reason}, so that is done row by row, for at most "
                f"{MAX_COMPUTED_ROWS} rows. Narrow the domain with stored fields, or use odoo_analyze. "
                "For amounts due and for stock, use odoo_report."
            )
        return records

    def summary(self) -> Json:
        notes = self.remarks.notes
        return {"scope": self.scope, **({"notes": notes} if notes else {})}

    def _visible(self, scope: Domain) -> Domain:
        scope &= self.access.hidden_documents(self.model)
        return scope & _any_state(self.records) if self.with_archived else scope

    def _asks_for_archived(self) -> bool:
        for condition in self.filter.iter_conditions():
            field = self.model.fields.get(condition.field_expr)
            values = condition.value if isinstance(condition.value, list) else [condition.value]
            if field and condition.operator in ("=", "in") and any(key in values for key in field.hint.archived_if):
                return True
        return False

    def _default_scope(self) -> str:
        if not self.screen:
            return "all"
        # A form has one row, so a filter there can only be about the others.
        is_about_others = self.screen.view_type == "form" and (self.filter or not self.screen.record_id)
        return "all" if is_about_others else "screen"

    def _scope_domain(self) -> Domain:
        if self.scope == "all":
            return Domain.TRUE
        if not (screen := self.screen):
            raise ToolError(f'The screen does not show {self.model.name}. Use scope "all", with a domain.')
        if not self.lines and not self.link:
            return self._shown(screen, self.records)
        parents = self.access.env[screen.model].with_context(**screen.view_context)
        shown = self._shown(screen, parents)
        # Under "any", Odoo hides no archived record by itself.
        active = parents._active_name
        if active and active not in paths(shown) and parents.env.context.get("active_test", True):
            shown &= Domain(active, "=", True)
        if not self.lines:
            return Domain(self.link, "any", shown)
        field = parents._fields[self.lines.name]
        return field.get_comodel_domain(parents) & Domain(field.inverse_name, "any", shown)

    def _list_on(self, screen: Screen) -> FieldInfo | None:
        if not (parent := self.access.schema(str(screen.model))):
            return None
        layout = self.access.env["ai.schema"]._layout(parent, screen.views)
        for name in (*layout.lines, *layout.ranked):
            field = self.access.env[parent.name]._fields[name]
            link = self.model.fields.get(getattr(field, "inverse_name", None) or "")
            if field.comodel_name == self.model.name and link and link.relation == parent.name and link.searchable:
                return parent.fields[name]
        return None

    def _only_link_to(self, screen: Screen) -> str | None:
        """With several links to the screen's model, nothing says which is meant."""
        if not self.access.schema(str(screen.model)):
            return None
        links = [field for field in self.model.fields.values() if field.relation == screen.model]
        names = [field.name for field in links if field.type == "many2one" and field.stored]
        return names[0] if len(names) == 1 else None

    def _shown(self, screen: Screen, records: Any) -> Domain:
        if screen.record_id:
            return Domain("id", "in", [screen.record_id]) & _any_state(records)
        if self.scope == "selection" and not screen.all_selected:
            if not 0 < len(screen.selected_ids) <= MAX_VALUES:
                raise ToolError(f'Scope "selection" needs 1 to {MAX_VALUES} ticked rows. Use scope "screen", or ask.')
            return Domain("id", "in", screen.selected_ids) & _any_state(records)
        if screen.search_domain is None:
            raise ToolError(
                'The filter of this screen is unknown. Use scope "all" with a domain, and tell the user so.'
            )
        return parse_domain(screen.search_domain)

    def _mentions_active(self, domain: Domain) -> bool:
        return self.records._active_name in paths(domain)

    def computed(self, domain: Domain) -> list[str]:
        """The paths in a part of the filter that SQL cannot test."""
        return [name for name in paths(domain) if not self._is_searchable(name)]

    def _is_searchable(self, dotted: str) -> bool:
        return all(step.searchable for step in resolve(self.access.schema, self.model, dotted).steps)

    def _for_database(self, within: Domain) -> Domain:
        """Replace each condition that SQL cannot test by the ids that pass it, among the rows that the rest leaves."""
        computed = self.computed(self.filter)
        if not computed:
            return within & self.filter
        stored = [term for term in conjuncts(self.filter) if not self.computed(term)]
        if self._mentions_active(self.filter):
            stored.append(_any_state(self.records))
        candidates = self.load(computed[0], to_list(Domain.AND([within, *stored])))

        def as_ids(condition: Domain) -> Domain:
            if not self.computed(condition):
                return condition
            return Domain("id", "in", candidates.filtered_domain(condition).ids)

        return within & self.filter.map_conditions(as_ids)


def _any_state(records: Any) -> Domain:
    """Odoo hides archived records unless the domain mentions the field."""
    return Domain(records._active_name, "in", [True, False]) if records._active_name else Domain.TRUE
