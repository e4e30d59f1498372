import re
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase

from .screen import DomainSpec

GENERIC = "generic"


def detect(
    domains: Sequence[DomainSpec], flags: Collection[str], model: str | None, menu_names: Callable[[], Sequence[str]]
) -> tuple[str, str]:
    """The key of the domain and the reason for it."""
    for domain in domains:
        if flag := next((flag for flag in domain.context_flags if flag in flags), None):
            return domain.key, f"flag: {flag} is set"
    found = _by_model(domains, model) if model else _by_menu(domains, menu_names())
    return found or (GENERIC, "fallback: no flag, model or menu word of another domain matches")


def _by_model(domains: Sequence[DomainSpec], model: str) -> tuple[str, str] | None:
    for role in ("primary_models", "model_patterns", "catalog_models"):
        for domain in domains:
            if pattern := next((pattern for pattern in getattr(domain, role) if fnmatchcase(model, pattern)), None):
                return domain.key, f"model: {pattern} is in the domain's {role}"
    return None


def _by_menu(domains: Sequence[DomainSpec], names: Sequence[str]) -> tuple[str, str] | None:
    for name in names:
        for domain in domains:
            for word in domain.menu_words:
                if re.search(rf"(?<!\w){re.escape(word.casefold())}(?!\w)", name.casefold()):
                    return domain.key, f'menu: "{name}" has the word "{word}"'
    return None
