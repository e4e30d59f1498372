"""Models and their fields as prompt text, within a token budget."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..names import stems
from ..schema import TO_MANY, FieldInfo, ModelInfo
from ..text import estimate_tokens

MAX_CHOICES = 12
_KINDS = {
    **dict.fromkeys(("char", "text", "html"), "text"),
    **dict.fromkeys(TO_MANY, "lists"),
    "many2one": "links",
    "monetary": "money",
    "selection": "choice",
}
_FILLER = {"id", "ids", "has"}


@dataclass(frozen=True)
class Candidate:
    """A model with its fields, best first. ``share`` is how many it gets in relation to the others."""

    model: ModelInfo
    names: tuple[str, ...]
    share: float


@dataclass(frozen=True)
class SchemaText:
    text: str
    kept: dict[str, tuple[str, ...]]
    tokens: int


def fit_schema(candidates: Sequence[Candidate], budget: int) -> SchemaText:
    """Drop the fields that rank lowest for their model's share until the text fits."""
    # A model's first three fields go together, as fewer would not be worth its heading.
    order = sorted(
        (max(position, 2) / candidate.share, index, position)
        for index, candidate in enumerate(candidates)
        for position in range(len(candidate.names))
    )
    size = bisect_right(range(1, len(order) + 1), budget, key=lambda size: _render(candidates, order[:size]).tokens)
    return _render(candidates, order[:size])


def _describe_fields(model: ModelInfo, names: Iterable[str]) -> str:
    by_kind: dict[str, list[str]] = {}
    for field in (model.fields[name] for name in names):
        kind = "per cent" if field.is_share else _KINDS.get(field.type, field.type)
        by_kind.setdefault(kind, []).append(_describe(field))
    return "\n".join(f"{kind}: {', '.join(entries)}" for kind, entries in by_kind.items())


def sign_note(model: ModelInfo, names: Iterable[str]) -> str:
    if not any(model.fields[name].signed_twin for name in names):
        return ""
    return "Only *_signed amounts net out refunds (outgoing money is negative); their twins are always positive."


def _render(candidates: Sequence[Candidate], chosen: Sequence[tuple[float, int, int]]) -> SchemaText:
    sizes = {index: position + 1 for _rank, index, position in chosen}
    blocks, kept = [], {}
    for index, size in sorted(sizes.items()):
        model = candidates[index].model
        names = kept[model.name] = candidates[index].names[:size]
        left_out = len(model.fields) - size
        heading = f"**{model.name}** {model.label}" + (f" ({left_out} fields left out)" if left_out else "")
        blocks += [heading, _describe_fields(model, names), sign_note(model, names)]
    text = "\n".join(filter(None, blocks))
    return SchemaText(text, kept, estimate_tokens(text))


def _describe(field: FieldInfo) -> str:
    text = field.name + (f">{field.relation}" if field.relation else "")
    if field.selection:
        options = [key if _same_words(key, label) else f"{key}={label}" for key, label in field.selection.items()]
        text += f"[{'|'.join(options)}]" if len(options) <= MAX_CHOICES else "[…]"
    return f"{text} ({field.label})" if _label_adds(field) else text


def _label_adds(field: FieldInfo) -> bool:
    """A label that shares no word with the name is what the user will say: ``credit`` is "Total Receivable"."""
    return not _stems(field.label) & _stems(f"{field.name} {field.relation or ''}")


def _same_words(name: str, label: str) -> bool:
    return _stems(label) <= _stems(name)


def _stems(text: str) -> frozenset[str]:
    return stems(text) - _FILLER
