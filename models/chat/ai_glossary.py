from collections import defaultdict

from odoo import fields, models, tools

from ...core.chat.claims import Glossary
from ...core.names import stems
from ..ai_cached_mixin import METADATA_CACHE


class AiGlossary(models.AbstractModel):
    """The words by which an answer tells an amount from a quantity, and a quantity from a count."""

    _name = "ai.glossary"
    _description = "SAM Glossary"

    def _for_screen(self, model: str | None, title: str | None) -> Glossary:
        symbols = defaultdict(set)
        for currency in self.env["res.currency"].get_all_currencies().values():
            symbols[currency["symbol"]].add(currency["name"])
        records = self._documents()
        # "12 products" is a quantity as often as a count.
        if model and not model.startswith(("product.", "stock.")):
            records |= stems(title or "") - stems("product item sales")
        year = fields.Date.today().year
        return Glossary(
            dict(symbols), self._units(), records - self._units(), self._outgoing(), range(year - 5, year + 3)
        )

    def _outgoing(self) -> frozenset[str]:
        if "account.move" not in self.env:
            return frozenset()
        labels = dict(self.env["account.move"]._fields["move_type"]._description_selection(self.env))
        outgoing = stems(" ".join(labels[key] for key in ("in_invoice", "in_receipt", "out_refund")))
        incoming = stems(" ".join(labels[key] for key in ("out_invoice", "out_receipt")))
        return frozenset(word for word in outgoing - incoming if len(word) > 3)

    @tools.ormcache("self.env.lang", cache=METADATA_CACHE)
    def _units(self) -> frozenset[str]:
        if "uom.uom" not in self.env:
            return frozenset()
        # sudo: the names only serve to read the answer, and are never shown
        names = self.env["uom.uom"].sudo().with_context(active_test=False).search_fetch([], ["name"]).mapped("name")
        # Short ones, such as "in", are other words too.
        return frozenset(word for name in names if name.isalpha() and len(name) > 2 for word in stems(name))

    @tools.ormcache("self.env.lang", cache=METADATA_CACHE)
    def _documents(self) -> frozenset[str]:
        """What the records with a chatter are called: the order of "Sales Order"."""
        names = [name for name, model in self.env.registry.items() if "activity_ids" in model._fields]
        names = [name for name in names if not name.startswith("product.") and not self.env[name]._abstract]
        # sudo: ordinary users cannot read ir.model; the names only serve to read the answer
        labels = self.env["ir.model"].sudo().search_fetch([("model", "in", names)], ["name"]).mapped("name")
        return frozenset(word for label in labels for word in stems(label.split()[-1]))
