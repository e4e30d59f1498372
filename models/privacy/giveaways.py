"""The fields from which an excluded one can be worked out, as far as the registry tells."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...core.schema import TEMPORAL
from ...core.secrets import TEXT_TYPES


class Giveaways:
    def __init__(self, env: Any) -> None:
        self.env = env
        self._follow = env["ai.schema"]._follow
        self._models = [model for model in env.values() if not model._abstract and not model._transient]
        self._dependents = defaultdict(set)
        for model in self._models:
            for field in model._fields.values():
                for path in env.registry.field_depends[field]:
                    for source in self._follow(model._name, path):
                        self._dependents[source].add(field)

    def of(self, excluded: Any) -> set[Any]:
        """Without its related copies and the text made from it, which an exclusion always covers."""
        origins = self._origins(excluded)
        finders = (self._twins, self._on_lines, self._amounts_beside)
        copies = origins | {copy for origin in origins for find in finders for copy in find(origin)}
        found, waiting = set(copies), list(copies)
        while waiting:
            source = waiting.pop()
            news = {field for field in self._dependents[source] if self._can_tell(field, source)} - found
            waiting += news
            found |= news
        found |= {other for field in found for other in self._undeclared(field)}
        covered = {field for field in found - origins if field.related}
        covered |= {field for field in found - copies if field.compute and field.type in TEXT_TYPES}
        return ((found - covered) | set(self._in_reports(found, origins))) - {excluded}

    def _origins(self, field: Any) -> set[Any]:
        """The field, and the one that it is a copy of: a product's cost is kept on its variants."""
        if field.related:
            return {field} | self._origins(self._follow(field.model_name, field.related)[-1])
        paths = self.env.registry.field_depends[field] if field.inverse else ()
        sources = [source for path in paths for source in self._follow(field.model_name, path)[-1:]]
        return {field, *(source for source in sources if source.name == field.name)}

    def _twins(self, field: Any) -> Iterator[Any]:
        """Copies under a longer name that declare no dependency: technical_price_unit, a birthday in words."""
        for other in set(self.env[field.model_name]._fields.values()) - self._dependents[field]:
            if other.compute:
                if other.type == "char" and other.name.startswith(f"{field.name}_"):
                    yield other
            elif "_" in field.name and other.name.endswith(f"_{field.name}") and _kind(other) == _kind(field):
                yield other

    def _amounts_beside(self, field: Any) -> Iterator[Any]:
        """Amounts that are computed together add up to one another, and those of a line all follow from its price."""
        own = self.env[field.model_name]._fields.values()
        amounts = {other for other in own if other.type == "monetary" and other.compute and not other.related}
        is_priced_line = any(map(_is_owner, own)) and amounts & self._dependents[field]
        if _kind(field) == "number":
            yield from (other for other in amounts if is_priced_line or other.compute == field.compute)

    def _on_lines(self, field: Any) -> Iterator[Any]:
        """A document hands a link down to its lines in code, too: the partner of a journal item."""
        for lines in self.env[field.model_name]._fields.values():
            if lines.type != "one2many" or not field.relational:
                continue
            fields = self.env[lines.comodel_name]._fields
            copy = fields.get(field.name)
            if copy and copy.compute and _kind(copy) == _kind(field) and _is_owner(fields.get(lines.inverse_name)):
                yield copy

    def _can_tell(self, field: Any, source: Any) -> bool:
        """A subtotal tells a price, an age a birthday, a bank account its holder, and a product its variant.

        A price depends on the customer too, but cannot name them.
        """
        if _kind(field) == _kind(source):
            return True
        if field.type == source.type == "many2one":
            return self._belongs(field, source) or self._belongs(source, field)
        return (_kind(source), _kind(field)) == ("date", "integer") and field.model_name == source.model_name

    def _belongs(self, link: Any, owner: Any) -> bool:
        """Whether each record that ``link`` can lead to is part of one that ``owner`` can."""
        fields = self.env[link.comodel_name]._fields.values()
        return any(_is_owner(field) and field.comodel_name == owner.comodel_name for field in fields)

    def _undeclared(self, field: Any) -> Iterator[Any]:
        """Amounts of the same family that do not say what they are computed from: amount_undiscounted."""
        family = field.name.partition("_")[0]
        for other in self.env[field.model_name]._fields.values():
            is_undeclared = other.compute and not self.env.registry.field_depends[other]
            if is_undeclared and other.name.startswith(f"{family}_") and _kind(other) == _kind(field) == "number":
                yield other

    def _in_reports(self, fields: set[Any], origins: set[Any]) -> Iterator[Any]:
        """An app's reports are SQL views of its tables, which the registry cannot see into."""
        for report in (model for model in self._models if not model._auto):
            own = [field for field in fields if self._is_report_of(report, field.model_name)]
            for column in report._fields.values():
                if column.store and any(self._is_column_for(column, field, field in origins) for field in own):
                    yield column

    def _is_column_for(self, column: Any, field: Any, is_origin: bool) -> bool:
        """By its name. A report also has amounts of its own making, and other links to the same record."""
        if is_origin and column.relational:
            return self._can_tell(column, field)
        is_namesake = f"{field.name}_".startswith(f"{column.name}_")  # also date, for date_order
        return _kind(column) == _kind(field) and (is_namesake or column.type == field.type == "monetary")

    def _is_report_of(self, report: Any, model: str) -> bool:
        return model in report._depends or report._original_module == self.env[model]._original_module != "base"


def _kind(field: Any) -> str:
    if field.relational:
        return field.comodel_name
    if field.type in ("float", "monetary"):
        return "number"
    return "date" if field.type in TEMPORAL else field.type


def _is_owner(link: Any) -> bool:
    return bool(link and link.type == "many2one" and link.required and link.ondelete == "cascade")
