"""Conditions that say where and when stock is counted. Odoo takes these from the context, not from the domain."""

from datetime import datetime

from odoo import fields
from odoo.fields import Domain
from odoo.orm.domains import DomainCondition

from ....core.flow import Json, ToolError
from ....core.schema import FieldInfo, ModelInfo
from ...location.records.domains import conjuncts
from .checking import Checker
from .phrases import moment_text

MOMENT = FieldInfo("to_date", "datetime", "to_date")


class StockContext:
    def __init__(self, checker: Checker, model: ModelInfo, domain: Domain) -> None:
        self.checker = checker
        self.env = checker.access.env
        self.context: Json = {}
        self.words: list[str] = []
        hints = self.env["ai.schema"]._hints(model.name) if checker.corrects else {}
        rest = []
        for term in conjuncts(domain):
            name = getattr(term, "field_expr", "")
            key = hints[name].context_key if name in hints else None
            if not key or term.operator not in ("=", "in", "<=", "child_of") or not term.value:
                rest.append(term)
            elif key == MOMENT.name:
                self._set_moment(str(term.value))
            else:
                self._set_place(key, model, term)
        self.filter = Domain.AND(rest) if self.context else domain

    def _set_place(self, key: str, model: ModelInfo, term: DomainCondition) -> None:
        field, values = model.fields.get(term.field_expr), term.value
        if not field or not field.relation:
            raise ToolError(f"Access refused: {term.field_expr} of {model.name} is restricted. Tell the user so.")
        values = values if isinstance(values, list) else [values]
        ids = {id_ for value in values for id_ in self.checker.values(field, field.relation, value)}
        places = self.env[field.relation].with_context(active_test=False).search([("id", "in", list(ids))])
        if len(places) < len(ids):
            raise ToolError(f"That {field.relation} is not among those that this user can see.")
        self.context[key] = places.ids
        names = ", ".join(self.checker.access.name_of(place) or f"#{place.id}" for place in places)
        self.words.append(self.env._("stock in %s", names))
        self.checker.remarks.add(f"Quantities are for {names}. Products with none there are still listed.")

    def _set_moment(self, text: str) -> None:
        moment = self.checker.access.read_moment(MOMENT, text)
        if " " not in moment:
            moment = self.checker.access.read_moment(MOMENT, f"{moment} 23:59:59")
        self.context[MOMENT.name] = moment
        local = fields.Datetime.context_timestamp(self.env["base"], datetime.fromisoformat(moment))
        self.words.append(self.env._("stock at %s", moment_text(self.env, moment)))
        self.checker.remarks.add(f"Quantities are as of {local:%Y-%m-%d %H:%M}; free_qty uses today's reservations.")
