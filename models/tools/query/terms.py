"""Terms and saved filters as this user has them. Their domains are Odoo's own, and are taken to the letter."""

from dataclasses import dataclass
from functools import cached_property

from odoo.exceptions import UserError
from odoo.fields import Domain

from ....core.flow import ToolError
from ....core.paths import resolve
from ....core.schema import ModelInfo
from ....core.text import shorten, to_json
from ....core.tools.grouping import COUNT, parse_measure
from ....core.tools.terms import Meaning, Origin, named_in
from ...location.records.access import Access
from ...location.records.domains import NESTING, paths

MAX_LISTED = 20


@dataclass(frozen=True)
class AppliedTerm:
    """A term as it holds for one model."""

    meaning: Meaning
    domain: Domain
    measure: str


class Terms:
    def __init__(self, access: Access) -> None:
        self.access, self.env = access, access.env
        everyones = self.env["ai.sam.term"]._meanings()
        self.defined = [one for one in everyones if not one.user_ids or self.env.uid in one.user_ids]

    @cached_property
    def own(self) -> list[Meaning]:
        """With the saved filters. The first of two namesakes is the one that holds."""
        saved, uid = self.access.saved_filters, self.env.uid
        if uid not in saved:
            saved[uid] = self.env["ai.sam.term"]._saved_filters()
        return sorted([*self.defined, *saved[uid]], key=lambda one: (one.origin, not one.user_ids, -one.id))

    def named_in(self, text: str) -> list[Meaning]:
        """Of namesakes for one model, the one that holds. What the company teaches replaces what SAM came with."""
        kept: list[Meaning] = []
        for meaning in filter(self.is_usable, named_in(text, self.own)):
            if not any(other.is_called(meaning.name) and _replaces(other, meaning) for other in kept):
                kept.append(meaning)
        return kept

    def is_usable(self, meaning: Meaning) -> bool:
        try:
            self.check(meaning)
        except ToolError:
            return False
        return True

    def check(self, meaning: Meaning) -> Domain:
        """Its filter, if the user may see all that it speaks of."""
        if not meaning.model:
            return Domain.TRUE
        if not (model := self.access.schema(meaning.model)):
            raise ToolError(f"{meaning.model} cannot be read.")
        if meaning.measure and meaning.measure != COUNT:
            parse_measure(self.access.schema, model, meaning.measure)
        try:
            context = {**self.env.context, "uid": self.env.uid}
            domain = self.env["ai.location.filter"]._domain(meaning.domain or "[]", context)
            for path in paths(domain):
                resolve(self.access.schema, model, path)
            self._check_names(model, domain)
            domain.optimize(self.env[model.name])
        except (ValueError, TypeError, SyntaxError, NameError, LookupError, ArithmeticError, UserError) as error:
            raise ToolError(f"Its filter is not a domain: {shorten(error, 200)}") from None
        return domain

    def _check_names(self, model: ModelInfo, domain: Domain) -> None:
        """Odoo matches text against a link by several fields, such as a contact's email, and one may be hidden."""
        for condition in domain.iter_conditions():
            path = resolve(self.access.schema, model, condition.field_expr)
            if not path.field.relation:
                continue
            values = condition.value if isinstance(condition.value, list | tuple) else [condition.value]
            if condition.operator in NESTING:
                self._check_names(self.access.require(path.field.relation), Domain(condition.value))
            elif any(isinstance(value, str) for value in values) and self.access.by_name_alone(path, condition):
                raise ToolError(f"{path.name} cannot be searched by text. Use ids, or a field of it.")

    def apply(self, name: str, model: ModelInfo) -> AppliedTerm:
        called = [meaning for meaning in self.named_in(name) if meaning.is_called(name)]
        for meaning in sorted(called, key=lambda meaning: (not meaning.is_taught, meaning.model != model.name)):
            if applied := self.on(meaning, model):
                return applied
        if models := [str(meaning.model) for meaning in called if meaning.is_applicable]:
            raise ToolError(f"The term {name!r} is for {', '.join(dict.fromkeys(models))}, not for {model.name}.")
        if called:
            raise ToolError(f"The term {name!r} has only a meaning in words. Leave it out of terms, and query that.")
        here = [one.name for one in self.own if one.model == model.name and self.is_usable(one)][:MAX_LISTED]
        raise ToolError(f"There is no term {shorten(name, 60)!r}. Those for {model.name}: {to_json(here)}.")

    def on(self, meaning: Meaning, model: ModelInfo) -> AppliedTerm | None:
        """A term for customers holds for their orders too, through the link that the order's views put first."""
        if not meaning.is_applicable:
            return None
        if meaning.model == model.name:
            return AppliedTerm(meaning, self.check(meaning), meaning.measure)
        if meaning.measure or meaning.origin == Origin.SHIPPED:
            return None
        for field in map(model.fields.get, self.env["ai.schema"]._layout(model).ranked):
            if field and field.type == "many2one" and field.relation == meaning.model and field.searchable:
                return AppliedTerm(meaning, Domain(field.name, "any", self.check(meaning)), "")
        return None


def _replaces(first: Meaning, second: Meaning) -> bool:
    return first.model == second.model or (first.is_taught and second.origin == Origin.SHIPPED)
