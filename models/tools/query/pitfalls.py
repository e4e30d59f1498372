"""Figures that are computed rightly, but are not what their field's name suggests. The user is told too."""

from collections.abc import Collection, Iterable

from odoo import fields
from odoo.fields import Domain

from ....core.schema import FieldInfo
from ...location.records.domains import paths
from .rows import Rows


class Pitfalls:
    """``tested`` has the paths that an analysis tests or groups by in its SQL, or that an aggregate groups by."""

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
        for field in own.values() if added else ():
            if field.hint.counts_if:
                self._review_unreal_rows(field)

    def _asks_about_the_past(self, dates: Collection[str]) -> bool:
        today = str(fields.Date.context_today(self.rows.records))
        bounds = [term for term in self.rows.filter.iter_conditions() if term.operator in ("<", "<=")]
        is_bounded = any(term.field_expr in dates and str(term.value) < today for term in bounds)
        return is_bounded or any(name in dates for name in self.tested)

    def _review_unreal_rows(self, field: FieldInfo) -> None:
        """Drafts among journal items, and the customers' and vendors' side among quants."""
        assert field.hint.counts_if
        path = self.rows.groupable(field.hint.counts_if[0])
        chosen = [*paths(self.rows.filter), *self.tested]
        if not path or any(name.startswith(field.name) or name.endswith(".state") for name in chosen):
            return
        if self.rows.screen and self.rows.screen.record_id and self.rows.scope != "all":
            return
        others = self.rows.records._read_group(self.domain & ~Domain(*field.hint.counts_if), [path.name])
        if labels := [path.field.selection[key] for (key,) in others if key in path.field.selection]:
            self.rows.remarks.add(
                f"This adds rows whose {path.name} is {' or '.join(labels)}. {field.hint.note}",
                self.env._(
                    "This includes rows whose %(field)s is %(values)s.",
                    field=path.field.label,
                    values=", ".join(labels),
                ),
            )
