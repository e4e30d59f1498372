"""Figures that are computed rightly, but are not what their field's name suggests. The user is told too."""

from collections.abc import Collection, Iterable

from odoo import fields
from odoo.fields import Domain
from odoo.orm.domains import DomainCondition

from ....core.schema import FieldInfo
from ....core.text import to_json
from ....core.tools.hints import UNREAL_STATES, Condition
from ...location.records.domains import paths
from .rows import Rows


class Pitfalls:
    """``tested`` has the paths that an analysis tests or groups by in its SQL, or that a result is told apart by."""

    def __init__(self, rows: Rows, tested: Collection[str] = ()) -> None:
        self.rows = rows
        self.env = rows.records.env
        self.tested = tested
        self.domain = Domain(rows.domain, internal=True)

    def review(self, shown: Iterable[FieldInfo], added: Collection[FieldInfo] = ()) -> None:
        own = self.rows.model.fields
        filtered = [own[name] for name in paths(self.rows.filter) if name in own]
        for field in (*shown, *filtered):
            if field.hint.is_online_only:
                caution = self.env._("%s has only online payments, not those that were registered.", field.label)
                self.rows.remarks.add(f"{field.name}: {field.hint.note}", caution)
            if field.hint.dated_by and self._asks_about_the_past(field.hint.dated_by):
                caution = self.env._("%s is what is open today, not what was open at an earlier date.", field.label)
                self.rows.remarks.add(f"{field.name} is today's. Payments since then are taken off already.", caution)
        if self.rows.scope != "all" and not self.rows.filter and not added:
            return  # these are the very rows that the user is looking at
        for field in own.values():
            if counts_if := _counts_if(field):
                self._review_unreal_rows(field, counts_if)

    def review_sums(self, added: Collection[FieldInfo]) -> None:
        """Not for the total under a list, which is plainly that of its rows."""
        if not any(field.currency_field or field.hint.currency for field in added):
            return
        for field in self.rows.model.fields.values():
            if field.hint.offsets:
                self._review_offsets(field)

    def _asks_about_the_past(self, dates: Collection[str]) -> bool:
        today = str(fields.Date.context_today(self.rows.records))
        bounds = [term for term in self.rows.filter.iter_conditions() if term.operator in ("<", "<=")]
        is_bounded = any(term.field_expr in dates and str(term.value) < today for term in bounds)
        return is_bounded or any(name in dates for name in self.tested)

    def _review_unreal_rows(self, field: FieldInfo, counts_if: Condition) -> None:
        """Quotations among orders, drafts among journal items, and the customers' and vendors' side among quants."""
        path = self.rows.groupable(counts_if[0])
        if not path or self._is_chosen_by(field):
            return
        if self.rows.screen and self.rows.screen.record_id and self.rows.scope != "all":
            return
        others = self.rows.records._read_group(self.domain & ~Domain(*counts_if), [path.name])
        if labels := [path.field.selection[key] for (key,) in others if key in path.field.selection]:
            advice = field.hint.note or "Unless the user means those too, leave them out."
            self.rows.remarks.add(
                f"This includes rows whose {path.name} is {' or '.join(labels)}. {advice}",
                self.env._(
                    "This includes rows whose %(field)s is %(values)s.",
                    field=path.field.label,
                    values=", ".join(labels),
                ),
            )

    def _review_offsets(self, field: FieldInfo) -> None:
        """A sum of invoices without their credit notes, which the screen's filter may leave out unnoticed."""

        def of_any_kind(term: DomainCondition) -> Domain:
            return Domain.TRUE if term.field_expr.rpartition(".")[2] == field.name else term

        def has_rows(domain: Domain, kind: str) -> bool:
            return bool(self.rows.records.search_count(domain & Domain(field.name, "=", kind), limit=1))

        left_out = self.domain.map_conditions(of_any_kind) & ~self.domain
        for kind, offset in field.hint.offsets:
            if has_rows(self.domain, kind) and has_rows(left_out, offset):
                self.rows.remarks.add(
                    f"Rows whose {field.name} is {offset} match too, and are not taken off. For a net figure, such as "
                    f'revenue or what is owed, use scope "all" with {field.name} in {to_json([kind, offset])}.',
                    self.env._(
                        "Rows whose %(field)s is %(value)s are left out, so this is no net figure.",
                        field=field.label,
                        value=field.selection[offset],
                    ),
                )

    def _is_chosen_by(self, field: FieldInfo) -> bool:
        """To leave out the cancelled orders is not to ask for the quotations."""
        naming = [term for term in self.rows.filter.iter_conditions() if term.operator not in ("!=", "not in")]
        chosen = [*(name for term in naming for name in paths(term)), *self.tested]
        return any(name.partition(".")[0] == field.name or name.endswith(".state") for name in chosen)


def _counts_if(field: FieldInfo) -> Condition | None:
    if field.hint.counts_if or field.name != "state":
        return field.hint.counts_if
    unreal = [key for key in field.selection if key in UNREAL_STATES]
    return (field.name, "not in", unreal) if unreal else None
