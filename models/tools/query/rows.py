from typing import Any

from odoo.fields import Domain

from ....core.flow import Json, ToolError
from ....core.location.screen import Screen
from ....core.paths import resolve
from ....core.schema import FieldInfo
from ....core.tools.arguments import QueryArguments
from ....core.tools.context import ToolContext
from ...location.records.access import Access
from ...location.records.domains import MAX_VALUES, children, parse_domain, paths, to_list
from .checking import Checker

MAX_COMPUTED_ROWS = 5000
NARROWED = "Covers only the records that this user can see; others may exist."


class Rows:
    """The rows that a call is about: its scope and its filter, as one domain that the database can run."""

    def __init__(self, access: Access, arguments: QueryArguments, context: ToolContext) -> None:
        self.access = access
        self.model = access.require(arguments.model)
        self.screen = context.screen_of(self.model.name)
        self.filter = Checker(access).check(self.model, parse_domain(arguments.domain))
        self.scope = arguments.scope or self._default_scope()
        self.context = self.screen.view_context if self.screen and self.scope != "all" else {}
        self.lines = None  # the list field of the screen's model that holds these rows
        if self.scope != "all" and not self.screen and context.screen:
            self.lines = self._list_on(context.screen)
            self.screen = context.screen if self.lines else None
        self.records = access.env[self.model.name].with_context(**self.context)
        self.with_archived = arguments.include_archived
        self.notes = [NARROWED] if is_narrowed(self.records) else []
        within = self._scope_domain() & access.hidden_documents(self.model)
        if self.with_archived:
            within &= _any_state(self.records)
        self.domain = to_list(self._for_database(within))

    def count(self) -> int:
        return self.records.search_count(self.domain)

    def load(self, reason: str, domain: list | None = None) -> Any:
        """All the rows, for work that has to be done in Python."""
        records = self.records.search(self.domain if domain is None else domain, limit=MAX_COMPUTED_ROWS + 1)
        if len(records) > MAX_COMPUTED_ROWS:
            raise ToolError(
                f"{reason} is not stored and is computed row by row, for at most {MAX_COMPUTED_ROWS} rows. "
                "Narrow the domain with stored fields first."
            )
        note = f"{reason} is not stored: computed for all {len(records)} rows (limit {MAX_COMPUTED_ROWS})."
        self.notes.append(note)
        return records

    def summary(self) -> Json:
        notes = self.notes + self._archived_note()
        return {"scope": self.scope, **({"notes": notes} if notes else {})}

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
        if not self.lines:
            return self._shown(screen, self.records)
        parents = self.access.env[screen.model].with_context(**screen.view_context)
        field, shown = parents._fields[self.lines.name], self._shown(screen, parents)
        # Under "any", Odoo hides no archived record by itself.
        active = parents._active_name
        if active and active not in paths(shown) and parents.env.context.get("active_test", True):
            shown &= Domain(active, "=", True)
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

    def _computed(self, domain: Domain) -> list[str]:
        """The paths in a part of the filter that SQL cannot test."""
        return [name for name in paths(domain) if not self._is_searchable(name)]

    def _is_searchable(self, dotted: str) -> bool:
        return all(step.searchable for step in resolve(self.access.schema, self.model, dotted).steps)

    def _for_database(self, within: Domain) -> Domain:
        """Replace each condition that SQL cannot test by the ids that pass it, among the rows that the rest leaves."""
        computed = self._computed(self.filter)
        if not computed:
            return within & self.filter
        is_conjunction = getattr(self.filter, "OPERATOR", None) == "&"
        stored = [term for term in children(self.filter) if is_conjunction and not self._computed(term)]
        if self._mentions_active(self.filter):
            stored.append(_any_state(self.records))
        candidates = self.load(computed[0], to_list(Domain.AND([within, *stored])))

        def as_ids(condition: Domain) -> Domain:
            if not self._computed(condition):
                return condition
            return Domain("id", "in", candidates.filtered_domain(condition).ids)

        return within & self.filter.map_conditions(as_ids)

    def _archived_note(self) -> list[str]:
        active = self.records._active_name
        if not active or not self.filter or not self.records.env.context.get("active_test", True):
            return []
        if self._mentions_active(Domain(self.domain, internal=True)) or self._computed(self.filter):
            return []
        found = self.records.search_count(Domain(self.domain) & Domain(active, "=", False), limit=1)
        return ["Archived records match too and are left out. Pass include_archived to get them."] if found else []


def is_narrowed(records: Any) -> bool:
    # Messages, activities and attachments follow the rights on their documents in code, without a rule.
    follows_document = any(field.type == "many2one_reference" for field in records._fields.values())
    return follows_document or not records.env["ir.rule"]._compute_domain(records._name, "read").is_true()


def _any_state(records: Any) -> Domain:
    """Odoo hides archived records unless the domain mentions the field."""
    return Domain(records._active_name, "in", [True, False]) if records._active_name else Domain.TRUE
