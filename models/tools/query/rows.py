from typing import Any

from odoo.fields import Domain

from ....core.domains import (
    MAX_VALUES,
    NESTING,
    TRUE,
    Condition,
    Group,
    Node,
    combine,
    conditions,
    parse_domain,
    to_list,
)
from ....core.flow import Json, ToolError
from ....core.tools.arguments import QueryArguments
from ....core.tools.checking import Checked, Checker
from ...location.records.access import Access

MAX_COMPUTED_ROWS = 5000
NARROWED = "Covers only the records that this user can see; others may exist."


class Rows:
    """The rows that a call is about: its scope and its filter, as one domain that the database can run."""

    def __init__(self, access: Access, arguments: QueryArguments, location: Json) -> None:
        self.access = access
        self.model = access.require(arguments.model)
        self.filter = Checker(access.schema, access).check(self.model, parse_domain(arguments.domain))
        self.scope = arguments.scope or self._default_scope(location)
        self.context = {} if self.scope == "all" else location["view_context"]
        self.records = access.env[self.model.name].with_context(**self.context)
        self.with_archived = arguments.include_archived
        self.notes = [NARROWED] if is_narrowed(self.records) else []
        hidden = parse_domain(list(access.hidden_documents(self.model)))
        nodes = [self._scope_node(location), hidden, self.filter, *([self._any_state()] if self.with_archived else [])]
        self.domain = to_list(self._for_database(combine("&", nodes)))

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

    def _default_scope(self, location: Json) -> str:
        if location["model"] != self.model.name:
            return "all"
        # A form has one row, so a filter there can only be about the others.
        is_about_others = location["view_type"] == "form" and (self.filter != TRUE or not location["record_id"])
        return "all" if is_about_others else "screen"

    def _scope_node(self, location: Json) -> Node:
        if self.scope == "all":
            return TRUE
        if location["model"] != self.model.name:
            raise ToolError(f'The screen does not show {self.model.name}. Use scope "all", with a domain.')
        if location["record_id"]:
            return self._these([location["record_id"]])
        if self.scope == "selection" and not location["all_selected"]:
            if not 0 < len(location["selected_ids"]) <= MAX_VALUES:
                raise ToolError(f'Scope "selection" needs 1 to {MAX_VALUES} ticked rows. Use scope "screen", or ask.')
            return self._these(location["selected_ids"])
        if location["search_domain"] is None:
            raise ToolError(
                'The filter of this screen is unknown. Use scope "all" with a domain, and tell the user so.'
            )
        return parse_domain(location["search_domain"])

    def _these(self, ids: list[int]) -> Node:
        return combine("&", [Condition("id", "in", ids), self._any_state()])

    def _any_state(self) -> Node:
        """Odoo hides archived records unless the domain mentions the field."""
        active = self.records._active_name
        return Condition(active, "in", [True, False]) if active else TRUE

    def _mentions_active(self, node: Node) -> bool:
        return any(condition.path == self.records._active_name for condition in conditions(node))

    def _for_database(self, node: Node) -> Node:
        """Replace each condition that SQL cannot test by the ids that pass it, among the rows that the rest leaves."""
        computed = [condition for condition in conditions(node) if _is_computed(condition)]
        if not computed:
            return node
        terms = node.children if isinstance(node, Group) and node.operator == "&" else (node,)
        stored = [term for term in terms if not any(map(_is_computed, conditions(term)))]
        stored += [self._any_state()] if self._mentions_active(node) else []
        return _substitute(node, self.load(computed[0].path, to_list(combine("&", stored))))

    def _archived_note(self) -> list[str]:
        active = self.records._active_name
        if not active or self.filter == TRUE or not self.records.env.context.get("active_test", True):
            return []
        if self._mentions_active(parse_domain(self.domain)) or any(map(_is_computed, conditions(self.filter))):
            return []
        found = self.records.search_count(Domain(self.domain) & Domain(active, "=", False), limit=1)
        return ["Archived records match too and are left out. Pass include_archived to get them."] if found else []


def is_narrowed(records: Any) -> bool:
    # Messages, activities and attachments follow the rights on their documents in code, without a rule.
    follows_document = any(field.type == "many2one_reference" for field in records._fields.values())
    return follows_document or not records.env["ir.rule"]._compute_domain(records._name, "read").is_true()


def _is_computed(condition: Condition) -> bool:
    if not isinstance(condition, Checked):
        return False
    nested = conditions(condition.value) if condition.operator in NESTING else ()
    return not all(step.searchable for step in condition.resolved.steps) or any(map(_is_computed, nested))


def _substitute(node: Node, candidates: Any) -> Node:
    if isinstance(node, Group):
        return Group(node.operator, tuple(_substitute(child, candidates) for child in node.children))
    return Condition("id", "in", candidates.filtered_domain(to_list(node)).ids) if _is_computed(node) else node
