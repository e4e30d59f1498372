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
        found = origins | {twin for origin in origins for twin in self._twins(origin)}
        waiting = list(found)
        while waiting:
            source = waiting.pop()
            news = {field for field in self._dependents[source] if _can_tell(field, source)} - found
            waiting += news
            found |= news
        found |= {other for field in found for other in self._undeclared(field)}
        covered = {field for field in found - origins if field.related or (field.compute and field.type in TEXT_TYPES)}
        return ((found - covered) | set(self._in_reports(found, origins))) - {excluded}

    def _origins(self, field: Any) -> set[Any]:
        """The field, and the one that it is a copy of."""
        if not field.related:
            return {field}
        return {field} | self._origins(self._follow(field.model_name, field.related)[-1])

    def _twins(self, field: Any) -> Iterator[Any]:
        """Code keeps a copy under a longer name, and declares no dependency: technical_price_unit."""
        for other in self.env[field.model_name]._fields.values():
            is_named_alike = "_" in field.name and other.name.endswith(f"_{field.name}")
            if is_named_alike and not other.compute and _kind(other) == _kind(field):
                yield other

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
                if column.store and any(_is_column_for(column, field, field in origins) for field in own):
                    yield column

    def _is_report_of(self, report: Any, model: str) -> bool:
        return model in report._depends or report._original_module == self.env[model]._original_module != "base"


def _kind(field: Any) -> str:
    if field.relational:
        return field.comodel_name
    if field.type in ("float", "monetary"):
        return "number"
    return "date" if field.type in TEMPORAL else field.type


def _can_tell(field: Any, source: Any) -> bool:
    """A subtotal tells a price, and an age a birthday. A price depends on the customer too, but cannot name them."""
    is_age = (_kind(source), _kind(field)) == ("date", "integer") and field.model_name == source.model_name
    return is_age or _kind(field) == _kind(source)


def _is_column_for(column: Any, field: Any, is_origin: bool) -> bool:
    """By its name. A report also has amounts of its own making, and other links to the same record."""
    if _kind(column) != _kind(field):
        return False
    return column.name == field.name or column.type == field.type == "monetary" or (is_origin and column.relational)
