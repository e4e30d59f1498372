"""A local server may cut a prompt to its context window without a word. Only its count of tokens shows it."""

import re

from ..flow import Json
from .history import texts_in

# Below any context window in use. A smaller count is from a server that counts in some other way.
MIN_WINDOW = 2000
MIN_OLLAMA_WINDOW = 250
MAX_CHARACTERS_A_TOKEN = 5
# Windows are powers of two. By its version, Ollama cuts to the window, to one less, or to half of it and two more.
_OLLAMA_CUTS = {size for window in (2**n for n in range(11, 21)) for size in (window, window - 1, window // 2 + 2)}
_PADDING = "\n\n" + " ." * 16
_WORD = re.compile(r"[^\W_]+")


def was_cut(messages: list[Json], tokens_read: int, is_ollama: bool) -> bool:
    if tokens_read < (MIN_OLLAMA_WINDOW if is_ollama else MIN_WINDOW):
        return False
    return tokens_read < _fewest_tokens("\n".join(texts_in(messages)))


def may_be_cut(tokens_read: int) -> bool:
    """For Ollama. A whole prompt can be of this size too, but its count grows when it is ``padded``."""
    return tokens_read in _OLLAMA_CUTS


def padded(messages: list[Json]) -> list[Json]:
    first, *rest = messages
    return [{**first, "content": first["content"] + _PADDING}, *rest]


def _fewest_tokens(text: str) -> int:
    """Fewer than any tokenizer needs: each word is a token at least, in every script."""
    return min(len(_WORD.findall(text)), len(text) // MAX_CHARACTERS_A_TOKEN)
