from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz import fuzz, utils

from .flow import ToolError
from .names import fold
from .schema import TO_MANY, FieldInfo, ModelInfo, Schemas
from .text import shorten
from .tools.hints import COMPANY_CURRENCY

MAX_HOPS = 5
MAX_LISTED_PROPERTIES = 30
# Odoo's own renamings and everyday words that no spelling distance would find.
_SYNONYMS = {"mobile": "phone", "status": "state", "customer": "partner", "vendor": "partner", "quantity": "qty"}


@dataclass(frozen=True)
class Path:
    """A dotted path whose every step the user may read."""

    steps: tuple[FieldInfo, ...]

    @property
    def name(self) -> str:
        return ".".join(step.name for step in self.steps)

    @property
    def label(self) -> str:
        return " > ".join(step.label for step in self.steps)

    @property
    def field(self) -> FieldInfo:
        return self.steps[-1]

    @property
    def is_many(self) -> bool:
        return any(step.type in TO_MANY for step in self.steps)

    @property
    def currency(self) -> str | None:
        """The path of the currency that this amount is in."""
        currency = self.field.currency_field
        return currency and ".".join([*(step.name for step in self.steps[:-1]), currency])

    @property
    def currency_key(self) -> str | None:
        """Where a row of a result names that currency."""
        return COMPANY_CURRENCY if self.field.hint.currency == COMPANY_CURRENCY else self.currency


def resolve(schemas: Schemas, model: ModelInfo, dotted: str) -> Path:
    names = dotted.strip().split(".")
    if len(names) > MAX_HOPS:
        raise ToolError(f"{shorten(dotted, 80)} goes through more than {MAX_HOPS} fields.")
    steps = [_field(model, names[0])]
    for name in names[1:]:
        if steps[-1].type == "properties":
            steps[-1] = _property(schemas, model, steps[-1], name)
        else:
            model = comodel(schemas, steps[-1])
            steps.append(_field(model, name))
    return Path(tuple(steps))


def comodel(schemas: Schemas, field: FieldInfo) -> ModelInfo:
    if not field.relation:
        raise ToolError(f"{field.name} is a {field.type} field, so it has no fields of its own.")
    if not (model := schemas(field.relation)):
        raise ToolError(f"Access refused: the records behind {field.name} cannot be read here. Tell the user so.")
    return model


def is_hidden(schemas: Schemas, model: ModelInfo | None, dotted: str) -> bool:
    for name in dotted.partition(":")[0].split("."):
        if model is None:
            return False
        if name in model.hidden:
            return True
        field = model.fields.get(name)
        model = schemas(field.relation) if field and field.relation else None
    return False


def nearest(word: str, labels: Mapping[str, str], limit: int = 5) -> list[str]:
    """The names whose spelling or label is closest to ``word``."""
    words = [word[:100], _SYNONYMS.get(word.lower(), word[:100])]

    def closeness(name: str) -> tuple[float, int]:
        texts = (name, labels[name])
        return max(fuzz.WRatio(w, text, processor=utils.default_process) for w in words for text in texts), -len(name)

    return sorted(labels, key=closeness, reverse=True)[:limit]


def properties_of(schemas: Schemas, model: ModelInfo, field: FieldInfo) -> list[FieldInfo]:
    entries = schemas(f"{model.name}:{field.name}")
    return list(entries.fields.values()) if entries else []


def _property(schemas: Schemas, model: ModelInfo, field: FieldInfo, name: str) -> FieldInfo:
    """By its generated name, or by its label."""
    entries = properties_of(schemas, model, field)
    found = [entry for entry in entries if entry.name == f"{field.name}.{name}"]
    found = found or [entry for entry in entries if fold(entry.label) == fold(name)]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"{entry.name} ({entry.label})" for entry in (found or entries)[:MAX_LISTED_PROPERTIES])
    raise ToolError(f"{shorten(name, 60)!r} is not one property of {field.name}. Use one of: {listed or 'none'}.")


def _field(model: ModelInfo, name: str) -> FieldInfo:
    if name in model.fields:
        return model.fields[name]
    if name in model.hidden:
        raise ToolError(f"Access refused: {name} of {model.name} is restricted. Tell the user so.")
    close = nearest(name, {field.name: field.label for field in model.fields.values()})
    listed = ", ".join(f"{other} ({model.fields[other].label})" for other in close)
    raise ToolError(f"{model.name} has no readable field {shorten(name, 60)!r}. Nearest: {listed}.")
