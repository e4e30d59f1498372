"""What a capable model is told of the terms in a message."""

from ...core.flow import Json
from ...core.llm.fence import delimit
from ...core.tools.terms import Meaning, Origin
from ..location.records.access import Access
from ..tools.query.terms import Terms

MAX_TERMS = 8


def terms_in(access: Access, text: str, screen_model: str | None) -> list[Meaning]:
    """SAM ships "open" for several models, and on a screen of one of them the others would only take room."""
    named = Terms(access).named_in(text)
    here = {meaning.name for meaning in named if meaning.model == screen_model}
    kept = [one for one in named if one.origin != Origin.SHIPPED or one.model == screen_model or one.name not in here]
    return kept[:MAX_TERMS]


def told(meanings: list[Meaning]) -> str:
    return (
        f"[From the server: terms that this message may use. {delimit([_entry(one) for one in meanings])} "
        "For one with a model, pass its name in terms, and the server adds its filter and measure.]"
    )


def _entry(meaning: Meaning) -> Json:
    entry = {
        "name": meaning.name,
        "also": meaning.names[1:],
        "means": meaning.description or ("a saved filter" if meaning.origin == Origin.SAVED_FILTER else ""),
        "model": meaning.is_applicable and meaning.model,
        "measure": meaning.measure,
    }
    return {key: value for key, value in entry.items() if value}
