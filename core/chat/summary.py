"""What is kept of the exchanges that no longer fit: the user's own words, since only they can set a constraint."""

import re
from dataclasses import dataclass

from ..text import estimate_tokens, shorten, to_json

HEADING = "Earlier in this conversation the user wrote, oldest first. What they asked you to keep to still holds:"
MAX_SENTENCE_LENGTH = 400
# Of a longer message, such as a pasted list, the beginning and the end say what it is for.
SENTENCES_AN_END = 5
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True, order=True)
class Sentence:
    message: int
    position: int
    text: str

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """The first message, then statements, then questions, which were answered. Among equals, the newest."""
        return self.message > 0, self.text.endswith(_QUESTION_MARKS), -self.message


def summarise(messages: list[str], budget: int) -> str:
    """As many sentences as fit ``budget`` tokens, each once."""
    sentences = [sentence for number, message in enumerate(messages) for sentence in _sentences(number, message)]
    kept: dict[str, Sentence] = {}
    for sentence in sorted(sentences, key=lambda sentence: sentence.rank):
        size = estimate_tokens(to_json(sentence.text))
        if size <= budget and sentence.text not in kept:
            kept[sentence.text] = sentence
            budget -= size
    by_message: dict[int, list[str]] = {}
    for sentence in sorted(kept.values()):
        by_message.setdefault(sentence.message, []).append(sentence.text)
    lines = [to_json(" ".join(texts)) for texts in by_message.values()]
    return "\n".join([HEADING, *lines]) if lines else ""


def _sentences(number: int, message: str) -> list[Sentence]:
    texts = [text.strip() for text in _SENTENCE_END.split(message) if text.strip()]
    del texts[SENTENCES_AN_END:-SENTENCES_AN_END]
    return [Sentence(number, position, shorten(text, MAX_SENTENCE_LENGTH)) for position, text in enumerate(texts)]
